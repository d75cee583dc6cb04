import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forgetFixes } from '../../../src/engine/queries/assistance/fixes';
import { scratchHome } from '../../support/home.js';

test("forgetting a project's fixes leaves none of its paths or lines, and keeps the others'", async () => {
  const home = scratchHome();
  const { ask, history } = await home.engine();
  const fix = { file: 'CLAUDE.md', kind: 'poll-loop' };
  await ask('recordFix', { ...fix, project: '/work/secret', root: '/trees/secret-2', line: 'A secret line.' });
  await ask('recordFix', { ...fix, project: '/work/shop', root: '/work/shop', line: 'Wait for the build.' });
  const file = path.join(home.store, 'fixes.json');

  await forgetFixes(history, ['/work/secret']);
  expect(fs.readFileSync(file, 'utf8')).not.toContain('secret');
  expect(fs.readFileSync(file, 'utf8')).toContain('Wait for the build.');
  await forgetFixes(history, ['/work/shop']);
  expect(fs.existsSync(file)).toBe(false);
});
