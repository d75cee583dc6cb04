import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readExport } from '../../../src/export/read-export';
import { History } from '../../../src/queries/history';
import { START } from '../../support/claude-log.js';
import { scratchFolder } from '../../support/home.js';
import { parquetRows } from '../../support/parquet.js';
import { filesIn, fullBlockLog, machineOn, monthFilesIn, sessionLog } from '../../support/sharing.js';
import { ShippingLog } from '../../support/shipping.js';

/** Ann has shared a month of two full blocks. */
async function twoBlocks(choices) {
  const folder = scratchFolder();
  const ann = machineOn(folder, 'Ann');
  const first = fullBlockLog('first', { cwd: '/work/blog' }).saveIn(ann);
  fullBlockLog('second', { time: START + 86_400_000, gitBranch: 'cart' }).saveIn(ann);
  await ann.join(choices);
  return { folder, ann, first };
}

/** The ids of the sessions whose rows are made from their facts. */
async function madeIn(work) {
  const spy = vi.spyOn(History.prototype, 'sessions');
  onTestFinished(() => spy.mockRestore());
  await work();
  return spy.mock.calls.flatMap(([keys]) => keys.map((key) => key.split(':')[1])).sort();
}

const asText = (row) => JSON.stringify(row, (_, value) => (typeof value === 'bigint' ? `${value}` : value));

/** Each file's rows or lines, but for the first and last line. */
function contentOf(folder) {
  const contents = filesIn(folder).map(async (name) => {
    const file = path.join(folder, name);
    if (name.endsWith('.parquet')) return (await parquetRows(file)).map(asText).sort();
    await readExport(file);
    return fs.readFileSync(file, 'utf8').split('\n').slice(1, -2).sort();
  });
  return Promise.all(contents);
}

async function expectAsIfWrittenAfresh(ann, folder) {
  const rewritten = await contentOf(folder);
  for (const name of filesIn(folder)) fs.rmSync(path.join(folder, name));
  await ann.round();
  expect(rewritten).toEqual(await contentOf(folder));
}

test.each([
  ['a new session', ({ ann }) => sessionLog('new').saveIn(ann), ['new']],
  ['a session that goes on', ({ ann, first }) => first.prompt('Go on.').call().saveIn(ann), ['first']],
  ['forgetting', ({ ann }) => ann.forget('first'), []],
  [
    "a pull request from a session's branch",
    ({ ann }) => new ShippingLog('new', { hour: 72 }).on('cart').turn(1).commit().open(12).saveIn(ann),
    ['new', 'second'],
  ],
])('after %s, only the blocks that changed are made anew', async (_, change, made) => {
  const shared = await twoBlocks();
  await change(shared);
  expect(await madeIn(shared.ann.round)).toEqual(made);
  await expectAsIfWrittenAfresh(shared.ann, shared.folder);
});

test('no block keeps details that are no longer shared', async () => {
  const { folder, ann } = await twoBlocks({ details: true });
  expect(await madeIn(() => ann.join({ details: false }))).toEqual(['first', 'second']);
  expect((await contentOf(folder)).join()).not.toContain('/work/shop');
});

test.each([
  ['lines', (folder) => monthFilesIn(folder)[0], ['second']],
  ['Parquet', (folder) => filesIn(folder).find((name) => name.split(path.sep).includes('calls')), ['first', 'second']],
])('damage to the %s is not copied', async (_, nameIn, made) => {
  const { folder, ann } = await twoBlocks();
  const file = path.join(folder, nameIn(folder));
  const bytes = fs.readFileSync(file);
  bytes[Math.round(bytes.length * 0.75)] ^= 1;
  fs.writeFileSync(file, bytes);
  expect(await madeIn(ann.round)).toEqual(made);
  await expectAsIfWrittenAfresh(ann, folder);
});
