import { expect, test } from 'vitest';
import { MINUTE, talk } from '../../../support/conversation';

test('a skill that outlives a prune shows its own carry since', () => {
  const pruned = () => {
    const log = talk().tool('skill', { role: 'skill', subject: 'pdf', tokens: 6000 }).read('/shop/a', 1000).call();
    return log.mark('prune', { target: log.toolCallId }).call({ cacheRead: 16_000 });
  };
  expect(pruned().calls(49).findings()).toMatchObject([
    { kind: 'skill-pinned', category: 'advice', costUsd: 0.12, wasteUsd: null },
  ]);
  expect(pruned().calls(8).findings()).toEqual([]);
});

test('a large start and a long instruction file show their entry and carry', () => {
  const log = talk(35_000).instructions(5000, { part: 'file', label: '/shop/AGENTS.md' }).calls(101);
  expect(log.findings()).toMatchObject([
    { kind: 'system-prompt-tax', costUsd: 1.8, action: { text: expect.stringContaining('AGENTS.md: 5.0K') } },
    { kind: 'heavy-instructions', costUsd: 0.225, action: { path: '/shop/AGENTS.md' } },
  ]);
  expect(log.findings('system-prompt-tax', { parent: 'another' })).toEqual([]);
  expect(talk(39_000).call().findings()).toEqual([]);
});

test('a nearly full context shows the cost of a call, once between compactions', () => {
  const full = (log) => log.read('/shop/a.diff', 160_000).calls(3);
  const [finding, ...more] = full(talk()).findings('context-pressure');
  expect(finding).toMatchObject({ costUsd: 0.068, message: expect.stringContaining('85%') });
  expect(finding.largest[0]).toEqual({ source: 'a.diff', tokens: 160_000 });
  expect(more).toEqual([]);
  expect(full(full(talk()).compact()).findings('context-pressure')).toHaveLength(2);
  expect(full(full(talk())).findings('context-pressure')).toEqual([]);
});

test('crossing into a more expensive price shows the surcharge', () => {
  const log = talk(190_000).call({ model: 'tiered' }).prompt(20_000).call({ model: 'tiered' });
  expect(log.findings('context-pressure')).toMatchObject([{ surchargeUsd: expect.closeTo(0.176, 8) }]);
});

test('the surcharge of all calls up to the next compaction is added up', () => {
  const tiered = (log) => log.call({ model: 'tiered' });
  const log = tiered(tiered(tiered(talk(190_000)).prompt(20_000)));
  const [finding] = tiered(log.compact()).findings('context-pressure');
  expect(finding.costUsd).toBeCloseTo(0.176 + 0.084, 8);
  expect(finding.message).toContain('That price added $0.26 in all.');
});

test('new work after a long gap shows the carry of the earlier conversation', () => {
  const later = (minutes, files) => {
    const log = talk()
      .read('/shop/old', 120_000)
      .call()
      .wait(minutes * MINUTE)
      .prompt();
    for (const file of files) log.read(`/shop/${file}`, 0);
    return log.calls(25 - files.length).findings('stale-context');
  };
  expect(later(60, ['a', 'b', 'c'])).toMatchObject([{ tokens: 120_000, costUsd: 1.2 }]);
  expect(later(50, ['a', 'b', 'c'])).toEqual([]);
  expect(later(60, ['a', 'b'])).toEqual([]);
  expect(later(60, ['old', 'a', 'b', 'c'])).toEqual([]);
});
