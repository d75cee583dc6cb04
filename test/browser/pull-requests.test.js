import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/home.js';
import { ShippingLog, urlOf } from '../support/shipping.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const hoursAgo = (hours) => ({ time: Date.now() - hours * 3_600_000 });

function prepare({ home }) {
  const logs = [
    new ShippingLog('a', hoursAgo(50)).on('cart').turn(98, 'Build the cart').commit().open(12),
    new ShippingLog('b', hoursAgo(30)).on('cart').turn(50, 'Answer the review').link(13, 'javascript:alert(1)'),
    new ShippingLog('c', hoursAgo(20)).turn(50, 'Explain the router'),
  ];
  for (const { file, records } of logs) {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), jsonLines(records));
  }
}

const editor = useEditor({ prepare });
const { button, column, expectAccessible, section, tab, tile } = panelOf(editor);

test('each pull request has a row, and only a well-formed address is a link', async () => {
  await editor.window.command('Turnmeter: Open report');
  await tab('Pull requests');
  await column('Pull requests', 0).toEqual(['Acme/shop#12', '(none)', 'Acme/shop#13']);
  await column('Pull requests', 6).toEqual(['1', '0', '0']);
  await textOf(tile('Median cost')).toContain('$4.50');
  await textOf(tile('Led to no commit')).toContain('25%');
  const links = section('Pull requests').getByRole('button', { name: /^Open .*:/ });
  expect(await links.evaluateAll((all) => all.map(({ title }) => title))).toEqual([`Open ${urlOf(12)}`]);
  await expectAccessible();
});

test('a pull request leads to its sessions, whose timelines mark their commits', async () => {
  await button('Acme/shop#12').click();
  await column('Sessions', 0).toEqual(['Build the cart', 'Answer the review']);
  await column('Sessions', 1).toEqual(['$3.00', '$1.50']);
  await button('Build the cart').click();
  await expect.poll(() => section('Timeline').locator('.lane .codicon-git-commit').count()).toBe(1);
  await section('Timeline').getByRole('slider').press('PageUp');
  await textOf(section('Timeline')).toContain('commits 1a2b3c4, after $2.97 of work');
});
