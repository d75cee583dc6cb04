// A large read analyses sessions before it knows their relatives. No figure may show that.
import { expect, test } from 'vitest';
import { HeadStart } from '../../../src/ingest/head-start';
import { analyseStale } from '../../../src/ingest/analysing';
import { Pool } from '../../../src/ingest/pool';
import { priceSettingsIn } from '../../../src/settings/prices';
import { rollupsIn } from '../../../src/rollups';
import { read } from '../../../src/ingest/read-source';
import { tombstoneOf } from '../../../src/store/forgetting';
import { Store } from '../../../src/store/store';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const prices = priceSettingsIn(null);

async function chunksOf(home, name, records) {
  const source = { path: home.write(name, records), agent: 'claude-code', format: 'session', home: home.path };
  return (await read({ source, cursor: null })).chunks;
}

/** A parent and a session in two logs come first, and the parent's fork and the second log last. */
async function arrivals() {
  const home = scratchHome();
  const parent = new ClaudeLog('parent').prompt().call().call();
  const fork = [
    ...parent.records.map((record) => ({ ...record, sessionId: 'fork' })),
    ...new ClaudeLog('fork').prompt().call().records,
  ];
  const split = new ClaudeLog('split').prompt().call().prompt().call().records;
  const others = Array.from({ length: 20 }, (_, i) => new ClaudeLog(`other-${i}`).prompt().call().records);
  const logs = [parent.records, split.slice(0, 2), ...others, fork, split.slice(2)];
  return Promise.all(logs.map((records, i) => chunksOf(home, `${i}.jsonl`, records)));
}

async function rollupsOf(sources, { headStart, forgotten = [] }) {
  const store = new Store(null, 'test');
  store.addFacts([], []);
  store.forget([{ time: Date.now(), ids: forgotten.map(tombstoneOf) }]);
  for (const chunks of sources) {
    headStart?.add(chunks);
    while (await headStart?.analyseNext());
  }
  store.addFacts([], sources.flat());
  const isUsed = (key) => headStart.rollupsOf(store.chunks().get(key)) !== undefined;
  await analyseStale(store, new Pool(undefined), prices, headStart);
  const rollups = [...rollupsIn(store.rollupPacks)].map(([key, { columns, at }]) => [key, columns.at(at)]);
  return { rollups: Object.fromEntries(rollups), isUsed };
}

test.each([[[]], [['claude-code:other-0']]])('a head start changes no rollup, with %j forgotten', async (forgotten) => {
  const sources = await arrivals();
  const early = await rollupsOf(sources, { headStart: new HeadStart(new Map(), prices), forgotten });
  expect(early.rollups).toEqual((await rollupsOf(sources, { forgotten })).rollups);
  expect(Object.keys(early.rollups)).toHaveLength(23 - forgotten.length);
  expect(['claude-code:other-1', 'claude-code:split'].map(early.isUsed)).toEqual([true, false]);
  const calls = (id) => early.rollups[`claude-code:${id}`].row.metrics.assistantMessages;
  expect(['parent', 'fork', 'split'].map(calls)).toEqual([2, 1, 2]);
});
