// Checks replays against real bills. Each story in the folder was played by a real agent, with and without a cap:
//   FOLDER/AGENT/STORY/uncapped/ and FOLDER/AGENT/STORY/cap-N/, each with a `home` and a `truth.json`.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './programs.mjs';

const TOLERANCE = { capped: 0.08, uncapped: 0.1 };
/** How far below the value of its setting each agent compacts. */
const RESERVE = { 'claude-code': 33_000, codex: 0 };

const folder = process.argv[2] ?? path.join(ROOT, '../shared/pairs');
const foldersIn = (parent) =>
  fs
    .readdirSync(parent, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => path.join(parent, name));

function ask(run, ...args) {
  const words = [path.join(ROOT, 'dist/cli.js'), ...args, '--home', path.join(run, 'home'), '--json'];
  return JSON.parse(execFileSync(process.execPath, words, { encoding: 'utf8' }));
}

const truthOf = (run) => JSON.parse(fs.readFileSync(path.join(run, 'truth.json'), 'utf8'));

/** Where the agent logs no dollars, the bill is its real tokens at the catalog's prices. */
const billOf = (run) => truthOf(run).vendorCostUsd ?? ask(run, 'summary').totals.costUsd;

function isPredicted(from, to, cap, scenario, tolerance) {
  const { costUsd, saving } = ask(from, 'savings', '--try', `compact-at=${cap}`);
  const [predicted, bill] = [costUsd - saving[scenario], billOf(to)];
  const error = predicted / bill - 1;
  const isNear = Math.abs(error) <= tolerance;
  const figures = `$${predicted.toFixed(2)} for a bill of $${bill.toFixed(2)} (${(100 * error).toFixed(1)}%)`;
  console.log(`${isNear ? 'ok  ' : 'FAIL'} ${path.relative(folder, from)}, compact-at=${cap}, ${scenario}: ${figures}`);
  return isNear;
}

function checksOf(story) {
  const uncapped = path.join(story, 'uncapped');
  return foldersIn(story)
    .filter((run) => run !== uncapped)
    .flatMap((capped) => {
      const { agent, setting } = truthOf(capped);
      return [
        isPredicted(uncapped, capped, setting.value - RESERVE[agent], 'high', TOLERANCE.capped),
        isPredicted(capped, uncapped, 'off', 'usual', TOLERANCE.uncapped),
      ];
    });
}

const results = foldersIn(folder).flatMap(foldersIn).flatMap(checksOf);
if (results.length === 0) console.error(`There are no pairs in ${folder}.`);
process.exitCode = results.length > 0 && results.every(Boolean) ? 0 : 1;
