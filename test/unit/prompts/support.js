import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { runJudges } from '../../../src/prompts/judging';
import { ClaudeLog, START } from '../../support/claude-log.js';
import { scratchHome } from '../../support/home.js';
import { startJudgeServer } from '../../support/judge-server.js';

export const DAY = 24 * 60 * 60_000;

export async function judgeServer(options) {
  const server = await startJudgeServer(options);
  onTestFinished(server.stop);
  return server;
}

export const command = (name, args = '') =>
  `<command-message>${name}</command-message>\n<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`;

/** A scratch home with a clock of its own, and the short ways to its prompt analysis. */
export function promptHome({ start = START } = {}) {
  const home = scratchHome();
  const file = path.join(home.store, 'prompts.sqlite');
  let scripts = 0;
  const self = {
    ...home,
    file,
    now: start + DAY,
    ask: (name, request) => home.ask(name, request, { now: self.now }),
    clusters: async (filter) => (await self.ask('promptClusters', { filter })).clusters,
    /** One scripted run for each prompt. */
    scripts: (prompts, { call, ...options } = {}) =>
      prompts.map((prompt) =>
        new ClaudeLog(`script-${scripts++}`, { entrypoint: 'sdk-cli', time: start, ...options })
          .prompt(prompt)
          .call(call)
          .saveIn(home),
      ),
    /** The shared settings, as an object or as the file's text. */
    configure(settings) {
      fs.mkdirSync(home.store, { recursive: true });
      const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
      fs.writeFileSync(path.join(home.store, 'turnmeter.json'), text);
    },
    /** A whole run, in an engine of its own. */
    async judge(request, options) {
      const { ask } = await home.engine({ now: self.now });
      return runJudges(ask, await ask('judgePlan', request), options);
    },
    /** Asks the real `sqlite3` command. */
    sql: (query) =>
      JSON.parse(execFileSync('sqlite3', ['-json', '-readonly', file, query], { encoding: 'utf8' }) || '[]'),
  };
  return self;
}

/** Three clusters, in this order of cost. */
export const JOBS = ['Review the diff.', 'Label the issue.', 'Write the changelog.'];

export function homeWithJobs(options) {
  const home = promptHome(options);
  JOBS.forEach((job, i) => home.scripts([job], { call: { input: 3000 - 1000 * i } }));
  return home;
}

/** Which of the jobs each call was about. */
export const jobsIn = (calls) => calls.map(({ text }) => JOBS.findIndex((job) => text.includes(job)));
