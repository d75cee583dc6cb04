import { entryOf } from '../model/collections';
import { isError, modelOf, UNKNOWN_MODEL, type Session, type Spend, type Thread } from '../model/session';
import { addTokens, plus, totalTokens } from '../model/tokens';
import { BUCKET_MS, emptyBucket, noUsage, type Bucket, type Usage } from '../model/totals';

export function addSpend(usage: Usage, { fact, costUsd, costSource }: Spend): void {
  if (fact.purpose !== 'sum') usage.calls++;
  addTokens(usage.tokens, fact);
  usage.costUsd = plus(usage.costUsd, costUsd);
  if (costSource === 'credits') usage.creditsUsd = plus(usage.creditsUsd, costUsd);
  if (costSource === 'credits' || costSource === 'agent') usage.vendorCostUsd = plus(usage.vendorCostUsd, costUsd);
  // A call that logs no tokens lacks those, whatever is known of its model's price.
  if (costUsd === null && !(fact.partial && totalTokens(fact) === null)) usage.unpricedCalls++;
  // What the vendor billed is whole, however few of the tokens were logged.
  else if (fact.partial && costSource !== 'credits') usage.partialCalls++;
}

export function usageOf(spends: readonly Spend[]): Usage {
  const usage = noUsage();
  spends.forEach((spend) => addSpend(usage, spend));
  return usage;
}

/** The call at `index`, else the nearest one: what has no model of its own takes that call's. */
export const nearestCall = (thread: Thread, index: number | null): Spend | undefined =>
  thread.calls[index ?? -1] ?? thread.calls.at(-1);

/** It is added if there is none yet. */
export function bucketAmong(buckets: Bucket[], time: number, model: string, branch: string | null): Bucket {
  for (let i = buckets.length - 1; i >= 0; i--) {
    const bucket = buckets[i]!;
    if (bucket.time === time && bucket.model === model && bucket.branch === branch) return bucket;
  }
  return buckets[buckets.push(emptyBucket(time, model, branch)) - 1]!;
}

const noBuckets = (): Bucket[] => [];

/** A session's usage by quarter of an hour, model and branch. */
export function bucketsOf(session: Session): Bucket[] {
  const byTime = new Map<number, Bucket[]>();

  function bucketAt(instant: number, call: Spend | undefined): Bucket {
    const slot = Math.floor(instant / BUCKET_MS);
    const model = call ? modelOf(call) : UNKNOWN_MODEL;
    return bucketAmong(entryOf(byTime, slot, noBuckets), slot * BUCKET_MS, model, call?.fact.branch ?? session.branch);
  }

  for (const thread of session.threads) {
    thread.calls.forEach((call) => addSpend(bucketAt(call.fact.time, call), call));
    thread.toolCalls.forEach((toolCall) => {
      const call = nearestCall(thread, toolCall.call);
      const bucket = bucketAt(toolCall.fact.time, call);
      bucket.toolCalls++;
      if (isError(toolCall)) bucket.toolErrors++;
    });
    let answer = 0;
    thread.turns.forEach(({ prompt }, turn) => {
      while (answer < thread.calls.length && thread.calls[answer]!.turn < turn) answer++;
      if (prompt && prompt.origin !== 'task') bucketAt(prompt.time, nearestCall(thread, answer)).userPrompts++;
    });
  }
  for (const spend of session.side) addSpend(bucketAt(spend.fact.time, spend), spend);
  return [...byTime.values()].flat();
}
