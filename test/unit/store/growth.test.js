import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { storeFiles } from '../../support/store-files';

const bytesIn = (home) => storeFiles(home).reduce((sum, file) => sum + fs.statSync(file).size, 0);

const lastTurn = (log) => log.prompt().call().records.slice(-2);

test.each([
  ['is appended to', (home, log) => home.append(log.file, lastTurn(log))],
  ['gets a new time', (home, log) => home.append(log.file, '')],
  [
    'is rewritten',
    (home, log, i) =>
      home.write(
        log.file,
        log
          .prompt()
          .call()
          .records.slice(2 * i + 2),
      ),
  ],
])('while a long log %s over and over, the store stays near the size of one reading', async (_, change) => {
  const home = scratchHome();
  const log = new ClaudeLog();
  for (let i = 0; i < 1500; i++) log.prompt().call();
  log.saveIn(home);
  const engine = await home.engine();
  const first = bytesIn(home);
  let most = 0;
  for (let i = 0; i < 12; i++) {
    change(home, log, i);
    await engine.refresh();
    most = Math.max(most, bytesIn(home));
  }
  expect(most).toBeLessThan(1.5 * first);
  expect((await home.totals()).calls).toBe(log.records.length / 2);
});
