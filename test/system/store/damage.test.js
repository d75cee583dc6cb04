import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { storeFiles } from '../../support/store-files';
import { copyStore, inputOf } from '../../support/stores';

afterEach(() => vi.restoreAllMocks());

const SESSIONS = 6;

/** Sessions in one pack, whose logs are gone. */
async function withOnePack() {
  const home = scratchHome();
  for (let i = 0; i < SESSIONS; i++) new ClaudeLog(`s${i}`).prompt().call({ input: 1 }).saveIn(home);
  await home.engine();
  home.remove('.claude');
  return home;
}

function flip(file, share) {
  const bytes = fs.readFileSync(file);
  bytes[Math.round(share * (bytes.length - 1))] ^= 4;
  fs.writeFileSync(file, bytes);
}

const shares = (count) => Array.from({ length: count + 1 }, (_, i) => i / count);

test('a bad bit anywhere in a pack and in its backup costs at most one session', async () => {
  const whole = await withOnePack();
  const left = [];
  for (const share of [0.002, 0.005, ...shares(40)]) {
    const home = scratchHome();
    copyStore(whole, home);
    for (const file of storeFiles(home, /facts$/)) flip(file, share);
    expect((await home.ask('doctor')).store.problems).not.toEqual([]);
    left.push(await inputOf(home));
  }
  expect(new Set(left)).toEqual(new Set([SESSIONS, SESSIONS - 1]));
});

test('bad bits at different places in the two copies cost nothing', async () => {
  const whole = await withOnePack();
  for (const share of shares(10)) {
    const home = scratchHome();
    copyStore(whole, home);
    storeFiles(home, /facts$/).forEach((file, copy) => flip(file, (share + copy / 3) % 1));
    await home.ask('doctor');
    expect(await inputOf(home)).toBe(SESSIONS);
  }
});

test.each([
  ['damaged', (file) => flip(file, 0.5)],
  ['missing', (file) => fs.rmSync(file)],
])('doctor mends a backup that is %s', async (_, damage) => {
  const home = await withOnePack();
  const [backup, pack] = storeFiles(home, /facts$/);
  damage(backup);
  await home.ask('doctor');
  expect(fs.readFileSync(backup)).toEqual(fs.readFileSync(pack));
});

test('a broken document is reported at every look, and parsed again only when it changes', async () => {
  const home = scratchHome();
  const name = '.gemini/tmp/shop/chats/session-1.json';
  const file = home.write(name, '{"sessionId": "cut');
  await home.engine();
  const open = vi.spyOn(fs, 'openSync');
  expect([...(await home.engine()).history.unreadable]).toEqual([[file, 'It is not whole JSON.']]);
  expect(open.mock.calls.filter(([opened]) => opened === file)).toEqual([]);
  home.write(name, '{"sessionId": "whole", "messages": []}');
  expect((await home.engine()).history.unreadable.size).toBe(0);
});
