// Under default settings nothing opens a socket or starts a program, and no secret reaches a file.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeEveryAgent } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand, SHOWING_COMMANDS } from '../../support/command';
import { scratchHome } from '../../support/home';
import { startPriceServer } from '../../support/price-server';
import { storeText } from '../../support/store-files';

const TAIL = 'Zq7Lw9Xk2Mv4Rt8Bn3Hs';
const preload = path.resolve('test/support/no-sockets.cjs');

test('the guard of these tests ends a run that downloads', async () => {
  const server = await startPriceServer();
  onTestFinished(server.stop);
  expect(runCommand(scratchHome(), ['prices', 'update', '--url', server.url], { preload })).toMatchObject({
    signal: 'SIGKILL',
    stderr: 'Refused.',
  });
});

test('a full run over every agent is offline, and leaves no secret in the store or an export', () => {
  const home = writeEveryAgent(scratchHome(), `Use ghp_${TAIL} with DB_PASSWORD=${TAIL}`);
  [1, 2, 3].reduce((log) => log.bash('make', { error: 'Exit code 2' }), new ClaudeLog('loop').prompt()).saveIn(home);
  const exported = path.join(home.store, 'all.jsonl');
  const toolCall = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'waste', arguments: {} } };
  const inputs = { mcp: toolCall, statusline: { session_id: 'a' } };
  const runs = [
    ...SHOWING_COMMANDS,
    ['prompts', 'judge'],
    ['mcp'],
    ['mute', 'retry-loop'],
    ['dismiss'],
    ['share', scratchHome().path, '--as', 'me', '--yes'],
    ['export', exported, '--details'],
    ['import', exported],
    ['forget', 'pi:a', '--yes'],
  ];
  for (const args of runs) {
    const { status, signal } = runCommand(home, args, { preload, input: `${JSON.stringify(inputs[args[0]])}\n` });
    expect([args, status, signal]).toEqual([args, 0, null]);
  }
  expect(fs.readFileSync(exported, 'utf8')).toContain('Use [secret] with');
  expect(storeText(home)).not.toContain(TAIL);

  const listed = runCommand(home, ['--help'])
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})\w+/gm);
  expect(listed.filter((name) => !runs.some(([tried]) => tried === name))).toEqual(['help']);
});

test("the editor's engine reads and watches every agent offline", async () => {
  const home = writeEveryAgent(scratchHome());
  const run = { preload, cli: path.resolve('test/support/run-service.cjs') };
  const { stdout, signal } = runCommand({ ...home, isOwn: true }, [path.resolve('dist/service.js'), home.store], run);
  expect(signal).toBe(null);
  expect(JSON.parse(stdout).calls).toBe((await home.totals()).calls);
});
