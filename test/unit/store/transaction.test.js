import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';
import { saveSession } from '../../support/stores';

afterEach(() => vi.restoreAllMocks());

/** The disk fills up at the very last step, when the packs are written already. */
function failToCommit() {
  const write = fs.writeFileSync;
  vi.spyOn(fs, 'writeFileSync').mockImplementation((file, ...rest) => {
    if (String(file).includes('manifest')) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
    return write(file, ...rest);
  });
}

async function sessionsAfterAnotherSave(home, engine) {
  vi.restoreAllMocks();
  new ClaudeLog('later').prompt().call().saveIn(home);
  await engine.refresh();
  home.remove('.claude');
  return (await home.totals()).sessions;
}

test('where it says that nothing was forgotten, nothing is, then or at a later save', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('kept').prompt('Feed the zebra, and be quick about it.').call().saveIn(home);
  expect((await home.cli('prompts', 'build')).status).toBe(0);
  const engine = await home.engine();
  const before = storeText(home);
  failToCommit();
  await expect(engine.ask('forget', { sessions: [log.key] })).rejects.toThrow('Nothing was forgotten');
  expect(storeText(home)).toBe(before);
  expect((await engine.ask('summary', {})).totals.sessions).toBe(1);
  expect(await sessionsAfterAnotherSave(home, engine)).toBe(2);
});

test('an import that failed is not committed by a later save', async () => {
  const [home, theirs] = [scratchHome(), scratchHome()];
  await saveSession(theirs, 'theirs', 5);
  const file = path.join(theirs.path, 'all.jsonl');
  expect((await theirs.cli('export', file)).status).toBe(0);
  const engine = await home.engine();
  failToCommit();
  await expect(engine.ask('importHistory', { file })).rejects.toThrow('Nothing was imported');
  expect(await sessionsAfterAnotherSave(home, engine)).toBe(1);
});

test('what could not be saved is warned of, and saved at the next look although its log is gone by then', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('first').prompt().call().saveIn(home);
  failToCommit();
  const engine = await home.engine();
  const warnings = async () => (await engine.ask('status', { folders: [] })).storeWarnings;
  expect(await warnings()).toEqual([expect.stringContaining("can't be saved")]);

  vi.restoreAllMocks();
  home.remove(log.file);
  await engine.refresh();
  expect(await warnings()).toEqual([]);
  expect((await home.totals()).sessions).toBe(1);
});
