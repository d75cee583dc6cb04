// Makes a month's files, ready to be copied into the shared folder.
import path from 'node:path';
import type { Id } from '../../model/facts';
import type { History } from '../../queries/history';
import { select, type Selected } from '../../queries/selection';
import { tombstoneOf } from '../../store/forgetting';
import { factsWriter } from '../export';
import { LinesFile } from '../lines-file';
import { ParquetFiles } from '../parquet';
import { fillTables, type RowSink } from '../rows';
import { PARQUET_TABLE_NAMES, type TableName } from '../tables';
import { BLOCK_TABLES, blockDigest, inBlocks, isFull, keptBlocks, type Earlier } from './blocks';
import { monthFile, parquetFile } from './layout';
import type { WrittenBlock } from './machine';
import type { SharedHead } from './status';

/** Returns the files that it made in `drafts`, by their names in the shared folder, and their full blocks. */
export async function draftMonth(
  history: History,
  drafts: string,
  head: SharedHead,
  all: readonly Selected[],
  earlier: Earlier | undefined,
) {
  const fileOf = (name: string) => path.join(drafts, name);
  const [lines, parquet] = [new LinesFile(fileOf('export')), new ParquetFiles(fileOf)];
  const blockFiles = BLOCK_TABLES.map((table) => parquet.of(table));
  const everything = select(history);
  const privacy = () => ({ details: head.details, as: head.person });
  const rows: RowSink['rows'] = (...given) => [lines, parquet].forEach((sink) => sink.rows(...given));
  const fill = (sessions: readonly Selected[], tables: readonly TableName[], sink: Omit<RowSink, 'rows'>) =>
    fillTables(history, { ...everything, sessions }, { tables, privacy }, { ...sink, rows });

  const blocks: WrittenBlock[] = [];
  const left = new Set(all);
  function endBlock(sessions: readonly Selected[], digest: Id): void {
    const places = { lines: lines.endExtent(), groups: blockFiles.map((file) => file.endGroups()) };
    blocks.push({ sessions: sessions.map(({ key }) => tombstoneOf(key)), digest, ...places });
    for (const session of sessions) left.delete(session);
  }

  lines.records.begin({ ...head, hideProjects: false });
  await fill(all, ['sessions'], { savings: parquet.savings });
  lines.endExtent();
  for await (const kept of earlier ? keptBlocks(history, head, all, earlier) : []) {
    lines.copy(kept.lines);
    blockFiles.forEach((file, table) => file.copy(kept.groups[table]!));
    endBlock(kept.sessions, kept.digest);
  }
  for (const sessions of inBlocks([...left])) {
    await fill(sessions, BLOCK_TABLES, { session: factsWriter(everything, lines.records) });
    if (isFull(sessions)) endBlock(sessions, blockDigest(history, sessions, head));
  }
  lines.records.end();
  lines.flush();
  parquet.close();

  const tables = all.length > 0 ? PARQUET_TABLE_NAMES : [];
  const files = new Map([
    [monthFile(head), fileOf('export')],
    ...tables.map((table) => [parquetFile(table, head), fileOf(table)] as const),
  ]);
  return { files, blocks };
}
