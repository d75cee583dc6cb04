import { expect, test } from 'vitest';
import { formatOneShot } from '../../../../src/reports/quality';
import { scratchHome } from '../../../support/home.js';
import { asked, diagnose, Story } from './support.js';

const FAILS = { error: 'String to replace not found in file.' };
const REJECTED = { error: "The user doesn't want to proceed with this tool use. The tool use was rejected." };

const editingOf = async (log) => (await diagnose(log)).turns[0].editing;

test.each([
  ['an edit that fails, then works', asked().change('a.ts', FAILS).change('a.ts'), 1],
  ['an edit that the person rejects', asked().change('a.ts', REJECTED).change('a.ts'), 0],
  ['edit, red, edit, green', asked().change('a.ts').red().change('b.ts').green(), 1],
  ['edit, red, red, edit', asked().change().red().red('npm run lint').change().green(), 2],
  ['edit, green, edit', asked().change().green().change(), 0],
  ['edit, a search with no match, edit', asked().change().red('rg cart').change(), 0],
  ['red, edit, green', asked().red().change().green(), 0],
  ['a test written first', asked().change('test/a.test.ts').red().change('a.ts').green(), 0],
  ['a failed experiment in a temporary folder', asked().red('cat > /tmp/try.py && python /tmp/try.py').change(), 0],
  ['A to B to A', asked().edit('a.ts', 'A', 'B').edit('a.ts', 'B', 'A'), 1],
  ['A to B, red, back to A', asked().edit('a.ts', 'A', 'B').red().edit('a.ts', 'B', 'A').green(), 1],
  ['A to B to C', asked().edit('a.ts', 'A', 'B').edit('a.ts', 'B', 'C'), 0],
])('retries: %s', async (_, log, retries) => {
  expect(await editingOf(log.reply())).toMatchObject({ retries, oneShot: retries === 0 });
});

test('a turn whose last check fails after an edit is not one-shot', async () => {
  expect(await editingOf(asked().change().red().reply())).toEqual({ retries: 0, oneShot: false, verified: false });
});

test('a turn whose only edit was rejected is no edit turn, and a session with none has no rate', async () => {
  const { session } = await diagnose(asked().change('a.ts', REJECTED).reply());
  expect(session).toMatchObject({ editTurns: 0, oneShotRate: null, verifiedShare: null });
});

test("a subagent's edits count for the turn that started it, and its checks for no other thread's", async () => {
  const main = asked().change().reply().prompt().change();
  const subagent = new Story('session', { agentId: 'a', isSidechain: true, time: main.time });
  subagent.prompt().red().change('b.ts', FAILS).change('b.ts').reply();
  const { turns } = await diagnose([main.wait(60_000).change().green().reply(), subagent]);
  expect(turns.map(({ calls, editing }) => [calls, editing.retries, editing.verified])).toEqual([
    [2, 0, false],
    [8, 1, true],
  ]);
});

test('of five turns, four edit, one of those has a retry and two end green', async () => {
  const log = asked().read().reply();
  log.prompt().change().reply().prompt().change().reply();
  log.prompt().change().green().reply().prompt().change().red().change().green().reply();
  expect(formatOneShot((await diagnose(log)).session)).toBe('75% (3 of 4), 50% verified');
});

test('over many sessions the counts add up, and each turn goes to its own day', async () => {
  const home = scratchHome();
  new Story('one').prompt().change('a.ts', FAILS).change().reply().saveIn(home);
  const two = new Story('two')
    .prompt()
    .change()
    .reply()
    .wait(24 * 3_600_000);
  two.prompt().change().reply().prompt().change().interrupt().saveIn(home);
  const { totals, rows } = await home.ask('summaryWithQuality', {});
  expect(totals).toMatchObject({ oneShotRate: 0.75, outcomes: { completed: 1, abandoned: 1, errored: 0, unknown: 0 } });
  expect(rows.map(({ oneShotTurns, editTurns }) => [oneShotTurns, editTurns])).toEqual([
    [1, 2],
    [2, 2],
  ]);
  expect((await home.ask('summaryWithQuality', { filter: { since: '2026-11-04' } })).totals.editTurns).toBe(2);
});
