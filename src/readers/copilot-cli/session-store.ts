// `session-store.db`: the authority for usage, as the only surface with a row for every call.
import { idOf } from '../../io/hash';
import { withDatabase, type Database } from '../../io/sqlite';
import type { FactSink } from '../../model/facts';
import type { Format } from '../reader';
import { textPassage } from '../shared/passages';
import { addPrompt } from '../shared/prompts';
import { addTitle, TitleRank } from '../shared/titles';
import { threadOn } from './surfaces';
import { stopOf, usageOf } from './usage';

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

/** The last row read of each table that only grows, and the latest change of a session. */
interface Cursor {
  readonly call: { id: number; seal: number } | null;
  readonly turn: { id: number; seal: number } | null;
  readonly updatedAt: number;
}

/** Tables and columns come with newer versions: what isn't there yet is empty, or null. */
function select<T extends Table>(db: Database, table: T, fromId?: number): RowOf<T>[] {
  const present = db.columns(table);
  if (present.length === 0) return [];
  const columns = TABLES[table].flat().map((name) => (present.includes(name) ? name : `NULL AS ${name}`));
  const range = fromId === undefined ? '' : `WHERE rowid >= ${fromId} ORDER BY rowid`;
  return [...db.rows<RowOf<T>>(`SELECT ${columns.join()} FROM ${table} ${range}`)];
}

/** SQLite's own default is UTC with neither `T` nor zone. */
const timeOf = (text: string | null) => Date.parse(String(text).replace(/^(\S+) ([\d:.]+)$/, '$1T$2Z')) || 0;

/** Also the id of the mark that a turn's first call leaves, which tells when it began. */
const promptOf = ({ session_id, turn_index }: RowOf<'turns'> | RowOf<'assistant_usage_events'>) =>
  idOf('turn', String(session_id), turn_index ?? -1);

const placeAfter = (row: RowOf<'turns'> | RowOf<'assistant_usage_events'> | undefined) =>
  row ? { id: row.id ?? 0, seal: idOf(promptOf(row), 'created_at' in row ? timeOf(row.created_at) : 0) } : null;

/** The rows after the cursor, or all of them if the database is no longer the one that it points into. */
function newRows(db: Database, last: Cursor | null) {
  const calls = select(db, 'assistant_usage_events', last?.call?.id ?? 0);
  const turns = select(db, 'turns', last?.turn?.id ?? 0);
  const holds = (place: Cursor['call'], first: Cursor['call']) =>
    !place || (place.id === first?.id && place.seal === first.seal);
  if (last && !(holds(last.call, placeAfter(calls[0])) && holds(last.turn, placeAfter(turns[0])))) return null;
  const sessions = select(db, 'sessions');
  const updatedAt = sessions.reduce((latest, row) => Math.max(latest, timeOf(row.updated_at)), 0);
  const cursor: Cursor = { call: placeAfter(calls.at(-1)), turn: placeAfter(turns.at(-1)), updatedAt };
  const fresh = { calls: calls.slice(last?.call ? 1 : 0), turns: turns.slice(last?.turn ? 1 : 0) };
  const active = new Set([...fresh.calls, ...fresh.turns].map((row) => row.session_id));
  const changed = sessions.filter((row) => !last || active.has(row.id) || timeOf(row.updated_at) > last.updatedAt);
  return { ...fresh, sessions: changed, cursor, fromStart: !last };
}

function addCall(row: RowOf<'assistant_usage_events'>, facts: FactSink): void {
  const { agent_id: agent, parent_tool_call_id: spawner } = row;
  const isCompaction = row.initiator === 'compaction';
  facts.thread = threadOn('store', agent ?? spawner ?? '');
  facts.time = timeOf(row.created_at);
  if (spawner) facts.add('about', { id: idOf('subagent', facts.thread), spawnedBy: idOf(spawner) });
  else if (!isCompaction) facts.add('mark', { id: promptOf(row), kind: 'activity' });
  facts.add('call', {
    id: idOf('row', facts.session, row.id ?? 0, facts.time),
    ...usageOf({
      input: row.input_tokens,
      cacheRead: row.cache_read_tokens,
      cacheWrite: row.cache_write_tokens,
      output: row.output_tokens,
      reasoning: row.reasoning_tokens,
      nanoAiu: row.total_nano_aiu,
    }),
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

export const sessionStore: Format = {
  async read(path, saved, facts) {
    const rows = await withDatabase(path, (db) => newRows(db, saved as Cursor | null) ?? newRows(db, null)!);
    let skipped = 0;
    function add<R>(row: R, session: unknown, addRow: (row: R, facts: FactSink) => void): void {
      if (typeof session !== 'string') return void skipped++;
      Object.assign(facts, { session, thread: threadOn('store'), position: NO_TEXT });
      try {
        addRow(row, facts);
      } catch {
        skipped++;
      }
    }
    for (const row of rows.sessions) add(row, row.id, addSession);
    for (const row of rows.turns) add(row, row.session_id, addTurn);
    for (const row of rows.calls) add(row, row.session_id, addCall);
    return { cursor: rows.cursor, fromStart: rows.fromStart, skipped, unknown: {} };
  },

  async quote(path, position) {
    if (position === NO_TEXT) return [];
    const sql = 'SELECT * FROM turns WHERE id = ?';
    const [turn] = await withDatabase(path, (db) => [
      ...db.rows<Row<'user_message' | 'assistant_response'>>(sql, [position]),
    ]);
    return [...textPassage('prompt', turn?.user_message), ...textPassage('reply', turn?.assistant_response)];
  },
};
