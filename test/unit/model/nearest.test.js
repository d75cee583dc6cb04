import { expect, test } from 'vitest';
import { nearest } from '../../../src/model/nearest';

test.each([
  ['budget', ['plans', 'judges', 'budgets'], ['budgets', 'judges']],
  ['PIRCES', ['priceUpdates', 'judgeScope', 'prices'], ['prices', 'priceUpdates']],
  ['sonnet', ['o3', 'gpt-5', 'claude-sonnet-4-5', 'sonar'], ['claude-sonnet-4-5', 'sonar']],
  ['main', ['main', 'main'], ['main']],
  ['main', [], []],
])('the two nearest to %s among %j', (name, candidates, expected) => {
  expect(nearest(name, candidates, 2)).toEqual(expected);
});
