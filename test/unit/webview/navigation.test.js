import { expect, onTestFinished, test, vi } from 'vitest';

test('saved state that names the Waste tab opens Savings, with its filter', async () => {
  const state = { place: { tab: 'waste', filter: { since: '7d' } } };
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('acquireVsCodeApi', () => ({ getState: () => state, setState() {}, postMessage() {} }));
  const { place } = await import('../../../webview/navigation');
  expect(place.value).toEqual({ tab: 'savings', filter: { since: '7d' } });
});
