import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkSentence, settingLines } from '../../../src/reports/savings';
import { readerOf } from '../../../src/readers';
import { linesFor } from '../../../src/settings/agent-files';
import { START } from '../../support/claude-log';
import { applyEdit, DAY, GrowingLog, homeWith, MINUTE } from './support';

const USER_FILE = '.claude/settings.json';
const CAP = { agent: 'claude-code', lever: 'compact-at', value: 200_000, scope: 'user' };
const SAVED_AT = START + DAY;

const textOf = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

/** As the editor does once the user saves. */
async function save(home, request) {
  const proposal = await home.ask('settingEdit', request, SAVED_AT);
  home.write(proposal.path, applyEdit(textOf(proposal.path), proposal.edit));
  await home.ask('recordApplied', proposal.applied, SAVED_AT);
  return proposal.path;
}

test('with several homes, a change goes to the one that its saving comes from, and is checked there', async () => {
  const own = homeWith(new GrowingLog('long').growTo(600_000));
  const added = homeWith(new GrowingLog('newer', { day: 2, model: 'claude-sonnet-5' }).growTo(30_000));
  const homes = [{ path: added.path }, { path: own.path }];
  const ask = async (name, request, day) => (await own.engine({ homes, now: START + day * DAY })).ask(name, request);
  const file = path.join(own.path, USER_FILE);
  // By then, the last 30 days hold only the added home's session.
  const { changes } = await ask('savingsPlan', { filter: { since: '90d' } }, 31);
  const { agent, lever, value, home, setting } = changes.find((change) => change.lever === 'compact-at');
  expect(setting.targets.map((target) => target.path)).toEqual([file]);
  const proposal = await ask('settingEdit', { agent, lever, value, home, scope: 'user' }, 31);
  expect(proposal.path).toBe(file);

  own.write(file, applyEdit('', proposal.edit));
  await ask('recordApplied', proposal.applied, 1);
  const [applied] = await ask('appliedChanges', {}, 31);
  expect([applied.path, (await ask('undoEdit', { id: applied.id }, 31)).path]).toEqual([file, file]);
  await expect(ask('settingEdit', { ...CAP, home: own.store }, 31)).rejects.toThrow('not among the home folders');
});

const lookupNothing = () => undefined;
const CONTEXT = { inFile: lookupNothing, inAnyFile: lookupNothing, model: 'm', provider: 'p', roles: ['r'] };

test.each([
  ['claude-code', 'cap', 66_999, []],
  ['claude-code', 'outputCap', 500, []],
  ['claude-code', 'outputCap', 2000, ['"bashOutputMaxChars": 8000']],
  ['claude-code', 'subagentModel', 's', ['"env": { "CLAUDE_CODE_SUBAGENT_MODEL": "s" }']],
  ['codex', 'cap', 160_000, ['model_auto_compact_token_limit = 160000']],
  ['codex', 'turnOff', [{ kind: 'server', name: 'defined-nowhere' }], []],
  ['gemini-cli', 'cap', 209_715, ['"model": { "compressionThreshold": 0.2 }']],
  ['gemini-cli', 'subagentModel', 's', ['"agents": { "overrides": { "r": { "modelConfig": { "model": "s" } } } }']],
  ['opencode', 'model', 'n', ['"model": "p/n"']],
  [
    'opencode',
    'cap',
    200_000,
    [
      '"provider": { "p": { "models": { "m": { "limit": { "context": 232000, "input": 220000, "output": 32000 } } } } }',
    ],
  ],
  ['copilot-cli', 'turnOff', [{ kind: 'skill', name: 'x' }], ['"disabledSkills": [ "x" ]']],
])("%s's %s at %j", (agent, name, value, lines) => {
  const { files, entries } = readerOf(agent).settings;
  const [{ syntax }] = files({ path: '/home', env: {} }, null);
  expect(linesFor(syntax, entries[name](value, CONTEXT))).toEqual(lines);
});

test('a setting that was never tried is a hint, and has no edit', async () => {
  const home = homeWith();
  const request = { ...CAP, agent: 'qwen-code' };
  expect(await home.ask('settingTargets', request)).toEqual({
    targets: [],
    hint: expect.stringContaining('autoCompactThreshold'),
  });
  await expect(home.ask('settingEdit', request)).rejects.toThrow(/no such setting/);
});

test("a model's own higher cap is lowered too, since it would win", async () => {
  const home = homeWith();
  home.write(
    USER_FILE,
    JSON.stringify({ modelSettings: { a: { autoCompactWindow: 500_000 }, b: { autoCompactWindow: 120_000 } } }),
  );
  expect(JSON.parse(textOf(await save(home, CAP)))).toEqual({
    autoCompactWindow: 233_000,
    modelSettings: { a: { autoCompactWindow: 233_000 }, b: { autoCompactWindow: 120_000 } },
  });
});

test('it names the stronger file or variable that would overrule a change', async () => {
  const home = homeWith();
  const folder = path.join(home.path, 'shop');
  const local = home.write('shop/.claude/settings.local.json', '{ "autoCompactWindow": 400000 }');
  const warningsBy = async (options) => {
    const { targets } = await (await home.engine(options)).ask('settingTargets', { ...CAP, folder });
    return Object.fromEntries(targets.map(({ scope, warnings }) => [scope, warnings]));
  };
  const overruled = [`autoCompactWindow in ${local} overrules it.`];
  expect(await warningsBy()).toEqual({ user: overruled, project: overruled, local: [] });

  const user = home.write(USER_FILE, '{ "env": { "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "500000" } }');
  expect((await warningsBy()).local).toEqual([`The variable CLAUDE_CODE_AUTO_COMPACT_WINDOW in ${user} overrules it.`]);
});

test("the user's own variables say where the file is, and overrule it", async ({ onTestFinished }) => {
  const home = homeWith();
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv('CLAUDE_CONFIG_DIR', path.join(home.path, 'work'));
  vi.stubEnv('ANTHROPIC_MODEL', 'opus');
  const engine = await home.engine();
  engine.history.homes = [{ path: home.path, env: process.env }];
  const { targets } = await engine.ask('settingTargets', { ...CAP, lever: 'model', value: 'claude-sonnet-5' });
  expect(targets).toMatchObject([
    {
      path: path.join(home.path, 'work/settings.json'),
      warnings: ['The environment variable ANTHROPIC_MODEL overrules it.'],
    },
  ]);
});

test("a file that can't be parsed is left alone, and an unsaved text counts over the file", async () => {
  const home = homeWith(new GrowingLog('s').at(20_000));
  const file = home.write(USER_FILE, '{\n  // Mine\n}');
  const problem = `${file}, line 2: the agent allows no comments here.`;
  expect(await home.ask('settingEdit', CAP)).toMatchObject({ edit: null, problem });
  expect((await home.ask('savingsPlan', {})).problems).toEqual([problem]);
  const { edit } = await home.ask('settingEdit', { ...CAP, text: '{ "a": 1 }' });
  expect(applyEdit('{ "a": 1 }', edit)).toBe('{ "a": 1, "autoCompactWindow": 233000 }');
});

test('a value that is not the chosen one says why', async () => {
  const setting = await homeWith(new GrowingLog('a').growTo(300_000)).ask('settingTargets', CAP);
  expect(settingLines(setting).join('\n')).toMatch(
    /233000\nClaude Code compacts 33K tokens before it reaches autoCompactWindow/,
  );
});

test('the check counts sessions from the save on, and keeps nothing else of the file', async () => {
  const home = homeWith(new GrowingLog('before').growTo(300_000));
  home.write(USER_FILE, '{ "env": { "ANTHROPIC_API_KEY": "hidden-key" } }');
  await save(home, CAP);
  const checked = async () => (await home.ask('appliedChanges'))[0];
  expect(textOf(path.join(home.store, 'savings.json'))).toMatch(/^(?!.*hidden-key).*233000/);
  expect(checkSentence(await checked())).toBe('No session has begun since.');

  new GrowingLog('short', { day: 2 }).growTo(50_000).saveIn(home);
  expect(checkSentence(await checked())).toBe('Nothing in 1 new session shows yet whether it is in force.');

  new GrowingLog('capped', { day: 3 }).growTo(195_000).autoCompact().growTo(150_000).saveIn(home);
  new GrowingLog('uncapped', { day: 4 }).growTo(300_000).saveIn(home);
  const { check, isLoss } = await checked();
  expect([check, isLoss]).toMatchObject([{ sessions: 3, following: 1, ignoring: 1 }, false]);
  expect(check.saving.usual).toBeCloseTo(-(await home.tried('compact-at=off')).saving.usual, 9);
  expect(checkSentence({ check, isLoss })).toMatch(
    /^Of 3 new sessions, 1 follows it and 1 does not\. So far it has saved about \$1\.\d\d\.$/,
  );
});

test('a change that cost more than it saved says so, and can be taken back', async () => {
  const home = homeWith();
  const before = '{\n  "promptCacheTtl": "5m"\n}\n';
  home.write(USER_FILE, before);
  const file = await save(home, { ...CAP, lever: 'cache-life', value: '1h' });
  new GrowingLog('s', { day: 2, life: '1h' }).at(100_000).wait(MINUTE).at(100_000).saveIn(home);
  const [change] = await home.ask('appliedChanges');
  expect(checkSentence(change)).toContain('So far it has cost about $0.38 more than it saved.');

  home.write(file, applyEdit(textOf(file), (await home.ask('undoEdit', { id: change.id })).edit));
  expect([textOf(file), await home.ask('appliedChanges')]).toEqual([before, []]);
});

test("a change to a project's file is checked on that project, against the model before it", async () => {
  const home = homeWith();
  const folder = path.join(home.path, 'shop');
  new GrowingLog('before', { cwd: folder }).at(100_000).saveIn(home);
  await save(home, { ...CAP, lever: 'newer-model', value: 'claude-opus-5-5', scope: 'project', folder });
  new GrowingLog('after', { cwd: folder, day: 2, model: 'claude-opus-5-5' }).at(100_000).saveIn(home);
  new GrowingLog('elsewhere', { day: 2 }).at(100_000).saveIn(home);
  const [{ check, path: file }] = await home.ask('appliedChanges');
  expect(file).toBe(path.join(folder, USER_FILE));
  expect(check).toMatchObject({ sessions: 1, following: 1, saving: { usual: expect.closeTo(0.125, 6) } });

  for (const session of ['before', 'after']) await home.cli('forget', session, '--yes');
  expect(fs.existsSync(path.join(home.store, 'savings.json'))).toBe(false);
});

test.each([
  ['compact-at', 150_000, 'local'],
  ['newer-model', 'claude-opus-5-6', 'project'],
])("%s in a project's file leaves the plan for that project, and stays for the others", async (lever, value, scope) => {
  const home = homeWith(new GrowingLog('elsewhere', { cwd: '/work/blog' }).growTo(400_000));
  const folder = path.join(home.path, 'shop');
  new GrowingLog('shop', { cwd: folder }).growTo(600_000).saveIn(home);
  const sessionsBehind = async () => {
    const change = (await home.plan({})).changes.find((one) => one.lever === lever);
    return change.sessions.map(({ key }) => key);
  };
  const both = ['claude-code:shop', 'claude-code:elsewhere'];
  expect((await sessionsBehind()).toSorted()).toEqual(both.toSorted());

  const file = await save(home, { ...CAP, lever, value, scope, folder });
  expect(await sessionsBehind()).toEqual(['claude-code:elsewhere']);
  const inShop = await home.plan({ filter: { project: 'shop' } });
  expect(inShop.changes.map((change) => change.lever)).not.toContain(lever);

  fs.rmSync(file);
  expect((await sessionsBehind()).toSorted()).toEqual(both.toSorted());
});

test.each([
  ['sonnet', 'hints'],
  ['claude-sonnet-5', 'hints'],
  ['opusplan', 'hints'],
  ['opus', 'changes'],
  ['opus[1m]', 'changes'],
  ['claude-opus-5', 'changes'],
  ['default', 'changes'],
])('with %s as the default model, a newer Opus is among the %s', async (model, list) => {
  const home = homeWith(new GrowingLog('s').growTo(100_000));
  home.write(USER_FILE, JSON.stringify({ model }));
  const [change] = (await home.plan({}))[list];
  expect(change).toMatchObject({ lever: 'newer-model', givesUp: expect.stringContaining('from claude-opus-5,') });
  expect(change.reason?.includes(`name ${model},`)).toBe(list === 'hints' ? true : undefined);
});

test('an edit names the values that it replaces', async () => {
  const home = homeWith(new GrowingLog('s').at(20_000));
  const replacedIn = async (text) => (await home.ask('settingEdit', { ...CAP, text })).replacedLines;
  expect(await replacedIn('{ "autoCompactWindow": 150000, "a": 1 }')).toEqual(['"autoCompactWindow": 150000']);
  expect(await replacedIn('{ "a": 1 }')).toEqual([]);
});
