import { expect, test } from 'vitest';
import { asked, diagnose, Story } from './support.js';

const activitiesOf = async (log) => (await diagnose(log.reply())).turns.map(({ activity }) => activity);

test.each([
  ['fix the README', (log) => log.change('README.md'), 'docs'],
  ['add cases for tax', (log) => log.change('test/tax.js').change('src/tax.spec.ts'), 'testing'],
  ['bump node', (log) => log.change('package.json').change('.github/workflows/ci.yml'), 'operations'],
  ['pin the versions', (log) => log.change('requirements.txt'), 'operations'],
  ['add error handling', (log) => log.change(), 'feature'],
  ['rename it, and add a test', (log) => log.change().change('test/a.js'), 'refactoring'],
  ['the totals are off by one cent', (log) => log.red().change(), 'debugging'],
  ['dark mode please', (log) => log.change(), 'feature'],
  ['make `fix` a flag of the command', (log) => log.change(), 'feature'],
  ['review this branch', (log) => log.bash('git diff'), 'review'],
  ['run the suite', (log) => log.green(), 'testing'],
  ['commit and push', (log) => log.bash('git commit -m x && git push'), 'operations'],
  ['how does checkout work?', (log) => log.read(2).bash('rg cart'), 'exploration'],
  ['what does issue 7 want?', (log) => log.bash('gh issue view 7'), 'exploration'],
  ['plan a dark mode', (log) => log.read().change('/home/ann/.claude/plans/dark.md'), 'exploration'],
  ['write the plan down', (log) => log.change('/work/shop/.claude/plans/dark.md'), 'docs'],
  ['what is a monad?', (log) => log, 'conversation'],
])('%s', async (prompt, act, activity) => expect(await activitiesOf(act(asked(prompt)))).toEqual([activity]));

test('a short prompt with no cue takes the one before, and a longer one does not', async () => {
  const log = asked('fix the cart').change().reply();
  log.prompt('yes, go on').change().reply().prompt('now a dark mode for the shop').change();
  expect(await activitiesOf(log)).toEqual(['debugging', 'debugging', 'feature']);
});

test('a commit after a fix is no debugging', async () => {
  const log = asked('fix the cart').change().reply().prompt('commit it').bash('git commit -m x');
  expect(await activitiesOf(log)).toEqual(['debugging', 'operations']);
});

test('a project inside a folder named docs or test is not all docs or tests', async () => {
  expect(await activitiesOf(new Story('s', { cwd: '/docs/test/shop' }).prompt('add a feed').change())).toEqual([
    'feature',
  ]);
});
