import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import { Engine } from '../engine/engine';
import type { Ask } from '../engine/requests';
import type { CsvCell } from '../format/csv';
import { plainLine, plainLines } from '../format/text';
import { formatBytes } from '../format/units';
import type { Progress } from '../ingest/options';
import { takeInSandboxedStores } from '../ingest/sandboxed-stores';
import { RequestError } from '../model/request-error';
import type { Filter } from '../queries/selection';
import { formatUnmatched } from '../reports/unmatched';
import { settingProblems } from '../settings';
import { engineOptions, filterOf, type GlobalOptions } from './options';

const BAR_WIDTH = 30;
const BAR_INTERVAL_MS = 200;

/** A bar on standard error, once a read has taken long enough to be noticed. */
function progressBar() {
  let drawnAt = Date.now();
  let isDrawn = false;
  return {
    draw: ({ bytesRead, bytesTotal }: Progress) => {
      if (Date.now() - drawnAt < BAR_INTERVAL_MS || !process.stderr.isTTY) return;
      drawnAt = Date.now();
      isDrawn = true;
      const bar = '█'.repeat(Math.round((BAR_WIDTH * bytesRead) / (bytesTotal || 1))).padEnd(BAR_WIDTH, '░');
      process.stderr.write(`\r${bar} Reading ${formatBytes(bytesTotal)} of logs`);
    },
    clear: () => isDrawn && process.stderr.write('\r\x1b[K'),
  };
}

/** Without a terminal to ask on, it throws. `outcome` then says that nothing was done. */
export async function isConfirmed(question: string, outcome: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new RequestError(`${outcome} Add --yes to confirm.`);
  const terminal = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `).finally(() => terminal.close())).trim());
}

/** One answer in each of the forms that can be asked for. */
export interface Output {
  readonly json: unknown;
  text(): string | Promise<string>;
  /** The header row first. */
  csv?(): readonly [readonly string[], ...(readonly CsvCell[])[]];
}

/** These fields of each row, under their own names. */
export const csvOf =
  <Field extends string>(fields: readonly Field[], rows: readonly Partial<Record<Field, CsvCell>>[]): Output['csv'] =>
  () => [fields, ...rows.map((row) => fields.map((field) => row[field] ?? null))];

export interface Context {
  readonly engine: Engine;
  readonly ask: Ask;
  readonly filter: Filter;
}

/** Adds one or more commands to the program. */
export type Register = (program: Command) => void;

async function render(output: Output, { json, csv, sample }: GlobalOptions, name: string): Promise<string> {
  const harmless = (data: string) => (process.stdout.isTTY ? plainLines(data) : data);
  if (json) return harmless(`${JSON.stringify(output.json)}\n`);
  if (!csv) return (sample ? 'Sample data, not your own.\n\n' : '') + (await output.text());
  if (!output.csv) throw new RequestError(`--csv is for tables, and ${name} gives none. Use --json.`);
  const [header, ...rows] = output.csv();
  return harmless((await import('../format/csv')).toCsv(header, rows));
}

async function sampleHome(): Promise<string> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-sample-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  (await import('../sample')).writeSampleHome(folder, Date.now());
  return folder;
}

type Run<Options> = (context: Context, options: Options, ...args: (string | undefined)[]) => Promise<Output | void>;

/**
 * Makes a command's action: it opens the engine, reads what is new, and prints what `run` gives. With `totalsOnly`,
 * details are not made along with the read. A query that needs them still gets them.
 */
export const answering = <Options>(run: Run<Options>, { readsLogs = true, totalsOnly = false } = {}) =>
  async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals<GlobalOptions>();
    const chosen = engineOptions(options.sample ? { ...options, home: [{ path: await sampleHome() }] } : options);
    for (const problem of await takeInSandboxedStores(chosen)) console.error(`turnmeter: ${plainLine(problem)}`);
    const engine = new Engine(chosen);
    const agents = engine.history.agents.map(({ id }) => id);
    const filter = filterOf(options);
    if (filter.agent !== undefined && !agents.includes(filter.agent)) {
      throw new RequestError(`--agent takes one of ${agents.join(', ')}, not "${options.agent}".`);
    }
    try {
      const bar = progressBar();
      const depth = totalsOnly ? 'totals' : 'details';
      if (readsLogs) await engine.refresh({ depth, onProgress: bar.draw }).finally(bar.clear);
      else engine.history.store.checkFolder();
      // Asked first, since a command such as forget can remove what the filter names.
      const unmatched = readsLogs ? await engine.ask('unmatched', { filter }) : [];
      for (const name of unmatched) console.error(`turnmeter: ${plainLine(formatUnmatched(name))}`);
      const args = this.processedArgs as string[];
      const output = await run({ engine, ask: engine.ask, filter }, options as Options, ...args);
      if (output) process.stdout.write(await render(output, options, this.name()));
      for (const warning of engine.history.store.warnings()) console.error(`turnmeter: ${plainLine(warning)}`);
      for (const { message } of settingProblems(engine.history.options.store))
        console.error(`turnmeter: ${plainLine(message)}`);
    } finally {
      engine.dispose();
    }
  };
