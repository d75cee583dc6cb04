import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

function homeWith(title) {
  const home = scratchHome();
  new ClaudeLog('abc-1').prompt(title).call().saveIn(home);
  new ClaudeLog('abd-2', { model: 'mystery' }).wait(9000).prompt().call().saveIn(home);
  return home;
}

test('summary is the default, and says that a total lacks unpriced calls', async () => {
  const { status, stdout } = await homeWith().cli();
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Total .* ≥ \$0\.00[45]$/m);
  expect(stdout).toContain('1 call has no known price. Dollars are API prices.');
});

test('savings names --since where all sessions are older than its span', async () => {
  const home = scratchHome();
  new ClaudeLog('old', { time: Date.UTC(2025, 0, 1) }).prompt().call().saveIn(home);
  expect((await home.cli('savings')).stdout).toContain('go further back with --since');
  expect((await home.cli('savings', '--since', '2025-01-01')).stdout).not.toContain('--since');
});

test('with no logs it succeeds, and its cost is unknown', async () => {
  const { status, stdout } = await scratchHome().cli('summary', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { totals: { calls: 0, costUsd: null }, rows: [] }]);
});

test.each([
  [['--sinse', '7d'], '--sinse'],
  [['--since', '2026-02-30'], '--since'],
  [['--timezone', 'Mars/Olympus'], '--timezone'],
  [['--agent', 'clod'], '--agent'],
  [['--home', '/no/such/folder'], '--home'],
  [['summary', '--by', 'colour'], '--by'],
  [['waste', '--kinds', 'sloth'], 'sloth'],
  [['waste', '--patterns', 'sloth'], 'sloth'],
  [['waste', '--kinds', 'retries', '--patterns', 'reverts'], '--kinds'],
  [['sumary'], 'sumary'],
  [['diagnose', 'ab'], '2 sessions'],
  [['context', 'zz'], 'zz'],
])('%j is a wrong call, and the message names the mistake', async (args, named) => {
  const { status, stdout, stderr } = await homeWith().cli(...args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(named);
});

test('an anonymous doctor tells of problems and names no path', async () => {
  const home = homeWith();
  home.append('.claude/projects/-work-shop/abc-1.jsonl', 'not JSON\n');
  expect((await home.cli('doctor')).stdout).toContain(home.path);
  const { stdout } = await home.cli('doctor', '--anonymous', '--json');
  expect(JSON.parse(stdout).agents[0]).toMatchObject({ sources: 2, skippedLines: 1 });
  expect(stdout).not.toMatch(/\/|shop/);
});

test('a session is named by the start of its id', async () => {
  const { session, context } = JSON.parse((await homeWith().cli('diagnose', 'abc', '--json')).stdout);
  expect([session.id, context.length]).toEqual(['abc-1', 2]);
});

test('text from a log can neither steer the terminal nor act as a formula, and unknown is an empty cell', async () => {
  const home = homeWith('=cmd|\x1b]0;owned\x07');
  for (const command of [['sessions'], ['diagnose', 'abc']])
    expect((await home.cli(...command)).stdout).toContain('=cmd|\\u001b]0;owned\\u0007');
  expect((await home.cli('sessions', '--csv')).stdout).toContain(",'=cmd|");
  const [header, , unpriced] = (await home.cli('summary', '--by', 'model', '--csv')).stdout
    .split('\n')
    .map((line) => line.split(','));
  expect([unpriced[0], unpriced[header.indexOf('costUsd')]]).toEqual(['mystery', '']);
});
