import path from 'node:path';
import v8 from 'node:v8';
import { Option } from 'commander';
import { Engine } from '../../engine/engine';
import type { Privacy } from '../../export/disclosure';
import type { ExportFormat } from '../../export/formats';
import { plainLine } from '../../format/text';
import type { EngineOptions } from '../../ingest/options';
import { RequestError } from '../../model/request-error';
import { exportedText, importedText } from '../../reports/export';
import { answering, type Register } from '../command';
import { page } from '../table';

const FORMAT_BY_EXTENSION: Record<string, ExportFormat> = {
  '': 'csv',
  '.csv': 'csv',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.parquet': 'parquet',
  '.sqlite': 'sqlite',
  '.db': 'sqlite',
};

interface ExportOptions extends Privacy {
  readonly format?: ExportFormat;
  readonly force?: boolean;
  readonly everyone?: boolean;
  readonly csv?: boolean;
}

/** These commands change something, so they must refuse this before they start. */
export function refuseCsv({ csv }: { csv?: boolean }): void {
  if (csv) throw new RequestError('--csv prints a table, and there is none here. An export takes --format csv.');
}

/**
 * An import can be huge, so this engine saves memory: it has no worker threads (90 MB each), and a heap that grows
 * slowly.
 */
async function leanEngine(options: EngineOptions): Promise<Engine> {
  v8.setFlagsFromString('--heap-growing-percent=30');
  const engine = new Engine({ ...options, workerFile: undefined });
  await engine.open();
  return engine;
}

export const transferCommands: Register = (program) => {
  program
    .command('export')
    .description('write the selection to a file, without prompt text, titles or home paths')
    .argument('<path>', 'a .jsonl or .sqlite file, or a folder for CSV or Parquet files')
    .addOption(
      new Option('--format <format>', 'default: by the extension').choices(['csv', 'jsonl', 'sqlite', 'parquet']),
    )
    .option('--as <person>', "the name to put on your sessions (default: each session's person)")
    .option('--everyone', 'include sessions that you imported from other people')
    .option('--hide-projects', "replace each project's name by an alias")
    .option('--details', "keep titles, openings, findings' words and whole paths, as for your own second machine")
    .option('--force', 'overwrite what is there')
    .action(
      answering(async ({ ask, filter }, options: ExportOptions, place = '') => {
        refuseCsv(options);
        const { as, details, hideProjects, everyone, force: overwrite } = options;
        const target = path.resolve(place);
        const format = options.format ?? FORMAT_BY_EXTENSION[path.extname(target).toLowerCase()];
        if (!format) throw new RequestError('Name a .jsonl or .sqlite file or a folder, or give --format.');
        const request = { filter, target, format, as, details, hideProjects, everyone, overwrite };
        const exported = await ask('exportHistory', request);
        const hint = exported.leftOut > 0 ? ' Add --everyone for those.' : '';
        return {
          json: { target, format, ...exported },
          text: () => page(plainLine(exportedText(exported, target) + hint)),
        };
      }),
    );

  program
    .command('import')
    .description("add exports to history, such as a teammate's; each call counts once")
    .argument('<paths...>', 'files, or folders of CSV or Parquet files')
    .option('--as <person>', 'whose they are (default: the names in the exports)')
    .option('--everyone', "let --as take over several people's sessions")
    .action(
      answering(
        async ({ engine, filter }, options: { as?: string; everyone?: boolean; csv?: boolean }, places) => {
          refuseCsv(options);
          const { person, ...others } = filter;
          if (Object.values(others).some((value) => value !== undefined))
            throw new RequestError('An import takes the whole export. Filter when you export, or when you look.');
          const lean = await leanEngine(engine.history.options);
          const imports = [];
          for (const file of [places!].flat().map((place) => path.resolve(place))) {
            const imported = await lean.ask('importHistory', {
              file,
              as: options.as ?? person,
              everyone: options.everyone,
            });
            imports.push({ file, ...imported });
            // Analyses and saves each export's sessions before the next is read.
            await lean.refresh({ only: [] });
          }
          const lines = imports.map((one) => plainLine(`${path.basename(one.file)}: ${importedText(one)}`));
          return { json: { imports }, text: () => page(lines.join('\n')) };
        },
        { totalsOnly: true },
      ),
    );
};
