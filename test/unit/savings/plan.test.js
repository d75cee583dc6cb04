import fs from 'node:fs';
import { expect, test } from 'vitest';
import { savingsHeadline } from '../../../src/reports/savings';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { START } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { DAY, GrowingLog, homeWith, leversOf, MINUTE } from './support';

const NEWEST = { model: 'claude-opus-5-6' };
const long = (id, options) => new GrowingLog(id, options).growTo(360_000, 1000);
const short = (id, options) => new GrowingLog(id, options).growTo(60_000);

test('with nothing worth changing, it says so', async () => {
  const { stdout } = await homeWith(short('s', NEWEST)).cli('savings', '--since', '2026-11-01');
  expect(stdout).toMatch(/^No setting is worth changing\. These sessions cost \$0\.\d\d/m);
});

test('it ranks changes, gives their settings, and adds them up', async () => {
  const home = homeWith(long('s'));
  const { changes, saving, costUsd } = await home.plan();
  expect(leversOf(changes)).toEqual(['newer-model=claude-opus-5-6', 'compact-at=150000']);
  expect(saving.usual).toBeCloseTo(changes[0].saving.usual + changes[1].saving.usual, 9);
  expect(saving).toEqual((await home.tried(...leversOf(changes))).saving);
  expect(saving.high).toBeLessThan(costUsd);
  expect(changes[1]).toMatchObject({
    givesUp: 'About 3 more compactions in 1 day of use; the agent forgets detail at each.',
    sessions: [{ key: 'claude-code:s' }],
    setting: { targets: [{ path: `${home.path}/.claude/settings.json`, lines: ['"autoCompactWindow": 183000'] }] },
  });
});

test('the plan covers 30 days, and a trial all history', async () => {
  const home = homeWith(long('s', { day: -20 }));
  expect(await home.plan()).toMatchObject({ costUsd: null, changes: [] });
  expect((await home.tried('compact-at=200k')).saving.low).toBeGreaterThan(0);
});

test('a model that the latest session already uses is no saving', async () => {
  const plan = await homeWith(short('old'), short('new', { ...NEWEST, day: 1 })).plan();
  expect(plan.changes).toEqual([]);
  expect(plan.alreadySavedUsd).toBeGreaterThan(0.1);
});

test("what the agent's present version compacts by itself is no saving", async () => {
  const old = () => new GrowingLog('old', { ...NEWEST, version: '2.1.221' }).growTo(900_000, 2000);
  const planWith = (version) => homeWith(old(), short('new', { ...NEWEST, version, day: 1 })).plan();
  const [stayed, upgraded] = [await planWith('2.1.221'), await planWith('2.1.358')];
  expect(stayed.alreadySavedUsd).toBe(0);
  expect(upgraded.saving.usual).toBeLessThan(stayed.saving.usual / 3);
  expect(upgraded.saving.usual + upgraded.alreadySavedUsd).toBeCloseTo(stayed.saving.usual, 6);
});

test.each([
  [{ autoCompactWindow: 183_000 }, []],
  [{ modelSettings: { 'claude-opus-5-6': { autoCompactWindow: 183_000 } } }, []],
  [{ env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '50000' } }, []],
  // Claude Code ignores these.
  [{ autoCompactWindow: 90_000 }, ['compact-at=150000']],
  [{ autoCompactWindow: '200k' }, ['compact-at=150000']],
])('a cap in the settings counts as the agent reads it: %j', async (settings, levers) => {
  const home = homeWith(long('s', NEWEST));
  home.write('.claude/settings.json', JSON.stringify(settings));
  expect(leversOf((await home.plan()).changes)).toEqual(levers);
});

test('a cap that only the latest sessions show is no saving either', async () => {
  const capped = new GrowingLog('new', { ...NEWEST, day: 1 }).growTo(145_000).autoCompact();
  expect((await homeWith(long('old', NEWEST), capped).plan()).changes).toEqual([]);
});

test('fast mode is proposed only while it is in use', async () => {
  const fast = () => short('fast', { model: 'claude-opus-5-5', speed: 'fast' });
  const later = [1, 2, 3].map((day) => short(`later-${day}`, { model: 'claude-opus-5-5', day }));
  expect(leversOf((await homeWith(fast()).plan()).changes)).toEqual(['standard-tier']);
  expect((await homeWith(fast(), ...later).plan()).changes).toEqual([]);
});

test('subagents that edit files make a hint, outside the total', async () => {
  async function planWith(work) {
    const subagent = new GrowingLog('s', { ...NEWEST, agentId: 'a', isSidechain: true, day: 0.01 }).growTo(90_000);
    return homeWith(short('s', NEWEST), work(subagent)).plan();
  }
  const reading = await planWith((log) => log);
  expect(leversOf(reading.changes)).toEqual(['subagent-model=claude-haiku-5-5']);
  const editing = await planWith((log) => log.edit('/work/shop/a', 'a', 'b', log.usageAt(91_000)));
  expect([editing.saving.high, leversOf(editing.hints)]).toEqual([0, ['subagent-model=claude-haiku-5-5']]);
});

test('it turns off only what no project has used, and nothing essential', async () => {
  const tools = { Workflow: 4000, Monitor: 4000, Write: 4000, mcp__tracker__search: 4000 };
  const logs = [0, 2, 4, 6, 8].map((day) => new GrowingLog(`s${day}`, { ...NEWEST, day }).offer(tools).growTo(40_000));
  const elsewhere = new GrowingLog('other', { ...NEWEST, cwd: '/work/blog' }).tool('Monitor', {});
  const home = homeWith(...logs, elsewhere);
  const [change] = (await home.plan({ filter: { project: 'shop' } })).changes;
  expect(change.setting.targets[0].lines).toEqual([
    '"deniedMcpServers": [ { "serverName": "tracker" } ]',
    '"permissions": { "deny": [ "Workflow" ] }',
  ]);
  home.write('.claude/settings.json', `{${change.setting.targets[0].lines.join()}}`);
  expect((await home.plan()).changes).toEqual([]);
});

test('a move to a Codex model that defaults to the priority tier also sets the tier', async () => {
  const home = homeWith(new CodexLog(1, { model: 'gpt-5.6-sol' }).prompt().reply());
  const { targets } = await home.ask('settingTargets', { agent: 'codex', lever: 'model', value: 'gpt-6-sol' });
  expect(targets[0].lines).toEqual(['model = "gpt-6-sol"', 'service_tier = "default"']);
});

test('it shows what reasoning cost at each level, and the setting for a lower one', async () => {
  const log = new GrowingLog('s', NEWEST);
  log.call({ input: 0, output: 2000, effort: 'high', usage: { output_tokens_details: { thinking_tokens: 1500 } } });
  log.call({ input: 1000, output: 0, effort: 'high' });
  const [{ levels, lower }] = (await homeWith(log).plan()).effort;
  expect(levels).toEqual([
    { level: 'high', calls: 2, costUsd: expect.closeTo(0.044), reasoningUsd: expect.closeTo(0.03) },
  ]);
  expect(lower.setting.targets[0].lines).toEqual([
    '"modelSettings": { "claude-opus-5-6": { "effortLevel": "medium" } }',
  ]);
});

test('the chart and the controls agree with a trial, also after the logs are gone', async () => {
  const log = long('s');
  const home = homeWith(log);
  const { saving } = await home.tried('compact-at=200k');
  home.remove(log.file);
  const [{ byCap, levers }] = await home.ask('savingsLevers', {});
  expect(byCap.find(({ cap }) => cap === 200_000).saving).toEqual(saving);
  expect(byCap.at(-1)).toEqual({ cap: 500_000, saving: { low: 0, usual: 0, high: 0 } });
  expect(levers.find(({ lever }) => lever === 'newer-model').values).toEqual(['claude-opus-5-6']);
});

test("a session's largest saving comes with its replayed context", async () => {
  const home = homeWith(long('long', NEWEST), short('short', NEWEST));
  const { changes, replayed } = await home.ask('sessionSavings', { session: 'long' });
  expect(leversOf(changes)).toEqual(['compact-at=150000']);
  expect(replayed.threads[0].calls.slice(130, 132)).toEqual([
    { call: 130, tokens: 150_000, afterCompaction: false },
    { call: 131, tokens: 47_000, afterCompaction: true },
  ]);
  expect(await home.ask('sessionSavings', { session: 'short' })).toEqual({ changes: [], replayed: null });
});

test("a diagnosis opens with the session's largest saving, and never adds a second to it", async () => {
  const home = homeWith(long('new', NEWEST), long('old'), short('short', NEWEST));
  const { headline, savings } = await home.ask('diagnose', { session: 'new' });
  const usd = savings.changes[0].saving.usual.toFixed(2);
  expect(headline).toMatch(
    new RegExp(
      `^This session cost .* calls, and one change would have saved about \\d+%, or .${usd}, in the usual case .* in the bad case.*: compact at 150K tokens\\. Of`,
    ),
  );
  expect((await home.ask('diagnose', { session: 'old' })).headline).toContain('Another, which overlaps with it,');
  expect((await home.ask('diagnose', { session: 'short' })).headline).not.toContain('saved');
});

test('a large saving that the bad case would turn into a loss is a hint, outside the total', async () => {
  const log = new GrowingLog('s', { model: 'claude-opus-4-6' }).growTo(150_000, 8000);
  const plan = await homeWith(log).plan();
  const { changes, hints, saving } = plan;
  expect(savingsHeadline(plan)).toMatch(/^No change is sure to save money/);
  expect({ changes, usual: saving.usual }).toEqual({ changes: [], usual: 0 });
  expect(leversOf(hints)).toEqual(['newer-model=claude-opus-5-6']);
  expect(hints[0].saving.low).toBeLessThan(0);
});

test('a live session says when compacting pays, and when its cache is cold', async () => {
  const logs = [60, 120, 300].map((size) => new GrowingLog(`s${size}`).at(20_000).at(size * 1000));
  const home = homeWith(...logs);
  const adviceAt = (minutes, { key }) => home.ask('compactingNow', { session: key }, START + minutes * MINUTE);
  const reasonsAt = async (minutes) => {
    const reasons = [];
    for (const log of logs) reasons.push((await adviceAt(minutes, log))?.reason ?? null);
    return reasons;
  };
  expect(await reasonsAt(1)).toEqual([null, null, 'large']);
  expect(await reasonsAt(10)).toEqual([null, 'cold', 'cold']);
  expect(await adviceAt(1, logs[2])).toMatchObject({
    nextPromptUsd: expect.closeTo(0.15),
    nextPromptAfterUsd: expect.closeTo(0.0235, 4),
    paysAfterCalls: 4,
  });
  expect((await adviceAt(10, logs[2])).nextPromptUsd).toBeCloseTo(1.875);
});

test('the command prints the line and the file, and edits nothing', async () => {
  const home = homeWith(long('s', NEWEST));
  const file = home.write('.claude/settings.json', '{ "env": { "ANTHROPIC_API_KEY": "hidden-key" } }');
  const since = ['--since', '2026-11-01'];
  const text = (await home.cli('savings', ...since)).stdout;
  const json = (await home.cli('savings', ...since, '--json')).stdout;
  expect(text).toContain(`In ${file}:\n     "autoCompactWindow": 183000`);
  expect(text).toMatch(/about \d+% less \(\d+% to \d+%\), saving \$/);
  expect(JSON.parse(json)).toMatchObject({ changes: [{ lever: 'compact-at', agent: 'claude-code', value: 150_000 }] });
  expect(text + json).not.toContain('hidden-key');
  expect(fs.readFileSync(file, 'utf8')).not.toContain('autoCompactWindow');
});

test('an agent can ask for the plan, or for a trial', async () => {
  const { ask } = await homeWith(long('s', NEWEST)).engine({ now: START + DAY });
  const answer = (input) => AGENT_TOOLS.savings.answer({ ask, folders: ['/work/shop'] }, input);
  expect(await answer({})).toMatch(/Compact at 150K tokens.*autoCompactWindow/);
  expect(await answer({ try: ['cache-life=1h'] })).toMatch(/Keep the cache for an hour", about \d+% more/);
});

test("a newer model is only a hint where models don't go by the vendor's names", async () => {
  const routed = homeWith(short('s', { model: 'anthropic/claude-opus-4.8' }));
  const onCloud = homeWith(short('s'));
  onCloud.write('.claude/settings.json', '{ "env": { "CLAUDE_CODE_USE_BEDROCK": "1" } }');
  for (const home of [routed, onCloud]) {
    const { changes, hints } = await home.plan();
    expect([changes, hints]).toMatchObject([[], [{ lever: 'newer-model', setting: null }]]);
  }
});

test('a recent habit that would have made older sessions more expensive swells no saving', async () => {
  const withBreaks = new GrowingLog('old', { ...NEWEST, life: '1h' }).growTo(300_000, 20_000);
  for (let i = 1; i <= 30; i++) withBreaks.wait(20 * MINUTE).at(300_000 + 1000 * i);
  const { saving, costUsd, alreadySavedUsd } = await homeWith(withBreaks, short('new', { ...NEWEST, day: 1 })).plan();
  expect(alreadySavedUsd).toBe(0);
  expect(saving.usual).toBeGreaterThan(0);
  expect(saving.high).toBeLessThan(costUsd);
});

test('an embedding model is no choice for the main model', async () => {
  const [{ levers }] = await homeWith(short('s', { model: 'gemini-2.5-pro' })).ask('savingsLevers', {});
  const { values } = levers.find(({ lever }) => lever === 'model');
  expect(values.join()).toMatch(/gemini.*flash/);
  expect(values.join()).not.toContain('embedding');
});
