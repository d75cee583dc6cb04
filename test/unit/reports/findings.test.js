import { expect, test } from 'vitest';
import { formatCauseAmong, formatFindingCount, formatFolded, formatTimes } from '../../../src/reports/findings';

test('in a narrow list, causes of one kind lose the opening words that they share', () => {
  const causes = [
    ['cache-expired', 'waiting for a tool'],
    ['cache-expired', 'waiting for approval'],
    ['cache-expired', 'after a break'],
    ['oversized-output', 'waiting for godot'],
    ['oversized-output', 'go test'],
    ['oversized-output', 'go vet'],
  ].map(([kind, cause]) => ({ kind, cause, category: 'waste' }));
  expect(causes.map((cause) => formatCauseAmong(cause, causes))).toEqual([
    'Expired cache: a tool',
    'Expired cache: approval',
    'Expired cache: after a break',
    'Oversized output: waiting for godot',
    'Oversized output: go test',
    'Oversized output: go vet',
  ]);
});

test.each([
  [0, '18 times in 5 sessions'],
  [12, '18 times in 5 sessions (12 times muted)'],
  [18, '18 times in 5 sessions'],
])('a cause says how much of it is muted, if that is a part: %i', (muted, text) => {
  expect(formatTimes({ count: 18, sessions: 5, muted })).toBe(text);
});

test('findings that are not listed are counted by reason, unless they share one', () => {
  expect(formatFolded({ small: 0, 'no-action': 14 })).toBe('14 low-priority findings (no action needed)');
  expect(formatFolded({ small: 8, 'no-action': 3 })).toBe(
    '11 low-priority findings (8 small, 3 with no action needed)',
  );
});

test('a count of findings covers all that are listed, with advice apart', () => {
  const [waste, advice] = [{ category: 'waste' }, { category: 'advice' }];
  expect(formatFindingCount([waste, waste])).toBe('2 findings');
  expect(formatFindingCount([waste, advice, waste])).toBe('2 findings, and 1 piece of advice');
});
