import { expect, onTestFinished, test, vi } from 'vitest';

function navigationFrom(place) {
  const state = { place };
  vi.resetModules();
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('acquireVsCodeApi', () => ({ getState: () => state, setState() {}, postMessage() {} }));
  return import('../../../webview/navigation');
}

test('saved state that names the Waste tab opens Savings, with its filter', async () => {
  const { place } = await navigationFrom({ tab: 'waste', filter: { since: '7d' } });
  expect(place.value).toEqual({ tab: 'savings', filter: { since: '7d' } });
});

test("the filter follows its project into a merge, and stays with one that is still another's alias", async () => {
  const { place, backStack, followMerge } = await navigationFrom({
    tab: 'overview',
    filter: { project: '/b', branch: 'main' },
  });
  const merged = { key: '/a', aliases: ['/a', '/b'] };
  followMerge([merged, { key: '/b', aliases: ['/b'] }]);
  expect(place.value.filter.project).toBe('/b');
  followMerge([merged]);
  expect([place.value.filter, backStack.value]).toEqual([{ project: '/a', branch: 'main' }, []]);
});
