import { totalsRollupOf, withDetails } from '../analysis/rollup';
import { compareText, groupBy, joined } from '../model/collections';
import type { Fact } from '../model/facts';
import type { ForgottenRelatives } from '../model/forgotten';
import { isImported } from '../model/imports';
import { mergeFacts } from '../model/merge-facts';
import { sessionKey, type Session, type SessionKey } from '../model/session';
import { priceSession } from '../pricing';
import { readerOf } from '../readers';
import { assemble } from '../sessions';
import type { SessionFacts } from '../readers/reader';
import type { NewChunk, Written } from '../store/fact-packs';
import { linkTo } from '../store/forgetting';
import { accountsBySource } from '../store/source-chunks';
import { encodeRollups, type Depth, type RollupEntry } from './packs';
import { priceBookFor } from '../settings/price-book';
import type { PriceSettings } from '../settings/prices';

export type FamilyChunk = Written<Omit<NewChunk, 'keys'>>;

/** What one thread analyses at a time, into one pack. It bounds memory, and how long another query may have to wait. */
export const JOB_SIZE = { factBytes: 2 << 20, families: 3000 };

/** The stored facts of sessions that must be assembled together, all of one agent. */
export interface FamilyFacts {
  readonly keys: readonly SessionKey[];
  readonly chunks: readonly FamilyChunk[];
  readonly prices: PriceSettings;
  readonly forgotten: ForgottenRelatives | null;
}

const factCount = ({ lists }: { lists: readonly Fact[][] }) => lists.reduce((sum, { length }) => sum + length, 0);

/** Sources in an order that the logs decide: the main thread's first, then by their first record's time. */
function sessionFacts(key: SessionKey, chunks: readonly FamilyChunk[]): SessionFacts {
  const sources = accountsBySource(chunks).map(({ chunks: own, lists }) => {
    const { source, home, written } = own.at(-1)!;
    const first: Fact | undefined = lists[0]?.[0];
    const start = lists.reduce((time, facts) => time || (facts.find((fact) => fact.time > 0)?.time ?? 0), 0);
    return { source, home, lists, start, isSubagent: Boolean(first?.thread), written };
  });
  // Of several machines that share a session, it is that one's which has the most of it: the others hold old copies.
  const fullest = sources.reduce((a, b) => (factCount(b) > factCount(a) ? b : a));
  sources.sort(
    (a, b) =>
      Number(a.isSubagent) - Number(b.isSubagent) ||
      a.start - b.start ||
      a.written - b.written ||
      compareText(a.source, b.source),
  );
  return {
    id: key.slice(key.indexOf(':') + 1),
    home: isImported(fullest.source) ? fullest.home : chunks[0]!.home,
    facts: mergeFacts(joined(sources, ({ lists }) => lists)),
  };
}

/** Assembles and prices a family's sessions. */
export async function assembleFamily({ chunks, prices, forgotten }: FamilyFacts): Promise<Session[]> {
  const reader = readerOf(chunks[0]?.session.split(':')[0] ?? '');
  if (!reader) return [];
  const origins = groupBy(chunks, ({ source }) => (isImported(source) ? 'imports' : 'logs'));
  const factsFrom = (origin: 'imports' | 'logs') =>
    [...groupBy(origins.get(origin) ?? [], ({ session }) => session)]
      .sort(([a], [b]) => compareText(a, b))
      .map((entry) => sessionFacts(...entry));
  const cutoffOf = (id: string) => forgotten?.cutoffs.get(linkTo(sessionKey(reader.id, id)));
  const gone = forgotten && { ...forgotten, cutoffOf };
  const sessions = assemble(reader, await reader.load(), factsFrom('logs'), factsFrom('imports'), gone);
  const book = priceBookFor(prices);
  for (const session of sessions) priceSession(session, book);
  return sessions;
}

export interface AnalysisJob {
  readonly families: readonly FamilyFacts[];
  readonly depth: Depth;
}

/** An entry for each of a family's sessions, and one with no rollup for each key that turns out to be none. */
export async function entriesFor(
  facts: FamilyFacts,
  depth: Depth,
  sessionsOf = assembleFamily,
): Promise<RollupEntry[]> {
  const entries = new Map<SessionKey, RollupEntry>();
  const put = (key: SessionKey, rollup: RollupEntry['rollup']) => entries.set(key, { key, depth, rollup });
  for (const key of facts.keys) put(key, null);
  // A fault on one session must not take all history with it. Its facts stay, and `doctor` tells of it.
  function noteFault(key: SessionKey, { message }: Error): void {
    const { source } = facts.chunks.find(({ session }) => session === key) ?? facts.chunks[0]!;
    entries.set(key, { key, depth, rollup: entries.get(key)?.rollup ?? null, fault: { source, message } });
  }
  const sessions = await sessionsOf(facts).catch((error: Error) => noteFault(facts.chunks[0]!.session, error));
  for (const session of sessions ?? []) {
    try {
      const totals = totalsRollupOf(session);
      put(session.key, totals);
      if (depth === 'details') put(session.key, withDetails(session, totals, priceBookFor(facts.prices)));
    } catch (error) {
      noteFault(session.key, error as Error);
    }
  }
  return [...entries.values()];
}

/** The sections of one pack with these families' rollups. */
export async function analyseFamilies({ families, depth }: AnalysisJob, sessionsOf = assembleFamily) {
  const entries: RollupEntry[] = [];
  for (const facts of families) entries.push(...(await entriesFor(facts, depth, sessionsOf)));
  return encodeRollups(entries);
}
