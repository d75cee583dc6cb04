import { describe, expect, test } from 'vitest';
import { nameHash } from '../../../../src/model/paths';
import { MINUTE, talk } from '../../../support/conversation';

const times = (count, step, log) => (count === 0 ? log : times(count - 1, step, step(log)));

describe('a lost cache', () => {
  const afterBreak = (log, minutes = 20, usage) =>
    log
      .wait(minutes * MINUTE)
      .prompt()
      .call({ lost: 150_000, ...usage });
  const warm = (usage) => talk(150_000).call(usage);

  test('costs the difference between writing and reading', () => {
    const log = afterBreak(warm());
    expect(log.findings('cache-expired')).toMatchObject([{ tokens: 150_000, costUsd: 0.69, wasteUsd: 0.69 }]);
    expect(log.receipt()).toEqual({ '(baseline)': 0.81, '(cache rebuild)': 0.69 });
  });

  test('brings up the one-hour cache only if it would have paid', () => {
    const [paying] = afterBreak(afterBreak(talk(200_000).call())).findings('cache-expired');
    expect(paying.longCacheSavingUsd).toBeCloseTo(0.78, 8);
    expect(afterBreak(warm(), 90).findings('cache-expired')).toMatchObject([
      { longCacheSavingUsd: null, action: { text: '/compact' } },
    ]);
  });

  test('has expired only after the life of its tier', () => {
    const long = () => warm({ cacheWrite1h: 150_000 }).call();
    expect(afterBreak(long()).findings('cache-expired')).toEqual([]);
    expect(afterBreak(long(), 61).findings('cache-expired')).toHaveLength(1);
    expect(afterBreak(warm({ cacheWrite1h: null })).findings('cache-expired')[0].message).toContain('probably');
  });

  test('is waste when the log names a cause, and otherwise one piece of advice', () => {
    expect(afterBreak(warm(), 2, { model: 'other' }).findings('cache-bust')).toMatchObject([
      { category: 'waste', causes: ['model'], wasteUsd: 0.69 },
    ]);
    expect(afterBreak(afterBreak(warm(), 1), 1).findings('cache-bust')).toMatchObject([
      { category: 'advice', rebuilds: 2, atPrompts: 2, costUsd: 1.38, wasteUsd: null },
    ]);
  });

  test('is not a small loss, a prune, or a thread that never had one', () => {
    const uncached = { cacheRead: 0, cacheWrite: 0, input: 150_000 };
    for (const log of [
      afterBreak(warm(), 20, { lost: 29_000 }),
      afterBreak(warm().mark('prune')),
      afterBreak(warm(uncached), 20, uncached),
    ])
      expect(log.findings().filter(({ kind }) => kind.startsWith('cache'))).toEqual([]);
  });
});

describe('a repeated read', () => {
  const once = () => talk().read('/shop/a.ts', 5000);

  test("costs the second copy's entry and carry", () => {
    expect(once().read('/shop/a.ts', 5000).calls(11).findings()).toMatchObject([
      { kind: 'repeat-read', subject: 'a.ts', tokens: 5000, costUsd: 0.045 },
    ]);
  });

  test('is not of other text, a stub, or what has left the context', () => {
    for (const log of [
      once().read('/shop/a.ts', 5000, { hash: 1 }),
      once().read('/shop/a.ts', 5000, { result: { hash: 5000, abridged: true } }),
      once().call().compact().read('/shop/a.ts', 5000),
      once().call().call({ cacheRead: 10_500 }).read('/shop/a.ts', 5000),
    ])
      expect(log.calls(2).findings('repeat-read')).toEqual([]);
  });
});

describe('an oversized output', () => {
  test('costs the part above its allowance', () => {
    expect(talk().shell('npm test', 20_000).calls(31).findings()).toMatchObject([
      { kind: 'oversized-output', subject: 'npm test', costUsd: 0.255, action: { type: 'add-instruction' } },
    ]);
    expect(talk().read('/shop/yarn.lock', 4000).call().findings()).toMatchObject([{ allowance: 2000, costUsd: 0.01 }]);
  });

  test('is blamed on the search in a command of several parts', () => {
    expect(talk().shell('echo', 9000, { searches: true }).call().findings()).toMatchObject([{ subject: 'search' }]);
  });

  test('is not the work itself, a report, a preview, or barely over', () => {
    for (const log of [
      talk().read('/shop/a.ts', 20_000).edit('/shop/a.ts'),
      talk()
        .prompt(0, { mentions: [nameHash('a.ts')] })
        .read('/shop/a.ts', 20_000),
      talk().read('/tmp/review.diff', 20_000),
      talk().shell('git diff', 9000),
      talk().tool('agent', { role: 'subagent', tokens: 20_000 }),
      talk().shell('make', 20_000, { result: { abridged: true } }),
      talk().shell('make', 5500),
    ])
      expect(log.call().findings()).toEqual([]);
  });
});

describe('polling', () => {
  const poll = (options) => (log) => log.tool('wait', { role: 'wait', usage: { loggedUsd: 0.05 }, ...options });

  test('costs all polls but the first', () => {
    expect(times(8, poll(), talk()).findings()).toMatchObject([{ kind: 'poll-loop', polls: 8, costUsd: 0.35 }]);
    const status = poll({ role: 'shell', args: 1, tokens: 10, result: { hash: 7 } });
    expect(times(5, status, talk()).findings()).toMatchObject([{ polls: 5, costUsd: 0.2 }]);
  });

  test('is not a few polls, news, long waits or failures', () => {
    expect(times(4, poll(), talk()).findings()).toEqual([]);
    for (const options of [{ tokens: 10 }, { takesMs: 4 * MINUTE }, { result: { status: 'error' } }])
      expect(times(8, poll(options), talk()).findings('poll-loop')).toEqual([]);
  });
});

describe('a blind edit', () => {
  const failing = (log, options) => log.edit('/shop/a.ts', { status: 'error', usage: { loggedUsd: 0.04 }, ...options });
  const found = (log) => log.read('/shop/a.ts', 100).findings('blind-edit');

  test('costs its call, or only its own charges beside other tool calls', () => {
    expect(found(failing(talk()))).toMatchObject([{ subject: 'a.ts', costUsd: 0.04 }]);
    expect(found(failing(talk(), { input: 100, usage: {} }).also('list'))).toMatchObject([{ costUsd: 0.0025 }]);
    expect(found(failing(talk().read('/shop/a.ts', 100).compact()))).toHaveLength(1);
  });

  test('is not one that works, of a known file, or that no read follows', () => {
    expect(found(talk().edit('/shop/a.ts'))).toEqual([]);
    expect(found(failing(talk().shell('rg', 10, { searched: ['/shop/a.ts'] })))).toEqual([]);
    expect(found(failing(talk().mark('file-given', { label: '/shop/a.ts' })))).toEqual([]);
    expect(failing(talk()).call().findings()).toEqual([]);
  });

  test('is not one that fails again once the file has been read', () => {
    const afterReading = () => failing(talk()).read('/shop/a.ts', 100);
    expect(failing(afterReading()).call().findings('blind-edit')).toEqual([]);
    expect(afterReading().edit('/shop/a.ts').call().findings('blind-edit')).toHaveLength(1);
  });
});

test('a skill that is loaded again costs the later copy, unless the first is gone or differs', () => {
  const load = (log, hash = 1) => log.instructions(3000, { part: 'skill', label: '/skills/pdf', hash }).call();
  expect(load(load(talk())).calls(20).findings()).toMatchObject([
    { kind: 'skill-reload', subject: 'pdf', costUsd: 0.039, action: { path: '/skills/pdf/SKILL.md' } },
  ]);
  expect(load(load(talk()), 2).findings()).toEqual([]);
  expect(load(load(talk()).compact()).findings('skill-reload')).toEqual([]);
});

test('a charge that several findings claim counts once', () => {
  const failure = (log) => log.shell('make', 0, { args: 1, result: { status: 'error' } });
  const log = times(3, failure, talk().shell('npm test', 20_000)).calls(2).compact().call();
  // The loop's calls hold the log's entry and two carries, and the compaction claims the last carry.
  expect(log.findings()).toMatchObject([
    { kind: 'retry-loop', costUsd: 0.128, wasteUsd: 0.128 },
    { kind: 'compaction-loss', costUsd: 0.012, wasteUsd: 0.012 },
    { kind: 'oversized-output', costUsd: 0.099, wasteUsd: 0.006 },
  ]);
});
