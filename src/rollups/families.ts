import { groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { keysOf, type StoredChunk } from '../store/fact-packs';
import { linkTo } from '../store/forgetting';

type Chunks = ReadonlyMap<SessionKey, readonly StoredChunk[]>;

const LOW_BITS = 0xfffff;

const agentOf = (key: SessionKey) => key.slice(0, key.indexOf(':'));

/** The given sessions with all that share a call, a prompt or a link with them, in groups that share none. */
export function familiesOf(chunks: Chunks, sessions: readonly SessionKey[]): SessionKey[][] {
  const holders = new Map<number, SessionKey>();
  const leaders = new Map<SessionKey, SessionKey>();

  // Tells far sooner than the map that a key of another session is not in it.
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
    for (const keys of lists) {
      for (const key of keys) {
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
