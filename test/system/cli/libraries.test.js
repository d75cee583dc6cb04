import { expect, test } from 'vitest';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';

test('the libraries that check settings are loaded only where there is a file', async () => {
  const home = scratchHome();
  const spy = "process.on('exit', () => console.error(Object.keys(require.cache).join()))";
  const loaded = () => runCommand(home, ['summary'], { preload: home.write('spy.cjs', spy) }).stderr;
  expect(loaded()).not.toMatch(/lib-(settings|zod|jsonc)/);
  await home.cli('limits', 'budget', 'day', '20');
  expect(loaded().match(/lib-(settings|zod|jsonc)/g)).toEqual(['lib-settings']);
});
