// A figure that lacks something says so, wherever it shows.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { branchMarkdown } from '../../../src/reports/branch-cost';
import { briefBlock } from '../../../src/reports/brief-limits';
import { MODEL_FIGURES } from '../../../src/reports/comparison';
import { costCaveat, formatCost } from '../../../src/format/units';
import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const DAY = 86_400_000;
const UNPRICED = { model: 'in-house-1' };

/** Each row's key, with the marks before its dollars. */
const marksOf = (rows) => Object.fromEntries(rows.map((row) => [row.key, formatCost(row).split('$')[0].trim()]));

describe('a call with no price', () => {
  function homeWithLoop(lastTry) {
    const home = scratchHome();
    const log = new ClaudeLog().prompt().bash('make', { exit: 1 }).bash('make', { exit: 1 });
    log
      .bash('make', { exit: 1, ...lastTry })
      .call(UNPRICED)
      .saveIn(home);
    return home;
  }

  test('marks the receipt, the waste and the rate of a block', async () => {
    const home = homeWithLoop();
    expect((await home.cli('attribution')).stdout).toMatch(/≥ \$0\.01 +100% +Total/);
    expect((await home.cli('waste')).stdout).toContain('≥ $0.01 of waste');
    expect((await home.cli('diagnose')).stdout).toMatch(/Waste +≥ \$0\.01/);
    const { blocks } = await home.ask('blocks', {}, { now: START + 60_000 });
    expect(briefBlock(blocks[0])).toMatch(/, ≥ \$0\.08\/h$/);
  });

  test('marks a saving only if that rests on it', async () => {
    const savingOf = async (lastTry) => formatCost((await homeWithLoop(lastTry).ask('findingGroups')).groups[0]);
    expect([await savingOf(), await savingOf(UNPRICED)]).toEqual(['$0.01', '≥ $0.009']);
  });

  test("leaves its model's turn without a cost, and another model's with a lower bound", async () => {
    const home = scratchHome();
    new ClaudeLog('a', UNPRICED).prompt().call({ output: 5000 }).call({ model: 'claude-haiku-4-5' }).saveIn(home);
    new ClaudeLog('b').prompt().call({ output: 5000 }).call(UNPRICED).saveIn(home);
    const { models } = await home.ask('compare');
    const { costUsd, medianCostUsd, meanCostUsd } = MODEL_FIGURES;
    expect(
      models.map((row) => [row.model, ...[costUsd, medianCostUsd, meanCostUsd].map(({ show }) => show(row))]),
    ).toEqual([
      ['claude-sonnet-4-6', '$0.08', '≥ $0.08', '≥ $0.08'],
      ['claude-haiku-4-5', '$0.002', '—', '—'],
      ['in-house-1', '—', '—', '—'],
    ]);
  });

  test('marks only the tools that its own session used', async () => {
    const home = scratchHome();
    const using = (log, tools) => tools.reduce((each, tool) => each.tool(tool, {}), log.prompt()).call();
    using(new ClaudeLog('a'), ['Bash', 'Grep']).saveIn(home);
    using(new ClaudeLog('b', UNPRICED), ['Grep']).saveIn(home);
    const { rowsWithGaps: rows } = await home.ask('attribution', { by: 'tool' });
    expect(marksOf(rows.map((row) => ({ key: row.source, ...row })))).toMatchObject({ Bash: '', Grep: '≥' });
  });
});

describe('a log that is missing', () => {
  const subagentLog = () => new ClaudeLog('a', { isSidechain: true, agentId: 'x' }).prompt().call().call().call();
  const saveSubagent = (home, log) => home.write(log.file.replace('.jsonl', '/subagents/agent-x.jsonl'), log.records);

  test("is counted in the diagnosis and by doctor, if it is a subagent's that ran", async () => {
    const home = scratchHome();
    const log = new ClaudeLog('a').prompt().tool('Agent', {}, { toolUseResult: { agentId: 'x' } });
    log.tool('Agent', {}).tool('Agent', {}).tool('Agent', {}, { error: true }).call().saveIn(home);
    saveSubagent(home, subagentLog());
    const { headline, missingSubagents } = await home.ask('diagnose', { session: 'a' });
    expect(missingSubagents).toBe(2);
    expect(headline).toContain('The calls of 2 subagents are in no log, so the cost lacks them.');
    expect((await home.cli('doctor')).stdout).toContain('The calls of 2 subagents in 1 session are in no log');
  });

  test('marks the session, the turn and the day that started the subagent, and no other', async () => {
    const home = scratchHome();
    const log = new ClaudeLog('a')
      .prompt()
      .call()
      .wait(2 * DAY);
    log.prompt().tool('Agent', {}).call().saveIn(home);
    const { session, headline, turns } = await home.ask('diagnose', { session: 'a' });
    expect(formatCost(session.cost)).toMatch(/^≥ \$/);
    expect(costCaveat(session.cost)).toBe("1 log is missing, such as a subagent's.");
    expect(headline).toContain('This session cost ≥ $');
    expect(turns.map(({ missingLogs }) => missingLogs)).toEqual([0, 1]);
    const { rows, totals } = await home.ask('summary', { by: 'day' });
    expect(Object.values(marksOf(rows.toSorted((a, b) => a.key.localeCompare(b.key))))).toEqual(['', '≥']);
    expect(totals.missingLogs).toBe(1);
    const { current } = await home.ask('status', { folders: [], pinned: session.key });
    expect(formatCost(current.session.cost)).toBe(formatCost(session.cost));
  });

  test("leaves its session without a grade, if it is the main conversation's", async () => {
    const home = scratchHome();
    saveSubagent(home, subagentLog());
    const { headline, session } = await home.ask('diagnose', { session: 'a' });
    expect(headline).toContain('Its main conversation is in no log');
    expect(session.grade).toBeNull();
    expect(formatCost(session.cost)).toMatch(/^≥ \$/);
  });
});

test('a log that cannot be read marks the figures that it could be part of, until it is gone', async () => {
  const home = scratchHome();
  new ClaudeLog()
    .prompt()
    .call()
    .wait(2 * DAY)
    .call()
    .saveIn(home);
  const broken = home.write('.codex/sessions/rollout-a.jsonl.zst', 'This is not compressed.');
  fs.utimesSync(broken, new Date(START + DAY), new Date(START + DAY));
  const engine = await home.engine();
  const summary = (request) => engine.ask('summary', request);
  const { totals, rows } = await summary({});
  expect([formatCost(totals), costCaveat(totals)]).toEqual([
    '≥ $0.009',
    '1 log could not be read. Doctor has the details.',
  ]);
  expect(marksOf(rows)).toEqual({ '2026-11-03': '≥', '2026-11-05': '' });
  expect(marksOf((await summary({ by: 'agent' })).rows)).toEqual({ 'claude-code': '' });
  expect((await summary({ filter: { agent: 'claude-code' } })).totals.unreadableLogs).toBe(0);
  expect((await summary({ filter: { since: '2026-11-05' } })).totals.unreadableLogs).toBe(0);
  home.remove(broken);
  await engine.refresh();
  expect(formatCost((await summary({})).totals)).toBe('$0.009');
});

test("calls that name no branch mark the branches of their project, and no other's", async () => {
  const home = scratchHome();
  new ClaudeLog('a', { gitBranch: 'fix' }).prompt().call().saveIn(home);
  new ClaudeLog('b', { gitBranch: undefined }).prompt().call().call().saveIn(home);
  new ClaudeLog('c', { gitBranch: 'feed', cwd: '/work/blog' }).prompt().call().saveIn(home);
  const { ask } = await home.engine();
  expect(marksOf((await ask('summary', { by: 'branch' })).rows)).toEqual({ '': '', fix: '≥', feed: '' });
  expect(marksOf((await ask('summary', { by: 'model', filter: { branch: 'fix' } })).rows)).toEqual({
    'claude-sonnet-4-6': '≥',
  });
  expect((await ask('summary', { filter: { branch: 'feed' } })).totals.unbranchedCalls).toBe(0);
  const { branches } = await ask('branches', { folders: [] });
  expect(marksOf(branches.map(({ branch, totals }) => ({ key: branch, ...totals })))).toEqual({ fix: '≥', feed: '' });
  const text = branchMarkdown(await ask('branchCost', { project: '/work/shop', branch: 'fix' }));
  expect(text).toMatch(/cost of fix: ≥ \$0\.00[^]*2 calls name no branch/);
});

test('a session whose agent logged another total is marked, and listed by doctor', async () => {
  const home = scratchHome();
  new ClaudeLog('off')
    .prompt()
    .call()
    .call()
    .total({ 'claude-sonnet-4-6': { input: 1000, output: 100 } })
    .saveIn(home);
  new ClaudeLog('fine').prompt().call().saveIn(home);
  const { sessions } = await home.ask('sessions');
  expect(marksOf(sessions.map(({ id, cost }) => ({ key: id, ...cost })))).toEqual({ off: '~', fine: '' });
  expect((await home.cli('summary')).stdout).toMatch(/Total .* ~\$[^]*whose agent logged another total/);
  expect((await home.cli('doctor')).stdout).toContain(
    "Session off: The agent's own total is 1,100 tokens, but 2,200 were counted.",
  );
  expect((await home.cli('doctor', '--anonymous')).stdout).toContain('Session (hidden): The agent');
});
