import { formatPercent, formatRoundTokens, plural } from '../../format/units';
import { distinct } from '../../model/collections';
import type { Evidence } from '../../model/finding';
import {
  placeOf,
  modelOf,
  type LogPosition,
  type Session,
  type Call,
  type Thread,
  type ToolCall,
} from '../../model/session';
import { sumOf, contextTokens } from '../../model/tokens';
import { modelsWithUnknownWindow } from '../context';
import { formatFindingKind, type Finding } from '../detectors';
import { failureStreaks, outsideLoops } from '../detectors/streaks';
import { outcomePoints, type Assessment, type QualityRow } from './assessment';
import { isConversationCall, decidingTurn, endingOf } from './ending';
import { fullCostOf } from './long-context';
import { REASONS } from './outcome';
import { THRESHOLDS } from './thresholds';

const { health: RULES } = THRESHOLDS;
const MOST_EVIDENCE = 5;

/** These have rows of their own, so their dollars don't count again as waste. */
const COUNTED_KINDS = ['retry-loop', 'failure-run', 'edit-revert', 'compaction-loss'];

export type PenaltyKind =
  | 'outcome'
  | 'retry-loop'
  | 'failure-run'
  | 'edit-revert'
  | 'compaction'
  | 'failures'
  | 'context'
  | 'long-context'
  | 'waste';

export interface Penalty {
  readonly kind: PenaltyKind;
  /** Null where the log can't tell. */
  readonly points: number | null;
  /** What happened, in a few words. */
  readonly detail: string;
  /** The ids of the findings behind it. Where there are none, `evidence` points into the log. */
  readonly findings: readonly string[];
  readonly evidence: readonly Evidence[];
}

/** Rounds down, though not for an error in a fraction's last digit. */
const whole = (points: number, most: number) => Math.max(0, Math.min(most, Math.floor(points + 1e-9)));

export function penalty(
  kind: PenaltyKind,
  points: number | null,
  detail: string,
  label = '',
  places: readonly LogPosition[] = [],
): Penalty {
  const evidence = places.slice(0, MOST_EVIDENCE).map((place) => ({ label, ...placeOf(place) }));
  return { kind, points, detail, findings: [], evidence };
}

const idsOf = (findings: readonly Finding[]) => ({ findings: findings.map(({ id }) => id) });

/** The turn of the nearest call of the conversation from this call on, in either direction. */
function turnOfCall(calls: readonly Call[], from: number, direction: 1 | -1): number | undefined {
  while (calls[from] && !isConversationCall(calls[from]!)) from += direction;
  return calls[from]?.turn;
}

/** Compactions that nobody asked for, with a call of the same turn on either side. */
const unaskedCompactions = ({ marks, calls }: Thread) =>
  marks
    .filter(({ fact }) => fact.kind === 'compaction' && fact.label !== 'manual')
    .filter(
      ({ afterCalls, turn }) =>
        turnOfCall(calls, afterCalls - 1, -1) === turn && turnOfCall(calls, afterCalls, 1) === turn,
    )
    .map(({ fact }) => fact);

/** Failures that are no checks, and are in no loop or run. A run's finding is dated at its last failure. */
function otherFailures({ threads }: Session, findings: readonly Finding[]): ToolCall[] {
  const runs = new Set(
    findings.filter(({ kind }) => kind === 'failure-run').map(({ thread, time }) => `${time} ${thread}`),
  );
  return threads.flatMap((thread) =>
    failureStreaks(thread)
      .map(outsideLoops)
      .filter((rest) => runs.size === 0 || !runs.has(`${rest.at(-1)?.fact.time} ${thread.id}`))
      .flatMap((rest) => rest.filter((toolCall) => toolCall.fact.action !== 'check')),
  );
}

/** The call that came nearest to its window, among those whose window is known. */
function fullestCall({ threads }: Session): { share: number; at: LogPosition } | undefined {
  const calls = threads.flatMap((thread) => thread.calls);
  const unknownWindow = modelsWithUnknownWindow(calls);
  let fullest: { share: number; at: LogPosition } | undefined;
  for (const call of calls) {
    if (!call.window || call.fact.purpose !== null || unknownWindow.has(modelOf(call))) continue;
    const share = contextTokens(call.fact) / call.window;
    if (share > (fullest?.share ?? 0)) fullest = { share, at: call.fact };
  }
  return fullest;
}

function failuresPenalty(session: Session, findings: readonly Finding[], toolCalls: number): Penalty {
  const { fewestToolCalls, freePercent, percentPerPoint, most } = RULES.failures;
  const failures = toolCalls < fewestToolCalls ? [] : otherFailures(session, findings);
  const points = whole(((100 * failures.length) / (toolCalls || 1) - freePercent) / percentPerPoint, most);
  const detail = `${failures.length} of ${plural(toolCalls, 'tool call')} failed, besides checks, loops and runs`;
  const results = failures.map(({ result }) => result!);
  return penalty('failures', points, detail, 'Failure', results);
}

function contextPenalty(session: Session): Penalty {
  const fullest = fullestCall(session);
  if (!fullest) return penalty('context', null, 'The context window is unknown');
  const points = fullest.share >= RULES.context.share ? RULES.context.points : 0;
  const detail = `The context reached ${formatPercent(fullest.share)} of the window`;
  return penalty('context', points, detail, 'Fullest call', [fullest.at]);
}

const pointsForShare = (ofCost: number) => whole((100 * ofCost) / RULES.waste.percentPerPoint, RULES.waste.most);

function longContextPenalty({ threads }: Session, avoidableShare: number): Penalty {
  const cap = RULES.compactAtTokens;
  const firsts = threads.flatMap(
    ({ calls }) => calls.find(({ fact }) => fact.purpose === null && contextTokens(fact) > cap)?.fact ?? [],
  );
  const detail = `Every session is graded against compacting at ${formatRoundTokens(cap)}, which would have saved an estimated ${formatPercent(avoidableShare)} of the cost even in the bad case`;
  return penalty(
    'long-context',
    pointsForShare(avoidableShare),
    detail,
    `First call above ${formatRoundTokens(cap)}`,
    firsts,
  );
}

function wastePenalty(session: Session, findings: readonly Finding[]): Penalty {
  const costUsd = fullCostOf(session);
  if (costUsd === null) return penalty('waste', null, 'The full cost is unknown');
  const waste = findings.filter(({ category, kind }) => category === 'waste' && !COUNTED_KINDS.includes(kind));
  const share = (sumOf(waste, ({ wasteUsd }) => wasteUsd) ?? 0) / (costUsd || 1);
  const kinds = distinct(waste.map(({ kind }) => formatFindingKind(kind).toLowerCase()));
  const detail = `${formatPercent(share)} of the cost wasted: ${kinds.join(', ')}`;
  return { ...penalty('waste', pointsForShare(share), detail), ...idsOf(waste) };
}

/** Every row of the grade but the outcome's, which depends on the clock. */
export function penaltiesOf(session: Session, findings: readonly Finding[], avoidableShare: number): Penalty[] {
  const { threads, agent } = session;
  const toolCalls = threads.reduce((sum, thread) => sum + thread.toolCalls.length, 0);
  const weight = Math.min(1, RULES.fullWeightToolCalls / toolCalls);
  const weighed = (count: number, { each, most }: { each: number; most: number }) => whole(count * each * weight, most);

  function counted(kind: 'retry-loop' | 'failure-run' | 'edit-revert', one: string, many?: string): Penalty {
    const own = findings.filter((finding) => finding.kind === kind);
    return { ...penalty(kind, weighed(own.length, RULES[kind]), plural(own.length, one, many)), ...idsOf(own) };
  }

  const compactions = threads.flatMap(unaskedCompactions);
  const midTurn = `${plural(compactions.length, 'compaction')} in the middle of a turn`;
  return [
    counted('retry-loop', 'retry loop'),
    counted('failure-run', 'run of failures', 'runs of failures'),
    agent.capabilities.edits
      ? counted('edit-revert', 'reverted edit')
      : penalty('edit-revert', null, 'Edits are not logged'),
    agent.capabilities.compactions
      ? penalty('compaction', weighed(compactions.length, RULES.compaction), midTurn, 'Compaction', compactions)
      : penalty('compaction', null, 'Compactions are not logged'),
    failuresPenalty(session, findings, toolCalls),
    contextPenalty(session),
    longContextPenalty(session, avoidableShare),
    wastePenalty(session, findings),
  ];
}

/** What a grade is made of. Both lists are empty for a session with no grade. */
export interface Health {
  /** Largest first. They add up to what the session lost, though a score stops at 0. */
  readonly penalties: readonly Penalty[];
  /** The rows that this log can't tell, which cost nothing. */
  readonly untold: readonly Penalty[];
}

function outcomePenalty(session: Session, assessment: Assessment): Penalty {
  const verdict = assessment.soFar ?? assessment;
  const points = outcomePoints(verdict, assessment.soFar !== null);
  if (points === 0 && !session.agent.capabilities.endings) return penalty('outcome', null, 'Endings are not logged');
  const { at } = endingOf(session, decidingTurn(session));
  return penalty('outcome', points, REASONS[verdict.reason].sentence, 'The end', at ? [at] : []);
}

export function healthOf(
  session: Session,
  findings: readonly Finding[],
  assessment: Assessment,
  { avoidableShare }: QualityRow,
): Health {
  const rows =
    assessment.grade === null
      ? []
      : [outcomePenalty(session, assessment), ...penaltiesOf(session, findings, avoidableShare!)];
  return {
    penalties: rows.filter(({ points }) => points).sort((a, b) => b.points! - a.points!),
    untold: rows.filter(({ points }) => points === null),
  };
}
