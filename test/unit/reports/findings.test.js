import { expect, test } from 'vitest';
import { formatCauseAmong } from '../../../src/reports/findings';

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
    'Expired cache: …a tool',
    'Expired cache: …approval',
    'Expired cache: after a break',
    'Oversized output: waiting for godot',
    'Oversized output: go test',
    'Oversized output: go vet',
  ]);
});
