import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchHome } from '../../../support/home.js';
import { chatSpan, CREDIT, Events, figures, KEY, logRecord, OTEL, otelUsage, span } from './logs.js';

const DESCRIPTIONS = [
  chatSpan('a', 1, [100, 0, 1]),
  logRecord('gen_ai.client.inference.operation.details', [200, 0, 2], { 'gen_ai.response.id': 'a' }),
  logRecord('copilot_chat.agent.turn', [300, 0, 3]),
  span('invoke_agent', 'root', [0, 5], otelUsage([400, 0, 4])),
];

test.each([1, 2, 3, 4])('of one call’s descriptions, the best stands: number %i', async (best) => {
  const home = scratchHome();
  home.write(OTEL, DESCRIPTIONS.slice(best - 1).reverse());
  expect(await figures(home)).toMatchObject({ calls: 1, usage: [best * 100, 0, best] });
  expect((await home.totals()).sessions).toBe(1);
});

test('a log record in another trace and file yields to the span with its response id', async () => {
  const home = scratchHome();
  home.write(OTEL, [chatSpan('a', 1, [100, 0, 1]), chatSpan('b', 3, [100, 0, 1])]);
  const inference = (id) =>
    logRecord('gen_ai.client.inference.operation.details', [7, 0, 5], { 'gen_ai.response.id': id }, id + id);
  home.write('.copilot/otel/more/logs.jsonl', [inference('a'), inference('c')]);
  expect(await figures(home)).toMatchObject({ calls: 3, usage: [207, 0, 7] });
});

test('tool calls come from spans, also those that name no session, and never from metrics', async () => {
  const home = scratchHome();
  const tool = { 'gen_ai.tool.name': 'bash', 'gen_ai.conversation.id': undefined };
  const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'bash' };
  home.write(OTEL, [
    span('execute_tool', 't1', [2, 3], { ...tool, 'process.exit.code': 1 }),
    span('execute_tool', 't2', [2, 3], tool),
    chatSpan('a', 1, [100, 40, 1], { 'github.copilot.nano_aiu': 2 * CREDIT }),
    span('chat', 'failed', [3, 4], {}, { status: { code: 2 } }),
    span('invoke_agent', 'root', [0, 5], otelUsage([100, 40, 1])),
    { type: 'metric', name: 'github.copilot.tool.call.count', attributes, dataPoints: [{ attributes, value: 9 }] },
  ]);
  expect(await figures(home)).toEqual({ calls: 1, usage: [60, 40, 1], credits: 2 });
  expect(await home.totals()).toMatchObject({ sessions: 1, userPrompts: 1, toolCalls: 2, toolErrors: 1 });
  expect((await home.session(KEY)).threads[0].toolCalls.map(({ call }) => call)).toEqual([0, 0]);
});

test('skills and hooks are listed from spans alone', async () => {
  const home = scratchHome();
  const hook = { 'github.copilot.hook.type': 'sessionStart', 'github.copilot.hook.duration': 0.25 };
  const events = [
    { name: 'github.copilot.hook.end', attributes: hook },
    { name: 'github.copilot.skill.invoked', attributes: { 'gen_ai.skill.name': 'notes' } },
  ];
  home.write(OTEL, [
    span('execute_tool', 't', [2, 3], { 'gen_ai.tool.name': 'skill', 'gen_ai.skill.name': 'notes' }),
    span('invoke_agent', 'root', [0, 5], {}, { events }),
  ]);
  expect((await home.session(KEY)).threads[0]).toMatchObject({
    toolCalls: [{ fact: { role: 'skill', subject: 'notes' } }],
    marks: [{ fact: { kind: 'hook', label: 'sessionStart', amount: 250 } }],
  });
  const { skills, hooks } = await home.ask('diagnose', { session: KEY });
  expect(skills).toMatchObject([{ name: 'notes', uses: 1 }]);
  expect(hooks).toHaveLength(1);
});

test('an old subagent’s one span gives the tokens of all its replies', async () => {
  const home = scratchHome();
  const log = new Events().prompt().reply(5).tool('task', 'task', { agent_type: 'explore' });
  log.add('subagent.started', { toolCallId: 'task', agentName: 'explore' }, 'sub').reply(1, 'sub').reply(2, 'sub');
  log.writeTo(home);
  home.write(OTEL, [
    { ...chatSpan('b', 5, [900, 300, 3]), parentSpanId: 'sub' },
    span('invoke_agent', 'sub', [5, 8], { 'gen_ai.agent.name': 'explore' }, { parentSpanId: 't' }),
    span('execute_tool', 't', [3, 8], { 'gen_ai.tool.name': 'task', 'gen_ai.tool.call.id': 'task' }),
    chatSpan('a', 1, [100, 0, 5]),
  ]);
  expect(await figures(home)).toMatchObject({ calls: 3, usage: [700, 300, 8] });
  expect(await home.totals()).toMatchObject({ toolCalls: 1, userPrompts: 1, partialCalls: 0 });
  expect((await home.session(KEY)).threads.map(({ role }) => role)).toEqual([null, 'explore']);
});

test.each([OTEL, 'elsewhere/a, b.log'])('the exporter’s file is read once: %s', async (name) => {
  const home = scratchHome();
  onTestFinished(() => vi.unstubAllEnvs());
  for (const variable of Object.keys(process.env)) if (variable !== 'TZ') vi.stubEnv(variable, undefined);
  vi.stubEnv('HOME', home.path);
  vi.stubEnv('USERPROFILE', home.path);
  vi.stubEnv('COPILOT_OTEL_FILE_EXPORTER_PATH', home.write(name, DESCRIPTIONS));
  const ownHome = { ownHome: true, homes: [] };
  expect(await figures(home, ownHome)).toMatchObject({ calls: 1, usage: [100, 0, 1] });
  const report = (await home.ask('doctor', {}, ownHome)).agents.find(({ id }) => id === 'copilot-cli');
  expect(report.sources).toBe(1);
  expect(report.advice.map((line) => line.split('.')[0])).toEqual([
    'Found OpenTelemetry files',
    'Not found: session events',
    'Not found: the session store',
  ]);
});
