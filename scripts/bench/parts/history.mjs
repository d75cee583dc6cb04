// The command line on the given home, and on ten times as much.
import fs from 'node:fs';
import path from 'node:path';
import { foldersIn, givenLogs, linkedHome, logsIn, scratchFolder } from '../homes.mjs';
import { NEW_CALL_USD, newCall } from '../inputs/claude-code.mjs';
import { copyLogs } from '../inputs/copies.mjs';
import { appendLines, bytesUnder } from '../inputs/files.mjs';
import { kept } from '../inputs/index.mjs';
import { Series } from '../measure.mjs';
import { beside, race, rivalNamed } from '../race.mjs';
import { RIVAL_NAMES, rivalsIn } from '../rivals.mjs';
import { against, atMost, percent, size, time, times } from '../table.mjs';
import { checkTotals, totalsIn, turnmeterOn } from '../turnmeter.mjs';
import { busiestMonth } from './savings.mjs';

const RARE_WORD = 'stochastic';

const LATER = {
  again: ['`summary` again, nothing new', { must: 10, aim: 15 }],
  appended: ['`summary` after one appended call', { must: 6, aim: 10 }],
  statusline: ['`statusline` after one appended call', { must: 6, aim: 10 }],
  sessions: ['`sessions`', { must: 5, aim: 8 }],
  waste: ['`waste`', { must: 5, aim: 8 }],
  savings: ['`savings`, over the busiest month', { must: 5, aim: 8 }],
  diagnose: ['`diagnose`, the longest Claude Code session', { must: 5, aim: 8 }],
  search: ['`search` for a rare word, in all logs', { must: 1, aim: 2 }],
};

const bytesIn = (logs) => logsIn(logs).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** Nobody knows the totals of real logs, so Turnmeter's stand in once an independent reader has agreed. */
async function checkedLogs({ home, sandbox }) {
  const logs = givenLogs(home);
  const { run } = turnmeterOn(logs);
  const { tokens } = run('summary', '--agent', 'claude-code').answer.totals;
  const [ccusage] = await rivalsIn(sandbox, ['ccusage']);
  const theirs = ccusage.run(linkedHome(logs), ['claude', 'daily', '--offline', '--json']).answer.totals;
  const pairs = [
    [tokens.input, theirs.inputTokens],
    [tokens.cacheRead, theirs.cacheReadTokens],
    [tokens.cacheWrite, theirs.cacheCreationTokens],
  ];
  // Side spend and compaction calls are Turnmeter's alone, so it may have a little more.
  if (pairs.some(([own, other]) => own < other || own > 1.05 * other + 1e6))
    throw new Error(`The totals differ from ccusage's: ${JSON.stringify(pairs)}`);
  return { ...logs, ...totalsIn(run('summary').answer), bytes: bytesIn(logs) };
}

async function measure(options) {
  const logs = await checkedLogs(options);
  const later = Object.fromEntries(Object.keys(LATER).map((name) => [name, new Series()]));
  const firstWaste = new Series();
  // The appended call goes to a log of the benchmark's own, so that the given home is only read.
  let liveHome;
  let storeBytes;

  function afterwards({ run, statusLine, store }) {
    checkTotals(later.again.add(run('summary')), logs);
    firstWaste.add(turnmeterOn(logs).run('waste'));
    // This makes the details, which the queries below then find.
    run('waste');
    storeBytes = bytesUnder(store);
    const [longest] = later.sessions
      .add(run('sessions'))
      .sessions.filter(({ agent }) => agent === 'claude-code')
      .sort((a, b) => b.metrics.assistantMessages - a.metrics.assistantMessages);
    later.waste.add(run('waste'));
    const { since, until } = busiestMonth(run);
    later.savings.add(run('savings', '--since', since, '--until', until));
    later.diagnose.add(run('diagnose', longest.key));
    later.search.add(run('search', RARE_WORD));
    const append = () => appendLines(path.join(liveHome, '.claude/projects/live/live.jsonl'), [newCall(longest.id)]);
    append();
    if (later.appended.add(run('summary')).totals.calls !== logs.calls + 1) throw new Error('The new call is missing.');
    append();
    const { session } = later.statusline.add(statusLine({ session_id: longest.id }));
    if (!(session.costUsd > longest.metrics.costUsd + 1.5 * NEW_CALL_USD))
      throw new Error('The status line lacks a call.');
  }

  const first = await race(logs, options, {
    names: RIVAL_NAMES,
    otherHomes: () => [(liveHome = scratchFolder())],
    afterwards,
  });
  return { ...first, logs, firstWaste, later, storeBytes };
}

let measured;

export async function history(options) {
  const { own, rivals, logs, firstWaste, later, storeBytes } = await (measured ??= measure(options));
  const ccusage = rivalNamed(rivals, 'ccusage');
  const again = beside(rivals, (rival) => time(rival.again.ms));
  return [
    against(
      `First \`summary\` of ${size(logs.bytes)}`,
      own.ms,
      ccusage,
      { must: 0.55, aim: 1 },
      beside(rivals, ({ first }) => time(first.ms)),
    ),
    against('First `waste`, from an empty store', firstWaste.ms, rivalNamed(rivals, 'codeburn'), { must: 3.5, aim: 6 }),
    ...Object.entries(LATER).map(([name, [work, limits]]) =>
      against(work, later[name].ms, ccusage, limits, name === 'again' && again),
    ),
    atMost(
      'Peak memory, first run',
      own.memory,
      size,
      { must: 200e6, aim: 120e6 },
      beside(rivals, ({ first }) => size(first.memory)),
    ),
    atMost('Store size, of the logs', storeBytes / logs.bytes, percent, { must: 0.03, aim: 0.01 }),
  ];
}

export function tenCopies({ home }) {
  const logs = givenLogs(home);
  return kept(`ten-times-${bytesIn(logs)}`, (to) => copyLogs(home, foldersIn(logs), to, 10));
}

export async function tenTimes(options) {
  const { logs, own: once } = await (measured ??= measure(options));
  const totals = { calls: 10 * logs.calls, input: 10 * logs.input, output: 10 * logs.output };
  const { own } = await race({ ...tenCopies(options), ...totals }, options);
  return [
    atMost('First run on ten times the logs, in time', own.ms / once.ms, times, { must: 11, aim: 10 }),
    atMost('Peak memory on ten times the logs', own.memory, size, { must: 350e6, aim: 120e6 }),
  ];
}
