// Builds OpenCode's records, and stores them in each of its three layouts.
import path from 'node:path';
import { insert, runSql } from '../../support/sqlite';

export const START = Date.UTC(2026, 5, 1);
export const FOLDER = '.local/share/opencode';

const SESSION = `id TEXT PRIMARY KEY, project_id, parent_id, directory, title, version, time_created, time_updated`;
const ROW = 'id TEXT PRIMARY KEY, session_id, time_created, time_updated, data';
const SCHEMA_1 = `
  CREATE TABLE IF NOT EXISTS project (id TEXT PRIMARY KEY, worktree);
  CREATE TABLE IF NOT EXISTS session (${SESSION});
  CREATE TABLE IF NOT EXISTS message (${ROW});
  CREATE TABLE IF NOT EXISTS part (${ROW}, message_id);
  CREATE TABLE IF NOT EXISTS event (aggregate_id, seq, type, data);
  INSERT OR REPLACE INTO project VALUES ('p', '/srv/shop');`;
const SCHEMA_2 = `
  CREATE TABLE IF NOT EXISTS session_v2 (${SESSION}, fork_session_id, cost, tokens_input, tokens_output,
    tokens_reasoning, tokens_cache_read, tokens_cache_write);
  CREATE TABLE IF NOT EXISTS session_message (${ROW}, type, seq);`;

export const at = (seconds) => START + seconds * 1000;

export const tokens = (input, output, { reasoning = 0, read = 0, total } = {}) => ({
  total,
  input,
  output,
  reasoning,
  cache: { read, write: 0 },
});

export const text = (words, more) => ({ type: 'text', text: words, ...more });

export const tool = (name, input, state = {}) => ({
  type: 'tool',
  tool: name,
  callID: `call_${name}`,
  state: { status: 'completed', input, output: 'done', ...state },
});

export const user = (id, seconds, ...parts) => ({ id, info: { role: 'user', time: { created: at(seconds) } }, parts });

export const reply = (id, seconds, parts, info) => ({
  id,
  parts,
  info: {
    role: 'assistant',
    modelID: 'claude-sonnet-4-5',
    providerID: 'anthropic',
    time: { created: at(seconds), completed: at(seconds + 0.5) },
    tokens: tokens(100, 10),
    cost: 0.25,
    finish: parts.some(({ type }) => type === 'tool') ? 'tool-calls' : 'stop',
    ...info,
  },
});

export const session = (id, messages, more) => ({
  id,
  messages,
  title: 'Round totals',
  version: '1.19.5',
  created: START,
  ...more,
});

const sessionRow = ({ id, parent, title, version, created }) => ({
  id,
  project_id: 'p',
  parent_id: parent,
  directory: '/srv/shop/api',
  title,
  version,
  time_created: created,
  time_updated: created,
});

const rowOf = (sessionId, { id, info, updated = info.time.created }, data) => ({
  id,
  session_id: sessionId,
  time_created: info.time.created,
  time_updated: updated,
  data,
});

export const version1Sql = (one) =>
  insert('session', sessionRow(one)) +
  one.messages
    .map((message) => {
      const parts = message.parts.map((part, i) => ({
        ...rowOf(one.id, message, part),
        id: `${message.id}_${i}`,
        message_id: message.id,
      }));
      return insert('message', rowOf(one.id, message, message.info)) + insert('part', ...parts);
    })
    .join('');

const itemOf = ({ type, tool: name, callID: id, state, text: words }) =>
  type === 'tool' ? { type, id, name, state: { ...state, content: [text(state.output)] } } : { type, text: words };

function version2Row(sessionId, message, seq) {
  const { role, modelID, providerID, ...info } = message.info;
  const data =
    role === 'user'
      ? { ...info, text: message.parts[0].text }
      : {
          ...info,
          tokens: { ...info.tokens, total: undefined },
          model: { id: modelID, providerID },
          content: message.parts.map(itemOf),
        };
  return { ...rowOf(sessionId, message, data), type: role, seq };
}

const version2Sql = (one) =>
  insert('session_v2', { ...sessionRow(one), ...one.columns }) +
  insert('session_message', ...one.messages.map((message, seq) => version2Row(one.id, message, seq)));

export const databaseIn = (home, name = `${FOLDER}/opencode.db`) => path.join(home.path, name);

export const store = {
  'version 1': (home, sessions, file = databaseIn(home)) =>
    runSql(file, SCHEMA_1 + sessions.map(version1Sql).join(''), { wal: true }),
  'version 2': (home, sessions) =>
    runSql(databaseIn(home), SCHEMA_1 + SCHEMA_2 + sessions.map(version2Sql).join(''), { wal: true }),
  files(home, sessions) {
    const write = (name, record) => home.write(`${FOLDER}/storage/${name}.json`, JSON.stringify(record, null, 2));
    write('project/p', { worktree: '/srv/shop' });
    for (const { id, parent, title, version, created, messages } of sessions) {
      for (const message of messages) {
        write(`message/${id}/${message.id}`, message.info);
        message.parts.forEach((part, i) => write(`part/${message.id}/prt_${i}`, part));
      }
      write(`session/p/${id}`, { parentID: parent, directory: '/srv/shop/api', title, version, time: { created } });
    }
  },
};
