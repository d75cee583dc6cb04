// Text from a log stays text in every command, export and answer to an agent.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand, SHOWING_COMMANDS } from '../../support/command';
import { scratchHome } from '../../support/home';
import { runSql } from '../../support/sqlite';

const MARKS = `\x1b[31m\x9b\u202e<b>**x**[r](command:a)$(zap)');DROP TABLE calls;--",`;
const [TITLE, FOLDER, TOOL, MODEL, BRANCH] = ['title', 'path', 'tool', 'model', 'branch'].map(
  (name) => `=${name}${MARKS}`,
);

// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

function oddHome() {
  const home = scratchHome();
  const log = new ClaudeLog('odd', { cwd: `/work/${FOLDER}`, gitBranch: BRANCH, time: Date.now() - 60_000 });
  for (let attempt = 0; attempt < 3; attempt++) log.prompt(TITLE).call();
  for (let attempt = 0; attempt < 3; attempt++) log.tool(TOOL, {}, { error: TITLE, input: 100_000 });
  log.tool('Read', { file_path: FOLDER }).bash(`${TOOL} x`).call({ model: MODEL }).saveIn(home);
  return home;
}

test('no command lets it steer the terminal', () => {
  const home = oddHome();
  let all = '';
  for (const args of [...SHOWING_COMMANDS, ['forget', 'odd', '--yes']]) {
    const { status, stdout, stderr } = runCommand(home, args, { input: '{"session_id":"odd"}' });
    expect([args, status, CONTROLS.exec(stdout + stderr)?.[0]]).toEqual([args, 0, undefined]);
    all += stdout;
  }
  for (const name of ['title', 'path', 'tool', 'model', 'branch']) expect(all).toContain(`=${name}\\u001b[31m\\u009b`);
});

test.each(['--json', '--csv'])('nor does %s, when it is printed to one', (form) => {
  const home = oddHome();
  const preload = home.write('terminal.cjs', 'process.stdout.isTTY = true;');
  const { stdout } = runCommand(home, ['sessions', form], { preload });
  expect(stdout).toContain('=title\\u001b[31m\\u009b');
  expect(stdout).not.toMatch(CONTROLS);
});

test('JSON and SQL give it back as it was logged', () => {
  const query =
    'SELECT title, project, branch, (SELECT min(model) FROM calls), (SELECT min(name) FROM tool_calls) FROM sessions';
  const { rows } = JSON.parse(runCommand(oddHome(), ['sql', query, '--json']).stdout);
  expect(rows).toEqual([[TITLE, expect.stringContaining(FOLDER), BRANCH, MODEL, TOOL]]);
});

test.each(['all.jsonl', 'all.sqlite', 'all'])(
  'an export to %s holds it as data, and imports as it was',
  async (name) => {
    const [home, other] = [oddHome(), scratchHome()];
    const target = path.join(home.path, name);
    expect(runCommand(home, ['export', target, '--details']).status).toBe(0);
    if (name === 'all.sqlite')
      expect(runSql(target, 'SELECT hex(min(model)) FROM calls;').trim()).toBe(
        Buffer.from(MODEL).toString('hex').toUpperCase(),
      );
    for (const table of name === 'all' ? fs.readdirSync(target) : [])
      expect(fs.readFileSync(path.join(target, table), 'utf8')).not.toMatch(/(^|,)"?=/m);
    expect(runCommand(other, ['import', target]).status).toBe(0);
    expect((await other.ask('sessions')).sessions).toMatchObject([
      { title: TITLE, branch: BRANCH, models: expect.arrayContaining([MODEL]) },
    ]);
  },
);

test('an agent gets it only within quotes', () => {
  const calls = [
    ['usage', { by: 'model' }],
    ['usage', { by: 'branch' }],
    ['diagnose', { session: 'odd' }],
    ['waste', {}],
  ];
  const input = calls
    .map(
      ([name, args], id) =>
        `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } })}\n`,
    )
    .join('');
  const replies = runCommand(oddHome(), ['mcp', '--project', `/work/${FOLDER}`], { input })
    .stdout.trim()
    .split('\n');
  expect(replies).toHaveLength(calls.length);
  for (const { text } of replies.map((line) => JSON.parse(line).result.content[0])) {
    expect(text).toContain('[r](command:a)');
    expect(text).not.toMatch(CONTROLS);
    expect(text.replace(/"(?:\\.|[^"\\\n])*"/g, '')).not.toMatch(/command:|<b>|DROP/);
  }
});
