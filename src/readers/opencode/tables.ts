// Every query of OpenCode's database. It also holds credentials, so no table is read but those named here.
import type { Database } from '../../io/sqlite';
import { groupBy } from '../../model/collections';

/** A database that was upgraded has both. */
export interface TableNames {
  readonly version: 1 | 2;
  readonly sessions: string;
  readonly messages: string;
}

export const SCHEMAS = {
  1: { version: 1, sessions: 'session', messages: 'message' },
  2: { version: 2, sessions: 'session_v2', messages: 'session_message' },
} as const;

/** Older databases lack some of these. */
const SESSION_COLUMNS = [
  'parent_id',
  'fork_session_id',
  'directory',
  'title',
  'version',
  'time_created',
  'time_updated',
  'cost',
  'tokens_input',
  'tokens_output',
  'tokens_reasoning',
  'tokens_cache_read',
  'tokens_cache_write',
] as const;

export type SessionTableRow = Record<(typeof SESSION_COLUMNS)[number] | 'worktree' | 'last_message', unknown> & {
  id: string;
};

export interface MessageRow {
  readonly rowid: number | null;
  readonly id: string;
  readonly time_created: number;
  /** Only in version 2. */
  readonly type: string | null;
  readonly data: string;
  readonly parts: readonly string[];
}

export const schemasOf = (db: Database): TableNames[] =>
  Object.values(SCHEMAS).filter(({ sessions }) => db.columns(sessions).length > 0);

export function sessionRows(db: Database, { sessions, messages }: TableNames): SessionTableRow[] {
  const present = db.columns(sessions);
  const columns = SESSION_COLUMNS.map((name) => (present.includes(name) ? name : `NULL AS ${name}`));
  const worktree =
    db.columns('project').includes('worktree') && present.includes('project_id')
      ? `(SELECT worktree FROM project WHERE id = s.project_id AND id != 'global')`
      : 'NULL';
  return db.all<SessionTableRow>(
    `SELECT id, ${columns.join()}, ${worktree} AS worktree,
         (SELECT id || time_updated FROM ${messages} WHERE session_id = s.id ORDER BY time_created DESC LIMIT 1) AS last_message
       FROM ${sessions} s WHERE typeof(id) = 'text'`,
  );
}

export interface MessageTimes {
  readonly id: string;
  readonly created: number | null;
  readonly updated: number;
  readonly sum: number;
}

/**
 * When each of a session's messages, or any of its parts, was made and changed. It reads none of their text. They come
 * in the order of writing, which holds even where the clock went back.
 */
export function messageTimesOf(db: Database, { version, messages }: TableNames, session: string): MessageTimes[] {
  const parts = `SELECT message_id, NULL, time_updated, NULL FROM part WHERE session_id = ?1`;
  return db.all<MessageTimes>(
    `SELECT id, min(time_created) AS created, max(time_updated) AS updated, total(time_updated) AS sum FROM (
         SELECT id, time_created, time_updated, rowid AS written FROM ${messages} WHERE session_id = ?1
         ${version === 1 ? `UNION ALL ${parts}` : ''}
       ) GROUP BY id ORDER BY min(written), id`,
    [session],
  );
}

const messageBy = ({ version, messages }: TableNames) => {
  const select = `SELECT rowid, id, time_created, ${version === 1 ? 'NULL AS type' : 'type'}, data FROM ${messages}`;
  return { id: `${select} WHERE id = ?`, rowid: `${select} WHERE rowid = ?` };
};
const MESSAGE_BY = { 1: messageBy(SCHEMAS[1]), 2: messageBy(SCHEMAS[2]) };
const PARTS = 'SELECT data FROM part WHERE message_id = ? ORDER BY id';

export function messageRow(
  db: Database,
  schema: TableNames,
  key: 'id' | 'rowid',
  value: string | number,
): MessageRow[] {
  const rows = db.all<MessageRow & { parts: string[] }>(MESSAGE_BY[schema.version][key], [value]);
  for (const row of rows) {
    row.parts = [];
    if (schema.version === 1) for (const { data } of db.rows<{ data: string }>(PARTS, [row.id])) row.parts.push(data);
  }
  return rows;
}

export const messageIds = (db: Database, { messages }: TableNames, session: string): string[] =>
  Array.from(db.rows<{ id: string }>(`SELECT id FROM ${messages} WHERE session_id = ?`, [session]), ({ id }) => id);

/** Version 1 doesn't name a fork's parent: it is the session that made the last message that was copied. */
export const makerOf = (db: Database, createdAt: number): string | undefined =>
  db.all<{ id: string }>(
    `SELECT s.id FROM session s CROSS JOIN message m ON m.session_id = s.id AND m.time_created = ?1
       WHERE s.time_created <= ?1 AND s.parent_id IS NULL LIMIT 1`,
    [createdAt],
  )[0]?.id;

/** The last state of each object that events of one type carry, for the given messages. */
function lastStates(db: Database, session: string, type: string, field: string, owner: string, messages: string[]) {
  const rows = db.rows<{ message: string; id: string; data: string; created: number }>(
    `SELECT data ->> '$.${field}.${owner}' AS message, data ->> '$.${field}.id' AS id, data -> '$.${field}' AS data,
       data ->> '$.${field}.time.created' AS created, max(seq)
     FROM event WHERE aggregate_id = ? AND type = ?
       AND iif(json_valid(data), data ->> '$.${field}.${owner}', NULL) IN (SELECT value FROM json_each(?))
     GROUP BY 2 ORDER BY 2`,
    [session, type, JSON.stringify(messages)],
  );
  return groupBy(rows, ({ message }) => message);
}

/** The messages that each undo deleted, since the event `after`. They were billed, and live on in the events. */
export function undoneRows(db: Database, session: string, after: number): { undos: MessageRow[][]; seq: number } {
  const removals = db.all<{ seq: number; id: string }>(
    `SELECT seq, data ->> '$.messageID' AS id FROM event
       WHERE aggregate_id = ? AND type = 'message.removed.1' AND seq > ? AND json_valid(data) ORDER BY seq`,
    [session, after],
  );
  if (removals.length === 0) return { undos: [], seq: after };
  const ids = removals.map(({ id }) => id);
  const infos = lastStates(db, session, 'message.updated.1', 'info', 'id', ids);
  const parts = lastStates(db, session, 'message.part.updated.1', 'part', 'messageID', ids);
  const undos: MessageRow[][] = [];
  removals.forEach(({ seq, id }, i) => {
    if (removals[i - 1]?.seq !== seq - 1) undos.push([]);
    for (const { data, created } of infos.get(id) ?? []) {
      const itsParts = (parts.get(id) ?? []).map((part) => part.data);
      undos.at(-1)!.push({ rowid: null, id, time_created: created, type: null, data, parts: itsParts });
    }
  });
  return { undos, seq: removals.at(-1)!.seq };
}
