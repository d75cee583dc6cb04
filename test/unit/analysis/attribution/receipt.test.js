import { expect, test } from 'vitest';
import { headlineOf } from '../../../../src/analysis/headline';
import { timelineOf } from '../../../../src/analysis/timeline';
import { usageOf } from '../../../../src/analysis/usage';
import { callsOf } from '../../../../src/model/session';
import { Conversation, MINUTE, talk } from '../../../support/conversation';

const contexts = (conversation) => timelineOf(conversation.session().threads[0]).map(({ context }) => context);

test('a read pays for its output, its entry and its carry', () => {
  const log = new Conversation({ baseline: 9900 }).prompt(100).read('/shop/a.ts', 5000, { input: 100 });
  log.call({ reply: 200 }).prompt(100).call({ reply: 100 });
  expect(log.receipt()).toEqual({ '(baseline)': 0.05742, read: 0.02954, '(replies)': 0.007, '(prompts)': 0.00108 });
  expect(log.receipt('file')).toEqual({ '(other)': 0.0655, 'a.ts': 0.02954 });
  expect(log.receipt('turn')).toEqual({ 'Turn 1': 0.0855, 'Turn 2': 0.00954 });
});

test('charges group by command, server and skill, and files share evenly', () => {
  const log = talk(1000).shell('cat', 2000, { reads: ['/shop/a', '/etc/b'] });
  log
    .also('mcp__db__query', { role: 'mcp', subject: 'db', tokens: 400 })
    .also('skill', { role: 'skill', subject: 'pdf' });
  log.instructions(200, { part: 'skill', label: '/skills/pdf', toolCall: log.toolCallId }).call();
  expect(log.receipt('command').cat).toBe(0.01);
  expect(log.receipt('file')).toMatchObject({ a: 0.005, '/etc/b': 0.005 });
  expect(log.receipt('mcp').db).toBe(0.002);
  expect(log.receipt('skill').pdf).toBe(0.001);
});

test('the tool calls inside a script share its charges by output', () => {
  const log = talk(1000).call();
  log.sized('content', 0, { kind: 'tool_call', label: 'exec', toolCall: -1, call: log.callId });
  for (const [id, verb, bytes] of [
    [-2, 'ls', 100],
    [-3, 'npm test', 300],
  ]) {
    log.add('toolCall', { id, name: 'shell', verb, bytes: null, wrapper: -1, reads: [], writes: [], runs: [] });
    log.add('toolResult', { id, bytes });
  }
  log.sized('content', 2000, { kind: 'tool_result', toolCall: -1 }).call();
  expect(log.receipt('command')).toMatchObject({ ls: 0.0025, 'npm test': 0.0075 });
});

test('the baseline is split by the bytes of its logged parts', () => {
  const log = talk(10_000).add('content', { kind: 'instructions', part: 'system', bytes: 100 });
  log.add('content', { kind: 'instructions', part: 'tools', bytes: 300 }).call();
  expect(log.receipt()).toEqual({ '(baseline: tool definitions)': 0.0375, '(baseline: system prompt)': 0.0125 });
});

test('no piece grows past twice its estimate', () => {
  const log = talk(1000).read('/shop/a', 1000).call({ cacheWrite: 5000 });
  expect(log.receipt()).toMatchObject({ read: 0.01, '(unlogged)': 0.015 });
});

test('room is made from old reasoning first, and from the baseline last', () => {
  const log = talk(1000).call({ output: 500, reasoning: 500 });
  log.sized('content', 500, { kind: 'reasoning', call: log.callId }).also('read', { tokens: 2000 }).call();
  for (const context of [3300, 2000, 600]) log.call({ cacheRead: context, cacheWrite: 0 });
  expect(contexts(log).slice(1)).toEqual([
    { baseline: 1000, reasoning: 500, tool_result: 2000 },
    { baseline: 1000, reasoning: 300, tool_result: 2000 },
    { baseline: 1000, tool_result: 1000 },
    { baseline: expect.closeTo(600) },
  ]);
});

test('a compaction keeps the baseline and instructions, and its own call is its cost', () => {
  const log = talk(1000).instructions(500, { part: 'file', label: '/shop/AGENTS.md' }).read('/shop/a', 3000);
  log.read('/shop/b', 4000).call({ purpose: 'compaction', cacheRead: 0, cacheWrite: 0, output: 1000 }).compact(200);
  log.call({ cacheRead: 1500 });
  expect(contexts(log).at(-1)).toEqual({ baseline: 1000, instructions: 500, summary: 200 });
  expect(log.receipt()['(compaction)']).toBe(0.021);
});

test('what a log marks as pruned or rewound leaves the context', () => {
  const log = talk(1000).read('/shop/a', 3000);
  const first = log.toolCallId;
  log.read('/shop/b', 500).prompt(100).call().mark('prune', { target: first }).call({ cacheRead: 1600 });
  log.mark('rewind', { amount: 1 }).call({ cacheRead: 1500 });
  expect(contexts(log).slice(-2)).toEqual([
    { baseline: 1000, tool_result: 500, user: 100 },
    { baseline: 1000, tool_result: 500 },
  ]);
});

test("a fork's history is inherited, and a search's fee goes to its tool", () => {
  const log = new Conversation({ baseline: 1000 }).sized('content', 2000, { kind: 'user', inherited: true }).prompt();
  log.tool('web', { role: 'search', usage: { webSearches: 2 } });
  expect(log.receipt()).toEqual({ web: 0.02, '(inherited)': 0.01, '(baseline)': 0.005 });
});

test("a vendor's cost is split by prices, else by weights, and never without tokens or ties", () => {
  const billed = (usage) => talk(1000).call({ reply: 250, loggedUsd: 1, ...usage });
  expect(billed().receipt()).toEqual({ '(baseline)': 0.5, '(replies)': 0.5 });
  expect(billed({ model: 'new', reply: 750 }).receipt()).toEqual({ '(replies)': 0.75, '(baseline)': 0.25 });
  expect(billed({ cacheWrite: null, output: null }).receipt()).toEqual({ '(unattributed)': 1 });
  expect(billed().receipt('tool', { capabilities: { toolsTiedToCalls: false } })).toEqual({ '(unattributed)': 1 });
  expect(billed({ purpose: 'side' }).receipt()).toEqual({ '(side calls)': 1 });
});

test('a subagent costs its thread, those nested in it, and the tool call that started it', () => {
  const main = talk(1000).tool('agent', { role: 'subagent', tokens: 400 });
  const outer = new Conversation({ id: 'outer' }).add('about', { role: 'Explore', spawnedBy: main.toolCallId });
  outer.prompt().tool('agent', { role: 'subagent', result: { spawned: 'inner' } });
  const subagents = [outer, new Conversation({ id: 'inner', baseline: 2000 }).prompt().call()];
  expect(main.call().receipt('subagent', { subagents })).toEqual({ Explore: 0.062, '(other)': 0.0054 });
});

test('a rebuild is marked on the timeline, and named when it is the main reason', () => {
  const log = talk(1000)
    .read('/shop/a', 75_000)
    .read('/shop/b', 0)
    .wait(20 * MINUTE)
    .prompt()
    .call({ lost: 76_000 });
  const session = log
    .wait(20 * MINUTE)
    .prompt()
    .call({ lost: 76_000 })
    .session();
  expect(timelineOf(session.threads[0])[2].after).toEqual(['prompt', 'cache-rebuild']);
  expect(headlineOf(session, usageOf(callsOf(session), session), [])).toBe(
    'This session cost $1.14 over 4 calls, 61% of it for rebuilding a lost cache.',
  );
});
