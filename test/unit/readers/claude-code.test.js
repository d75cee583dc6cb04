import { describe, expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const MODEL = 'claude-sonnet-4-6';

async function bySession(home) {
  const { sessions } = await home.ask('sessions');
  return Object.fromEntries(
    sessions.map(({ id, metrics, findingCounts }) => [id, { ...metrics, loops: findingCounts['retry-loop'] ?? 0 }]),
  );
}

test('the lines of one call count once, with the largest of each figure', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ output: 1 });
  const { message } = log.records.at(-1);
  log.line('assistant', { message: { ...message, usage: { ...message.usage, output_tokens: 250 } } });
  log.line('assistant', { message: { ...message, usage: { input_tokens: 0, output_tokens: 0 } } }).saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 1, tokens: { input: 1000, output: 250, reasoning: null } });
});

test('an adviser, a nested subagent and a compaction are calls, and an error message is none', async () => {
  const home = scratchHome();
  const iterations = [
    { type: 'message', input_tokens: 1000 },
    { type: 'advisor_message', model: 'claude-opus-4-8', input_tokens: 7, output_tokens: 1 },
  ];
  new ClaudeLog()
    .prompt()
    .call({ usage: { iterations } })
    .call({ model: '<synthetic>', input: 0, output: 0 })
    .saveIn(home);
  const nested = new ClaudeLog('session', { agentId: 'deep', isSidechain: true }).prompt('A task.').call({ input: 20 });
  home.write('.claude/projects/-work-shop/session/subagents/workflows/one/agent-deep.jsonl', nested.records);
  const side = new ClaudeLog('session', { agentId: 'model-calls', isSidechain: true })
    .line('attachment', { attachment: { type: 'model_call', source: 'compact', sent: { model: MODEL } } })
    .line('attachment', {
      attachment: { type: 'model_call', source: 'compact', came: { usage: { input_tokens: 300 } } },
    });
  home.write('.claude/projects/-work-shop/session/subagents/model-calls/calls.jsonl.record', side.records);
  const { totals, rows } = await home.ask('summary', { by: 'model' });
  expect(totals).toMatchObject({ sessions: 1, calls: 4, userPrompts: 1 });
  expect(rows.map(({ key, tokens }) => [key, tokens.input])).toEqual([
    [MODEL, 1320],
    ['claude-opus-4-8', 7],
  ]);
});

test("built-in commands, notices and interrupts are no prompts, and one's own commands are", async () => {
  const home = scratchHome();
  new ClaudeLog()
    .prompt('<command-name>/model</command-name>')
    .prompt('<bash-input>ls</bash-input>')
    .prompt('Finished.', { origin: { kind: 'task-notification' } })
    .prompt('[Request interrupted by user]')
    .prompt(
      '<command-message>ship</command-message>\n<command-name>/ship</command-name><command-args>now</command-args>',
    )
    .call()
    .saveIn(home);
  expect((await home.ask('sessions')).sessions).toMatchObject([{ title: '/ship now', metrics: { userMessages: 1 } }]);
});

test('a session that a goal started is named after it', async () => {
  const home = scratchHome();
  new ClaudeLog().prompt('<command-name>/goal</command-name><command-args>tidy up</command-args>').call().saveIn(home);
  expect((await home.ask('sessions')).sessions).toMatchObject([
    { title: '/goal tidy up', metrics: { userMessages: 0 } },
  ]);
});

describe.each([true, false])('a fork whose copies are marked: %s', (marked) => {
  function family() {
    const parent = new ClaudeLog('z-parent').prompt();
    for (let i = 0; i < 3; i++) parent.bash('npm test', { exit: 1 });
    return { parent, fork: parent.fork('a-fork', { marked }).prompt('Try again.').call({ input: 50 }) };
  }
  const owned = {
    'z-parent': { assistantMessages: 3, userMessages: 1, toolCalls: 3, inputTokens: 3000, loops: 1 },
    'a-fork': { assistantMessages: 1, userMessages: 1, toolCalls: 0, inputTokens: 50, loops: 0 },
  };

  test.each([
    ['parent', 'fork'],
    ['fork', 'parent'],
  ])('the parent owns them when the %s is read before the %s', async (...order) => {
    const home = scratchHome();
    const logs = family();
    for (const name of order) {
      logs[name].saveIn(home);
      await home.engine();
    }
    expect(await bySession(home)).toMatchObject(owned);
    const { rows } = await home.ask('context', { session: 'a-fork' });
    expect(rows.find(({ kind }) => kind === 'tool_result')).toMatchObject({ source: 'Bash', count: 3 });
  });

  test("they count once when the parent's log is missing", async () => {
    const home = scratchHome();
    const { fork } = family();
    fork.saveIn(home).fork('b-fork', { marked }).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 4, userPrompts: 2, toolCalls: 3, tokens: { input: 3050 } });
    if (!marked) return;
    expect(await bySession(home)).toMatchObject(owned);
    expect((await home.ask('diagnose', { session: 'z-parent' })).timelines[0].calls).toHaveLength(3);
  });
});

test("a fork's copy of the system prompt adds nothing to its parent's context", async () => {
  const home = scratchHome();
  const parent = new ClaudeLog('parent')
    .prompt()
    .line('attachment', { attachment: { type: 'prompt_snapshot', systemPrompt: ['Be brief.'] } })
    .call();
  parent.saveIn(home).fork('fork').prompt().call().saveIn(home);
  expect((await home.ask('context', { session: 'parent' })).rows).toContainEqual({
    kind: 'instructions',
    source: '(system prompt)',
    count: 1,
    bytes: 9,
  });
});

describe("the agent's running total", () => {
  const totalsOf = async (...logs) => {
    const home = scratchHome();
    for (const log of logs) log.saveIn(home);
    return home.totals();
  };

  test.each([`${MODEL}[1m]`, `us.anthropic.${MODEL}-v1:0`, 'arn:aws:bedrock:profile/abc'])(
    'keyed %s covers the calls, and adds only its side spend',
    async (key) => {
      const log = new ClaudeLog()
        .prompt()
        .call()
        .call()
        .total({ [key]: { input: 2600, output: 220, usd: 0.5 } });
      const totals = await totalsOf(log);
      expect(totals).toMatchObject({ calls: 2, tokens: { input: 2600, output: 220 } });
      expect(totals.vendorCostUsd).toBeCloseTo(0.5, 9);
      expect(totals.costUsd).toBeCloseTo(0.5, 9);
    },
  );

  test('leaves later calls, and those of a killed process, to the catalog', async () => {
    const log = new ClaudeLog()
      .prompt()
      .call()
      .total({ [MODEL]: { input: 1000, output: 100, usd: 1 } });
    log
      .prompt()
      .call()
      .prompt()
      .call()
      .total({ [MODEL]: { input: 2000, output: 200, usd: 3 } })
      .prompt()
      .call();
    const totals = await totalsOf(log);
    expect(totals.tokens.input).toBe(4000);
    expect(totals.costUsd).toBeCloseTo(3 + 2 * 0.0045, 9);
  });

  test('never adds tokens when it is below the calls, and its dollars are ignored for an unknown model', async () => {
    expect(
      (
        await totalsOf(
          new ClaudeLog()
            .prompt()
            .call()
            .total({ [MODEL]: { input: 900, usd: 1 } }),
        )
      ).tokens.input,
    ).toBe(1000);
    const unknown = new ClaudeLog()
      .prompt()
      .call()
      .total({ [MODEL]: { input: 1000, output: 100, usd: 1 } }, { hasUnknownModelCost: true });
    expect(await totalsOf(unknown)).toMatchObject({ vendorCostUsd: null, costUsd: expect.closeTo(0.0045, 9) });
  });

  test('leaves out the calls of a version that kept none, however much side spend it has', async () => {
    const log = new ClaudeLog().prompt().call({ input: 20_000, version: '2.0.60' });
    const startTime = log.wait(60_000).time;
    log
      .prompt()
      .call({ input: 30_000 })
      .total({ [MODEL]: { input: 60_000, output: 100, usd: 1 } }, { startTime });
    expect((await totalsOf(log)).tokens.input).toBe(80_000);
  });

  test('in a fork of a parent that was still running is ignored', async () => {
    const parent = new ClaudeLog('parent').prompt().call();
    const fork = parent
      .fork('fork')
      .prompt()
      .call()
      .call()
      .total({ [MODEL]: { input: 3000, output: 300, usd: 0.0135 } });
    parent
      .wait(60_000)
      .prompt()
      .call({ input: 100, output: 0 })
      .total({ [MODEL]: { input: 1100, output: 100, usd: 0.0048 } });
    expect((await totalsOf(parent, fork)).costUsd).toBeCloseTo(0.0138, 9);
  });

  test("in a fork starts from its parent's at the time, and is ignored without that", async () => {
    const parent = new ClaudeLog('parent')
      .prompt()
      .call()
      .total({ [MODEL]: { input: 1500, output: 100, usd: 1 } });
    const fork = parent
      .fork('fork')
      .prompt()
      .call()
      .total({ [MODEL]: { input: 2500, output: 200, usd: 1.25 } });
    parent
      .wait(60_000)
      .prompt()
      .call()
      .total({ [MODEL]: { input: 2500, output: 200, usd: 3 } });
    expect(await totalsOf(parent, fork)).toMatchObject({
      calls: 3,
      tokens: { input: 3500 },
      costUsd: expect.closeTo(3.25, 9),
    });
    expect(await totalsOf(fork)).toMatchObject({
      calls: 2,
      tokens: { input: 2000 },
      costUsd: expect.closeTo(0.009, 9),
    });
  });
});

test("a session keeps its first folder, and Windows' spellings of a folder are one project", async () => {
  const home = scratchHome();
  new ClaudeLog('one', { cwd: 'C:\\Users\\Zoë\\My Shop' }).prompt().call({ cwd: 'C:\\elsewhere' }).saveIn(home);
  new ClaudeLog('two', { cwd: 'c:/users/zoë/my shop/.claude/worktrees/fix' }).prompt().call().saveIn(home);
  expect((await home.ask('summary', { by: 'project' })).rows).toMatchObject([
    { key: 'c:/users/zoë/my shop', sessions: 2 },
  ]);
});

test('logs are found on each platform and under an override, and two paths to one file count once', async () => {
  const home = scratchHome();
  const places = [
    '.config/claude/projects/p',
    'Library/Application Support/Claude/local-agent-mode-sessions/a/b/.claude/projects/p',
    'AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/local-agent-mode-sessions/a/projects/p',
  ];
  places.forEach((place, i) => home.write(`${place}/${i}.jsonl`, new ClaudeLog(`s${i}`).prompt().call().records));
  const { agents } = await home.ask('doctor', {}, { homes: [{ path: home.path }, { path: `${home.path}/.` }] });
  expect(agents.find(({ id }) => id === 'claude-code')).toMatchObject({ sources: 3, sessions: 3 });
});
