// Makes the store of the current format that every later version must open. In the project's root, after a build:
//   npx esbuild test/stores/make.js --bundle --platform=node | node && npm run format
// Run it once for each new format. A store that has been released is never made again.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { AGENT_LOGS } from '../support/agent-logs.js';
import { ClaudeLog } from '../support/claude-log.js';
import { CodexLog } from '../support/codex-log.js';
import { figuresOf } from './figures.js';

/** A store holds its logs' paths, so these say nothing of the machine. */
const HOME = '/tmp/home';
const STORE = `${HOME}/store`;

const home = {
  path: HOME,
  write(name, content) {
    const file = path.join(HOME, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(
      file,
      Array.isArray(content) ? content.map((record) => `${JSON.stringify(record)}\n`).join('') : content,
    );
  },
};

const cli = (...args) =>
  execFileSync(process.execPath, ['dist/cli.js', ...args, '--home', HOME, '--store', STORE], {
    env: { HOME, TZ: 'UTC' },
  });

function writeLogs() {
  const log = new ClaudeLog('checkout')
    .prompt('Fix the checkout')
    .edit('/work/shop/a.js', 'one', 'two', { cacheWrite: 500 });
  for (let attempt = 0; attempt < 3; attempt++) log.bash('npm test', { exit: 1, cacheRead: 500 });
  log
    .compact()
    .call()
    .total({ 'claude-sonnet-4-6': { input: 9000, cacheRead: 1500, cacheWrite: 500, output: 600, usd: 0.04 } })
    .saveIn(home);
  log.fork('fork').prompt('Try again').call().saveIn(home);
  new ClaudeLog('checkout', { agentId: 'helper', isSidechain: true }).prompt().call().saveIn(home);
  new CodexLog(100).prompt('Add a feed').script('tools.exec_command({cmd: "ls"})').saveIn(home);
  for (const write of Object.values(AGENT_LOGS)) write(home, 'Répare le panier');
}

// It fails if the folder exists, as that would be someone else's.
fs.mkdirSync(HOME);
try {
  writeLogs();
  const figures = figuresOf(cli);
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
