import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { briefCache, briefContext, briefNextPrompt } from '../../../src/editor/limits/session-figures';
import { Engine } from '../../../src/engine/engine';
import { statusLine } from '../../../src/engine/status-line';
import { nearestLimit, statusLineText } from '../../../src/reports/brief-limits';
import { gaugesOf } from '../../../src/reports/limits';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';
import { at, callsAt, share, withLimits } from './support.js';

const MINUTE_MS = 60_000;

test("the status bar's limit names its agent, which need not be the current one, and says what is left", async () => {
  const home = scratchHome();
  withLimits(home, [['10:00', 11, '15:00']]);
  callsAt('a', [['10:05', 1.5]]).saveIn(home);
  const status = () => home.ask('status', { folders: ['/work/shop'] }, { now: at('10:10') });
  expect((await status()).current.session.agent).toBe('claude-code');
  expect(nearestLimit(await status())).toBe('Codex 5-hour limit 89% left');
  const daily = { period: 'day', usd: 2, usedPercent: 75, spent: { costUsd: 1.5 } };
  expect(nearestLimit({ ...(await status()), budgets: [daily] })).toBe('daily budget $0.50 left');
});

describe('the next prompt', () => {
  const tiers = (hour, short) => ({
    cache_creation: { ephemeral_1h_input_tokens: hour, ephemeral_5m_input_tokens: short },
  });
  const log = () => new ClaudeLog('a', { model: 'claude-haiku-4-5' }).prompt();

  async function current(session) {
    const home = scratchHome();
    share(home, {
      prices: [{ model: 'claude-haiku-4-5', input: 4, cacheWrite: 5, cacheWrite1h: 8, cacheRead: 0.4, output: 20 }],
    });
    session?.saveIn(home);
    if (!session) withLimits(home, [['10:00', null]]);
    return (await home.ask('status', { folders: ['/work/shop'] })).current;
  }

  test('150,000 cached tokens cost $0.69 more after five minutes', async () => {
    const session = log().call({
      input: 0,
      cacheRead: 140_000,
      cacheWrite: 10_000,
      output: 0,
      usage: tiers(0, 10_000),
    });
    const now = await current(session);
    expect(now.nextPrompt.coldUsd - now.nextPrompt.warmUsd).toBeCloseTo(0.69, 9);
    const after = (minutes) =>
      [briefCache, briefNextPrompt].map((brief) => brief(now, session.time + minutes * MINUTE_MS));
    expect([0, 4.5, 5].map(after)).toEqual([
      ['cache 5m', '$0.06 next'],
      ['cache 1m', '$0.06 next'],
      ['cache cold', '$0.75 next'],
    ]);
  });

  test('170,000 of 200,000 is 85%, and $0.068 to carry', async () => {
    const now = await current(log().call({ input: 0, cacheRead: 169_000, cacheWrite: 1000, output: 0 }));
    expect([briefContext(now), now.nextPrompt.warmUsd]).toEqual(['85% context', expect.closeTo(0.068, 9)]);
    expect(now.cache.isCertain).toBe(false);
  });

  test("the latest write's tier sets the cache's life and price, and the last reply is sent too", async () => {
    const session = log().call({ input: 0, cacheWrite: 100_000, output: 0, usage: tiers(100_000, 0) });
    const now = await current(
      session.wait(MINUTE_MS).call({ input: 0, cacheRead: 100_000, output: 1000, usage: tiers(0, 0) }),
    );
    expect(now.cache).toEqual({ expiresAt: session.time + 60 * MINUTE_MS, isCertain: true });
    expect(now.nextPrompt).toEqual({ warmUsd: expect.closeTo(0.048, 9), coldUsd: expect.closeTo(0.808, 9) });
  });

  test('with no use of the cache there is no countdown', async () => {
    expect(await current(null)).toMatchObject({
      cache: null,
      nextPrompt: { warmUsd: null, coldUsd: expect.closeTo(0.25, 9) },
    });
  });

  test("after a compaction the context is unknown, and beyond the catalog's window so is the window", async () => {
    expect(await current(log().call({ cacheWrite: 100_000 }).compact())).toMatchObject({
      contextTokens: null,
      nextPrompt: null,
    });
    expect(briefContext(await current(log().call({ input: 300_000 }).compact().call({ input: 50_000 })))).toBe(
      '50.0K context',
    );
  });
});

describe("an agent's status line", () => {
  const input = (used, fields) =>
    JSON.stringify({
      session_id: 'a',
      context_window: { used_percentage: 42.4 },
      rate_limits: {
        five_hour: { used_percentage: used, resets_at: at('14:20') / 1000 },
        seven_day: { used_percentage: 12, resets_at: at('2026-11-08T00:00') / 1000 },
      },
      ...fields,
    });

  async function run(home, now, text) {
    const engine = new Engine(
      { ownHome: false, homes: [{ path: home.path }], store: home.store, timeZone: 'UTC' },
      () => at(now),
    );
    return statusLineText(await statusLine(engine, text));
  }

  test('shows the session, the day, the limits and the block, and records the limits for the editor', async () => {
    const home = scratchHome();
    callsAt('a', [['09:50', 1.5]]).saveIn(home);
    callsAt('b', [['09:25', 4.5]]).saveIn(home);
    expect(await run(home, '10:00', input(40))).toBe(
      '$1.50 · $6.00 today · 42% context · 5-hour limit 40% · weekly limit 12% · block $6.00, 4h 20m left, $3.00/h',
    );
    await run(home, '10:30', input(55));
    const { limits } = await home.ask('status', { folders: [] }, { now: at('10:35') });
    expect(limits[0]).toMatchObject({
      usedPercent: 55,
      source: 'status line',
      ageMs: 5 * MINUTE_MS,
      fullAt: at('12:00'),
    });
  });

  test.each([
    [{}, '38% left till Dec 1 00:00'],
    [{ used_usd: 312.5, limit_usd: 500 }, '$187.50 left till Dec 1 00:00'],
  ])('records a spend limit, with %j', async (dollars, left) => {
    const home = scratchHome();
    const spend_limit = { used_percentage: 62.5, resets_at: at('2026-12-01T00:00') / 1000, ...dollars };
    expect(await run(home, '10:00', input(0, { rate_limits: { spend_limit } }))).toContain('spend limit 62%');
    const gauges = gaugesOf(await home.ask('limits', {}, { now: at('2026-11-04T10:00') }));
    expect(gauges).toMatchObject([{ label: 'Claude Code spend limit', left }]);
  });

  test("an idle session's old figures neither replace newer ones nor pass for fresh", async () => {
    const home = scratchHome();
    const transcript_path = home.write('idle.jsonl', '');
    fs.utimesSync(transcript_path, at('10:00') / 1000, at('10:00') / 1000);
    await run(home, '10:20', input(55, { transcript_path }));
    await run(home, '10:30', input(40));
    const { limits } = await home.ask('limits', {}, { now: at('10:30') });
    expect(limits[0]).toMatchObject({ usedPercent: 55, ageMs: 30 * MINUTE_MS });

    const lapsed = { five_hour: { used_percentage: 90, resets_at: at('09:20') / 1000 } };
    expect(await run(home, '10:40', input(0, { rate_limits: lapsed }))).toContain('5-hour limit 55%');
    expect(await run(home, '11:30', input(11))).toContain('5-hour limit 11%');
  });

  test('while another run reads the logs, it answers from the store', async () => {
    const home = scratchHome();
    callsAt('a', [['09:50', 1.5]]).saveIn(home);
    await home.engine();
    callsAt('a', [
      ['09:50', 1.5],
      ['09:55', 1.5],
    ]).saveIn(home);
    const lock = path.join(home.store, 'statusline.lock');
    fs.mkdirSync(lock);
    expect(await run(home, '10:00', input(40))).toMatch(/^\$1\.50 /);
    fs.utimesSync(lock, 1, 1);
    expect(await run(home, '10:00', input(40))).toMatch(/^\$3\.00 /);
  });
});
