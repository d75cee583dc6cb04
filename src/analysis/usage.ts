import { entryOf, groupBy } from '../model/collections';
import type { Cost } from '../model/cost';
import type { Id, PromptFact } from '../model/facts';
import {
  isError,
  modelOf,
  segmentOf,
  UNKNOWN_MODEL,
  type Session,
  type Spend,
  type Thread,
  type ToolCall,
} from '../model/session';
import { addTokens, plus, totalTokens } from '../model/tokens';
import { BUCKET_MS, emptyBucket, noUsage, type Bucket, type Usage } from '../model/totals';
import { missingLogsByCall } from './missing';

export function addSpendCost(cost: Cost, spend: Spend, session: Session): void {
  const { fact, costUsd, costSource } = spend;
  cost.costUsd = plus(cost.costUsd, costUsd);
  if (session.mismatch) cost.mismatchedCalls++;
  cost.missingLogs += missingLogsByCall(session).get(spend) ?? 0;
  // A call that logs no tokens lacks those, whatever is known of its model's price.
  if (costUsd === null && !(fact.partial && totalTokens(fact) === null)) cost.unpricedCalls++;
  // What the vendor billed is whole, however few of the tokens were logged.
  else if (fact.partial && costSource !== 'credits') cost.partialCalls++;
}

export function addSpend(usage: Usage, spend: Spend, session: Session): void {
  const { fact, costUsd, costSource } = spend;
  if (fact.purpose !== 'sum') usage.calls++;
  addTokens(usage.tokens, fact);
  addSpendCost(usage, spend, session);
  if (costSource === 'credits') usage.creditsUsd = plus(usage.creditsUsd, costUsd);
  if (costSource === 'credits' || costSource === 'agent') usage.vendorCostUsd = plus(usage.vendorCostUsd, costUsd);
}

export function usageOf(spends: readonly Spend[], session: Session): Usage {
  const usage = noUsage();
  spends.forEach((spend) => addSpend(usage, spend, session));
  return usage;
}

/** The call at `index`, else the nearest one: what has no model of its own takes that call's. */
export const nearestCall = (thread: Thread, index: number | null): Spend | undefined =>
  thread.calls[index ?? -1] ?? thread.calls.at(-1);

interface FiledVisitor {
  toolCall(toolCall: ToolCall, call: Spend | undefined): void;
  prompt(prompt: Readonly<PromptFact>, call: Spend | undefined): void;
}

/**
 * Visits a thread's tool calls and prompts, each with the call whose model and branch it is filed under: the one that
 * issued the tool call, or the first after the prompt.
 */
export function eachFiled(thread: Thread, visit: FiledVisitor): void {
  for (const toolCall of thread.toolCalls) visit.toolCall(toolCall, nearestCall(thread, toolCall.call));
  let answer = 0;
  thread.turns.forEach(({ prompt }, turn) => {
    while (answer < thread.calls.length && thread.calls[answer]!.turn < turn) answer++;
    if (prompt) visit.prompt(prompt, nearestCall(thread, answer));
  });
}

/** It is added if there is none yet. */
export function bucketAmong(
  buckets: Bucket[],
  time: number,
  model: string,
  branch: string | null,
  segment: Id,
): Bucket {
  for (let i = buckets.length - 1; i >= 0; i--) {
    const bucket = buckets[i]!;
    if (bucket.time === time && bucket.model === model && bucket.branch === branch && bucket.segment === segment)
      return bucket;
  }
  const added = emptyBucket(time, model, branch, segment);
  buckets.push(added);
  return added;
}

const noBuckets = (): Bucket[] => [];

/** A session's usage by quarter of an hour, model, branch and segment. */
export function bucketsOf(session: Session): Bucket[] {
  const byTime = new Map<number, Bucket[]>();

  function bucketAt(instant: number, call: Spend | undefined): Bucket {
    const slot = Math.floor(instant / BUCKET_MS);
    const model = call ? modelOf(call) : UNKNOWN_MODEL;
    const branch = call?.fact.branch ?? session.branch;
    return bucketAmong(entryOf(byTime, slot, noBuckets), slot * BUCKET_MS, model, branch, segmentOf(call));
  }

  for (const thread of session.threads) {
    thread.calls.forEach((call) => addSpend(bucketAt(call.fact.time, call), call, session));
    eachFiled(thread, {
      toolCall(toolCall, call) {
        const bucket = bucketAt(toolCall.fact.time, call);
        bucket.toolCalls++;
        if (isError(toolCall)) bucket.toolErrors++;
      },
      prompt({ origin, time }, call) {
        if (origin !== 'task') bucketAt(time, call).userPrompts++;
      },
    });
  }
  for (const spend of session.side) addSpend(bucketAt(spend.fact.time, spend), spend, session);
  return [...byTime.values()].flat();
}

/** Tells in which of a session's buckets a call is counted, by that bucket's index. */
export type BucketOf = (spend: Spend) => number;

export function bucketFinder(session: Session, buckets: readonly Bucket[]): BucketOf {
  const byTime = groupBy(buckets.keys(), (index) => buckets[index]!.time);
  let latest = 0;
  return (spend) => {
    const time = Math.floor(spend.fact.time / BUCKET_MS) * BUCKET_MS;
    const model = modelOf(spend);
    const branch = spend.fact.branch ?? session.branch;
    const holds = (index: number) => {
      const bucket = buckets[index]!;
      return (
        bucket.time === time && bucket.model === model && bucket.branch === branch && bucket.segment === spend.segment
      );
    };
    if (!holds(latest)) latest = byTime.get(time)!.find(holds)!;
    return latest;
  };
}
