import type { Setup } from '../analysis/openings';
import type { Prompt, RequestRow } from '../analysis/requests';
import { descending, entryOf } from '../model/collections';
import { costOf, type Cost } from '../model/cost';
import type { SessionKey } from '../model/session';
import { addUsage, noUsage, type Bucket, type Usage } from '../model/totals';

/** Whose work a session is. */
export interface Owner {
  readonly session: SessionKey;
  readonly project: string | null;
  /** The clone or worktree that it ran in, which may once have counted as a project of its own. */
  readonly folder: string | null;
  readonly person: string;
  readonly agent: string;
  readonly home: string;
}

export interface Request {
  readonly owner: Owner;
  /** Its place among its session's requests. */
  readonly index: number;
  readonly setup: Setup;
  readonly activity: RequestRow['activity'];
  readonly prompt: Prompt | null;
  /** The quarter of an hour of its first call. */
  readonly time: number;
  /** The one that made most of its calls. */
  readonly model: string;
  readonly buckets: readonly Bucket[];
  /** Whether its prompt also went to another model, within its cluster. */
  readonly isPaired: boolean;
}

export function mainModel(buckets: readonly Pick<Bucket, 'model' | 'calls'>[]): string {
  const calls = new Map<string, number>();
  for (const bucket of buckets) calls.set(bucket.model, (calls.get(bucket.model) ?? 0) + bucket.calls);
  return [...calls].sort((a, b) => b[1] - a[1])[0]![0];
}

export const requestsFrom = (owner: Owner, rows: readonly RequestRow[]): Request[] =>
  rows.map(({ setup, activity, prompt, buckets }, index) => {
    const [time, model] = [buckets[0]!.time, mainModel(buckets)];
    return { owner, index, setup, activity, prompt, time, model, buckets, isPaired: false };
  });

/** Each request with only the buckets that pass, and none that is left with nothing. */
export const narrowed = (requests: readonly Request[], passes: (bucket: Bucket, owner: Owner) => boolean): Request[] =>
  requests.flatMap((request) => {
    const buckets = request.buckets.filter((bucket) => passes(bucket, request.owner));
    if (buckets.length === request.buckets.length) return request;
    return buckets.length === 0 ? [] : { ...request, buckets, time: buckets[0]!.time, model: mainModel(buckets) };
  });

export interface Figures extends Cost, Pick<Usage, 'calls' | 'tokens'> {
  readonly requests: number;
  readonly paired: number;
  /** Most requests first. */
  readonly models: readonly { readonly model: string; readonly requests: number }[];
}

export function figuresOf(requests: readonly Request[]): Figures {
  const usage = noUsage();
  const models = new Map<string, { model: string; requests: number }>();
  for (const { model, buckets } of requests) {
    entryOf(models, model, () => ({ model, requests: 0 })).requests++;
    for (const bucket of buckets) addUsage(usage, bucket);
  }
  const { calls, tokens } = usage;
  return {
    requests: requests.length,
    paired: requests.filter(({ isPaired }) => isPaired).length,
    calls,
    tokens,
    ...costOf(usage),
    models: [...models.values()].sort((a, b) => descending(a.requests, b.requests)),
  };
}

/** The lower one of two in the middle, so that it is a value that occurs. */
export const lowerMedian = (values: readonly number[]): number | null =>
  values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? null;
