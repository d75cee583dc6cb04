import { afterEach, describe, expect, test, vi } from 'vitest';
import { idOf } from '../../../src/io/hash';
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
