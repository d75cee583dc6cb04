import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const REPLY = 'The FLAKY test raced the <img src=x> clock.';

const editor = useEditor({
  prepare({ home }) {
    const earlier = new ClaudeLog('earlier', { time: Date.now() - 7_200_000 })
      .prompt('Tidy the changelog')
      .bash('git log --grep "flaky test"', { result: 'Nothing but output.' })
      .call();
    const later = new ClaudeLog('later', { time: Date.now() - 3_600_000 })
      .prompt('Speed up the build')
      .call({ text: 'It is faster now.' })
      .prompt('Why is it red?')
      .bash('npm test -- --retry 3')
      .call({ text: REPLY });
    for (const log of [earlier, later]) {
      fs.mkdirSync(path.dirname(path.join(home, log.file)), { recursive: true });
      fs.writeFileSync(path.join(home, log.file), log.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    }
  },
});

const { button, column, expectAccessible, section, tab } = panelOf(editor);

test("the Sessions tab's box lists the matches, newest first, and one opens its turn", async () => {
  const { panel } = editor.window;
  await editor.window.command('Turnmeter: Open report');
  await tab('Sessions');
  await panel.getByRole('searchbox').fill('flaky Test');
  const matches = panel.getByRole('group', { name: 'Matches' });
  await textOf(matches).toMatch(/2 matches in the 2 sessions[^]*reply in turn 2[^]*command in turn 1/);
  expect(await matches.locator('mark').allInnerTexts()).toEqual(['FLAKY test', 'flaky test']);
  await expectAccessible();
  await editor.window.screenshot('search-matches');

  await matches.getByRole('button', { name: 'Speed up the build' }).click();
  await textOf(section('Turn 2')).toMatch(/Why is it red\?[^]*npm test -- --retry 3/);
  await textOf(section('Turn 2')).toContain(REPLY);
  expect(await section('Turn 2').locator('mark').innerText()).toBe('FLAKY test');
  expect(await panel.locator('img').count()).toBe(0);
  await expectAccessible();
  await editor.window.screenshot('search-turn');
});

test("a session's page lists its turns, and each opens", async () => {
  await column('Turns', 1).toEqual(['Why is it red?', 'Speed up the build']);
  await section('Turns').getByRole('button', { name: 'Speed up the build' }).click();
  await textOf(section('Turn 1')).toContain('It is faster now.');
  await button('Next turn').click();
  await section('Turn 2').locator('summary').click();
  await textOf(section('Turn 2').locator('details pre')).toBe('npm test -- --retry 3');
  await button('Show on the timeline').click();
  await textOf(section('Timeline')).toContain('Call 2 of 3');
});

test('the command lists the matches, and one opens its turn', async () => {
  const { page } = editor.window;
  await editor.window.command('Turnmeter: Search sessions');
  await editor.window.enter('Words to find', 'flaky test');
  const rows = page.locator('.quick-input-list .monaco-list-row');
  await expect
    .poll(() => rows.allInnerTexts())
    .toEqual([expect.stringContaining(REPLY), expect.stringContaining('git log --grep')]);
  await editor.window.screenshot('search-command');
  await rows.last().click();
  await textOf(section('Turn 1').locator('details pre')).toBe('git log --grep "flaky test"');
});
