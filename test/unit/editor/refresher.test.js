import { expect, test, vi } from 'vitest';
import { Refresher } from '../../../src/editor/refresher';

/** A refresher whose runs end when the test says so. */
function held() {
  const runs = [];
  const refresher = new Refresher(() => new Promise((resolve, reject) => runs.push({ resolve, reject })), 0);
  return { runs, refresher };
}

test('a burst of changes gives one refresh, and one more after it', async () => {
  const { runs, refresher } = held();
  const requests = Array.from({ length: 100 }, () => refresher.request());
  expect(runs).toHaveLength(1);
  runs[0].resolve();
  await vi.waitUntil(() => runs[1]);
  runs[1].resolve();
  await Promise.all(requests);
  expect(runs).toHaveLength(2);
});

test('a failed refresh does not stop the next', async () => {
  const { runs, refresher } = held();
  const [first, second] = [refresher.request(), refresher.request()];
  runs[0].reject(new Error('lost'));
  await expect(first).rejects.toThrow('lost');
  (await vi.waitUntil(() => runs[1])).resolve();
  await expect(second).resolves.toBeUndefined();
});

test('disposing drops the queued refresh', async () => {
  const { runs, refresher } = held();
  const requests = [refresher.request(), refresher.request()];
  refresher.dispose();
  runs[0].resolve();
  await Promise.all(requests);
  expect(runs).toHaveLength(1);
});
