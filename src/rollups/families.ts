import { groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { keysOf, type StoredChunk } from '../store/fact-packs';
import { linkTo } from '../store/forgetting';
import type { Pack } from '../store/pack';

type Chunks = ReadonlyMap<SessionKey, readonly StoredChunk[]>;

/** Counts keys by their low bits, up to two. Nearly all keys stand alone, and this tells so far sooner than a map. */
class RepeatFilter {
  private readonly counts: Uint8Array;

  constructor(chunks: Chunks) {
    const packs = new Set<Pack>();
    for (const own of chunks.values()) for (const { pack } of own) packs.add(pack);
    const lists = [...packs].map((pack) => pack.numbers('keys'));
    const total = lists.reduce((sum, { length }) => sum + length, 1);
    this.counts = new Uint8Array(2 ** Math.ceil(Math.log2(4 * total)));
    for (const keys of lists) this.add(keys);
  }

  add(keys: Float64Array): void {
    const { counts } = this;
    for (let i = 0; i < keys.length; i++) {
      const slot = keys[i]! & (counts.length - 1);
      if (counts[slot]! < 2) counts[slot]!++;
    }
  }

  /** The next of `keys` before `end` that may stand twice, or `end`. */
  next(keys: Float64Array, from: number, end: number): number {
    const { counts } = this;
    while (from < end && counts[keys[from]! & (counts.length - 1)]! < 2) from++;
    return from;
  }
}

const FEW_OF_ALL = 1 / 16;
const LOW_BITS = 0xfffff;

const agentOf = (key: SessionKey) => key.slice(0, key.indexOf(':'));

/** The given sessions with all that share a call, a prompt or a link with them, in groups that share none. */
export function familiesOf(chunks: Chunks, sessions: readonly SessionKey[]): SessionKey[][] {
  const holders = new Map<number, SessionKey>();
  const leaders = new Map<SessionKey, SessionKey>();

  // Counting all of history's keys pays only where much of it is asked for.
  const repeats = sessions.length > FEW_OF_ALL * chunks.size ? new RepeatFilter(chunks) : null;
  const mayBeHeld = new Uint8Array(LOW_BITS + 1);

  function sharesAKey({ pack, keys: range }: StoredChunk): boolean {
    const keys = pack.numbers('keys');
    for (let i = range[0]; i < range[1]; i++)
      if (mayBeHeld[keys[i]! & LOW_BITS] === 1 && holders.has(keys[i]!)) return true;
    return false;
  }

  function leaderOf(session: SessionKey): SessionKey {
    let leader = session;
    while (leaders.get(leader) !== leader) leader = leaders.get(leader)!;
    leaders.set(session, leader);
    return leader;
  }

  function join(session: SessionKey): void {
    leaders.set(session, session);
    // A session that is known only from a fork's copies has no chunks, but the fork links to it.
    const lists = chunks.get(session)?.map(keysOf) ?? [Float64Array.of(linkTo(session))];
    if (!chunks.has(session)) repeats?.add(lists[0]!);
    for (const keys of lists) {
      for (let i = 0; (i = repeats?.next(keys, i, keys.length) ?? i) < keys.length; i++) {
        const key = keys[i]!;
        mayBeHeld[key & LOW_BITS] = 1;
        const holder = holders.get(key);
        if (holder === undefined) holders.set(key, session);
        else if (holder !== session && agentOf(holder) === agentOf(session))
          leaders.set(leaderOf(session), leaderOf(holder));
      }
    }
  }

  sessions.forEach(join);
  // One look through the other sessions' keys for each generation of relatives: mostly a single one.
  for (let known = 0; known < leaders.size;) {
    known = leaders.size;
    for (const [session, own] of chunks) {
      if (!leaders.has(session) && own.some(sharesAKey)) join(session);
    }
  }
  return [...groupBy([...leaders.keys()], leaderOf).values()];
}
