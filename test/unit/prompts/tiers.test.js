import path from 'node:path';
import { expect, test } from 'vitest';
import { modelLineEdit } from '../../../src/editor/prompts/model-line';
import { ClaudeLog } from '../../support/claude-log.js';
import { verdict } from '../../support/judge-server.js';
import { command, judgeServer, promptHome } from './support.js';

/** $1 and $5, $3 and $15, and $5 and $25 for a million tokens in and out. */
const anthropic = { low: 'claude-haiku-4-5', medium: 'claude-sonnet-4-6', high: 'claude-opus-4-8' };

async function tiersOf(home, tierOf, filter) {
  home.configure({ tierModels: { anthropic } });
  const { endpoint } = await judgeServer({ answer: ({ text }) => verdict({ tier: tierOf(text) }) });
  await home.judge({ judges: ['a'], endpoint });
  return home.ask('promptTiers', { filter });
}

test('heavier requests have their saving, lighter ones their count, and the largest saving comes first', async () => {
  const home = promptHome();
  const call = { input: 100_000, output: 10_000 };
  home.scripts(['Label it.', 'Label it.'], { model: 'claude-opus-4-8', call });
  home.scripts(['Label it.'], { model: 'claude-sonnet-4-6', call });
  home.scripts(['Label it.'], { model: 'claude-haiku-4-5-20251001', call });
  home.scripts(Array(9).fill('Design it.'), { model: 'claude-sonnet-4-5', call });
  home.scripts(['Design it.'], { model: 'claude-opus-4-6', call });
  const tierOf = (text) => (text.includes('Label') ? 'low' : 'high');

  const { clusters, savingUsd } = await tiersOf(home, tierOf);
  expect(clusters).toMatchObject([
    {
      opening: 'Label it',
      tierModel: anthropic.low,
      heavier: 3,
      lighter: 0,
      switch: { line: '--model claude-haiku-4-5' },
    },
    { opening: 'Design it', tierModel: anthropic.high, heavier: 0, lighter: 9, savingUsd: 0 },
  ]);
  expect(savingUsd).toBeCloseTo(2 * (0.75 - 0.15) + (0.45 - 0.15), 9);
  expect((await tiersOf(home, tierOf, { model: 'claude-sonnet-4-6' })).savingUsd).toBeCloseTo(0.3, 9);
});

test("a context that the tier's model can't hold saves nothing, and an unknown price is not zero", async () => {
  const home = promptHome();
  home.scripts(['Read it all.'], { model: 'claude-opus-4-8', call: { input: 600_000 } });
  home.scripts(['Try the new one.'], { model: 'claude-opus-99' });
  home.scripts(['Stay at home.'], { model: 'homegrown' });
  const { clusters } = await tiersOf(home, () => 'low');
  expect(Object.fromEntries(clusters.map((row) => [row.opening, [row.heavier, row.savingUsd, row.tierModel]]))).toEqual(
    {
      'Read it all': [1, 0, anthropic.low],
      'Try the new one': [1, null, anthropic.low],
      'Stay at home': [0, null, null],
    },
  );
});

test("the line goes in the command's own file, and a name from a log leads nowhere else", async () => {
  const home = promptHome();
  const file = home.write('shop/.claude/commands/git/ship.md', 'Ship it.');
  home.write('shop/notes.md', 'Private.');
  const log = new ClaudeLog('a', { cwd: path.join(home.path, 'shop') });
  for (const name of ['git:ship', '../../notes', 'builtin']) log.prompt(command(name)).call();
  log.saveIn(home);
  const { clusters } = await tiersOf(home, () => 'low');
  const line = 'model: claude-haiku-4-5';
  expect(Object.fromEntries(clusters.map((row) => [row.opening, row.switch]))).toMatchObject({
    '/git:ship': { line, file },
    '/../../notes': { line, file: null },
    '/builtin': { line, file: null, where: expect.stringContaining('There is no .claude/commands/builtin.md') },
  });
});

test.each([
  ['a.md', '---\nname: a\nmodel: opus\n---\nmodel: prose\n', '---\nname: a\nNEW\n---\nmodel: prose\n'],
  ['a.md', '---\r\nname: a\r\n---\r\nmodel: prose', '---\r\nname: a\r\nNEW\n---\r\nmodel: prose'],
  ['a.md', 'Ship it.\n\n---\nmodel: prose\n---\n', '---\nNEW\n---\n\nShip it.\n\n---\nmodel: prose\n---\n'],
  ['a.toml', 'text = """\n[x]\nmodel = 1\n"""\nmodel = "big"\n', 'text = """\n[x]\nmodel = 1\n"""\nNEW\n'],
  ['a.toml', 'model_effort = "low"\n[other]\nmodel = "big"\n', 'NEW\nmodel_effort = "low"\n[other]\nmodel = "big"\n'],
])("the model's line in %s: %j", (file, before, after) => {
  const { start, end, text } = modelLineEdit(before, 'NEW', file);
  expect(before.slice(0, start) + text + before.slice(end)).toBe(after);
});
