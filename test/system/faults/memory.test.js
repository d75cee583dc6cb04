import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log.js';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';

test.skipIf(process.platform !== 'linux').each([8, 16])(
  'logs and databases are read under `ulimit -v` of %i GB',
  (gb) => {
    const home = scratchHome();
    new ClaudeLog().prompt().call().saveIn(home);
    home.write('.local/share/opencode/opencode.db', '');
    const limits = [`-v ${gb << 20}`];
    const problemsOf = ({ stdout }) => JSON.parse(stdout).agents.flatMap(({ problems }) => problems);
    const limited = runCommand(home, ['doctor', '--json'], { limits });
    expect(limited.status).toBe(0);
    expect(JSON.parse(limited.stdout).agents.find(({ id }) => id === 'claude-code').sessions).toBe(1);
    expect(problemsOf(limited)).toEqual(problemsOf(runCommand(home, ['doctor', '--json'])));
    expect(runCommand(home, ['no-such-command'], { limits }).status).toBe(2);
  },
);

test('a document for which there is no memory costs only itself', () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const messages = `${'{"id":"a","type":"user"},'.repeat(2_000_000)}{}`;
  const file = home.write('.gemini/tmp/shop/chats/session-1.json', `{"sessionId":"large","messages":[${messages}]}`);
  const { status, stdout } = runCommand(home, ['doctor', '--json'], {
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  });
  const { agents } = JSON.parse(stdout);
  expect([status, agents[0].sessions]).toEqual([0, 1]);
  expect(agents.flatMap(({ problems }) => problems)).toMatchObject([{ source: path.resolve(file) }]);
});
