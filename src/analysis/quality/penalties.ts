import { formatFindingKind } from '../../format/findings';
import { formatPercent, plural } from '../../format/units';
import { distinct } from '../../model/collections';
import type { Evidence, Finding } from '../../model/finding';
import { callsOf, placeOf, spendOf, type LogPosition, type Session, type Thread } from '../../model/session';
import { contextTokens, sumOf } from '../../model/tokens';
import { failureStreaks, MIN_LOOP_ATTEMPTS, repeatsIn } from '../detectors/streaks';
import { isStep } from './ending';
import { THRESHOLDS } from './thresholds';

const { health: RULES } = THRESHOLDS;
const MOST_EVIDENCE = 5;

/** These have rows of their own, so their dollars don't count again as waste. */
const COUNTED_KINDS = ['retry-loop', 'failure-run', 'edit-revert', 'compaction-loss'];

export type PenaltyKind =
  'outcome' | 'retry-loop' | 'failure-run' | 'edit-revert' | 'compaction' | 'failures' | 'context' | 'waste';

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

const unaskedCompactions = ({ marks, calls }: Thread) =>
  marks
    .filter(({ fact }) => fact.kind === 'compaction' && fact.label !== 'manual')
    .filter(({ afterCalls, turn }) =>
      [calls.slice(0, afterCalls).findLast(isStep), calls.slice(afterCalls).find(isStep)].every(
        (call) => call?.turn === turn,
      ),
    )
    .map(({ fact }) => fact);

/** Failures that are no checks, and are in no loop or run. A run's finding is dated at its last failure. */
function otherFailures(thread: Thread, findings: readonly Finding[]) {
  const runs = findings.filter((finding) => finding.kind === 'failure-run' && finding.thread === thread.id);
  return failureStreaks(thread)
    .map((streak) => repeatsIn(streak).flatMap((repeats) => (repeats.length < MIN_LOOP_ATTEMPTS ? repeats : [])))
    .filter((rest) => !runs.some(({ time }) => time === rest.at(-1)?.fact.time))
    .flatMap((rest) => rest.filter((toolCall) => toolCall.fact.action !== 'check'));
}

function failuresPenalty({ threads }: Session, findings: readonly Finding[], toolCalls: number): Penalty {
  const { fewestToolCalls, freePercent, percentPerPoint, most } = RULES.failures;
  const failures = toolCalls < fewestToolCalls ? [] : threads.flatMap((thread) => otherFailures(thread, findings));
  const points = whole(((100 * failures.length) / (toolCalls || 1) - freePercent) / percentPerPoint, most);
  const detail = `${failures.length} of ${plural(toolCalls, 'tool call')} failed, besides checks, loops and runs`;
  return penalty(
    'failures',
    points,
    detail,
    'Failure',
    failures.map(({ result }) => result!),
  );
}

function contextPenalty(session: Session): Penalty {
  const calls = callsOf(session).filter(({ fact, window }) => window && fact.purpose === null);
  // A context above the window shows that the model ran with a larger one, of unknown size.
  const outgrown = new Set(
    calls.filter(({ fact, window }) => contextTokens(fact) > window!).map(({ fact }) => fact.model),
  );
  let fullest: { share: number; at: LogPosition } | undefined;
  for (const { fact, window } of calls) {
    const share = contextTokens(fact) / window!;
    if (!outgrown.has(fact.model) && share > (fullest?.share ?? 0)) fullest = { share, at: fact };
  }
  if (!fullest) return penalty('context', null, 'The context window is unknown');
  const points = fullest.share >= RULES.context.share ? RULES.context.points : 0;
  return penalty(
    'context',
    points,
    `The context reached ${formatPercent(fullest.share)} of the window`,
    'Fullest call',
    [fullest.at],
  );
}

function wastePenalty(session: Session, findings: readonly Finding[]): Penalty {
  const spend = spendOf(session);
  // A share of only the priced calls would overstate it.
  if (spend.some((call) => call.costUsd === null && call.fact.purpose === null))
    return penalty('waste', null, 'The full cost is unknown');
  const costUsd = sumOf(spend, (call) => call.costUsd);
  const waste = findings.filter(({ category, kind }) => category === 'waste' && !COUNTED_KINDS.includes(kind));
  const share = (sumOf(waste, ({ wasteUsd }) => wasteUsd) ?? 0) / (costUsd || 1);
  const points = whole((100 * share) / RULES.waste.percentPerPoint, RULES.waste.most);
  const kinds = distinct(waste.map(({ kind }) => formatFindingKind(kind).toLowerCase()));
  const detail = `${formatPercent(share)} of the cost wasted: ${kinds.join(', ')}`;
  return { ...penalty('waste', points, detail), ...idsOf(waste) };
}

/** Every row of the grade but the outcome's, which depends on the clock. */
export function penaltiesOf(session: Session, findings: readonly Finding[]): Penalty[] {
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
    wastePenalty(session, findings),
  ];
}
