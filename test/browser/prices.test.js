import { afterAll, expect, test } from 'vitest';
import { claudeSession, shareSettings } from '../editor/fixture.js';
import { startPriceServer } from '../support/price-server.js';
import { useEditor } from './harness.js';

const mock = await startPriceServer();
afterAll(mock.stop);

const editor = useEditor({
  prepare({ home, workspace }) {
    shareSettings(home, { priceUpdates: { url: mock.url } });
    claudeSession(home, { id: 'new', cwd: workspace, title: 'Try the new model', model: 'claude-nova-9' }).call();
  },
});

const statusBar = () => expect.poll(() => editor.window.statusBar());
const notice = (pattern) =>
  expect.poll(() => editor.window.notifications()).toContainEqual(expect.stringMatching(pattern));
const total = () => editor.cliOnHistory('summary').totals.costUsd;

test('an unpriced model brings an offer, and nothing is fetched before the answer', async () => {
  await statusBar().toBe('— · — today');
  await notice(/no price for claude-nova-9.*from 127\.0\.0\.1/);
  expect(mock.requests).toEqual([]);
});

test('a good download prices it, for the command line too', async () => {
  await editor.window.answer('claude-nova-9', 'Download Daily');
  await notice(/^Downloaded the prices of 1 model\.$/);
  await statusBar().toBe('$0.30 · $0.30 today');
  expect(total()).toBeCloseTo(0.3, 9);
  expect(mock.requests).toHaveLength(1);
});

test('a malformed download changes nothing, and says so', async () => {
  mock.body = '<html>Sign in to the network</html>';
  await editor.window.command('Turnmeter: Download current prices');
  await notice(/no price catalog.*stay as they were/);
  expect(total()).toBeCloseTo(0.3, 9);
});

test('so does a server that is out of reach', async () => {
  await mock.stop();
  await editor.window.command('Turnmeter: Download current prices');
  await notice(/could not be downloaded from 127\.0\.0\.1.*stay as they were/);
  await statusBar().toBe('$0.30 · $0.30 today');
});

test('a model that no catalog has can be given a price from its notice', async () => {
  const { window, home, workspace } = editor;
  await window.command('Notifications: Clear All Notifications');
  claudeSession(home, { id: 'own', cwd: workspace, title: 'Try our own model', model: 'in-house-1', ago: 0 }).call();
  await statusBar().toBe('— · ≥ $0.30 today');
  await window.answer('no price for in-house-1', 'Enter Price');
  for (const [i, answer] of ['1', '5', '', '', ''].entries()) await window.enter(`(${i + 1}/5)`, answer);
  await statusBar().toBe('$0.15 · $0.45 today');
  expect(editor.cliOnHistory('prices').own).toEqual([{ model: 'in-house-1', input: 1, output: 5 }]);
});

test('a new price says which other one goes before it, and each can be removed', async () => {
  const { window } = editor;
  async function choose(action) {
    await window.command('Notifications: Clear All Notifications');
    await window.command("Turnmeter: Enter a model's price");
    await window.choice('in-house-1').click();
    await window.choice(action).waitFor();
    await window.screenshot('own-prices');
    await window.choice(action).click();
  }
  async function enter(answers) {
    await choose('Enter a price');
    for (const [i, answer] of answers.entries()) await window.enter(`(${i + 1}/5)`, answer);
  }
  await enter(['2', '10', '', '', '2025-01-01']);
  await notice(/now applies from 2025-01-01 on\.$/);
  await enter(['4', '20', '', '', '']);
  await notice(/applies from the start to 2024-12-31\. Your price from 2025-01-01 applies after that\.$/);
  await statusBar().toBe('$0.30 · $0.60 today');

  await choose('Remove the price from 2025-01-01');
  await statusBar().toBe('$0.60 · $0.90 today');
  expect(editor.cliOnHistory('prices').own).toEqual([{ model: 'in-house-1', input: 4, output: 20 }]);
});
