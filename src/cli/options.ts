import fs from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseNumber } from '../format/units';
import type { EngineOptions, HomeOption } from '../ingest/options';
import { uncRefusalOf } from '../io/unc';
import { isTimeZone } from '../model/calendar';
import { RequestError } from '../model/request-error';
import type { Filter } from '../queries/selection';
import { homeIn } from '../settings/addresses';
import { dataFolder } from '../settings/data-folder';

export interface GlobalOptions extends Filter {
  readonly home?: HomeOption[];
  readonly store?: string;
  readonly sample?: boolean;
  readonly timezone?: string;
  readonly json?: boolean;
  readonly csv?: boolean;
}

const isFolder = (folder: string) => fs.existsSync(folder) && fs.statSync(folder).isDirectory();

function addHome(value: string, homes: HomeOption[] = []): HomeOption[] {
  const home = isFolder(value) ? { path: value } : homeIn(value);
  if (!isFolder(home.path)) throw new InvalidArgumentError(uncRefusalOf(home.path) ?? 'There is no such folder.');
  return [...homes, home];
}

/** `Number` alone would take an empty argument for zero. */
export function numberIn(text: string): number {
  const number = parseNumber(text);
  if (number === null) throw new RequestError(`"${text}" is not a number such as 20 or 0.25.`);
  return number;
}

function timeZone(name: string): string {
  if (!isTimeZone(name)) throw new InvalidArgumentError('It takes an IANA name, such as Europe/Paris.');
  return name;
}

export const addGlobalOptions = (program: Command): Command =>
  program
    .option('--since <day>', 'from this day on: 2026-11-03, 20261103, or a span such as 7d')
    .option('--until <day>', 'up to and including this day')
    .option('--agent <id>', 'only this agent')
    .option('--model <id>', 'only this model')
    .option('--project <name>', "only this project: a repository's path or name")
    .option('--branch <name>', 'only this branch')
    .option('--pr <number>', 'only this pull request: 12, owner/name#12 or its address')
    .option('--person <name>', 'only this person')
    .option('--timezone <zone>', "an IANA name (default: that in the settings, else the machine's)", timeZone)
    .option('--home <[person=]dir>', 'read the logs under this home folder in place of your own; repeatable', addHome)
    .option('--store <dir>', 'keep history here (default: your data folder, or nowhere with --home)')
    .addOption(new Option('--sample', 'use made-up sample data, apart from your history').conflicts(['home', 'store']))
    .addOption(new Option('--json', 'print one JSON document').conflicts('csv'))
    .option('--csv', 'print CSV');

export function engineOptions({ home, store, timezone }: GlobalOptions): EngineOptions {
  return {
    ownHome: home === undefined,
    homes: home ?? [],
    // A look at other logs never enters the user's own history.
    store: store !== undefined ? path.resolve(store) : home === undefined ? dataFolder() : null,
    timeZone: timezone,
    workerFile: path.join(__dirname, 'worker.js'),
  };
}

export function filterOf({ since, until, agent, model, project, branch, pr, person }: GlobalOptions): Filter {
  const isRelative = project !== undefined && /^\.{1,2}(?:$|[/\\])/.test(project);
  return {
    since,
    until,
    agent: agent?.toLowerCase(),
    model,
    project: isRelative ? path.resolve(project) : project,
    branch,
    pr,
    person,
  };
}
