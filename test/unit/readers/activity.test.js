import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ActiveTime } from '../../../src/sessions/activity';

test('active time is the sum of the gaps of up to five minutes, in whatever order times come', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1, maxLength: 20 }), (minutes) => {
      const times = minutes.map((minute) => minute * 60_000);
      const activity = new ActiveTime();
      for (const time of [0, ...times]) activity.add(time);
      const sorted = times.toSorted((a, b) => a - b);
      const gaps = sorted.slice(1).map((time, i) => time - sorted[i]);
      const activeMs = gaps.filter((gap) => gap <= 300_000).reduce((sum, gap) => sum + gap, 0);
      expect(activity.span()).toEqual({ startedAt: sorted[0], endedAt: sorted.at(-1), activeMs });
    }),
    { numRuns: 500 },
  );
});
