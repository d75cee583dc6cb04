import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratchHome } from '../../support/home.js';

test.each([
  ['{"session_id":"a"}', 0, 'Turnmeter: no usage yet\n'],
  [
    '{"session_id":"a","rate_limits":{"five_hour":{"used_percentage":"much"},"seven_day":null},"context_window":{"used_percentage":7}}',
    0,
    '7% context\n',
  ],
  ['', 2, ''],
  ['null', 2, ''],
])('the command, handed %j', (text, status, stdout) => {
  const home = scratchHome();
  const args = ['dist/cli.js', 'statusline', '--home', home.path, '--store', home.store];
  expect(spawnSync(process.execPath, args, { input: text, encoding: 'utf8', env: {} })).toMatchObject({
    status,
    stdout,
  });
});
