// Finds what has changed in the database since the last read. Rows are updated in place, so new ids don't tell.
import { idOf } from '../../io/hash';
import { hashValue } from '../../io/measure';
import type { Database } from '../../io/sqlite';
import type { Id } from '../../model/facts';
import type { Share } from '../reader';
import { rootOf } from '../shared/ids';
import { asText } from '../shared/json-values';
import { countOf, type Conversation } from './records';
import * as tables from './tables';

/** So many of the latest sessions are looked into even if their rows are the same: a part may have changed. */
const WATCHED_SESSIONS = 8;
/** Rows may be committed a little out of their times' order. */
const SLACK_MS = 1000;
const FORK_TITLE = /\(fork #\d+\)$/;

/** How far a session has been read: hashes of its row and of its messages' times, its last message and its last undo. */
type ReadPosition = readonly [row: number, messages: number, updatedAt: number, undoSeq: number, message: Id];

/** By each session's `key`. */
export type Cursor = Readonly<Record<string, ReadPosition>>;

export interface SessionToRead {
  readonly key: string;
  readonly schema: tables.TableNames;
  readonly row: tables.SessionTableRow;
  readonly root: string;
  /** A session that version 2 took over from version 1. */
  readonly migrated: boolean;
  readonly hasEvents: boolean;
  readonly last: ReadPosition | undefined;
}

export interface Update {
  readonly conversation: Conversation;
  /** The ids of the messages to read. */
  readonly changed: readonly string[];
  readonly undos: tables.MessageRow[][];
  /** When the last message that was read was written, if it has since been deleted and no event tells of that. */
  readonly undoneAt: number | null;
  readonly progress: ReadPosition;
}

/** The sessions that may have changed, and the progress of all that are still there. */
export function survey(
  db: Database,
  cursor: Cursor,
  share?: Share,
): { candidates: SessionToRead[]; kept: Record<string, ReadPosition> } {
  const bySchema = tables.schemasOf(db).map((schema) => ({ schema, rows: tables.sessionRows(db, schema) }));
  const parents = new Map(bySchema.flatMap(({ rows }) => rows.map((row) => [row.id, asText(row.parent_id)])));
  const older = new Set(bySchema.find(({ schema }) => schema.version === 1)?.rows.map(({ id }) => id));
  const hasEvents = db.columns('event').includes('aggregate_id');
  const sessions = bySchema.flatMap(({ schema, rows }) =>
    rows.map((row): SessionToRead => {
      const key = idOf(row.id, schema.version).toString(36);
      const root = rootOf(row.id, (id) => parents.get(id));
      const migrated = schema.version === 2 && older.has(row.id);
      return { key, schema, row, root, migrated, hasEvents: hasEvents && schema.version === 1, last: cursor[key] };
    }),
  );
  const known = sessions.filter(({ last }) => last).sort((a, b) => b.last![2] - a.last![2]);
  const watched = new Set(known.slice(0, WATCHED_SESSIONS));
  const isOurs = ({ root }: SessionToRead) => !share || idOf(root) % share.count === share.index;
  return {
    candidates: sessions
      .filter(isOurs)
      .filter((session) => watched.has(session) || session.last?.[0] !== hashValue(session.row)),
    kept: Object.fromEntries(known.map(({ key, last }) => [key, last!])),
  };
}

/** The last message that was read, all written after it, and earlier ones that have changed since. */
function changedSince(
  changes: readonly tables.MessageTimes[],
  last: ReadPosition | undefined,
): readonly tables.MessageTimes[] {
  if (!last) return changes;
  const [, , updatedAt, , message] = last;
  const from = changes.findLastIndex(({ id }) => idOf(String(id)) === message);
  if (from < 0) return changes;
  // If the clock went back, the newest rows tell how far.
  const since = changes.slice(from).reduce((time, { updated }) => Math.min(time, updated), updatedAt);
  return changes.filter(({ updated }, i) => i >= from || updated >= since - SLACK_MS);
}

/** Whether a session is a fork, and of which. A message older than its session can also mean that the clock went back. */
function originOf(db: Database, { schema, row }: SessionToRead, times: readonly number[], createdAt: number) {
  const lastCopy = times.reduce((last, time) => (time < createdAt ? Math.max(last, time) : last), 0);
  const parent = schema.version === 1 && lastCopy > 0 ? tables.makerOf(db, lastCopy) : asText(row.fork_session_id);
  const isFork = parent !== undefined || (times[0] ?? createdAt) < createdAt || FORK_TITLE.test(String(row.title));
  return { forkedFrom: parent ?? null, copiedBefore: isFork ? createdAt : 0 };
}

/** Null if nothing in the session has changed. */
export function updateOf(db: Database, candidate: SessionToRead): Update | null {
  const { schema, row, root, migrated, hasEvents, last } = candidate;
  const [lastRow, lastMessages, , lastUndo = -1] = last ?? [];
  const changes = tables.messageTimesOf(db, schema, row.id);
  const rowHash = hashValue(row);
  const messagesHash = hashValue(changes.map(({ sum }) => sum));
  if (rowHash === lastRow && messagesHash === lastMessages) return null;

  // A migrated message is read from its old row, which alone tells whether its output includes reasoning.
  const inOldRows = new Set(migrated ? tables.messageIds(db, tables.SCHEMAS[1], row.id) : []);
  const changed = changedSince(changes, last).filter(({ id }) => !inOldRows.has(id));
  const { undos, seq } = hasEvents ? tables.undoneRows(db, row.id, lastUndo) : { undos: [], seq: lastUndo };
  const createdAt = countOf(row.time_created) ?? 0;
  const times = changes.flatMap(({ created }) => created ?? []);
  const newest = changes.at(-1);
  const [, , lastUpdatedAt = 0, , lastMessage] = last ?? [];
  const isUndone = !hasEvents && lastUpdatedAt > 0 && !changes.some(({ id }) => idOf(String(id)) === lastMessage);
  return {
    conversation: {
      id: row.id,
      root,
      cwd: asText(row.directory) ?? null,
      repository: asText(row.worktree) ?? null,
      title: asText(row.title) ?? null,
      version: asText(row.version) ?? null,
      createdAt,
      openedAt: times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : null,
      ...originOf(db, candidate, times, createdAt),
    },
    changed: changed.map(({ id }) => id),
    undos,
    undoneAt: isUndone ? lastUpdatedAt : null,
    progress: [rowHash, messagesHash, newest?.updated ?? 0, seq, idOf(String(newest?.id))],
  };
}
