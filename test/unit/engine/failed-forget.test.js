import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

test('where it says that nothing was forgotten, no later save forgets', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('kept').prompt().call().saveIn(home);
  const engine = await home.engine();
  const write = vi.spyOn(fs, 'writeFileSync').mockImplementation(() => {
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  });
  onTestFinished(() => write.mockRestore());
  await expect(engine.ask('forget', { sessions: [log.key] })).rejects.toThrow('Nothing was forgotten');
  expect((await engine.ask('summary', {})).totals.sessions).toBe(1);

  write.mockRestore();
  home.remove(log.file);
  new ClaudeLog('later').prompt().call().saveIn(home);
  await engine.refresh();
  expect((await home.totals()).sessions).toBe(2);
});
