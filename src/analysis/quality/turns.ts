import type { Usage } from '../../model/totals';
import { entryOf } from '../../model/collections';
import { noCost } from '../../model/cost';
import { isFailure, modelOf, segmentOf, UNKNOWN_MODEL, type Call, type Session, type Spend } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { Finding } from '../detectors';
import { revertsIn } from '../detectors/edit-revert';
import { addSpendCost, usageOf, type BucketOf } from '../usage';
import { activitiesOf } from './activity';
import { isConversationCall } from './ending';
import { editingOf } from './one-shot';
import { THRESHOLDS } from './thresholds';
import type { ModelUse, TurnPart, TurnRow } from './turn-row';
import type { Work } from './work';

/** The model that wrote most of the output. Where no output is logged, each call weighs the same. */
function mainModel(calls: readonly Call[]): Pick<TurnRow, 'model' | 'isMixed'> {
  const byOutput = calls.some(({ fact }) => fact.output);
  const weights = new Map<string, number>();
  let total = 0;
  for (const call of calls) {
    const weight = byOutput ? (call.fact.output ?? 0) : 1;
    weights.set(modelOf(call), (weights.get(modelOf(call)) ?? 0) + weight);
    total += weight;
  }
  const [model, weight] = [...weights].sort((a, b) => b[1] - a[1])[0] ?? [UNKNOWN_MODEL, 0];
  return { model, isMixed: weight < THRESHOLDS.modelShare * total };
}

function useOf(calls: readonly Call[], { costUsd, tokens }: Usage): ModelUse {
  const { input, cacheRead, cacheWrite, output } = tokens;
  const cacheWrite1h = sumOf(calls, ({ fact }) => fact.cacheWrite1h);
  return { calls: calls.length, costUsd, input, cacheRead, cacheWrite, cacheWrite1h, output };
}

function activeTime({ turn, calls, mainCalls }: Work): number {
  const inOrder = calls.length === mainCalls.length ? calls : calls.toSorted((a, b) => a.fact.time - b.fact.time);
  let previous = turn.startedAt;
  let active = 0;
  inOrder.forEach(({ fact: { time } }) => {
    if (time > previous && time - previous <= THRESHOLDS.idleMs) active += time - previous;
    previous = Math.max(previous, time);
  });
  return active;
}

/** The turns in which the agent did anything. */
export function turnRowsOf(session: Session, work: readonly Work[], findings: readonly Finding[]): TurnRow[] {
  const { toolErrors } = session.agent.capabilities;
  const reverts = findings.some(({ kind }) => kind === 'edit-revert') ? session.threads.flatMap(revertsIn) : [];
  const reverting = new Set(reverts.map((revert) => revert.reverting));
  const activities = activitiesOf(work, session);

  return work.flatMap((done, turn): TurnRow | [] => {
    // An agent's own background calls make no turn.
    const hasCalls = done.turn.prompt ? done.calls.length > 0 : done.calls.some(isConversationCall);
    if (!hasCalls && done.toolCalls.length === 0) return [];
    const { model, isMixed } = mainModel(done.mainCalls.length > 0 ? done.mainCalls : done.calls);
    const own = done.calls.filter((call) => modelOf(call) === model);
    const usage = usageOf(done.calls, session);
    const { costUsd, unpricedCalls, partialCalls, mismatchedCalls, missingLogs, calls } = usage;
    return {
      turn,
      model,
      time: (own[0] ?? done.toolCalls[0]!).fact.time,
      branch: own[0]?.fact.branch ?? session.branch,
      segment: segmentOf(own[0]),
      isMixed,
      activity: activities[turn] ?? null,
      costUsd,
      unpricedCalls,
      partialCalls,
      mismatchedCalls,
      missingLogs,
      calls,
      activeMs: activeTime(done),
      toolCalls: done.toolCalls.length,
      failures: toolErrors ? done.toolCalls.filter(isFailure).length : null,
      editing: toolErrors ? editingOf(done, session, reverting) : null,
      use: isMixed || own.length === done.calls.length ? useOf(done.calls, usage) : useOf(own, usageOf(own, session)),
    };
  });
}

export function turnPartsOf(
  session: Session,
  work: readonly Work[],
  turns: readonly TurnRow[],
  bucketOf: BucketOf,
): TurnPart[] {
  function partsOf(spends: readonly Spend[], turn: number | null): TurnPart[] {
    const parts = new Map<number, TurnPart>();
    const blank = (bucket: number): TurnPart => Object.assign(noCost(), { turn, bucket });
    spends.forEach((spend) => addSpendCost(entryOf(parts, bucketOf(spend), blank), spend, session));
    return [...parts.values()];
  }
  const rowOfTurn = new Map(turns.map(({ turn }, row) => [turn, row]));
  return work
    .flatMap(({ calls }, turn) => partsOf(calls, rowOfTurn.get(turn) ?? null))
    .concat(partsOf(session.side, null));
}
