import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forgetFixes } from '../../../src/actions/fixes';
import { ClaudeLog, START } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';

test("forgetting a project's fixes leaves none of its paths or lines, and keeps the others'", async () => {
  const home = scratchHome();
  const { ask, history } = await home.engine();
  const fix = { file: 'CLAUDE.md', kind: 'poll-loop' };
  await ask('recordFix', { ...fix, project: '/work/secret', root: '/trees/secret-2', line: 'A secret line.' });
  await ask('recordFix', { ...fix, project: '/work/shop', root: '/work/shop', line: 'Wait for the build.' });
  const file = path.join(home.store, 'fixes.json');

  await forgetFixes(history, (project) => project === '/work/secret');
  expect(fs.readFileSync(file, 'utf8')).not.toContain('secret');
  expect(fs.readFileSync(file, 'utf8')).toContain('Wait for the build.');
  await forgetFixes(history, () => true);
  expect(fs.existsSync(file)).toBe(false);
});

const HOUR = 3_600_000;

function saveAt(home, text, time) {
  const file = home.write('shop/CLAUDE.md', text);
  fs.utimesSync(file, new Date(time), new Date(time));
  return path.dirname(file);
}

test('a fix counts from its save: not from the click, nor from a later edit of its file', async () => {
  const home = scratchHome();
  const project = saveAt(home, '', START);
  for (const hour of [0, 2, 4])
    new ClaudeLog(`at-${hour}`, { cwd: project, time: START + hour * HOUR }).prompt().call().saveIn(home);
  const fix = { project, root: project, file: 'CLAUDE.md', line: 'Think first.', kind: 'retry-loop' };
  await home.ask('recordFix', fix, { now: START + HOUR });
  expect(await home.ask('noteSavedFixes')).toEqual({ isChanged: false });
  expect(await home.ask('fixes')).toEqual([]);

  for (const hour of [3, 5]) {
    saveAt(home, 'Think first.', START + hour * HOUR);
    await home.ask('noteSavedFixes');
    expect(await home.ask('fixes')).toMatchObject([{ before: { calls: 2 }, after: { calls: 1 } }]);
  }
});

test("a fix's waste is that of the findings that propose its line, and not of all of their kind", async () => {
  const home = scratchHome();
  const project = saveAt(home, '', START);
  for (const [i, command] of ['git log', 'pytest'].entries()) {
    const log = new ClaudeLog(`loud-${i}`, { cwd: project }).prompt();
    log.tool('Bash', { command }, { result: 'x'.repeat(200_000 * (i + 1)) });
    log.call({ input: 50_000 * (i + 1) + 1100 }).saveIn(home);
  }
  const { findings } = await home.ask('waste', { kinds: ['oversized-output'] });
  const lines = findings.map(({ action }) => action.line);
  expect(new Set(lines).size).toBe(2);
  for (const line of lines)
    await home.ask('recordFix', { project, root: project, file: 'CLAUDE.md', line, kind: 'oversized-output' });
  saveAt(home, lines.join('\n'), START + HOUR);
  await home.ask('noteSavedFixes');
  expect((await home.ask('fixes')).map(({ before }) => before.wasteUsd)).toEqual(
    findings.map(({ wasteUsd }) => wasteUsd),
  );
});
