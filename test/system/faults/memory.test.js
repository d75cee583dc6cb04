import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log.js';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';

test.skipIf(process.platform !== 'linux')('a database for which there is no memory costs only itself', () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  home.write('.local/share/opencode/opencode.db', '');
  const { status, stdout } = runCommand(home, ['doctor', '--json'], { limits: ['-v 8000000'] });
  const agents = Object.fromEntries(JSON.parse(stdout).agents.map((agent) => [agent.id, agent]));
  expect([status, agents['claude-code'].sessions]).toEqual([0, 1]);
  expect(agents.opencode.problems).toMatchObject([{ message: expect.stringContaining('not enough memory') }]);
});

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
