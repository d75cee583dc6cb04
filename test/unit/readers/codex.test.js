import { expect, test } from 'vitest';
import { codexId, CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';

const spawnedBy = (parent) => ({
  source: { subagent: { thread_spawn: { parent_thread_id: parent.id, agent_role: 'explorer' } } },
});

test.each([true, false])(
  'each call counts once and its cache is split off, with usage records: %s',
  async (usageRecords) => {
    const home = scratchHome();
    const log = new CodexLog(100, { usageRecords }).prompt().reply({ input: 1000, cached: 600 });
    log.records.push(log.records.at(-1));
    log.prompt().reply({ input: 1000, cached: 600 }).saveIn(home);
    expect(await home.totals()).toMatchObject({
      calls: 2,
      userPrompts: 2,
      tokens: { input: 800, cacheRead: 1200, cacheWrite: null },
    });
  },
);

test("a fork's copied history fills its context and counts for nothing", async () => {
  const home = scratchHome();
  const parent = new CodexLog(100, { usageRecords: false }).prompt().command('ls').reply().saveIn(home);
  const fork = new CodexLog(200, { usageRecords: false, forked_from_id: parent.id });
  fork.copy(parent).prompt('Another way.').reply().saveIn(home);
  expect(await home.totals()).toMatchObject({ sessions: 2, calls: 3, userPrompts: 2, toolCalls: 1 });
  const { rows } = await home.ask('context', { session: fork.id });
  expect(rows).toContainEqual(expect.objectContaining({ kind: 'tool_result', source: 'exec_command', count: 1 }));
  expect(rows).toContainEqual(expect.objectContaining({ kind: 'user', count: 2 }));
});

test("subagents of subagents join the root's session, in whichever order they are read", async () => {
  const home = scratchHome();
  const root = new CodexLog(100).prompt().reply();
  const child = new CodexLog(200, spawnedBy(root)).prompt().reply();
  for (const log of [new CodexLog(300, spawnedBy(child)).prompt().reply(), root, child]) {
    log.saveIn(home);
    await home.engine();
  }
  const { sessions } = await home.ask('sessions');
  expect(sessions).toMatchObject([
    { id: root.id, metrics: { assistantMessages: 3, userMessages: 1 }, subagents: [{ role: 'explorer' }, {}] },
  ]);
});

test('an archived log counts once, and is quoted from its new place', async () => {
  const home = scratchHome();
  const log = new CodexLog().prompt('Keep me.').reply().saveIn(home);
  await home.engine();
  home.remove(log.file);
  home.write(`.codex/archived_sessions/rollout-${log.id}.jsonl`, log.records);
  expect((await home.ask('sessions')).sessions).toMatchObject([{ logGone: false, metrics: { assistantMessages: 1 } }]);
  const { excerpts } = await home.ask('callText', { session: log.key, thread: '', call: 0 });
  expect(excerpts.flatMap(({ passages }) => passages.map(({ text }) => text))).toEqual(['Keep me.', 'Done.']);
});

test("a script's inner calls count and the script doesn't, whether they have lines of their own or not", async () => {
  const home = scratchHome();
  const run = 'text(await tools.exec_command({cmd: "npm test"})); // not tools.this(one)';
  const log = new CodexLog()
    .prompt()
    .script(run, { printed: ['{"chunk_id":"a","exit_code":1,"output":"red"}'] })
    .script(run, {
      events: [{ type: 'CommandExecution', command: ['bash', '-lc', 'npm test'], status: 'failed', exit_code: 1 }],
    })
    .script(run, { printed: ['{"chunk_id":"b","exit_code":1,"output":"red"}'] })
    .script('await tools.apply_patch("*** Begin Patch\\n*** End Patch"); await tools.exec_command({cmd: "ls"})', {
      status: 'failed',
    })
    .saveIn(home);
  const { toolCalls } = (await home.session(log.key)).threads[0];
  expect(toolCalls.map(({ fact, call, result }) => [fact.verb ?? fact.name, call, result.status])).toEqual([
    ['npm test', 0, 'error'],
    ['npm test', 1, 'error'],
    ['npm test', 2, 'error'],
    ['apply_patch', 3, 'error'],
  ]);
  expect((await home.ask('waste', { kinds: ['retry-loop'] })).findings).toMatchObject([{ attempts: 3 }]);
});

test('a long command fails, and not the look at it that brought the news', async () => {
  const home = scratchHome();
  const log = new CodexLog()
    .prompt()
    .tool('exec_command', { cmd: 'npm test' }, 'Chunk ID: 1\nProcess running with session ID 7\nOutput:\n')
    .tool(
      'write_stdin',
      { session_id: 7 },
      'Chunk ID: 2\nProcess exited with code 2\nOutput:\nProcess exited with code 0',
    )
    .saveIn(home);
  const { toolCalls } = (await home.session(log.key)).threads[0];
  expect(toolCalls.map(({ result }) => result.status)).toEqual(['error', 'ok']);
});

test("a thread's name comes from the index, which makes no session of its own", async () => {
  const home = scratchHome();
  const { id } = new CodexLog().prompt().reply().saveIn(home);
  const names = [
    [id, 'Old'],
    [id, 'New'],
    [codexId(900), 'No log'],
  ];
  home.write(
    '.codex/session_index.jsonl',
    names.map(([thread, name]) => ({ id: thread, thread_name: name })),
  );
  expect((await home.ask('sessions')).sessions).toMatchObject([{ title: 'New' }]);
});
