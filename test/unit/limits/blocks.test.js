import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blocksOf, burnOf, loggedSpans } from '../../../src/analysis/limits/blocks';
import { noCost } from '../../../src/model/cost';
import { scratchHome } from '../../support/home.js';
import { at, callsAt, clock, reading, withLimits } from './support.js';

const spans = (blocks) =>
  blocks.map(({ start, end, isEstimated }) => `${clock(start)}-${clock(end)}${isEstimated ? '~' : ''}`);
const blocksFor = (times, resets = []) =>
  spans(
    blocksOf(
      times.map((time) => ({ time: at(time) })),
      loggedSpans(resets.map(([reset, used = 1]) => reading('00:00', used, reset))),
    ),
  );

describe('boundaries', () => {
  test('the first call outside any block opens one from its hour, end excluded', () => {
    expect(blocksFor(['09:40', '13:59', '14:00'])).toEqual(['09:00-14:00~', '14:00-19:00~']);
  });

  test('a logged reset wins, and estimates keep clear of it', () => {
    expect(blocksFor(['09:40', '11:30', '16:40'], [['16:23']])).toEqual([
      '09:00-11:23~',
      '11:23-16:23',
      '16:23-21:00~',
    ]);
  });

  test("resets a minute apart are one, and an empty window's reset moves on", () => {
    expect(blocksFor(['11:30', '12:30'], [['15:00', 0], ['16:23'], ['16:24']])).toEqual(['11:23-16:23']);
  });

  test('a window that was reset early ends where the next starts', () => {
    expect(blocksFor(['10:30', '13:30'], [['15:00'], ['18:00']])).toEqual(['10:00-13:00', '13:00-18:00']);
  });

  test('every call lies in exactly one block, and none overlap', () => {
    const time = fc.nat(2000).map((minutes) => minutes * 60_000);
    const property = fc.property(fc.array(time), fc.array(fc.tuple(time, fc.nat(1))), (times, resets) => {
      const logged = loggedSpans(resets.map(([resetsAt, used]) => ({ ...reading('00:00', used), resetsAt })));
      const blocks = blocksOf(
        times.map((time) => ({ time })),
        logged,
      );
      expect(blocks.flatMap(({ items }) => items)).toHaveLength(times.length);
      blocks.forEach(({ start, end, items }, i) => {
        expect(items.every(({ time }) => start <= time && time < end)).toBe(true);
        expect(start).toBeGreaterThanOrEqual(blocks[i - 1]?.end ?? -Infinity);
        expect(end - start).toBeLessThanOrEqual(5 * 3_600_000);
      });
    });
    fc.assert(property, { numRuns: 500 });
  });
});

describe('burn rate', () => {
  const burn = (calls, now) =>
    burnOf(
      calls.map(([time, costUsd]) => ({
        ...noCost(),
        time: at(time),
        costUsd,
        unpricedCalls: Number(costUsd === null),
      })),
      at('14:00'),
      at(now),
    );

  test('$6 so far, $1.50 in the last half hour and 2 hours left is $3 an hour and $12', () => {
    expect(
      burn(
        [
          ['09:10', 4.5],
          ['11:45', 1.5],
        ],
        '12:00',
      ),
    ).toMatchObject({ usdPerHour: 3, projectedUsd: 12 });
  });

  test('a young block is measured from its first call, over at least ten minutes', () => {
    expect(burn([['09:10', 1]], '09:30').usdPerHour).toBe(3);
    expect(burn([['09:10', 1]], '09:11').usdPerHour).toBe(6);
  });

  test('a pause burns nothing, and unpriced calls burn an unknown amount', () => {
    expect(burn([['09:10', 1]], '12:00')).toMatchObject({ usdPerHour: 0, projectedUsd: 1 });
    expect(
      burn(
        [
          ['09:10', 1],
          ['11:59', null],
        ],
        '12:00',
      ),
    ).toBeNull();
  });
});

describe('from logs', () => {
  const costs = ({ blocks }) => blocks.map(({ costUsd }) => Number(costUsd.toFixed(6)));

  test('a filter narrows the figures, never the boundaries', async () => {
    const home = scratchHome();
    callsAt('a', [['09:40', 0.3]]).saveIn(home);
    callsAt(
      'b',
      [
        ['13:59', 0.15],
        ['14:00', 0.45],
      ],
      { cwd: '/work/blog' },
    ).saveIn(home);
    expect(costs(await home.ask('blocks'))).toEqual([0.45, 0.45]);
    const narrowed = await home.ask('blocks', { filter: { project: 'blog' } });
    expect([spans(narrowed.blocks), costs(narrowed)]).toEqual([
      ['09:00-14:00~', '14:00-19:00~'],
      [0.15, 0.45],
    ]);
    expect((await home.cli('blocks', '--timezone', 'Asia/Kolkata')).stdout).toMatch(
      /2026-11-03 14:30–19:30 ~ +Claude Code +2 +2 /,
    );
  });

  test('each home folder has its own', async () => {
    const [home, other] = [scratchHome(), scratchHome()];
    callsAt('a', [['09:40', 0.3]]).saveIn(home);
    callsAt('b', [['11:10', 0.3]]).saveIn(other);
    const { blocks } = await home.ask('blocks', {}, { homes: [{ path: home.path }, { path: other.path }] });
    expect(spans(blocks)).toEqual(['09:00-14:00~', '11:00-16:00~']);
  });

  test('a logged reset, and the last half hour, are exact to the call', async () => {
    const home = scratchHome();
    withLimits(home, [
      ['11:22', null],
      ['11:24', 10, '16:23'],
      ['13:36', 20, '16:23'],
      ['13:38', 30, '16:23'],
    ]);
    const answer = await home.ask('blocks', {}, { now: at('14:07') });
    expect([spans(answer.blocks), costs(answer)]).toEqual([
      ['11:00-11:23~', '11:23-16:23'],
      [0.25, 0.75],
    ]);
    expect(answer.blocks.map(({ burn }) => burn?.usdPerHour.toFixed(2))).toEqual([undefined, '0.50']);
    expect((await home.ask('limits', {}, { now: at('14:07') })).blocks).toEqual([answer.blocks[1]]);
    expect((await home.ask('limits', {}, { now: at('16:23') })).blocks).toEqual([]);
  });
});
