import { expect, onTestFinished, test } from 'vitest';
import { Watcher } from '../../../src/ingest/watcher';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

test.each(['.claude/projects/-work-shop', '.claude/projects/-work-shop/session.jsonl'])(
  'growth is heard without a poll, also after %s was made anew',
  async (removed) => {
    const home = scratchHome();
    const log = new ClaudeLog().prompt().call().saveIn(home);
    const engine = await home.engine();
    // So slow a search that the next poll is a minute away.
    Object.defineProperty(engine, 'searchMs', { get: () => Infinity, set() {} });
    const watcher = new Watcher(engine.ingester, { onSettled() {}, onFault: (error) => expect.unreachable(error) });
    onTestFinished(() => watcher.dispose());
    const eventually = (ask) => expect.poll(ask, { timeout: 15_000 });
    const calls = () => eventually(async () => (await engine.ask('summary', {})).totals.calls);
    home.append(log.file, log.call().records.slice(-1));
    await calls().toBe(2);
    home.remove(removed);
    await eventually(() => engine.history.found.sources.size).toBe(0);
    log.call().saveIn(home);
    await calls().toBe(3);
    home.append(log.file, log.call().records.slice(-1));
    await calls().toBe(4);
  },
);
