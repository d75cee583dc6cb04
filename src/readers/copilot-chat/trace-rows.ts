// The rows of agent-traces.db. Attributes hold whole conversations, so only a few are fetched, each by its key.
import type { Database } from '../../io/sqlite';

export interface SpanRow {
  readonly row: number;
  readonly span_id: string;
  readonly parent_span_id: string | null;
  readonly operation_name: string | null;
  readonly agent_name: string | null;
  readonly chat_session_id: string | null;
  readonly request_model: string | null;
  readonly response_model: string | null;
  readonly input_tokens: number | null;
  readonly cached_tokens: number | null;
  readonly output_tokens: number | null;
  readonly reasoning_tokens: number | null;
  readonly start_time_ms: number;
  readonly end_time_ms: number;
  readonly status_code: number;
  readonly tool_name: string | null;
  readonly parentSession: string | null;
  readonly cacheWrite: number | null;
  readonly nanoCredits: number | null;
  readonly window: number | null;
  readonly systemBytes: number | null;
  readonly toolsBytes: number | null;
  readonly prompt: string | null;
  readonly reply: string | null;
  readonly args: string | null;
  readonly result: string | null;
  readonly hook: string | null;
  readonly branch: string | null;
}

/** A subagent's model call, which tells whose the other spans with its parent are. */
type Delegation = Pick<SpanRow, 'parent_span_id' | 'chat_session_id' | 'parentSession' | 'agent_name'>;

const SPANS_PER_BATCH = 200;

const attribute = (key: string, value = 'value') =>
  `(SELECT ${value} FROM span_attributes a WHERE a.span_id = spans.span_id AND key = '${key}')`;
const numeric = (key: string) => attribute(key, 'CAST(value AS REAL)');
const sizeOf = (key: string) => attribute(key, 'octet_length(value)');
const only = (operation: string, value: string) => `CASE operation_name WHEN '${operation}' THEN ${value} END`;

const PARENT_SESSION = `${attribute('copilot_chat.parent_chat_session_id')} AS parentSession`;

const SPANS = `SELECT rowid AS row, *, ${PARENT_SESSION},
  ${only('chat', numeric('gen_ai.usage.cache_creation.input_tokens'))} AS cacheWrite,
  ${only('chat', numeric('copilot_chat.copilot_usage_nano_aiu'))} AS nanoCredits,
  ${only('chat', numeric('copilot_chat.request.max_prompt_tokens'))} AS "window",
  ${only('chat', sizeOf('gen_ai.system_instructions'))} AS systemBytes,
  ${only('chat', sizeOf('gen_ai.tool.definitions'))} AS toolsBytes,
  ${only('chat', attribute('gen_ai.output.messages'))} AS reply,
  ${only('invoke_agent', attribute('copilot_chat.user_request'))} AS prompt,
  ${only('invoke_agent', attribute('copilot_chat.repo.head_branch_name'))} AS branch,
  ${only('execute_tool', attribute('gen_ai.tool.call.arguments'))} AS args,
  ${only('execute_tool', attribute('gen_ai.tool.call.result'))} AS result,
  ${only('execute_hook', attribute('copilot_chat.hook_type'))} AS hook
  FROM spans WHERE rowid BETWEEN ? AND ? ORDER BY rowid LIMIT ${SPANS_PER_BATCH}`;

const FOLDERS = 'workspace with the following folders:';
/** In JSON text, where a line ends with `\n` and a backslash is doubled. */
const FIRST_FOLDER = /folders:\s*\\n\s*- ((?:[^\\]|\\\\)+?)\s*\\n/;

/** The first few spans between two rows. */
export const spansIn = (db: Database, first: number, last: number): SpanRow[] => db.all<SpanRow>(SPANS, [first, last]);

const numbersOf = (db: Database, sql: string) => Array.from(db.rows<{ n: number | null }>(sql), ({ n }) => n ?? 0);

export const lastRowIn = (db: Database): number => numbersOf(db, 'SELECT max(rowid) AS n FROM spans')[0]!;

/** The row of the first turn that the database has of each session. */
export const firstTurnsIn = (db: Database): number[] =>
  numbersOf(db, `SELECT min(rowid) AS n FROM spans WHERE operation_name = 'invoke_agent' GROUP BY chat_session_id`);

export const spanIdAt = (db: Database, row: number): string | undefined =>
  db.all<Pick<SpanRow, 'span_id'>>('SELECT span_id FROM spans WHERE rowid = ?', [row])[0]?.span_id;

export const delegationsIn = (db: Database): Delegation[] =>
  db.all<Delegation>(
    `SELECT parent_span_id, chat_session_id, agent_name, ${PARENT_SESSION} FROM spans
     WHERE operation_name = 'chat' AND agent_name LIKE '%subagent%' GROUP BY parent_span_id`,
  );

/** No column names a session's folder, but its first call tells the model. The `+` keeps SQLite to the sessions' index. */
export function folderOf(db: Database, session: string): string | null {
  const [first] = db.rows<{ text: string | null }>(
    `SELECT ${attribute('gen_ai.input.messages', `substr(value, nullif(instr(value, '${FOLDERS}'), 0), 1000)`)} AS text
     FROM spans WHERE chat_session_id = ? AND +operation_name = 'chat' ORDER BY rowid LIMIT 1`,
    [session],
  );
  return FIRST_FOLDER.exec(first?.text ?? '')?.[1]?.replaceAll('\\\\', '\\') ?? null;
}
