import { rollupOf } from '../analysis/rollup';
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
import { checksumOf } from '../store/pack';
import { accountsBySource } from '../store/readings';
import { encodeRollup, type AnalysisFault, type EncodedRollup } from './packs';
import { priceBookFor, type PriceSettings } from '../settings/price-book';

export type FamilyChunk = Written<Omit<NewChunk, 'keys'>>;

/** The stored facts of sessions that must be assembled together, all of one agent. */
export interface FamilyJob {
  readonly chunks: readonly FamilyChunk[];
  readonly prices: PriceSettings;
  readonly forgotten: ForgottenRelatives | null;
}

/** Sources in an order that the logs decide: the main thread's first, then by their first record's time. */
function sessionFacts(key: SessionKey, chunks: readonly FamilyChunk[]): SessionFacts {
  const sources = accountsBySource(chunks).map(({ readings, lists }) => {
    const { source, written } = readings.at(-1)!;
    const first: Fact | undefined = lists[0]?.[0];
    const start = lists.reduce((time, facts) => time || (facts.find((fact) => fact.time > 0)?.time ?? 0), 0);
    return { source, lists, start, isSubagent: Boolean(first?.thread), written };
  });
  sources.sort(
    (a, b) =>
      Number(a.isSubagent) - Number(b.isSubagent) ||
      a.start - b.start ||
      a.written - b.written ||
      compareText(a.source, b.source),
  );
  return {
    id: key.slice(key.indexOf(':') + 1),
    home: chunks[0]!.home,
    facts: mergeFacts(joined(sources, ({ lists }) => lists)),
  };
}

async function assembled({ chunks, prices, forgotten }: FamilyJob): Promise<Session[]> {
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

/** A live session is analysed after each write, and then at once asked for whole. A short one is quickly made again. */
let latest: { readonly from: string; readonly sessions: WeakRef<Session[]> } | undefined;
const WORTH_KEEPING_BYTES = 1 << 17;

/** Assembles and prices a family's sessions. */
export async function sessionsOf(job: FamilyJob): Promise<readonly Session[]> {
  if (job.chunks.reduce((sum, { bytes }) => sum + bytes.length, 0) < WORTH_KEEPING_BYTES) return assembled(job);
  const from = JSON.stringify([
    job.prices.version,
    job.forgotten?.facts.size,
    job.chunks.map((chunk) => ({ ...chunk, bytes: checksumOf(chunk.bytes) })),
  ]);
  const sessions = (latest?.from === from && latest.sessions.deref()) || (await assembled(job));
  latest = { from, sessions: new WeakRef(sessions) };
  return sessions;
}

/** A rollup for each of a family's sessions, and null for each key that turns out to be none. */
export async function analyse(job: FamilyJob): Promise<EncodedRollup[]> {
  const rollups = new Map<SessionKey, EncodedRollup[1]>(job.chunks.map(({ session }) => [session, null]));
  try {
    for (const session of await sessionsOf(job)) rollups.set(session.key, encodeRollup(rollupOf(session)));
  } catch (error) {
    // A fault on one family must not take all history with it. Its facts stay, and `doctor` tells of it.
    const fault: AnalysisFault = { source: job.chunks[0]!.source, message: (error as Error).message };
    rollups.set(job.chunks[0]!.session, fault);
  }
  return [...rollups];
}
