import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CodexLog } from '../../support/codex-log';
import { expectSaneFigures } from '../../support/fuzz';
import { jsonLines, scratchHome } from '../../support/home';

const BLOCK_BYTES = 700;

/** A Zstandard frame of blocks that are stored as they are, since Node 20 has no compressor. */
function zstd(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    const block = bytes.subarray(at, at + BLOCK_BYTES);
    const head = Buffer.alloc(3);
    head.writeUIntLE((block.length << 3) | Number(at + BLOCK_BYTES >= bytes.length), 0, 3);
    parts.push(head, block);
  }
  return Buffer.concat(parts);
}

const log = new CodexLog().prompt('Où est-ce ?').command('rg x', 0, 'a\nb\n').reply();
const compressed = zstd(Buffer.from(jsonLines(log.records)));

test('a log that Codex compresses counts once, and reads as it did', async () => {
  const [home, fresh] = [scratchHome(), scratchHome()];
  log.saveIn(home);
  const plain = await home.totals();
  expect(plain.calls).toBe(2);
  home.remove(log.file);
  for (const each of [home, fresh]) {
    each.write(`${log.file}.zst`, compressed);
    expect(await each.totals()).toEqual(plain);
    expect((await each.ask('sessions')).sessions).toMatchObject([{ title: 'Où est-ce ?', logGone: false }]);
  }
});

test('one with any byte changed or cut off gives sane figures', async () => {
  const home = scratchHome();
  const place = fc.oneof(fc.nat(8), fc.nat(compressed.length - 1));
  for (const [i, [at, byte, isCut]] of fc.sample(fc.tuple(place, fc.nat(255), fc.boolean()), 100).entries())
    home.write(
      `.codex/sessions/rollout-${i}.jsonl.zst`,
      isCut ? compressed.subarray(0, at) : compressed.with(at, byte),
    );
  await expectSaneFigures(home);
  expect((await home.totals()).calls).toBeGreaterThanOrEqual(2);
});
