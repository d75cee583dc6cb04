// One small session in each format, with `words` in its prompt, command, edit, results and reply.
import * as chat from '../unit/readers/copilot-chat-logs.js';
import * as copilot from '../unit/readers/copilot-cli/logs.js';
import * as opencode from '../unit/readers/opencode-log.js';
import { ClaudeLog } from './claude-log.js';
import * as cline from './cline-log.js';
import { CodexLog } from './codex-log.js';
import { insert, runSql } from './sqlite.js';

const { ms } = cline;
const iso = (second) => new Date(ms(second)).toISOString();
const cwd = '/work/shop';
const model = 'claude-sonnet-4-5';
const FILE = `${cwd}/a.js`;
const texts = (...parts) => parts.map((text) => ({ type: 'text', text }));
const writeJson = (home, name, document) => home.write(name, JSON.stringify(document));

/** A command and an edit as [name, arguments], in the names that an agent has for the tools and the edit's fields. */
const toolsOf = (words, [shell, edit, file, before, after]) => [
  [shell, { command: `npm test -- "${words}"` }],
  [edit, { [file]: FILE, [before]: 'one', [after]: words }],
];
const GEMINI_TOOLS = ['run_shell_command', 'replace', 'file_path', 'old_string', 'new_string'];
const CHAT_TOOLS = ['run_in_terminal', 'replace_string_in_file', 'filePath', 'oldString', 'newString'];

function claudeCode(home, words) {
  const log = new ClaudeLog('a', { time: ms(0) })
    .prompt(words)
    .bash(`npm test -- "${words}"`, { result: words })
    .edit(FILE, 'one', words)
    .tool('Agent', { prompt: words, subagent_type: 'Explore' }, { result: words, toolUseResult: { agentId: 'x' } })
    .compact()
    .call({ cacheRead: 600, cacheWrite: 40, text: words })
    .total({ 'claude-sonnet-4-6': { input: 5500, cacheRead: 600, cacheWrite: 40, output: 550, usd: 0.25 } })
    .saveIn(home);
  new ClaudeLog('a', { time: ms(6), agentId: 'x', isSidechain: true }).prompt(words).call().saveIn(home);
  log.fork('b').prompt(words).call().saveIn(home);
}

const codex = (usageRecords) => (home, words) => {
  const cmd = `npm test -- "${words}"`;
  const ran = { type: 'CommandExecution', command: ['sh', '-c', cmd], exit_code: 0, aggregated_output: words };
  const patch = `*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+${words}\n*** End Patch`;
  const limits = { primary: { used_percent: 40, window_minutes: 300, resets_in_seconds: 600 } };
  const log = new CodexLog(100, { time: ms(0), usageRecords })
    .prompt(words)
    .command(cmd, 0, words)
    .script(`await tools.exec_command(${JSON.stringify({ cmd })})`, { events: usageRecords ? [ran] : [] })
    .tool('apply_patch', { input: patch }, 'Exit code: 0')
    .line('compacted', { message: words })
    .reply({ cached: 600 })
    .event('token_count', { rate_limits: limits })
    .event('task_complete')
    .saveIn(home);
  new CodexLog(200, { time: ms(6), usageRecords, parent_thread_id: log.id }).prompt(words).reply().saveIn(home);
  home.write('.codex/session_index.jsonl', [{ id: log.id, thread_name: words }]);
};

function pi(home, words) {
  const usage = { input: 10, output: 20, cacheRead: 300, cacheWrite: 40, cost: { total: 0.25 } };
  const reply = (stopReason, content) => ({
    role: 'assistant',
    provider: 'anthropic',
    model,
    usage,
    stopReason,
    content,
  });
  const messages = [
    { role: 'user', content: texts(words) },
    ...toolsOf(words, ['bash', 'edit', 'path', 'oldText', 'newText']).flatMap(([name, args]) => [
      reply('toolUse', [{ type: 'toolCall', id: name, name, arguments: args }]),
      { role: 'toolResult', toolCallId: name, toolName: name, content: texts(words), isError: false },
    ]),
    reply('stop', texts(words)),
  ];
  const entries = [
    ...messages.map((message, i) => ({ type: 'message', message: { timestamp: ms(i), ...message } })),
    { type: 'compaction', summary: words, tokensBefore: 350 },
  ];
  home.write('.pi/agent/sessions/--work-shop--/2026-03-01T09-00-00-000Z_a.jsonl', [
    { type: 'session', id: 'a', timestamp: iso(0), cwd },
    ...entries.map((entry, i) => ({ ...entry, timestamp: iso(i), id: `e${i}`, parentId: i ? `e${i - 1}` : null })),
  ]);
}

function qwen(home, words) {
  const name = 'qwen3-coder-plus';
  const uiEvent = { 'event.name': 'qwen-code.api_response', model: name, prompt_id: 'a########0' };
  const reply = (input, part) => [
    {
      type: 'system',
      subtype: 'ui_telemetry',
      systemPayload: {
        uiEvent: { ...uiEvent, input_token_count: input, cached_content_token_count: 600, output_token_count: 50 },
      },
    },
    {
      type: 'assistant',
      model: name,
      message: { parts: [part] },
      usageMetadata: { promptTokenCount: input, cachedContentTokenCount: 600, candidatesTokenCount: 50 },
    },
  ];
  const lines = [
    { type: 'user', message: { parts: [{ text: words }] } },
    ...toolsOf(words, GEMINI_TOOLS.with(1, 'edit')).flatMap(([id, args], i) => [
      ...reply(1000 + i, { functionCall: { id, name: id, args } }),
      {
        type: 'tool_result',
        message: { parts: [{ functionResponse: { id, name: id, response: { output: words } } }] },
        toolCallResult: { status: 'success' },
      },
    ]),
    ...reply(1200, { text: words }),
  ];
  home.write(
    '.qwen/projects/-work-shop/chats/a.jsonl',
    lines.map((line, i) => ({ uuid: `l${i}`, sessionId: 'a', timestamp: iso(i), cwd, gitBranch: 'main', ...line })),
  );
}

const gemini = (save) => (home, words) => {
  const tokens = { input: 1000, cached: 600, output: 20, thoughts: 5, tool: 0 };
  const reply = { type: 'gemini', content: words, tokens, model: 'gemini-2.5-pro' };
  const result = [{ functionResponse: { response: { output: words } } }];
  const messages = [
    { type: 'user', content: [{ text: words }] },
    ...toolsOf(words, GEMINI_TOOLS).map(([name, args]) => ({
      ...reply,
      toolCalls: [{ id: name, name, args, status: 'success', result }],
    })),
    reply,
  ].map((message, i) => ({ id: `m${i}`, timestamp: iso(i), ...message }));
  home.write('.gemini/tmp/shop/.project_root', `${cwd}\n`);
  save(home, '.gemini/tmp/shop/chats/session-a', { sessionId: 'a', startTime: iso(0), kind: 'main' }, messages);
};

const task = (extension) => (home, words) => {
  const environment = `<environment_details>\n<model>${model}</model>\n# Current Working Directory (${cwd}) Files\n</environment_details>`;
  const conversation = [
    [`<task>${words}</task>`, environment],
    [`<execute_command>\n<command>npm test -- "${words}"</command>\n</execute_command>`],
    ["[execute_command for 'npm test'] Result:", words],
    [`<write_to_file>\n<path>a.js</path>\n<content>${words}</content>\n</write_to_file>`],
    ["[write_to_file for 'a.js'] Result:\nThe content was successfully saved"],
    [`<attempt_completion>\n<result>${words}</result>\n</attempt_completion>`],
  ].map((parts, i) => ({ role: i % 2 ? 'assistant' : 'user', ts: ms(i + 1), content: texts(...parts) }));
  const entries = [
    cline.say(0, 'task', words),
    ...[1, 3, 5].map((second) => cline.request(second, cline.times(1), { conversationHistoryIndex: second - 2 })),
    cline.say(6, 'completion_result', words),
  ];
  cline.writeTask(home, cline.storage(extension), '1', entries, {
    api_conversation_history: conversation,
    task_metadata: { model_usage: [{ ts: ms(1), model_id: model }] },
    history_item: { id: '1', task: words, workspace: cwd, mode: 'code' },
  });
};

function clineSession(home, words) {
  const metrics = { inputTokens: 350, outputTokens: 20, cacheReadTokens: 300, cacheWriteTokens: 40, cost: 0.25 };
  const reply = (content) => ({ role: 'assistant', content, modelInfo: { id: model, provider: 'cline' }, metrics });
  const messages = [
    { role: 'user', content: `<user_input mode="act">${words}</user_input>` },
    ...toolsOf(words, ['run_commands', 'editor', 'path', 'old_text', 'new_text']).flatMap(([name, input]) => [
      reply([{ type: 'tool_use', id: name, name, input }]),
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: name, name, content: [{ result: words, success: true }] }],
      },
    ]),
    reply(words),
  ].map((message, i) => ({ id: `m${i}`, ts: ms(i), ...message }));
  writeJson(home, '.cline/data/sessions/a/a.json', {
    started_at: iso(0),
    cwd,
    interactive: true,
    prompt: words,
    metadata: { title: words },
  });
  writeJson(home, '.cline/data/sessions/a/a.messages.json', { agent: 'lead', system_prompt: words, messages });
}

const openCodeIn = (layout, database) => (home, words) => {
  const { reply, session, text, tool, user } = opencode;
  const id = `ses_${layout.replace(' ', '_')}`;
  const messages = [
    user(`${id}_0`, 0, text(words)),
    ...toolsOf(words, ['bash', 'edit', 'filePath', 'oldString', 'newString']).map(([name, input], i) =>
      reply(`${id}_${i + 1}`, i + 1, [tool(name, input, { output: words })]),
    ),
    reply(`${id}_3`, 3, [text(words)]),
  ];
  opencode.store[layout](home, [session(id, messages, { title: words })], opencode.databaseIn(home, database));
};

function copilotEvents(home, words) {
  const events = new copilot.Events().prompt(words);
  for (const [name, args] of toolsOf(words, ['bash', 'edit', 'path', 'old_str', 'new_str']))
    events
      .call(name, [100, 40, 10], { tools: 1 })
      .tool(name, name, args, { success: true, result: { content: words } });
  events.call('last', [100, 40, 10]).shutdown(4, [400, 160, 40], 4).writeTo(home);
  events.fork('s2').prompt(words).reply(5).writeTo(home);
  home.write('.copilot/session-state/s1/workspace.yaml', `id: s1\ncwd: ${cwd}\nsummary: ${words}\n`);
}

function copilotTelemetry(home, words) {
  const { chatSpan, logRecord, otelUsage, span } = copilot;
  const said = JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: words }] }]);
  home.write(copilot.OTEL, [
    chatSpan('a', 1, [100, 40, 1], { 'github.copilot.nano_aiu': copilot.CREDIT, 'gen_ai.output.messages': said }),
    span('execute_tool', 't1', [2, 3], {
      'gen_ai.tool.name': 'bash',
      'gen_ai.tool.call.arguments': JSON.stringify({ command: `echo "${words}"` }),
      'gen_ai.tool.call.result': words,
    }),
    logRecord(
      'gen_ai.client.inference.operation.details',
      [200, 0, 2],
      { 'gen_ai.response.id': 'b', 'gen_ai.conversation.id': 's1' },
      'another',
    ),
    span('invoke_agent', 'root', [0, 5], { ...otelUsage([300, 40, 3]), 'gen_ai.input.messages': said }),
  ]);
}

const copilotStore = (home, words) =>
  copilot.addToStore(
    home,
    insert('sessions', { id: 's1', cwd, branch: 'main', summary: words, created_at: copilot.iso(0) }),
    insert('turns', {
      session_id: 's1',
      turn_index: 0,
      user_message: words,
      assistant_response: words,
      timestamp: copilot.iso(0),
    }),
    copilot.usageRow(1, [100, 40, 10]),
    copilot.usageRow(2, [200, 100, 10]),
  );

function agentHost(home, words) {
  const turnTokenTotals = [{ model: copilot.MODEL, inputTokens: 900, cachedTokens: 500, outputTokens: 60 }];
  const usage = { inputTokens: 600, _meta: { turnTokenTotals, copilotUsage: { totalNanoAiu: 4 * copilot.CREDIT } } };
  const metadata = {
    defaultChatProviderData: { sdkSessionId: 's1' },
    customTitle: words,
    'copilot.workingDirectory': `file://${cwd}`,
  };
  runSql(
    `${home.path}/.config/Code/agentSessionData/chat/session.db`,
    ['session_metadata (key UNIQUE, value)', 'turns (id UNIQUE, event_id)', 'turn_usage (turn_id UNIQUE, usage)']
      .map((table) => `CREATE TABLE IF NOT EXISTS ${table};`)
      .join('') +
      insert('session_metadata', ...Object.entries(metadata).map(([key, value]) => ({ key, value }))) +
      insert('turns', { id: 't1', event_id: 's1-1' }, { id: 't2', event_id: null }) +
      insert('turn_usage', { turn_id: 't1', usage }, { turn_id: 't2', usage }),
  );
}

const copilotReplies = (home, words) => new copilot.Events().prompt(words).reply(1).reply(2).writeTo(home);

const chatTurn = (n, words) =>
  chat.request(n, {
    message: { text: words },
    tools: toolsOf(words, CHAT_TOOLS).map((tool) => [...tool, words]),
    promptTokens: 1200,
    completionTokens: 30,
    copilotCredits: 1,
  });

function chatDocument(home, words) {
  writeJson(home, `${chat.WORKSPACE}/workspace.json`, { folder: `file://${cwd}` });
  chat.saveChat(home, [chatTurn(1, words), chatTurn(2, words)]);
}

const chatJournal = (home, words) =>
  home.write(`${chat.CHAT}.jsonl`, [
    { kind: 0, v: chat.chat([chatTurn(1, words)]) },
    { kind: 2, k: ['requests'], v: [chatTurn(2, words)], i: 1 },
    { kind: 1, k: ['requests', 1, 'promptTokens'], v: 400 },
    { kind: 1, k: ['customTitle'], v: words },
  ]);

const chatDebugLog = (home, words) =>
  home.write(`${chat.DEBUG}/main.jsonl`, [
    chat.debugLine('user_message', chat.at(1, 1), { content: words }),
    ...toolsOf(words, CHAT_TOOLS).flatMap(([name, args], i) => [
      chat.debugCall(chat.at(1, 2 + 2 * i), 1000, 10, { cachedTokens: 600 }),
      chat.debugLine('tool_call', chat.at(1, 3 + 2 * i), { args: JSON.stringify(args), result: words }, name),
    ]),
  ]);

const chatTraces = (home, words) =>
  chat.addSpans(home, [
    ...toolsOf(words, CHAT_TOOLS).flatMap(([name, args], i) => [
      chat.chatSpan(chat.at(1, 2 + 2 * i), 1000, 10, { cached_tokens: 600 }),
      chat.span('execute_tool', chat.at(1, 3 + 2 * i), {
        tool_name: name,
        attributes: { 'gen_ai.tool.call.arguments': JSON.stringify(args), 'gen_ai.tool.call.result': words },
      }),
    ]),
    chat.agentSpan(1, { attributes: { 'copilot_chat.user_request': words }, input_tokens: 2000, output_tokens: 20 }),
  ]);

const together =
  (...writers) =>
  (home, words) =>
    writers.forEach((write) => write(home, words));

/** By agent and format. */
export const AGENT_LOGS = {
  'claude-code lines': claudeCode,
  'codex usage records': codex(true),
  'codex running totals': codex(false),
  'pi lines': pi,
  'qwen-code lines': qwen,
  'gemini-cli lines': gemini((home, name, header, messages) => home.write(`${name}.jsonl`, [header, ...messages])),
  'gemini-cli document': gemini((home, name, header, messages) =>
    writeJson(home, `${name}.json`, { ...header, messages }),
  ),
  'cline task': task('saoudrizwan.claude-dev'),
  'cline session': clineSession,
  'roo-code task': task('rooveterinaryinc.roo-cline'),
  'kilo-code task': task('kilocode.kilo-code'),
  'opencode files': openCodeIn('files'),
  'opencode version 1': openCodeIn('version 1'),
  'opencode version 2': openCodeIn('version 2'),
  'kilo-cli version 1': openCodeIn('version 1', '.local/share/kilo/kilo.db'),
  'copilot-cli events': copilotEvents,
  'copilot-cli telemetry': copilotTelemetry,
  'copilot-cli store': copilotStore,
  'copilot-cli agent host': together(copilotReplies, agentHost),
  'copilot-cli all at once': together(copilotEvents, copilotTelemetry, copilotStore, agentHost),
  'copilot-chat document': chatDocument,
  'copilot-chat journal': chatJournal,
  'copilot-chat debug log': chatDebugLog,
  'copilot-chat traces': chatTraces,
  'copilot-chat all at once': together(chatDocument, chatDebugLog, chatTraces),
};

/** Logs of every agent in one home. Where two formats share a file, the later one's stands. */
export function writeEveryAgent(home, words = 'Fix the cart') {
  for (const [name, write] of Object.entries(AGENT_LOGS))
    if (!name.startsWith('copilot') || name.endsWith('all at once')) write(home, words);
  return home;
}
