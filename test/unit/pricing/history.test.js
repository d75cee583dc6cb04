import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { updatePrices } from '../../../src/actions/download-prices';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';
import { catalogWith, startPriceServer } from '../../support/price-server.js';

/** Stored history whose log is gone: $0.30 on a known model, and 100,000 tokens on a new one. */
async function storedHistory() {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ input: 100_000, output: 0 });
  log.call({ model: 'claude-nova-9', input: 100_000, output: 0 }).saveIn(home);
  await home.engine();
  home.remove(log.file);
  const engine = await home.engine();
  const cost = async () => {
    const { costUsd, unpricedCalls } = await home.totals();
    return [Number(costUsd.toFixed(9)), unpricedCalls];
  };
  return { home, engine, cost, file: path.join(home.store, 'catalog.json') };
}

async function mock() {
  const server = await startPriceServer();
  onTestFinished(server.stop);
  return server;
}

describe("a user's price", () => {
  test('reaches stored history without the logs, in a running engine too, and can be taken back', async () => {
    const { home, engine, cost } = await storedHistory();
    expect((await engine.ask('priceNeeds', {})).unpriced).toEqual(['claude-nova-9']);
    expect((await home.cli('prices', 'set', 'claude-nova-9', '--input', '5', '--output', '1')).stdout).toMatch(
      /\$0\.50 +your price/,
    );
    expect(await cost()).toEqual([0.8, 0]);
    await engine.refresh();
    expect((await engine.ask('priceNeeds', {})).unpriced).toEqual([]);

    await home.cli('prices', 'set', 'claude-nova-9', '--input', '7', '--output', '1');
    expect(await cost()).toEqual([1, 0]);
    await home.cli('prices', 'remove', 'claude-nova-9');
    expect(await cost()).toEqual([0.3, 1]);
  });

  test.each([
    [['set', 'm', '--input', 'cheap', '--output', '1'], 'is not a number'],
    [['set', 'm', '--input', '', '--output', '1'], 'is not a number'],
    [['set', 'm', '--input', '1', '--output', '1', '--from', '2026-02-30'], '2026-02-30'],
    [['remove', 'm'], 'no price for "m"'],
    [['update', '--url', 'not an address'], 'https address'],
  ])('refuses %j', async (args, message) => {
    const home = scratchHome();
    const { status, stderr } = await home.cli('prices', ...args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(fs.existsSync(path.join(home.store, 'turnmeter.json'))).toBe(false);
  });
});

describe('a download', () => {
  test('prices stored history, keeps the models that it lacks, and sends nothing about the user', async () => {
    const [{ engine, cost, file }, server] = [await storedHistory(), await mock()];
    expect(await updatePrices(engine.ask, server.url)).toEqual({ models: 1, isChanged: true });
    expect(await cost()).toEqual([0.5, 0]);
    const [{ method, url, headers }] = server.requests;
    expect([method, url]).toEqual(['GET', '/data.json']);
    expect(
      Object.keys(headers).filter((name) => !/^(host|connection|accept|sec-fetch-mode|user-agent)/.test(name)),
    ).toEqual([]);

    const { mtimeMs } = fs.statSync(file);
    expect((await updatePrices(engine.ask, server.url)).isChanged).toBe(false);
    expect(fs.statSync(file).mtimeMs).toBe(mtimeMs);
  });

  test.each([
    ['2026-11-03', 0.3],
    ['2026-11-04', 0.5],
  ])('with a price cut on %s leaves earlier calls as they were', async (start_date, usd) => {
    const [{ engine, cost }, server] = [await storedHistory(), await mock()];
    const prices = [
      { prices: { input_mtok: 3 } },
      { constraint: { start_date }, prices: { input_mtok: 1, holograms_kcount: 9 } },
    ];
    server.body = JSON.stringify(
      catalogWith({ id: 'claude-sonnet-4-6', match: { starts_with: 'claude-sonnet-4-6' }, prices }),
    );
    await updatePrices(engine.ask, server.url);
    expect(await cost()).toEqual([usd, 0]);
  });

  test('yields to the catalog of a later upgrade, and only fills its gaps', async () => {
    const { cost, file } = await storedHistory();
    const providers = catalogWith({
      id: 'claude-sonnet-4-6',
      match: { equals: 'claude-sonnet-4-6' },
      prices: { input_mtok: 99 },
    });
    fs.writeFileSync(file, JSON.stringify({ beside: '0.0.1', providers }));
    expect(await cost()).toEqual([0.5, 0]);
  });

  test('that is damaged in the store leaves the bundled prices', async () => {
    const { cost, file } = await storedHistory();
    fs.writeFileSync(file, '{"providers":');
    expect(await cost()).toEqual([0.3, 1]);
  });

  const withModel = (fields) => JSON.stringify(catalogWith({ id: 'x', match: { equals: 'x' }, prices: {}, ...fields }));

  test.each([
    ['a page', { body: '<html>Sign in</html>' }, 'no price catalog'],
    ['an empty list', { body: '[]' }, 'no price catalog'],
    ['half a file', { body: JSON.stringify(catalogWith()).slice(0, 80) }, 'no price catalog'],
    ['a negative price', { body: withModel({ prices: { input_mtok: -1 } }) }, 'no price catalog'],
    ['a bad pattern', { body: withModel({ match: { regex: '(' } }) }, 'no price catalog'],
    [
      'a bad date',
      { body: withModel({ prices: [{ constraint: { start_date: 'soon' }, prices: {} }] }) },
      'no price catalog',
    ],
    ['too much', { body: Buffer.alloc(33 << 20, ' ') }, 'too large'],
    ['an error', { status: 503 }, 'answered 503'],
    ['a dropped connection', { status: null }, 'could not be downloaded from 127.0.0.1'],
  ])('of %s changes nothing', async (_, answer, message) => {
    const [{ engine, cost }, server] = [await storedHistory(), await mock()];
    await updatePrices(engine.ask, server.url);
    Object.assign(server, answer);
    await expect(updatePrices(engine.ask, server.url)).rejects.toThrow(message);
    expect(await cost()).toEqual([0.5, 0]);
  });
});
