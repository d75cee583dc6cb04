// A month's files are written in blocks of sessions. A block that has not changed is copied from the files before, so
// that a round costs little more than what is new.
import fsp from 'node:fs/promises';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { version } from '../../../package.json';
import { idOf } from '../../io/hash';
import type { Id } from '../../model/facts';
import { findingsIn } from '../../queries/findings';
import type { History } from '../../queries/history';
import { startOf } from '../../queries/savings/use';
import { bucketsOf, type Selected } from '../../queries/selection';
import { endOf } from '../../rollups';
import { tombstoneOf } from '../../store/forgetting';
import type { Extent } from '../lines-file';
import { rowGroupsIn, type WrittenGroup } from '../parquet-file';
import { columnNames } from '../tables';
import { monthFile, parquetFile } from './layout';
import type { WrittenBlock, WrittenMonth } from './machine';
import { monthDigest } from './months';
import type { SharedHead } from './status';

/** A block is full with so many. Fewer would make the Parquet files larger, and slower to query. */
export const BLOCK_CALLS = 2000;

/** With the facts. The other tables are quick to make, and a lever's best value depends on the whole month. */
export const BLOCK_TABLES = ['calls', 'tool_calls', 'findings'] as const;

/** A month as it lies in the shared folder. */
export interface Earlier extends WrittenMonth {
  readonly folder: string;
}

export interface KeptBlock {
  readonly sessions: readonly Selected[];
  readonly digest: Id;
  readonly lines: Buffer;
  /** In the order of `BLOCK_TABLES`. */
  readonly groups: readonly (readonly WrittenGroup[])[];
}

const callsIn = ({ columns, at }: Selected) => columns.row.metrics.assistantMessages.at(at) ?? 0;

export const isFull = (sessions: readonly Selected[]): boolean =>
  sessions.reduce((sum, session) => sum + callsIn(session), 0) >= BLOCK_CALLS;

/** The sessions that ended last come last, since those are likely to go on. */
export function inBlocks(sessions: readonly Selected[]): Selected[][] {
  const blocks: Selected[][] = [];
  let calls = BLOCK_CALLS;
  for (const session of sessions.toSorted((a, b) => endOf(a) - endOf(b))) {
    if (calls >= BLOCK_CALLS) {
      blocks.push([]);
      calls = 0;
    }
    blocks.at(-1)!.push(session);
    calls += callsIn(session);
  }
  return blocks;
}

/** What shapes a session's rows, but is no reason by itself to write its month again. */
function backgroundOf(history: History, session: Selected) {
  const { pullRequests, calendar, store } = history;
  return [
    session.origin,
    calendar.wallClock(startOf(session)),
    store
      .chunks()
      .get(session.key)
      ?.map(({ extent }) => extent[2]),
    bucketsOf(session).map(({ segment }) => [pullRequests.of(segment)?.url, pullRequests.isCommitted(segment)]),
    findingsIn(history, { sessions: [session] }).map((found) => [found.id, found.costUsd, found.sentence(history)]),
  ];
}

/** Of all that a block's bytes are made from. */
export function blockDigest(history: History, sessions: readonly Selected[], head: SharedHead): Id {
  const code = [version, history.rollupVersion, BLOCK_TABLES.map(columnNames)];
  const backgrounds = sessions.map((session) => backgroundOf(history, session));
  return idOf(monthDigest(history, sessions, head), JSON.stringify([code, backgrounds]));
}

/** Null unless the file is as it was written. */
async function groupsOf({ folder, files }: Earlier, name: string): Promise<WrittenGroup[] | null> {
  const bytes = await fsp.readFile(path.join(folder, name)).catch(() => null);
  return bytes && crc32(bytes) === files[name]?.checksum ? rowGroupsIn(bytes) : null;
}

/** Null unless they are as they were written. */
async function linesAt(file: string, { start, length, checksum }: Extent): Promise<Buffer | null> {
  const lines = Buffer.alloc(length);
  const handle = await fsp.open(file).catch(() => null);
  await handle?.read(lines, 0, length, start).catch(() => {});
  await handle?.close();
  return crc32(lines) === checksum ? lines : null;
}

/** The earlier blocks that would be written just the same now, and that are still sound in the folder. */
export async function* keptBlocks(
  history: History,
  head: SharedHead,
  all: readonly Selected[],
  earlier: Earlier,
): AsyncGenerator<KeptBlock> {
  const byTombstone = new Map(all.map((session) => [tombstoneOf(session.key), session]));
  const sessionsIn = (block: WrittenBlock) => block.sessions.flatMap((id) => byTombstone.get(id) ?? []);
  const unchanged = earlier.blocks.filter((block) => block.digest === blockDigest(history, sessionsIn(block), head));
  if (unchanged.length === 0) return;
  const tables = await Promise.all(BLOCK_TABLES.map((table) => groupsOf(earlier, parquetFile(table, head))));
  if (tables.includes(null)) return;
  for (const block of unchanged) {
    const lines = await linesAt(path.join(earlier.folder, monthFile(head)), block.lines);
    const groups = block.groups.map(([from, to], table) => tables[table]!.slice(from, to));
    if (lines) yield { sessions: sessionsIn(block), digest: block.digest, lines, groups };
  }
}
