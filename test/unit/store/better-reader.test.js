import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { idOf } from '../../../src/io/hash';
import { tombstoneOf } from '../../../src/store/forgetting';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { changeReader, inputOf } from '../../support/stores';

afterEach(() => vi.restoreAllMocks());

/** Each tells a call wrongly. The right reader gives 1, 2 and 4, and passes over the call of 0. */
const FAULTS = {
  'counted too much': (call) => (call.input ? { ...call, input: 100 * call.input } : null),
  'used other ids': (call) => (call.input ? { ...call, id: idOf(call.id, 'old') } : null),
  'saw a call that is none': (call) => ({ ...call, input: call.input || 1000 }),
};
const right = (call) => (call.input ? call : null);

describe.each(Object.keys(FAULTS))('after a reader that %s', (fault) => {
  async function readWrongly() {
    const home = scratchHome();
    const log = new ClaudeLog().prompt().call({ input: 1 }).call({ input: 0 }).call({ input: 2 }).saveIn(home);
    await changeReader(1, FAULTS[fault]);
    await home.engine();
    return { home, log };
  }

  test('a log that has not changed is right', async () => {
    const { home } = await readWrongly();
    await changeReader(2, right);
    expect(await home.totals()).toMatchObject({ calls: 2, tokens: { input: 3 } });
  });

  test('a log that has grown is right', async () => {
    const { home, log } = await readWrongly();
    await changeReader(2, right);
    log.call({ input: 4 }).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 3, tokens: { input: 7 } });
  });
});

test.each(['before', 'with'])('a call that left the log %s the upgrade stays', async (when) => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ input: 1 }).call({ input: 2 }).call({ input: 4 }).saveIn(home);
  await home.engine();
  home.write(log.file, log.records.toSpliced(2, 1));
  if (when === 'before') await home.engine();
  await changeReader(1, (call) => ({ ...call, id: idOf(call.id, 'new') }));
  expect(await inputOf(home)).toBe(7);
});

test('a log that has moved and is read by a better reader loses a call that was none', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ input: 0 }).call({ input: 2 }).saveIn(home);
  await changeReader(1, FAULTS['saw a call that is none']);
  await home.engine();
  await changeReader(2, right);
  home.remove(log.file);
  home.write(log.file.replace('-work-shop', 'archive'), log.records);
  expect(await inputOf(home)).toBe(2);
});

describe.each(Object.keys(FAULTS))('an export by a reader that %s', (fault) => {
  test('is corrected by a later export', async () => {
    const [home, theirs] = [scratchHome(), scratchHome()];
    new ClaudeLog().prompt().call({ input: 1 }).call({ input: 0 }).call({ input: 2 }).saveIn(theirs);
    for (const [i, alter] of [FAULTS[fault], right].entries()) {
      await changeReader(i + 1, alter);
      const file = path.join(theirs.path, `${i}.jsonl`);
      await theirs.ask('exportHistory', { target: file, format: 'jsonl' });
      await home.ask('importHistory', { file });
    }
    expect(await home.totals()).toMatchObject({ calls: 2, tokens: { input: 3 } });
  });
});

test("calls that format 1 forgot by a gateway's ids do not pass to a fork", async () => {
  const home = scratchHome();
  const parent = new ClaudeLog('parent').prompt().call({ input: 1000 }).saveIn(home);
  const { history } = await home.engine();
  const { threads } = await history.session(parent.key);
  const ids = [tombstoneOf(parent.key), threads[0].turns[0].prompt.id];
  await history.store.transact(() => history.store.forget([{ time: Date.now(), ids, isUndated: true }]));
  parent.fork('fork', { marked: false }).prompt().call({ input: 7 }).saveIn(home);
  expect(await inputOf(home)).toBe(7);
});
