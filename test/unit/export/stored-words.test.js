// History can hold what an earlier version's rules let in. Here the readers are made to store such things.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';
import { exportFrom, query } from '../../support/portability.js';
import { storeText } from '../../support/store-files.js';

/** The command `store reads WORD` stores that word as a file that it read. */
vi.mock('../../../src/readers/shared/shell-intent', async (original) => {
  const { shellIntent } = await original();
  return {
    shellIntent(command, cwd) {
      const [, field, word] = /^store (\w+) (.*)$/.exec(command) ?? [];
      return field ? { ...shellIntent('sed -n 1p', cwd), [field]: [`${cwd}/${word}`] } : shellIntent(command, cwd);
    },
  };
});

vi.mock('../../../src/readers/shared/titles', async (original) => ({
  ...(await original()),
  addTitle: (facts, title, titleRank) => facts.add('about', { id: 1, title, titleRank }),
}));

const KEY = 'Zq7Lw9Xk2Mv4Rt8Bn3HsJd5F';
const PRIVACIES = [{}, { hideProjects: true }, { details: true }];

const exported = async (home, request) => fs.readFileSync(await exportFrom(home, request), 'utf8');

async function answersIn(home) {
  const asker = { ask: (await home.engine()).ask, folders: ['/work/shop'], filter: { since: '2026-01-01' } };
  const { usage, diagnose, waste } = AGENT_TOOLS;
  return [await usage.answer(asker, { by: 'branch' }), await diagnose.answer(asker), await waste.answer(asker)].join();
}

/** Each read brings the same long text, which makes a finding that names the file. */
function readAgain(log, command) {
  for (let i = 0; i < 4; i++) log.bash(command, { result: 'A line of it.\n'.repeat(2000), input: 10_000 * (i + 1) });
  return log.call({ input: 50_000 });
}

test('a pattern or script that was stored as a path is in no export or answer, and real files are', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  for (const word of ['hush', 'hush.js', 'src/hush.example.com']) log.bash(`store searched ${word}`);
  for (const word of ['s/a/hush', 's/a/hush.js', 's#a#hush/b.js', '1i import hush/b.js'])
    log.bash(`store writes ${word}`);
  log.bash('store runs hush@example.com').bash('cat src/cart.ts').bash('cat bin/deploy').edit('bin/deploy', 'a', 'b');
  readAgain(log, 'store reads hush/p').saveIn(home);
  expect(JSON.stringify((await home.ask('diagnose', { session: log.id })).findings)).toContain('hush/p was read');

  for (const privacy of PRIVACIES) {
    const text = await exported(home, privacy);
    expect(text).not.toContain('hush');
    for (const file of ['/src/cart.ts', '/bin/deploy']) expect(text).toContain(file);
  }
  const answers = await answersIn(home);
  expect(answers).toContain('a file was read');
  expect(answers).not.toContain('hush');
});

test('a secret in a stored title, branch or file name gets out through no door', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('one', { gitBranch: `fix/${KEY}` }).prompt('Run mysql -u root -ptiger shop');
  readAgain(log, `cat keys/${KEY}.json`).saveIn(home);
  const engine = await home.engine();
  for (const secret of [KEY, 'tiger']) expect(storeText(home)).toContain(secret);

  const texts = [await answersIn(home)];
  for (const privacy of PRIVACIES) texts.push(await exported(home, privacy));
  for (const table of ['sessions', 'calls', 'tool_calls', 'findings'])
    texts.push(JSON.stringify(await query(engine, `SELECT * FROM ${table}`)));
  for (const text of texts) expect(text).not.toMatch(new RegExp(`${KEY}|tiger`));
  expect((await engine.ask('sessions', {})).sessions[0].title).toBe('Run mysql -u root -p[secret] shop');
});

test('masked branches stay apart', async () => {
  const home = scratchHome();
  for (const id of ['1', '2']) new ClaudeLog(id, { gitBranch: `fix/${KEY}${id}` }).prompt().call().saveIn(home);
  const { rows } = await query(await home.engine(), 'SELECT DISTINCT branch FROM calls');
  expect(rows.flat()).toEqual(Array(2).fill(expect.stringMatching(/^fix\/\[masked-\w+\]$/)));
});

test.each([
  ['C:\\', 'C:\\Users\\hush\\hush.txt'],
  ['D:\\', 'D:\\hush.txt'],
  ['/Users', '/Users/hush/hush.txt'],
  ['/mnt/c', '/mnt/c/Users/hush/hush.txt'],
  ['/c/Users/hush', '/c/Users/hush/hush.txt'],
  ['\\\\wsl.localhost\\Ubuntu\\home\\hush', '\\\\wsl.localhost\\Ubuntu\\home\\hush\\hush.txt'],
  ['\\\\wsl$\\Ubuntu', '\\\\wsl$\\Ubuntu\\root\\hush.txt'],
])('a session that ran in %s exports no path in it', async (cwd, file) => {
  const home = scratchHome();
  new ClaudeLog('one', { cwd }).prompt().tool('Read', { file_path: file }).saveIn(home);
  expect(await exported(home, {})).not.toContain('hush');
});

test('a request in place of a name, and a mail address in place of a file, are in no export', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().bash('store writes hush@example.com').bash('cat logo@2x.png');
  for (const skill of ['draft the secret merger memo', 'hush memo', 'docs:pdf'])
    log.tool('Skill', { skill }).prompt('Its text.', { isMeta: true });
  log.tool('Task', { subagent_type: 'hush memo' }).saveIn(home);
  const text = await exported(home, {});
  expect(text).not.toContain('hush');
  for (const name of ['docs:pdf', 'logo@2x.png']) expect(text).toContain(name);
  expect(storeText(home)).not.toContain('merger');
});

test.each([0, 1])('an export of one branch names no other, after %i calls there', async (calls) => {
  const home = scratchHome();
  const log = new ClaudeLog('one', { gitBranch: 'hush' }).prompt();
  if (calls > 0) log.call().prompt();
  log.call({ gitBranch: 'handbook' }).saveIn(home);
  const text = await exported(home, { filter: { branch: 'handbook' } });
  expect(text).toContain('handbook');
  expect(text).not.toContain('hush');
});
