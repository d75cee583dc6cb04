import { idOf } from '../../io/hash';
import { withDatabase, type Database } from '../../io/sqlite';
import type { FactSink } from '../../model/facts';
import type { Format } from '../reader';
import { addConversation, addMessage, endOf, textIn } from './messages';
import { passagesOf } from './quote';
import { countOf, Tally, type Info, type Message, type Part } from './records';
import { LAYOUTS, messageRow, type MessageRow } from './tables';
import { survey, updateOf, type Candidate, type Cursor, type Update } from './updates';
import { countsOf } from './usage';
import { fromVersion2, type Row } from './version-2';

/** Text to gather from one snapshot: little to hold in memory, and little to read again after a checkpoint. */
const BATCH_CHARACTERS = 16 << 20;

/** A position is a row id, then its table, then a few bits of its id, as SQLite reuses a deleted row's. */
const POSITIONS_PER_ROW = 2 ** 13;

const positionOf = ({ rowid, id, type }: MessageRow) =>
  rowid === null
    ? null
    : rowid * POSITIONS_PER_ROW + (idOf(id) % (POSITIONS_PER_ROW / 2)) * 2 + (type === null ? 0 : 1);

function messagesIn(rows: readonly MessageRow[], tally: Tally): Message[] {
  return rows.flatMap((row) =>
    tally.parse<Info & Row>(row.data).flatMap((record) => {
      const { id, type, parts } = row;
      const content =
        type === null
          ? { info: record, parts: parts.flatMap((part) => tally.parse<Part>(part)) }
          : tally.attempt(() => fromVersion2(type, record));
      const createdAt = countOf(record.time?.created) ?? countOf(row.time_created) ?? 0;
      return content ? { id: String(id), createdAt, position: positionOf(row), ...content } : [];
    }),
  );
}

/** Version 2's totals also hold calls that have no row. A migrated session's may hold a fork's copies, and are of no use. */
function addTotal({ layout, row, migrated }: Candidate, facts: FactSink): void {
  if (layout.version === 1 || migrated || !(parseInt(String(row.version)) >= 2)) return;
  const cache = { read: row.tokens_cache_read, write: row.tokens_cache_write };
  const tokens = { input: row.tokens_input, output: row.tokens_output, reasoning: row.tokens_reasoning, cache };
  const counts = countsOf({ tokens, cost: row.cost }, true);
  if (counts) facts.add('total', { id: idOf(row.id, 'total'), checkpoint: idOf(row.id), ...counts });
}

function addUpdate(candidate: Candidate, { conversation, rows, undos }: Update, facts: FactSink, tally: Tally): void {
  addConversation(conversation, facts);
  addTotal(candidate, facts);
  for (const message of messagesIn(rows, tally)) addMessage(message, conversation, facts, tally);
  for (const undone of undos.map((undo) => messagesIn(undo, tally)).filter(({ length }) => length > 0)) {
    for (const message of undone) addMessage(message, conversation, facts, tally);
    facts.time = undone.reduce((time, message) => Math.max(time, endOf(message)), 0) + 1;
    const turns = undone.filter(({ info, parts }) => info.role === 'user' && textIn(parts, false)).length;
    facts.add('mark', { id: idOf(undone[0]!.id, 'undo'), kind: 'rewind', amount: turns });
  }
}

/** The updates of the first few candidates. */
function gather(db: Database, candidates: readonly Candidate[]): (Update | null)[] {
  const updates = [];
  for (let size = 0; size < BATCH_CHARACTERS && updates.length < candidates.length;) {
    const update = updateOf(db, candidates[updates.length]!);
    for (const { data, parts } of update?.rows ?? []) for (const text of [data, ...parts]) size += text?.length ?? 0;
    updates.push(update);
  }
  return updates;
}

export const database: Format = {
  async read(path, cursor, facts) {
    const tally = new Tally();
    const { candidates, kept } = await withDatabase(path, (db) => survey(db, (cursor ?? {}) as Cursor));
    while (candidates.length > 0) {
      const updates = await withDatabase(path, (db) => gather(db, candidates));
      for (const [i, candidate] of candidates.splice(0, updates.length).entries()) {
        const update = updates[i];
        if (!update) continue;
        addUpdate(candidate, update, facts, tally);
        kept[candidate.key] = update.progress;
      }
    }
    return { cursor: kept, fromStart: cursor === null, skipped: tally.skipped, unknown: tally.unknown };
  },

  async quote(path, position) {
    const layout = LAYOUTS[position % 2 === 0 ? 1 : 2];
    const rows = await withDatabase(path, (db) =>
      messageRow(db, layout, 'rowid', Math.floor(position / POSITIONS_PER_ROW)),
    );
    return messagesIn(rows, new Tally())
      .filter((message) => message.position === position)
      .flatMap(passagesOf);
  },
};
