// Small logs in the shapes of Copilot Chat's three stores.
import path from 'node:path';
import { insert, runSql } from '../../support/sqlite.js';

export const USER = '.config/Code/User';
export const WORKSPACE = `${USER}/workspaceStorage/a1`;
export const CHAT = `${WORKSPACE}/chatSessions/s1`;
export const DEBUG = `${WORKSPACE}/GitHub.copilot-chat/debug-logs/s1`;
export const KEY = 'copilot-chat:s1';

/** A time in turn `n`. Turns begin ten minutes apart. */
export const at = (n, seconds = 0) => Date.UTC(2026, 4, 4, 9, 10 * n, seconds);

/** A turn with a round for each of `tools`, given as [name, arguments, result], and one for the reply. */
export function request(n, { tools = [], metadata, ...fields } = {}) {
  const rounds = tools.map(([name, args], i) => ({
    id: `round-${n}-${i}`,
    response: '',
    toolCalls: [{ id: `tool-${i}__vscode-1`, name, arguments: JSON.stringify(args) }],
  }));
  const results = tools.map(([, , text], i) => [
    `tool-${i}__vscode-1`,
    { content: [{ value: { node: { children: [{ text }] } } }] },
  ]);
  return {
    requestId: `request-${n}`,
    timestamp: at(n),
    message: { text: `Prompt ${n}` },
    agent: { id: 'github.copilot.editsAgent' },
    modelId: 'copilot/gpt-4.1',
    modelState: { value: 1, completedAt: at(n, 30) },
    response: [],
    result: {
      metadata: {
        toolCallRounds: [...rounds, { id: `round-${n}-last`, response: `Reply ${n}`, toolCalls: [] }],
        toolCallResults: Object.fromEntries(results),
        ...metadata,
      },
    },
    ...fields,
  };
}

export const chat = (requests, fields) => ({ version: 3, sessionId: 's1', creationDate: at(0), requests, ...fields });

export const saveChat = (home, requests, fields) => home.write(`${CHAT}.json`, JSON.stringify(chat(requests, fields)));

export const debugLine = (type, ts, attrs, name = type) => ({
  ts,
  dur: 500,
  type,
  name,
  spanId: `${ts}`,
  status: 'ok',
  attrs,
});

export const debugCall = (ts, inputTokens, outputTokens, attrs) =>
  debugLine('llm_request', ts, { model: 'gpt-4.1', inputTokens, outputTokens, ...attrs });

export const span = (operation_name, time, fields) => ({
  span_id: `${operation_name}-${time}`,
  operation_name,
  chat_session_id: 's1',
  start_time_ms: time,
  end_time_ms: time + 500.5,
  ...fields,
});

export const chatSpan = (time, input_tokens, output_tokens, fields) =>
  span('chat', time, {
    agent_name: 'panel/editAgent',
    response_model: 'gpt-4.1',
    input_tokens,
    output_tokens,
    ...fields,
  });

export const agentSpan = (n, fields) =>
  span('invoke_agent', at(n, 1), { attributes: { 'copilot_chat.user_request': `Prompt ${n}` }, ...fields });

const SCHEMA = `CREATE TABLE IF NOT EXISTS spans (span_id TEXT PRIMARY KEY, parent_span_id, operation_name, agent_name,
  chat_session_id, request_model, response_model, input_tokens, cached_tokens, output_tokens, reasoning_tokens,
  start_time_ms, end_time_ms, status_code DEFAULT 0, tool_name);
CREATE TABLE IF NOT EXISTS span_attributes (span_id TEXT, key TEXT, value TEXT, PRIMARY KEY (span_id, key));\n`;

export function addSpans(home, spans, before = '') {
  const rows = spans.map(({ attributes = {}, ...row }) => {
    const own = Object.entries(attributes).map(([key, value]) => ({ span_id: row.span_id, key, value }));
    return insert('spans', row) + insert('span_attributes', ...own);
  });
  const file = path.join(home.path, USER, 'globalStorage/github.copilot-chat/agent-traces.db');
  runSql(file, SCHEMA + before + rows.join(''), { wal: true });
}

/** Each call of a thread as [input, cacheRead, output]. */
export const usageOf = ({ calls }) => calls.map(({ fact }) => [fact.input, fact.cacheRead, fact.output]);
