import { idOf } from '../../io/hash';
import { inBatches, withDatabase, type Database } from '../../io/sqlite';
import type { FactSink } from '../../model/facts';
import type { Passage } from '../../model/passage';
import type { Format } from '../reader';
import { quoteSafely, ReadProblems } from '../shared/formats';
import { addConversation, addMessage, endTimeOf, messageText } from './messages';
import { passagesOf } from './quote';
import { countOf, type Info, type Message, type Part } from './records';
import { messageRow, SCHEMAS, type MessageRow } from './tables';
import { survey, updateOf, type Cursor, type SessionToRead, type Update } from './updates';
import { countsOf } from './usage';
import { fromVersion2, type Version2Message } from './version-2';

/** Text to gather at a time: so little that it is gone before the garbage collector would move it. */
const BATCH_CHARACTERS = 1 << 19;

/** A position is a row id, then its table, then a few bits of its id, as SQLite reuses a deleted row's. */
const POSITIONS_PER_ROW = 2 ** 13;

const positionOf = ({ rowid, id, type }: MessageRow) =>
  rowid === null
    ? null
    : rowid * POSITIONS_PER_ROW + (idOf(id) % (POSITIONS_PER_ROW / 2)) * 2 + (type === null ? 0 : 1);

function messagesIn(rows: readonly MessageRow[], problems: ReadProblems): Message[] {
  const messages: Message[] = [];
  for (const row of rows) {
    const { id, type, data, parts } = row;
    const record = problems.parse<Info & Version2Message>(data);
    if (!record) continue;
    const content =
      type === null
        ? { info: record, parts: parts.map((part) => problems.parse<Part>(part)).filter((part) => part !== undefined) }
        : problems.attempt(() => fromVersion2(type, record));
    const createdAt = countOf(record.time?.created) ?? countOf(row.time_created) ?? 0;
    if (content)
      messages.push({ id: String(id), createdAt, position: positionOf(row), info: content.info, parts: content.parts });
  }
  return messages;
}

/** Version 2's totals also hold calls that have no row. A migrated session's may hold a fork's copies, and are of no use. */
function addTotal({ schema, row, migrated }: SessionToRead, facts: FactSink): void {
  if (schema.version === 1 || migrated || !(parseInt(String(row.version)) >= 2)) return;
  const cache = { read: row.tokens_cache_read, write: row.tokens_cache_write };
  const tokens = { input: row.tokens_input, output: row.tokens_output, reasoning: row.tokens_reasoning, cache };
  const counts = countsOf({ tokens, cost: row.cost }, true);
  if (counts) facts.add('total', { id: idOf(row.id, 'total'), checkpoint: idOf(row.id), ...counts });
}

function addUndos({ conversation, undos, undoneAt }: Update, facts: FactSink, problems: ReadProblems): void {
  if (undoneAt !== null) {
    facts.time = undoneAt + 1;
    facts.add('mark', { id: idOf(conversation.id, 'undo', undoneAt), kind: 'rewind' });
  }
  for (const undone of undos.map((undo) => messagesIn(undo, problems)).filter(({ length }) => length > 0)) {
    for (const message of undone) addMessage(message, conversation, facts, problems);
    facts.time = undone.reduce((time, message) => Math.max(time, endTimeOf(message)), 0) + 1;
    const turns = undone.filter(({ info, parts }) => info.role === 'user' && messageText(parts, false)).length;
    facts.add('mark', { id: idOf(undone[0]!.id, 'undo'), kind: 'rewind', amount: turns });
  }
}

/** The next few changed messages of a session. Its `update` is null if nothing in it has changed. */
function gather(db: Database, candidate: SessionToRead, update: Update | null, from: number) {
  const rows: MessageRow[] = [];
  let to = from;
  for (let size = 0; update && to < update.changed.length && size < BATCH_CHARACTERS; to++) {
    for (const row of messageRow(db, candidate.schema, 'id', update.changed[to]!)) {
      size += row.parts.reduce((sum, part) => sum + (part?.length ?? 0), row.data?.length ?? 0);
      rows.push(row);
    }
  }
  return { candidate, update, rows, from, to };
}

function passagesAt(db: Database, position: number): Passage[] {
  const schema = SCHEMAS[position % 2 === 0 ? 1 : 2];
  const rows = messageRow(db, schema, 'rowid', Math.floor(position / POSITIONS_PER_ROW));
  const messages = messagesIn(rows, new ReadProblems()).filter((message) => message.position === position);
  return quoteSafely(() => messages.flatMap(passagesOf));
}

export const database: Format = {
  async read(path, cursor, facts, share) {
    const problems = new ReadProblems();
    const { candidates, kept } = await withDatabase(path, (db) => survey(db, (cursor ?? {}) as Cursor, share));
    let finished = 0;
    /** The last batch of a session that has more. */
    let last: ReturnType<typeof gather> | null = null;
    if (candidates.length > 0)
      await inBatches(path, {
        gather: (db) =>
          gather(db, candidates[finished]!, last?.update ?? updateOf(db, candidates[finished]!), last?.to ?? 0),
        take(batch) {
          const { candidate, update, rows, from, to } = batch;
          last = update && to < update.changed.length ? batch : null;
          if (update && from === 0) {
            addConversation(update.conversation, facts);
            addTotal(candidate, facts);
          }
          for (const message of messagesIn(rows, problems)) addMessage(message, update!.conversation, facts, problems);
          if (update && !last) {
            addUndos(update, facts, problems);
            kept[candidate.key] = update.progress;
          }
          if (last === null) finished++;
          return finished < candidates.length;
        },
      });
    return { cursor: kept, fromStart: cursor === null, skipped: problems.skipped, unknown: problems.unknown };
  },

  quote: (path, positions) => withDatabase(path, (db) => positions.map((position) => passagesAt(db, position))),
};
