// The database of OpenCode 1.19. As in a real one, over half of it is the events that repeat each change of a row.
import path from 'node:path';
import { insert } from '../../../test/support/sqlite.js';
import { fillDatabase } from './files.mjs';
import { inputOf, outputOf, toolCall, UNCACHED } from './stories.mjs';

const TIMES = 'time_created integer NOT NULL, time_updated integer NOT NULL';
const SCHEMA = `
  CREATE TABLE project (id text PRIMARY KEY, worktree text NOT NULL, vcs text, name text);
  CREATE TABLE session (id text PRIMARY KEY, project_id text NOT NULL, parent_id text, slug text, directory text,
    title text, version text, ${TIMES}, time_archived integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text NOT NULL, ${TIMES}, data text NOT NULL);
  CREATE TABLE part (id text PRIMARY KEY, message_id text NOT NULL, session_id text NOT NULL, ${TIMES}, data text NOT NULL);
  CREATE TABLE event (id text PRIMARY KEY, aggregate_id text NOT NULL, seq integer NOT NULL, type text NOT NULL, data text NOT NULL);
  CREATE INDEX session_project_idx ON session (project_id);
  CREATE INDEX session_parent_idx ON session (parent_id);
  CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
  CREATE INDEX part_message_id_id_idx ON part (message_id, id);
  CREATE INDEX part_session_idx ON part (session_id);
  CREATE UNIQUE INDEX event_aggregate_seq_idx ON event (aggregate_id, seq);
  CREATE INDEX event_aggregate_type_seq_idx ON event (aggregate_id, type, seq);`;

const TOOLS = {
  read: ['read', 'filePath'],
  search: ['grep', 'pattern'],
  run: ['bash', 'command'],
  edit: ['edit', 'filePath', 'oldString', 'newString'],
};

function metadataOf(tool, file) {
  const { type, output, exitCode, from, to } = tool;
  if (type === 'read') return { preview: output.slice(0, 800), display: { type: 'file', path: file, text: output } };
  if (type === 'run') return { output, exit: exitCode };
  if (type === 'search') return { matches: output.split('\n').length };
  const diff = `--- ${file}\n+++ ${file}\n@@ -1 +1 @@\n${from.replace(/^(?=.)/gm, '-')}${to.replace(/^(?=.)/gm, '+')}`;
  return { diagnostics: {}, diff, filediff: { file, patch: diff } };
}

/** A tool part as it is pending, running and completed. */
function toolStates(random, tool, root, time) {
  const [name, input] = toolCall(tool, root, TOOLS);
  const metadata = { ...metadataOf(tool, input.filePath), truncated: false };
  const callID = `toolu_${random.hex(24)}`;
  return [
    { status: 'pending', input: {}, raw: '' },
    { status: 'running', input, time: { start: time.start } },
    { status: 'completed', input, output: outputOf(tool), metadata, title: name, time },
  ].map((state) => ({ type: 'tool', tool: name, callID, state }));
}

function sqlOf(random, { project: { root }, title, model: modelID, startedAt, beats }) {
  let count = 0;
  const idOf = (kind) => `${kind}_${startedAt.toString(16)}${`${count++}`.padStart(5, '0')}${random.hex(10)}`;
  const sessionID = idOf('ses');
  const event = (type, data) => ({ id: idOf('evt'), aggregate_id: sessionID, seq: count, type, data });
  let parentID;

  /** A message and each of its parts are lists of the states that they go through. */
  function message(id, times, infos, parts) {
    const row = { session_id: sessionID, ...times };
    const updates = infos.map((info) => event('message.updated.1', { sessionID, info: { id, sessionID, ...info } }));
    const partRows = parts.map((states) => {
      const ids = { id: idOf('prt'), sessionID, messageID: id };
      for (const state of states)
        updates.push(event('message.part.updated.1', { sessionID, part: { ...ids, ...state } }));
      return { id: ids.id, message_id: id, ...row, data: states.at(-1) };
    });
    return (
      insert('message', { id, ...row, data: infos.at(-1) }) + insert('part', ...partRows) + insert('event', ...updates)
    );
  }

  const messages = beats.map(({ step: { type, text, tool }, at, until, usage }) => {
    const [created, completed] = [startedAt + at, startedAt + until];
    const times = { time_created: created, time_updated: completed };
    const model = { providerID: 'anthropic', modelID };
    if (type === 'prompt') {
      const info = { role: 'user', time: { created }, agent: 'build', model };
      return message((parentID = idOf('msg')), times, [info], [[{ type: 'text', text }]]);
    }
    const { cached: read, fresh: write, output } = usage;
    const tokens = { total: inputOf(usage) + output, input: UNCACHED, output, reasoning: 0, cache: { write, read } };
    const bill = { cost: (3 * UNCACHED + 3.75 * write + 0.3 * read + 15 * output) / 1e6, tokens };
    const finish = tool ? 'tool-calls' : 'stop';
    const begun = { parentID, role: 'assistant', mode: 'build', agent: 'build', path: { cwd: root, root }, ...model };
    const ended = { ...begun, ...bill, time: { created, completed }, finish };
    const snapshot = random.hex(40);
    return message(
      idOf('msg'),
      times,
      [{ ...begun, time: { created } }, { ...ended, time: { created } }, ended],
      [
        [{ snapshot, type: 'step-start' }],
        ['', text].map((words) => ({ type: 'text', text: words, time: { start: created, end: created } })),
        ...(tool ? [toolStates(random, tool, root, { start: created, end: completed })] : []),
        [{ reason: finish, snapshot, type: 'step-finish', ...bill }],
      ],
    );
  });

  const times = { time_created: startedAt, time_updated: startedAt + beats.at(-1).until };
  const session = { id: sessionID, project_id: root, slug: 'a-b', directory: root, title, version: '1.19.5', ...times };
  return insert('project', { id: root, worktree: root, vcs: 'git' }) + insert('session', session) + messages.join('');
}

export const openCodeDatabase = (home, bytes) =>
  fillDatabase(path.join(home, '.local/share/opencode/opencode.db'), bytes, SCHEMA, sqlOf);
