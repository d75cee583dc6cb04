// Times the built command beside ccusage on one home folder, and prints a table. See docs/performance.md.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const CCUSAGE = 'ccusage@20.0.24';
const RIVALS = path.resolve('.cache/rivals');
const USAGE = 'Usage: npm run bench -- HOME_FOLDER [--runs 5] [--sandbox PROGRAM]';

const {
  values: options,
  positionals: [given],
} = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, sandbox: { type: 'string' } },
});
if (!given) {
  console.error(USAGE);
  process.exit(2);
}
const home = path.resolve(given);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

function installedRival() {
  const program = path.join(RIVALS, `node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`);
  if (!fs.existsSync(program))
    execFileSync('npm', ['install', '--prefix', RIVALS, '--ignore-scripts', CCUSAGE], { stdio: 'inherit' });
  fs.chmodSync(program, 0o755);
  return program;
}

/** Runs inside the sandbox, so that its own start isn't timed. Prints the milliseconds, then the program's output. */
const STOPWATCH = `
  const started = performance.now();
  const { status, stdout, stderr } = require('child_process').spawnSync(process.argv[1], process.argv.slice(2), { maxBuffer: 2 ** 30 });
  process.stderr.write(stderr);
  process.stdout.write(Buffer.concat([Buffer.from(performance.now() - started + '\\n'), stdout]));
  process.exitCode = status ?? 1;`;

function timed(command, sandbox) {
  const [program, ...args] = [...(sandbox ? [sandbox, home] : []), process.execPath, '-e', STOPWATCH, '--', ...command];
  const env = { PATH: process.env.PATH, HOME: sandbox ? scratch : home, TZ: 'UTC' };
  const { status, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return { ms: parseFloat(stdout), answer: JSON.parse(stdout.slice(stdout.indexOf('\n'))) };
}

const rival = installedRival();
const ccusage = (...args) => timed([rival, ...args, '--offline', '--json'], options.sandbox);

// The appended call goes to a log of the benchmark's own, so that the given home is only read.
const liveHome = path.join(scratch, 'live');
const liveLog = path.join(liveHome, '.claude/projects/live/live.jsonl');
const store = path.join(scratch, 'store');
const turnmeter = (...args) =>
  timed([process.execPath, 'dist/cli.js', ...args, '--home', home, '--home', liveHome, '--store', store, '--json']);

let appended = 0;
function appendCall(sessionId) {
  const message = { id: `appended-${++appended}`, model: 'claude-sonnet-4-6', content: [], usage: { input_tokens: 1 } };
  fs.appendFileSync(
    liveLog,
    `${JSON.stringify({ type: 'assistant', uuid: message.id, sessionId, timestamp: new Date(), message })}\n`,
  );
}

function startAfresh() {
  fs.rmSync(store, { recursive: true, force: true });
  fs.rmSync(liveHome, { recursive: true, force: true });
  fs.mkdirSync(path.dirname(liveLog), { recursive: true });
}

/** A quick wrong answer is worth nothing, so an independent reader must agree first. */
function checkTotals() {
  startAfresh();
  const { tokens } = turnmeter('summary', '--agent', 'claude-code').answer.totals;
  const theirs = ccusage('claude', 'daily').answer.totals;
  const pairs = [
    [tokens.input, theirs.inputTokens],
    [tokens.cacheRead, theirs.cacheReadTokens],
    [tokens.cacheWrite, theirs.cacheCreationTokens],
  ];
  // Side spend and compaction calls are Turnmeter's alone, so it may have a little more.
  if (pairs.some(([own, other]) => own < other || own > 1.05 * other + 1e6))
    throw new Error(`The totals differ from ccusage's: ${JSON.stringify(pairs)}`);
  console.log(
    `Claude Code's input, cache-read and cache-write tokens, beside ccusage's: ${pairs.map((pair) => pair.join(' / ')).join(', ')}\n`,
  );
}

const times = new Map();
function note(name, { ms, answer }) {
  times.set(name, [...(times.get(name) ?? []), ms]);
  return answer;
}

checkTotals();
let storeBytes = 0;
for (let run = 0; run < Number(options.runs); run++) {
  note('ccusage', ccusage('daily'));
  startAfresh();
  const { calls } = note('First `summary`', turnmeter('summary')).totals;
  const files = fs.readdirSync(store, { recursive: true }).map((name) => fs.statSync(path.join(store, name)));
  storeBytes = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
  const repeat = note('`summary` again', turnmeter('summary'));
  const { sessions } = note('`sessions`', turnmeter('sessions'));
  note('`waste`', turnmeter('waste'));
  const [longest] = sessions
    .filter(({ agent }) => agent === 'claude-code')
    .sort((a, b) => b.metrics.assistantMessages - a.metrics.assistantMessages);
  note('`diagnose`, the longest Claude Code session', turnmeter('diagnose', longest.key));
  appendCall(longest.id);
  const grown = note('`summary` after a call was added to it', turnmeter('summary'));
  if (repeat.totals.calls !== calls || grown.totals.calls !== calls + 1)
    throw new Error('A later run gave other totals.');
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const seconds = (ms) => (ms / 1000).toFixed(ms < 500 ? 3 : 2);
console.log('| Work | Median, s | Range, s | Time against ccusage |\n| --- | ---: | ---: | ---: |');
for (const [name, all] of times) {
  const ratio = median(all) / median(times.get('ccusage'));
  console.log(
    `| ${name} | ${seconds(median(all))} | ${seconds(Math.min(...all))}–${seconds(Math.max(...all))} | ${ratio.toFixed(2)} |`,
  );
}
console.log(
  `\nStore: ${(storeBytes / 1e6).toFixed(1)} MB. ${CCUSAGE}, Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}.`,
);
