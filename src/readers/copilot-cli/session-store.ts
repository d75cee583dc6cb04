// `session-store.db`: the authority for usage, as the only surface with a row for every call.
import { idOf } from '../../io/hash';
import { inBatches, withDatabase, type Database } from '../../io/sqlite';
import type { FactSink } from '../../model/facts';
import type { Format } from '../reader';
import { ReadProblems } from '../shared/formats';
import { textPassage } from '../shared/passages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { threadOn } from './surfaces';
import { copilotUsageOf, stopOf } from './usage';

type Row<Text extends string, Count extends string = never> = Record<Text, string | null> &
  Record<Count, number | null>;

const TABLES = {
  assistant_usage_events: [
    [
      'session_id',
      'agent_id',
      'parent_tool_call_id',
      'model',
      'initiator',
      'reasoning_effort',
      'finish_reason',
      'created_at',
    ],
    [
      'id',
      'turn_index',
      'input_tokens',
      'output_tokens',
      'cache_read_tokens',
      'cache_write_tokens',
      'reasoning_tokens',
      'total_nano_aiu',
    ],
  ],
  turns: [
    ['session_id', 'user_message', 'timestamp'],
    ['id', 'turn_index'],
  ],
  sessions: [['id', 'cwd', 'branch', 'summary', 'created_at', 'updated_at'], []],
} as const;

type Table = keyof typeof TABLES;
type RowOf<T extends Table> = Row<(typeof TABLES)[T][0][number], (typeof TABLES)[T][1][number]>;

type GrowingTable = Exclude<Table, 'sessions'>;

/** The last row read of a table that only grows. */
type LastRow = { readonly id: number; readonly seal: number } | null;

interface Cursor {
  readonly call: LastRow;
  readonly turn: LastRow;
  /** The latest change of a session. */
  readonly updatedAt: number;
}

const ROWS_PER_BATCH = 1000;

/** Tables and columns come with newer versions: what isn't there yet is empty, or null. */
function select<T extends Table>(db: Database, table: T, fromRow = 0, limit = -1): (RowOf<T> & { row: number })[] {
  const present = db.columns(table);
  if (present.length === 0) return [];
  const columns = TABLES[table].flat().map((name) => (present.includes(name) ? name : `NULL AS ${name}`));
  const sql = `SELECT rowid AS row, ${columns.join()} FROM ${table} WHERE rowid >= ? ORDER BY rowid LIMIT ?`;
  return db.all<RowOf<T> & { row: number }>(sql, [fromRow, limit]);
}

/** SQLite's own default is UTC with neither `T` nor zone. */
const timeOf = (text: string | null) =>
  Date.parse(text?.[10] === 'T' ? text : String(text).replace(/^(\S+) ([\d:.]+)$/, '$1T$2Z')) || 0;

/** What tells a row of a growing table from another with the same id. */
type RowIdentity = Partial<Row<'session_id' | 'created_at', 'id' | 'turn_index'>>;

/** Also the id of the mark that a turn's first call leaves, which tells when it began. */
const promptOf = ({ session_id, turn_index }: RowIdentity) => idOf('turn', String(session_id), turn_index ?? -1);

const lastRowOf = (row: RowIdentity): LastRow => ({
  id: row.id ?? 0,
  seal: idOf(promptOf(row), timeOf(row.created_at ?? null)),
});

/** False if the database is no longer the one that the place points into. */
const stillHas = (db: Database, table: GrowingTable, place: LastRow) =>
  !place || select(db, table, place.id, 1).some((row) => row.id === place.id && lastRowOf(row)!.seal === place.seal);

/** Hands over the rows after a place, and returns the place after them. */
async function readNewRows<T extends GrowingTable>(
  path: string,
  table: T,
  place: LastRow,
  add: (row: RowOf<T>) => void,
) {
  let next = place ? place.id + 1 : 0;
  await inBatches(path, {
    gather: (db) => select(db, table, next, ROWS_PER_BATCH),
    take(rows) {
      rows.forEach(add);
      const last = rows.at(-1);
      if (last) {
        place = lastRowOf(last as RowIdentity);
        next = last.row + 1;
      }
      return rows.length === ROWS_PER_BATCH;
    },
  });
  return place;
}

function addCall(row: RowOf<'assistant_usage_events'>, facts: FactSink): void {
  const { agent_id: agent, parent_tool_call_id: spawner } = row;
  const isCompaction = row.initiator === 'compaction';
  facts.thread = threadOn('store', agent ?? spawner ?? '');
  facts.time = timeOf(row.created_at);
  if (spawner) facts.add('about', { id: idOf('subagent', facts.thread), spawnedBy: idOf(spawner) });
  else if (!isCompaction) facts.add('mark', { id: promptOf(row), kind: 'activity' });
  const usage = copilotUsageOf({
    input: row.input_tokens,
    cacheRead: row.cache_read_tokens,
    cacheWrite: row.cache_write_tokens,
    output: row.output_tokens,
    reasoning: row.reasoning_tokens,
    nanoAiu: row.total_nano_aiu,
  });
  facts.add('call', {
    id: idOf('row', facts.session, row.id ?? 0, facts.time),
    ...usage,
    model: row.model,
    purpose: isCompaction ? 'compaction' : null,
    stop: stopOf(row.finish_reason),
    effort: row.reasoning_effort,
    surface: 'store',
  });
}

function addTurn(row: RowOf<'turns'>, facts: FactSink): void {
  if (typeof row.user_message !== 'string' || row.user_message === '') return;
  facts.time = timeOf(row.timestamp);
  facts.position = row.id;
  addPrompt(facts, { id: promptOf(row), text: row.user_message, origin: 'typed' });
  if (row.turn_index === 0) addTitle(facts, row.user_message, TitleRank.Prompt);
}

function addSession(row: RowOf<'sessions'>, facts: FactSink): void {
  facts.time = timeOf(row.created_at);
  facts.add('about', { id: idOf('store'), cwd: row.cwd, branch: row.branch });
  addTitle(facts, row.summary, TitleRank.Summary);
}

/** A position is a row of `turns`. Calls and sessions have no text to show. */
const NO_TEXT = 0;
const MAIN_THREAD = threadOn('store');

export const sessionStore: Format = {
  async read(path, saved, facts) {
    const last = await withDatabase(path, (db) => {
      const { call = null, turn = null } = (saved as Cursor | null) ?? {};
      return stillHas(db, 'assistant_usage_events', call) && stillHas(db, 'turns', turn)
        ? (saved as Cursor | null)
        : null;
    });
    const active = new Set<unknown>();
    const problems = new ReadProblems();
    function add<R>(row: R, session: unknown, addRow: (row: R, facts: FactSink) => void): void {
      if (typeof session !== 'string') return void problems.skipped++;
      active.add(session);
      facts.session = session;
      facts.thread = MAIN_THREAD;
      facts.position = NO_TEXT;
      problems.attempt(() => addRow(row, facts));
    }
    const turn = await readNewRows(path, 'turns', last?.turn ?? null, (row) => add(row, row.session_id, addTurn));
    const call = await readNewRows(path, 'assistant_usage_events', last?.call ?? null, (row) =>
      add(row, row.session_id, addCall),
    );
    let updatedAt = 0;
    for (const row of await withDatabase(path, (db) => select(db, 'sessions'))) {
      const time = timeOf(row.updated_at);
      updatedAt = Math.max(updatedAt, time);
      if (!last || active.has(row.id) || time > last.updatedAt) add(row, row.id, addSession);
    }
    const cursor: Cursor = { call, turn, updatedAt };
    return { cursor, fromStart: !last, skipped: problems.skipped, unknown: {} };
  },

  async quote(path, positions) {
    const sql = 'SELECT * FROM turns WHERE id = ?';
    const turns = await withDatabase(path, (db) =>
      positions.map((position) =>
        position === NO_TEXT ? undefined : db.all<Row<'user_message' | 'assistant_response'>>(sql, [position])[0],
      ),
    );
    return turns.map((turn) => [
      ...textPassage('prompt', turn?.user_message),
      ...textPassage('reply', turn?.assistant_response),
    ]);
  },
};
