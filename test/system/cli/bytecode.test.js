import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { scratchHome } from '../../support/home';

const SPY = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(source, options) {
      super(source, options);
      require('node:fs').writeSync(2, require('node:path').basename(options.filename) + ' ' + this.cachedDataRejected + '\\n');
    }
  };`;

test('V8 takes all bytecode that the build left', () => {
  const home = scratchHome();
  for (let i = 0; i < 2; i++) {
    const { file, records } = new ClaudeLog(`session-${i}`).prompt().call();
    home.write(file, records);
  }
  const { stdout, stderr } = runCommand(home, ['summary', '--json'], { preload: home.write('spy.cjs', SPY) });
  expect(JSON.parse(stdout).totals.sessions).toBe(2);
  expect(new Set(stderr.trim().split('\n'))).toEqual(new Set(['command.js false', 'lib-catalog.js false']));
});
