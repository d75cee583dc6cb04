// Builds Copilot CLI's three surfaces. A usage is `[input with cache, cache read, output]`.
import path from 'node:path';
import { insert, runSql } from '../../../support/sqlite.js';

export const MODEL = 'claude-sonnet-4.6';
export const CWD = '/work/shop';
export const KEY = 'copilot-cli:s1';
export const STORE = '.copilot/session-store.db';
export const OTEL = '.copilot/otel/run.jsonl';
/** One credit, which is a cent. */
export const CREDIT = 1e9;

const START = Date.UTC(2026, 5, 1, 9);
export const iso = (second) => new Date(START + second * 1000).toISOString();
const hrTime = (second) => [START / 1000 + second, 0];

const counts = ([inputTokens, cacheReadTokens, outputTokens]) => ({
  inputTokens,
  cacheReadTokens,
  cacheWriteTokens: 0,
  outputTokens,
});

/** An events file whose lines are a second apart. */
export class Events {
  lines = [];
  second = 0;

  constructor(session = 's1') {
    this.session = session;
    this.add('session.start', { sessionId: session, context: { cwd: CWD, gitRoot: CWD, branch: 'main' } });
  }

  add(type, data = {}, agentId) {
    const second = this.second++;
    this.lines.push({ type, data, id: `${this.session}-${second}`, timestamp: iso(second), agentId });
    return this;
  }

  prompt(content = 'Fix the total.') {
    return this.add('user.message', { content });
  }

  /** A call as current versions log it. */
  call(apiCallId, usage, { credits = 1, agent, tools = 0 } = {}) {
    const record = { ...counts(usage), model: MODEL, apiCallId, copilotUsage: { totalNanoAiu: credits * CREDIT } };
    this.add('session.usage_record', { usage: record }, agent);
    const toolRequests = Array.from({ length: tools }, () => ({}));
    return this.add('assistant.message', { model: MODEL, content: 'Done.', apiCallId, toolRequests }, agent);
  }

  /** A call as versions up to 1.0.80 log it. */
  reply(outputTokens, agent) {
    return this.add('assistant.message', { model: MODEL, content: 'Done.', outputTokens }, agent);
  }

  tool(toolCallId, toolName, args, outcome = { success: true, result: { content: 'ok' } }) {
    this.add('tool.execution_start', { toolCallId, toolName, arguments: args });
    return this.add('tool.execution_complete', { toolCallId, ...outcome });
  }

  shutdown(count, usage, credits = 0) {
    const metrics = { requests: { count }, usage: counts(usage), totalNanoAiu: credits * CREDIT };
    return this.add('session.shutdown', { modelMetrics: { [MODEL]: metrics } });
  }

  fork(session) {
    const fork = new Events(session);
    fork.second = this.second;
    fork.lines = [{ ...fork.lines[0], id: this.lines[0].id, timestamp: iso(this.second) }, ...this.lines.slice(1)];
    return fork.add('session.info', {
      infoType: 'fork',
      message: `Forked from "a" (${this.session}) as "b" (${session}).`,
    });
  }

  writeTo(home) {
    return home.write(`.copilot/session-state/${this.session}/events.jsonl`, this.lines);
  }
}

export const otelUsage = ([input, cacheRead, output]) => ({
  'gen_ai.response.model': MODEL,
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.cache_read.input_tokens': cacheRead,
  'gen_ai.usage.output_tokens': output,
});

export const span = (operation, spanId, [start, end], attributes, more = {}) => ({
  type: 'span',
  traceId: 'trace',
  spanId,
  parentSpanId: spanId === 'root' ? undefined : 'root',
  startTime: hrTime(start),
  endTime: hrTime(end),
  attributes: { 'gen_ai.operation.name': operation, 'gen_ai.conversation.id': 's1', ...attributes },
  status: { code: 0 },
  ...more,
});

export const chatSpan = (response, second, usage, attributes) =>
  span('chat', `chat-${response}`, [second, second + 1], {
    ...otelUsage(usage),
    'gen_ai.response.id': response,
    ...attributes,
  });

export const logRecord = (name, usage, attributes, traceId = 'trace') => ({
  hrTime: hrTime(2),
  spanContext: { traceId },
  attributes: { 'event.name': name, ...otelUsage(usage), ...attributes },
});

const SCHEMA = `
CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, cwd, branch, summary, created_at, updated_at);
CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY, session_id, turn_index, user_message, assistant_response, timestamp);
CREATE TABLE IF NOT EXISTS assistant_usage_events (id INTEGER PRIMARY KEY, session_id, turn_index, agent_id,
  parent_tool_call_id, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, total_nano_aiu,
  initiator, created_at);`;

export const usageRow = (second, [input, cacheRead, output], more) =>
  insert('assistant_usage_events', {
    session_id: 's1',
    turn_index: 0,
    model: MODEL,
    input_tokens: input,
    cache_read_tokens: cacheRead,
    cache_write_tokens: 0,
    output_tokens: output,
    total_nano_aiu: CREDIT,
    created_at: iso(second),
    ...more,
  });

export const addToStore = (home, ...statements) =>
  runSql(path.join(home.path, STORE), SCHEMA + statements.join(''), { wal: true });

/** The figures that most tests are about, with credits in cents. */
export async function figures(home, options) {
  const { calls, tokens, creditsUsd } = await home.totals({}, options);
  const credits = creditsUsd === null ? null : Math.round(creditsUsd * 1e8) / 1e6;
  return { calls, usage: [tokens.input, tokens.cacheRead, tokens.output], credits };
}
