// Ids as gateways and local servers give them.
import { describe, expect, test } from 'vitest';
import { scratchHome } from '../../../support/home.js';
import { chatSpan, Events, figures, KEY, logRecord, MODEL, OTEL, span } from './logs.js';

const CONSTANT = 'chatcmpl-9f8a7b6c5d4e3f2a1b0c9d8e';
const FAILED = { success: false, error: { message: 'no' } };

describe.each(['call_0', CONSTANT, undefined])('when every id is %s', (id) => {
  test('each tool call counts with its own result, and once in a fork', async () => {
    const home = scratchHome();
    const events = new Events().prompt();
    for (const outcome of [FAILED, undefined, FAILED])
      events.call(id, [100, 0, 1], { tools: 1 }).tool(id, 'view', { path: 'a.js' }, outcome);
    events.writeTo(home);
    events.fork('s2').prompt().call(id, [100, 0, 1], { tools: 1 }).tool(id, 'view', {}).writeTo(home);
    expect(await home.totals()).toMatchObject({ calls: 4, toolCalls: 4, toolErrors: 2 });
  });

  test('tool calls that run together are answered in order', async () => {
    const home = scratchHome();
    const events = new Events().prompt().call(id, [100, 0, 1], { tools: 2 });
    for (const toolName of ['view', 'glob']) events.add('tool.execution_start', { toolCallId: id, toolName });
    for (const success of [false, true]) events.add('tool.execution_complete', { toolCallId: id, success });
    events.writeTo(home);
    const { toolCalls } = (await home.session(KEY)).threads[0];
    expect(toolCalls.map(({ fact, result }) => `${fact.name} ${result.status}`)).toEqual(['view error', 'glob ok']);
  });

  test('replies without usage records are calls of their own', async () => {
    const home = scratchHome();
    const events = new Events().prompt();
    for (const outputTokens of [1, 2, 4])
      events.add('assistant.message', { model: MODEL, apiCallId: id, outputTokens }).tool(id, 'view', {});
    events.writeTo(home);
    expect(await home.totals()).toMatchObject({ calls: 3, tokens: { output: 7 } });
  });
});

describe.each(['call_0', CONSTANT])('telemetry whose ids are all %s', (id) => {
  test('adds only the calls that the events lack', async () => {
    const home = scratchHome();
    new Events().prompt().call(id, [100, 0, 1]).call(id, [200, 0, 2]).writeTo(home);
    const spans = [
      [2, [100, 0, 1]],
      [60, [400, 0, 4]],
    ].map(([second, usage]) => ({ ...chatSpan(id, second, usage), spanId: `s${second}` }));
    const logged = { 'gen_ai.response.id': id, 'gen_ai.conversation.id': 's1' };
    home.write(OTEL, [
      ...spans,
      {
        ...logRecord('gen_ai.client.inference.operation.details', [800, 0, 8], logged, 'other'),
        hrTime: chatSpan(id, 90, []).startTime,
      },
    ]);
    expect(await figures(home)).toMatchObject({ calls: 4, usage: [1500, 0, 15] });
  });

  test('finds each subagent, and repeats no tool call', async () => {
    const home = scratchHome();
    const events = new Events().prompt();
    const spans = ['one', 'two'].flatMap((agent, i) => {
      const start = events.second;
      const usage = [200 + i, 0, 2];
      events
        .call(`main-${i}`, [100 + i, 0, 1], { tools: 1 })
        .add('tool.execution_start', { toolCallId: id, toolName: 'task' });
      events.add('subagent.started', { toolCallId: id, agentName: agent }, agent).call(agent, usage, { agent });
      events.add('tool.execution_complete', { toolCallId: id, success: true });
      const times = [start, events.second];
      return [
        { ...chatSpan(agent, start, usage), parentSpanId: agent },
        span('invoke_agent', agent, times, { 'gen_ai.agent.name': agent }, { parentSpanId: `task-${i}` }),
        span('execute_tool', `task-${i}`, times, { 'gen_ai.tool.name': 'task', 'gen_ai.tool.call.id': id }),
      ];
    });
    events.writeTo(home);
    home.write(OTEL, spans);
    expect(await figures(home)).toMatchObject({ calls: 4, usage: [602, 0, 6] });
    const [main, ...subagents] = (await home.session(KEY)).threads;
    expect(subagents.map(({ spawnedBy }) => spawnedBy)).toEqual(main.toolCalls.map(({ fact }) => fact.id));
    expect(subagents.map(({ role }) => role)).toEqual(['one', 'two']);
  });
});
