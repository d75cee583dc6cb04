// Made-up logs, for a user who has none yet. The engine reads them as it reads any others.
import fs from 'node:fs';
import path from 'node:path';
import { claudeCodeLogs } from './claude-code';
import { codexLogs } from './codex';
import { meter, type Logs } from './meter';
import { PROJECTS, STOREFRONT } from './projects';
import { Random } from './random';
import { storyOf, type Incident } from './story';

const SEED = 11;
const DAYS = 21;
const MINUTE_MS = 60_000;

const AGENTS = [
  { model: 'claude-opus-4-8', logsOf: claudeCodeLogs },
  { model: 'gpt-5.5', logsOf: codexLogs },
  { model: 'claude-sonnet-4-6', logsOf: claudeCodeLogs },
  { model: 'claude-opus-4-8', logsOf: claudeCodeLogs },
  { model: 'gpt-5.4', logsOf: codexLogs },
];
const OCCASIONAL: (Incident | null)[] = [
  'retry-loop',
  'failure-run',
  'revert',
  'subagent',
  'break',
  ...Array<null>(7).fill(null),
];
/** The latest session shows everything that a diagnosis can. */
const LATEST: (Incident | null)[] = [null, 'subagent', 'revert', 'retry-loop', 'break', 'compaction', 'failure-run'];

/** As in real history, a few sessions go on for hours and are never compacted. These are their numbers of turns. */
const LONG_SESSIONS: Record<string, number> = {
  'Retry webhooks with backoff': 23,
  'Allow two coupons on one order': 22,
  'Split checkout into three steps': 24,
};
const FOR_LONG_SESSIONS = { model: 'claude-opus-5-6', logsOf: claudeCodeLogs };

function turnsOf(random: Random, title: string): (Incident | null)[] {
  const long = LONG_SESSIONS[title];
  if (long) return random.some(long, long, (turn) => (turn % 3 === 2 ? random.pick(OCCASIONAL) : null));
  return random.some(1, 5, (turn) => (turn === 4 ? 'compaction' : turn ? random.pick(OCCASIONAL) : null));
}

/** The working days before today, oldest first. */
const workingDays = (now: number): Date[] =>
  Array.from({ length: DAYS }, (_, i) => new Date(new Date(now).setDate(new Date(now).getDate() - DAYS + i))).filter(
    (day) => day.getDay() % 6 !== 0,
  );

function* sampleLogs(now: number): Generator<Logs> {
  const random = new Random(SEED);
  const days = workingDays(now);
  const tasks = PROJECTS.flatMap((project) =>
    project.work
      .flatMap(([branch, ...titles]) => titles.map((title) => ({ project, branch, title })))
      .map((task, i, all) => ({ ...task, progress: (i + random.next()) / all.length })),
  ).sort((a, b) => a.progress - b.progress);

  for (const [i, task] of tasks.entries()) {
    const { model, logsOf } = task.title in LONG_SESSIONS ? FOR_LONG_SESSIONS : AGENTS[i % AGENTS.length]!;
    const turns = turnsOf(random, task.title);
    const beats = meter(random, storyOf(random, task, turns));
    const startedAt = days[Math.floor((i / tasks.length) * days.length)]!.setHours(9, random.between(0, 420), 0, 0);
    yield logsOf(random, { ...task, model, beats, startedAt });
  }

  const latest = { project: STOREFRONT, branch: 'new-checkout', title: 'Retry declined card payments at checkout' };
  const beats = meter(random, storyOf(random, latest, LATEST));
  const startedAt = Math.floor(now) - 2 * MINUTE_MS - beats.at(-1)!.until;
  yield claudeCodeLogs(random, { ...latest, model: 'claude-opus-4-8', beats, startedAt });
}

/** Writes three weeks of logs, which end two minutes before `now`, into a new or empty folder. */
export function writeSampleHome(folder: string, now: number): void {
  const texts = new Map<string, string>();
  for (const logs of sampleLogs(now)) {
    for (const [name, records] of Object.entries(logs)) {
      texts.set(name, (texts.get(name) ?? '') + records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    }
  }
  for (const [name, text] of texts) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
}
