import { describe, expect, test } from 'vitest';
import { limitsAt, thinned } from '../../../src/analysis/limits/readings';
import { sessionShareNote } from '../../../src/reports/brief-limits';
import { gaugesOf } from '../../../src/reports/limits';
import { limitIn } from '../../../src/readers/claude-code/limit-message';
import { scratchHome } from '../../support/home.js';
import { at, callsAt, reading, withLimits } from './support.js';

describe('when a limit fills', () => {
  const week = (time, used) => reading(time, used, '2026-11-09T00:00', 10_080);

  test.each([
    ['40% at 10:00 and 55% at 10:30', [reading('10:00', 40), reading('10:30', 55)], '12:00'],
    ['not after its reset', [reading('10:00', 40, '11:59'), reading('10:30', 55, '11:59')], null],
    ['not from readings under ten minutes apart', [reading('10:21', 40), reading('10:30', 55)], null],
    ['not from readings over an hour apart', [reading('09:29', 10), reading('10:30', 55)], null],
    ['not across a reset', [reading('10:00', 40, '10:10'), reading('10:30', 55)], null],
    ['not while it stands still', [reading('10:00', 55), reading('10:30', 55)], null],
    ['not a week from one point in half an hour', [week('10:00', 40), week('10:30', 41)], null],
    ['a week from a steep half hour', [week('10:00', 40), week('10:30', 55)], '12:00'],
    ['a week from readings within a day', [week('00:30', 40), week('10:30', 70)], '20:30'],
  ])('%s', (_, readings, full) => expect(limitsAt(readings, at('10:31'))[0].fullAt).toBe(full && at(full)));

  test('thinning keeps the trend and the newest reading', () => {
    const readings = Array.from({ length: 36 }, (_, i) => reading(`10:${String(i).padStart(2, '0')}`, 40 + i / 2));
    expect(thinned(readings)).toHaveLength(5);
    expect(limitsAt(thinned(readings), at('10:40'))).toEqual(limitsAt(readings, at('10:40')));
  });
});

describe('logged limits', () => {
  async function shown(home, now, request = {}) {
    const gauges = gaugesOf(await home.ask('limits', request, { now: at(now) })).filter(({ kind }) => kind === 'limit');
    return gauges.map(({ label, figure, details }) => [label, figure, ...details].join(' | '));
  }

  test.each([
    ['15:00', 300, '45% left till 20:30'],
    ['20:00', 10_080, '45% left till Wed 01:30'],
    ['2026-11-10T09:00', 10_080, '45% left till Nov 10 14:30'],
  ])("lead with what is left, and a reset at %s UTC by the user's clock", async (reset, minutes, left) => {
    const home = scratchHome();
    withLimits(home, [['10:30', 55.4, reset, minutes]]);
    const limits = await home.ask('limits', {}, { now: at('10:35'), timeZone: 'Asia/Kolkata' });
    expect(gaugesOf(limits)[0].left).toBe(left);
  });

  test('show the newest reading with its age, and after the reset nothing is known', async () => {
    const home = scratchHome();
    withLimits(home, [
      ['10:00', 40, '15:00'],
      ['10:30', 55, '15:00'],
      ['10:32', null],
    ]);
    expect(await shown(home, '10:35')).toEqual([
      'Codex 5-hour limit | 55% | full in 1h 25m | resets in 4h 25m | read 5m ago',
    ]);
    expect(await shown(home, '15:00')).toEqual(['Codex 5-hour limit | — | reset since | read 4h 30m ago']);
    expect(await shown(home, '2026-12-03T10:00')).toEqual([]);
  });

  test('a window is named by its length, whichever slot it is in', async () => {
    const home = scratchHome();
    withLimits(home, [['10:00', 12, '2026-11-05T10:00', 10_080]]);
    expect(await shown(home, '10:00')).toEqual(['Codex weekly limit | 12% | resets in 2d 0h | read just now']);
  });

  test("a session's share of a window is its share of local cost", async () => {
    const home = scratchHome();
    const session = withLimits(home, [['10:00', 5, '15:00']]);
    withLimits(
      home,
      [
        ['09:00', null],
        ['10:20', 20, '15:00'],
        ['10:25', 30, '15:00'],
        ['10:30', 60, '15:00'],
      ],
      'other',
    );
    const limits = await home.ask('limits', { session }, { now: at('10:31') });
    expect(sessionShareNote(limits)).toBe('By its cost, this session used about 15% of the 5-hour limit.');
  });

  test('cost alone never makes a percentage', async () => {
    const home = scratchHome();
    callsAt('a', [
      ['2026-11-01T10:00', 90],
      ['10:00', 80],
    ]).saveIn(home);
    expect(await shown(home, '10:30')).toEqual([]);
  });

  const hit = (text) =>
    callsAt('a', [['10:00', 0.3]]).call({ model: '<synthetic>', text, isApiErrorMessage: true, input: 0, output: 0 });

  test('a limit message is 100% until its reset', async () => {
    const home = scratchHome();
    hit("You've hit your session limit · resets 1pm (Europe/Paris)").saveIn(home);
    expect(await shown(home, '11:00')).toEqual([
      'Claude Code 5-hour limit | 100% | resets in 1h 00m | read 1h 00m ago',
    ]);
    expect(await shown(home, '12:00')).toEqual([expect.stringContaining('| — |')]);
  });

  test('it ends with its window, whichever reset it names', async () => {
    const home = scratchHome();
    hit("You've hit your session limit · resets 3:40am (UTC)").saveIn(home);
    expect(await shown(home, '14:00')).toEqual(['Claude Code 5-hour limit | 100% | read 4h 00m ago']);
    expect(await shown(home, '15:01')).toEqual([expect.stringContaining('| — |')]);
  });

  test.each([
    ['session', 0],
    ['Sonnet', 0],
    ['Opus', 1],
  ])('after a later answer from Sonnet, a full %s limit leaves %i', async (name, left) => {
    const home = scratchHome();
    hit(`You've hit your ${name} limit · resets 2pm (UTC)`).saveIn(home);
    callsAt('b', [['10:50', 0.3]]).saveIn(home);
    expect(await shown(home, '11:00')).toHaveLength(left);
  });

  test('one that names no reset holds until the agent is answered again', async () => {
    const home = scratchHome();
    hit('Claude AI usage limit reached').saveIn(home);
    expect(await shown(home, '10:10')).toEqual(['Claude Code usage limit | 100% | read 10m ago']);
    callsAt('b', [['10:50', 0.3]]).saveIn(home);
    expect(await shown(home, '11:00')).toEqual([]);
  });
});

test.each([
  [`Claude AI usage limit reached|${at('13:00') / 1000}`, 300, '13:00'],
  ['5-hour limit reached ∙ resets 2pm', 300, null],
  ["You've hit your limit · resets 9:10am (UTC)", null, '2026-11-04T09:10'],
  ["You've hit your limit · resets 12am (Asia/Kolkata)", null, '18:30'],
  ["You've hit your weekly limit · resets Nov 10, 12pm (America/New_York)", 10_080, '2026-11-10T17:00'],
  ['Weekly limit reached ∙ resets Nov 5 at 3pm (Mars/Olympus)', 10_080, null],
])('reads the message "%s"', (text, windowMinutes, reset) => {
  expect(limitIn(text, at('10:00'))).toEqual({
    name: null,
    usedPercent: 100,
    windowMinutes,
    resetsAt: reset && at(reset),
  });
});

test.each(['Context limit reached · /compact to continue', 'API Error: Rate limit reached'])(
  '"%s" is no plan limit',
  (text) => {
    expect(limitIn(text, at('10:00'))).toBeNull();
  },
);

test('a limit that an older Codex left unnamed is the one that a newer Codex names', async () => {
  const home = scratchHome();
  withLimits(home, [
    ['10:00', 40, '14:00', 299, null],
    ['10:30', 55, '14:00', 300, 'codex'],
  ]);
  const { limits } = await home.ask('limits', {}, { now: at('10:31') });
  expect(limits).toMatchObject([{ usedPercent: 55 }]);
});
