import { expect, test } from 'vitest';
import { verdictOf as judge } from '../../../../src/analysis/quality/outcome';
import { givesUp } from '../../../../src/readers/shared/messages';
import { scratchHome } from '../../../support/home.js';
import { asked, diagnose, MINUTE, Story } from './support.js';

const verdictOf = ({ outcome, confidence, reason }) => `${outcome} ${confidence} ${reason}`;
const judged = async (log, idleMs) => verdictOf((await diagnose(log, idleMs)).session);

const failedBuilds = (count) => Array.from({ length: count }).reduce((log) => log.red('npm run build'), asked());
const COMMITTING = { content: [{ type: 'tool_use', id: 'c', name: 'Bash', input: { command: 'git commit' } }] };
const AND_STATUS = {
  content: [...COMMITTING.content, { type: 'tool_use', id: 's', name: 'Bash', input: { command: 'git status' } }],
};
const denied = { error: 'Permission denied by a rule' };

test.each([
  ['an overload error', asked().read(3).apiError(), 'errored high api-error'],
  ['an error that only its wording tells of', asked().read(3).apiError({}), 'errored medium api-error'],
  ['an error that a later call recovered from', asked().read(3).apiError().reply(), 'completed medium replied'],
  ['a reply that was cut off', asked().read(3).reply().stop('max_tokens'), 'errored high api-error'],
  ['four failed builds, then a summary', failedBuilds(4).reply(), 'errored medium failure-streak'],
  ['the same, with a give-up', failedBuilds(4).reply('I was unable to build it.'), 'errored high failure-streak'],
  ['one prompt and no reply', asked(), 'unknown low too-short'],
  ['Escape at call 14', asked().read(14).interrupt(), 'abandoned high interrupted'],
  ['Escape at call 4', asked().read(4).interrupt(), 'abandoned medium interrupted'],
  ['a log that ends between tool calls', asked().read(4), 'abandoned medium left-open'],
  ['a log that stops during a commit', asked().change().green().call(COMMITTING), 'unknown low committing'],
  ['a commit with another call beside it', asked().change().green().call(AND_STATUS), 'unknown low committing'],
  ['work that went on after a commit', asked().change().call(COMMITTING).read(2), 'abandoned medium left-open'],
  ['a denied push', asked().bash('git push', denied).reply('I cannot proceed.'), 'errored medium blocked'],
  ['a give-up', asked().reply("I don't have access to that."), 'completed low gave-up'],
  ['an edit, red tests and "Done!"', asked().change().red().reply('Done!'), 'completed low checks-failing'],
  ['no stop reason', asked().read(3).reply().stop(null), 'completed low unknown-ending'],
  ['an edit and green tests', asked().change().green().reply(), 'completed high verified'],
  ['an edit and a commit', asked().change().bash('git commit -m x').reply(), 'completed high verified'],
  ['green tests, and a give-up', asked().change().green().reply('I was unable to lint.'), 'completed high verified'],
  ['an edit after the green tests', asked().change().green().change().reply(), 'completed medium replied'],
  ['tests whose status a pipe lost', asked().change().green('npm test | tail').reply(), 'completed medium replied'],
  [
    'tests whose status a later command hid',
    asked().change().green('npm test; echo $?').reply(),
    'completed medium replied',
  ],
  [
    'tests that a later command depends on',
    asked().change().green('npm test && echo ok').reply(),
    'completed high verified',
  ],
  [
    'red tests, then tests of unknown status',
    asked().change().red().green('npm test | tail').reply(),
    'completed medium replied',
  ],
  [
    'a commit, then a build of unknown status',
    asked().change().green('git commit').green('make | head').reply(),
    'completed medium replied',
  ],
  ['running the file just edited', asked().change('a.py').green('python a.py').reply(), 'completed high verified'],
  ['five reads and an explanation', asked().read(5).reply(), 'completed medium replied'],
  ['a false start', asked().change().green().reply().prompt('And'), 'completed high verified'],
  ['a last prompt that met an error', asked().read(3).reply().prompt().apiError(), 'errored high api-error'],
  ['trouble in an earlier turn', failedBuilds(4).interrupt().prompt().reply(), 'completed medium replied'],
])('%s', async (_, log, expected) => expect(await judged(log)).toBe(expected));

test('a session that was opened and left is empty', () => {
  expect(verdictOf(judge({ threads: [{ turns: [], calls: [], toolCalls: [] }] }, []))).toBe('unknown low empty');
});

test("a session of which only a subagent's log was seen is judged by that", async () => {
  const subagent = new Story('session', { agentId: 'a', isSidechain: true }).prompt().read(3).reply();
  expect(await judged(subagent)).toBe('completed medium replied');
});

test('a local command after the last reply changes nothing', async () => {
  const log = asked().change().green().reply().prompt('<command-name>/exit</command-name>');
  expect(await judged(log)).toBe('completed high verified');
});

test('a question answered a minute ago is complete already', async () => {
  expect(await judged(asked().reply(), MINUTE)).toBe('completed medium single-exchange');
});

test('"recent" lapses with no change to the log, and shows the outcome so far meanwhile', async () => {
  const home = scratchHome();
  const log = asked().read(10).saveIn(home);
  const after = async (ms) => (await home.ask('sessions', {}, { now: log.time + ms })).sessions[0];
  const [early, late] = [await after(3 * MINUTE), await after(10 * MINUTE)];
  expect([verdictOf(early), verdictOf(early.soFar), early.score]).toEqual([
    'unknown low recent',
    'abandoned high left-open',
    100,
  ]);
  expect([verdictOf(late), late.soFar, late.score]).toEqual(['abandoned high left-open', null, 85]);
});

test('a logged shutdown settles a session at once, until it is resumed', async () => {
  const ended = () => asked().read(3).reply().total({});
  expect(await judged(ended(), MINUTE)).toBe('completed medium replied');
  expect(await judged(ended().prompt().read(), MINUTE)).toBe('unknown low recent');
});

test("a subagent's record keeps its session recent", async () => {
  const main = asked().read(3).reply();
  const subagent = new Story('session', { agentId: 'a', isSidechain: true, time: main.time + 55 * MINUTE });
  expect(await judged([main, subagent.prompt().read()])).toBe('unknown low recent');
});

test.each([
  ['I can’t proceed without a key.', true],
  ['The file does not appear to exist.', true],
  ['It prints "I am unable to connect" when offline.', false],
  ['```\nI cannot continue\n```', false],
  [`${'x '.repeat(200)}I cannot continue.${' x'.repeat(200)}`, false],
])('a give-up, or only words like one (%#)', (reply, expected) => expect(givesUp(reply)).toBe(expected));
