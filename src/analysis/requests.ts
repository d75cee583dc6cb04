// A request is one turn of one thread, with the calls that answered it.
import { groupBy } from '../model/collections';
import type { Hash, PromptFact } from '../model/facts';
import { modelOf, type Call, type Session } from '../model/session';
import { BUCKET_MS, noUsage, packBucket, type Bucket, type PackedBucket } from '../model/totals';
import { setupsIn, type Setup } from './openings';
import { addSpend } from './usage';

/** A typed prompt with fewer words, such as "go on", is a reply, and says nothing of the work. */
const FEWEST_WORDS = 3;

export type PromptRole = 'typed' | 'reply' | 'given';

/** `source` is an index into the session's `sources`. */
type PackedPrompt = readonly [role: PromptRole, hash: Hash, bytes: number, source: number, position: number | null];

/** A session's requests as they are stored. Of text, it holds openings only. */
export interface SessionRequests {
  readonly setups: readonly Setup[];
  readonly sources: readonly string[];
  readonly requests: readonly (readonly [setup: number, prompt: PackedPrompt | null, usage: readonly PackedBucket[]])[];
}

/** Each request's calls, in the order of `SessionRequests.requests`. */
export function* turnsOf(session: Session): Generator<{ setup: Setup; prompt: PromptFact | null; calls: Call[] }> {
  for (const thread of session.threads) {
    const setupOf = setupsIn(session, thread);
    for (const [turn, calls] of groupBy(thread.calls, (call) => call.turn)) {
      const prompt = thread.turns[turn]?.prompt ?? null;
      yield { setup: setupOf(prompt, turn), prompt, calls };
    }
  }
}

function usageOf(calls: readonly Call[], session: Session): PackedBucket[] {
  const buckets: Bucket[] = [];
  for (const call of calls) {
    const time = Math.floor(call.fact.time / BUCKET_MS) * BUCKET_MS;
    const [model, branch] = [modelOf(call), call.fact.branch ?? session.branch];
    let bucket = buckets.findLast((b) => b.time === time && b.model === model && b.branch === branch);
    if (!bucket) buckets.push((bucket = { time, model, branch, ...noUsage() }));
    addSpend(bucket, call);
  }
  return buckets.map(packBucket);
}

const roleOf = ({ origin, command, words }: PromptFact): PromptRole =>
  origin !== 'typed' || command !== null ? 'given' : words < FEWEST_WORDS ? 'reply' : 'typed';

function indexIn<T>(list: T[], item: T): number {
  const index = list.lastIndexOf(item);
  return index >= 0 ? index : list.push(item) - 1;
}

export function requestsOf(session: Session): SessionRequests {
  const setups: Setup[] = [];
  const sources: string[] = [];
  const requests = Array.from(turnsOf(session), ({ setup, prompt, calls }): SessionRequests['requests'][number] => [
    indexIn(setups, setup),
    prompt && [roleOf(prompt), prompt.hash, prompt.bytes, indexIn(sources, prompt.source), prompt.position],
    usageOf(calls, session),
  ]);
  return { setups, sources, requests };
}
