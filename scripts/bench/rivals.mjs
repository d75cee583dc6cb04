import fs from 'node:fs';
import path from 'node:path';
import { codeServerPrefix, installCodeServer } from '../editors.mjs';
import { npm, ROOT } from '../programs.mjs';
import { timed } from './measure.mjs';

const FOLDER = path.join(ROOT, '.cache/rivals');
/** A rival is stopped after this. */
export const MOST_SECONDS = 30;

function installed(name, version, file) {
  const folder = path.join(FOLDER, 'node_modules', name);
  const manifest = path.join(folder, 'package.json');
  if (!fs.existsSync(manifest) || JSON.parse(fs.readFileSync(manifest, 'utf8')).version !== version)
    npm(['install', '--prefix', FOLDER, '--ignore-scripts', '--save-exact', `${name}@${version}`], {
      stdio: ['ignore', 2, 2],
    });
  fs.chmodSync(path.join(folder, file), 0o755);
  return path.join(folder, file);
}

/** codeburn needs Node 22, which code-server brings along. */
async function newerNode() {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  await installCodeServer();
  return path.join(codeServerPrefix, 'bin/node');
}

/** `totals` are an answer's input tokens, with the cache, and its output tokens. */
const RIVALS = [
  {
    name: 'ccusage',
    version: '20.0.24',
    program: (version) => [installed(`@ccusage/ccusage-linux-${process.arch}`, version, 'bin/ccusage')],
    args: ['daily', '--offline', '--json'],
    totals: ({ totals }) => [
      totals.inputTokens + totals.cacheReadTokens + totals.cacheCreationTokens,
      totals.outputTokens,
    ],
  },
  {
    name: 'tokscale',
    version: '4.17.0',
    program: (version) => [
      ...['env', 'TOKSCALE_PRICING_CACHE_ONLY=1'],
      installed(`@tokscale/cli-linux-${process.arch}-gnu`, version, 'bin/tokscale'),
    ],
    args: ['--json'],
    totals: ({ totalInput, totalCacheRead, totalCacheWrite, totalOutput, entries }) => [
      totalInput + totalCacheRead + totalCacheWrite,
      entries.reduce((sum, { reasoning }) => sum + reasoning, totalOutput),
    ],
  },
  {
    name: 'codeburn',
    version: '0.9.15',
    program: async (version) => [await newerNode(), installed('codeburn', version, 'dist/cli.js')],
    // Its period "all" is only the last six months.
    args: ['report', '--from', '2020-01-01', '--format', 'json'],
    totals: ({ overview: { tokens } }) => [tokens.input + tokens.cacheRead + tokens.cacheWrite, tokens.output],
  },
];

export const RIVAL_NAMES = RIVALS.map(({ name }) => name);
export const RIVAL_VERSIONS = RIVALS.map(({ name, version }) => `${name} ${version}`).join(', ');

/** Installs what is missing. Each rival's `run(home)` times its usual report, or else the given arguments. */
export async function rivalsIn(sandbox, names = RIVAL_NAMES) {
  const rivals = [];
  for (const { name, version, program, args: usual, totals } of RIVALS.filter(({ name }) => names.includes(name))) {
    const command = await program(version);
    const run = (home, args = usual) => timed([...command, ...args], { home, sandbox, seconds: MOST_SECONDS });
    rivals.push({ name, run, totals });
  }
  return rivals;
}
