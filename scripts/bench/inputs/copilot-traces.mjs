// Copilot Chat's `agent-traces.db`. Each call's span repeats the system prompt, the tools and the conversation's end.
import path from 'node:path';
import { insert } from '../../../test/support/sqlite.js';
import { CHAT_MODEL, CHAT_TOOLS, USER_FOLDER } from './copilot-chat.mjs';
import { fillDatabase } from './files.mjs';
import { inputOf, outputOf, toolCall, turnsOf } from './stories.mjs';

const SCHEMA = `
  CREATE TABLE spans (span_id TEXT PRIMARY KEY, trace_id TEXT NOT NULL, parent_span_id TEXT, name TEXT NOT NULL,
    start_time_ms INTEGER NOT NULL, end_time_ms INTEGER NOT NULL, status_code INTEGER NOT NULL DEFAULT 0,
    status_message TEXT, operation_name TEXT, provider_name TEXT, agent_name TEXT, conversation_id TEXT,
    request_model TEXT, response_model TEXT, input_tokens INTEGER, output_tokens INTEGER, cached_tokens INTEGER,
    reasoning_tokens INTEGER, tool_name TEXT, tool_call_id TEXT, tool_type TEXT, chat_session_id TEXT,
    turn_index INTEGER, ttft_ms REAL);
  CREATE TABLE span_attributes (span_id TEXT NOT NULL, key TEXT NOT NULL, value TEXT, PRIMARY KEY (span_id, key));
  CREATE INDEX idx_spans_trace ON spans(trace_id);
  CREATE INDEX idx_spans_conversation ON spans(conversation_id);
  CREATE INDEX idx_spans_chat_session ON spans(chat_session_id);
  CREATE INDEX idx_spans_operation ON spans(operation_name);
  CREATE INDEX idx_spans_start_time ON spans(start_time_ms);`;

const SYSTEM_PROMPT = JSON.stringify([{ type: 'text', content: 'Keep changes small, and test them. '.repeat(270) }]);
const DEFINITIONS = JSON.stringify(
  Array.from({ length: 60 }, (_, i) => ({ name: `tool_${i}`, description: 'Says when to use it. '.repeat(50) })),
);

const said = (role, content) => ({ role, parts: [{ type: 'text', content }] });

function sqlOf(random, { project: { root }, branch, startedAt, beats }) {
  const session = random.uuid();
  const conversation = [said('user', `I am working in a workspace with the following folders:\n- ${root}\n`)];

  function span(operation, from, to, columns, attributes) {
    const times = { start_time_ms: startedAt + from, end_time_ms: startedAt + to + 0.5 };
    const row = { span_id: random.hex(16), name: operation, operation_name: operation, status_code: 1, ...columns };
    const all = { 'gen_ai.operation.name': operation, 'copilot_chat.chat_session_id': session, ...attributes };
    return (
      insert('spans', { ...row, ...times, chat_session_id: session }) +
      insert('span_attributes', ...Object.entries(all).map(([key, value]) => ({ span_id: row.span_id, key, value })))
    );
  }

  function call({ step: { text, tool }, at, until, usage }, prompt, place) {
    const counts = { input_tokens: inputOf(usage), cached_tokens: usage.cached, output_tokens: usage.output };
    const model = { provider_name: 'github', request_model: CHAT_MODEL, response_model: CHAT_MODEL };
    const columns = { ...place, ...model, ...counts, agent_name: 'panel/editAgent', conversation_id: session };
    const chat = span('chat', at, at + 100, columns, {
      'copilot_chat.request.max_prompt_tokens': 200_000,
      'copilot_chat.request.options': { stream: true },
      'copilot_chat.server_request_id': random.uuid(),
      'copilot_chat.user_request': prompt,
      'gen_ai.agent.name': columns.agent_name,
      'gen_ai.conversation.id': session,
      'gen_ai.input.messages': [conversation[0], ...conversation.slice(1).slice(-6)],
      'gen_ai.output.messages': [said('assistant', text)],
      'gen_ai.provider.name': 'github',
      'gen_ai.request.model': CHAT_MODEL,
      'gen_ai.response.finish_reasons': [tool ? 'tool_calls' : 'stop'],
      'gen_ai.response.id': random.uuid(),
      'gen_ai.response.model': CHAT_MODEL,
      'gen_ai.system_instructions': SYSTEM_PROMPT,
      'gen_ai.tool.definitions': DEFINITIONS,
      'gen_ai.usage.cache_read.input_tokens': usage.cached,
      'gen_ai.usage.input_tokens': counts.input_tokens,
      'gen_ai.usage.output_tokens': usage.output,
    });
    if (!tool) return chat;
    const [name, args] = toolCall(tool, root, CHAT_TOOLS);
    conversation.push(said('assistant', text), said('tool', outputOf(tool)));
    const attributes = {
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.arguments': args,
      'gen_ai.tool.call.result': outputOf(tool),
    };
    return chat + span('execute_tool', at + 100, until, { ...place, tool_name: name }, attributes);
  }

  const turns = turnsOf(beats).map(({ prompt: { step, at }, calls }) => {
    const [trace_id, span_id] = [random.hex(32), random.hex(16)];
    conversation.push(said('user', step.text));
    const children = calls.map((beat) => call(beat, step.text, { trace_id, parent_span_id: span_id }));
    const columns = { trace_id, span_id, agent_name: 'GitHub Copilot Chat', conversation_id: session };
    const attributes = {
      'copilot_chat.user_request': step.text,
      'copilot_chat.repo.head_branch_name': branch,
      'gen_ai.tool.definitions': DEFINITIONS,
    };
    return children.join('') + span('invoke_agent', at, calls.at(-1).until, columns, attributes);
  });
  return turns.join('');
}

export const copilotTraces = (home, bytes) =>
  fillDatabase(path.join(home, USER_FOLDER, 'globalStorage/github.copilot-chat/agent-traces.db'), bytes, SCHEMA, sqlOf);
