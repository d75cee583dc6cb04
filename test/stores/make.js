// Makes the store of the current format that every later version must open. In the project's root, after a build:
//   npx esbuild test/stores/make.js --bundle --platform=node --format=esm | node --input-type=module && npm run format
// Run it once for each new format. A store that has been released is never made again, and the logs in home/
// that it was made from never change.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { figuresOf } from './figures.js';

/** A store holds its logs' paths, so these say nothing of the machine. */
const HOME = '/tmp/home';
const STORE = `${HOME}/store`;

const cli = (...args) =>
  spawnSync(process.execPath, ['dist/cli.js', ...args, '--home', HOME, '--store', STORE], {
    env: { HOME, TZ: 'UTC' },
  });

// It fails if the folder exists, as that would be someone else's.
fs.mkdirSync(HOME);
try {
  fs.cpSync('test/stores/home', HOME, { recursive: true });
  const figures = await figuresOf(cli);
  const { format, manifest: whole } = JSON.parse(fs.readFileSync(`${STORE}/manifest.json`, 'utf8'));
  // Rollups are a cache, and each version makes its own.
  const manifest = { ...whole, rollups: {} };
  const folder = `test/stores/format-${format}`;
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [pack] of manifest.facts) fs.cpSync(`${STORE}/packs/${pack}`, path.join(folder, 'packs', pack));
  const checksum = crc32(JSON.stringify(manifest));
  fs.writeFileSync(path.join(folder, 'manifest.json'), `${JSON.stringify({ format, checksum, manifest })}\n`);
  fs.writeFileSync(`${folder}.json`, `${JSON.stringify(figures, null, 2)}\n`);
} finally {
  fs.rmSync(HOME, { recursive: true });
}
