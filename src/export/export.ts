import fs from 'node:fs';
import path from 'node:path';
import { retryWhileFileIsBusy } from '../io/contention';
import { RequestError } from '../model/request-error';
import type { History } from '../queries/history';
import { select, type Filter, type Selection } from '../queries/selection';
import { totalsOf } from '../queries/totals';
import { readerOf } from '../readers';
import { carriedFacts } from './carried';
import type { Privacy } from './disclosure';
import { factToJson } from './fact-json';
import { FORMATS, type ExportFormat, type Fill } from './formats';
import { personNamed } from './person';
import { FACTS_TABLE, type RecordWriter } from './records';
import { fillTables, type RowSink } from './rows';
import { TABLE_NAMES } from './tables';

export interface ExportRequest extends Privacy {
  readonly filter?: Filter;
  /** An absolute path: of a folder for CSV and Parquet, else of a file. */
  readonly target: string;
  readonly format: ExportFormat;
  readonly overwrite?: boolean;
  /** Also the sessions that were imported from other people. A filter for one person asks for theirs too. */
  readonly everyone?: boolean;
}

export type Exported = Awaited<ReturnType<typeof exportHistory>>;

function check({ target, format, overwrite, details, hideProjects }: ExportRequest): void {
  if (details && hideProjects)
    throw new RequestError("Titles and paths name their projects, so an export with details can't hide those.");
  if (!fs.existsSync(path.dirname(target))) throw new RequestError(`There is no folder ${path.dirname(target)}.`);
  if (!fs.existsSync(target)) return;
  const isFolder = fs.statSync(target).isDirectory();
  if (isFolder !== (format === 'csv' || format === 'parquet'))
    throw new RequestError(`${target} is a ${isFolder ? 'folder' : 'file, and a CSV or Parquet export is a folder'}.`);
  if (!overwrite && (!isFolder || fs.readdirSync(target).length > 0))
    throw new RequestError(`${target} exists already. Name another, or pass --force to overwrite it.`);
}

const move = (from: string, to: string) => retryWhileFileIsBusy(() => fs.renameSync(from, to));

/** Has `write` make a file or folder beside the target, and moves it there once it is whole. */
async function staged(target: string, write: (draft: string) => Promise<void>): Promise<void> {
  const stage = fs.mkdtempSync(path.join(path.dirname(target), '.turnmeter-'));
  const draft = path.join(stage, 'export');
  try {
    await write(draft);
    if (fs.statSync(draft).isFile() || !fs.existsSync(target)) return move(draft, target);
    for (const name of fs.readdirSync(draft)) move(path.join(draft, name), path.join(target, name));
  } finally {
    fs.rmSync(stage, { recursive: true, force: true });
  }
}

/** Writes the line with each session's facts. */
export function factsWriter({ cut }: Selection, records: RecordWriter): RowSink['session'] {
  const isInSpan = (time: number) => time >= cut.from && time < cut.to;
  return (whole, part, { shown }) => {
    const facts = carriedFacts(whole, part, shown, isInSpan).map(factToJson);
    const reading = { readerVersion: readerOf(whole.agent.id)!.version, isWhole: part.leftOut.size === 0 };
    records.add(FACTS_TABLE, { agent: whole.agent.id, id: whole.id, person: shown.person, ...reading, facts });
  };
}

export async function exportHistory(history: History, request: ExportRequest) {
  check(request);
  const { filter, details = false, hideProjects = false } = request;
  const name = personNamed(request.as);
  // In a pooled export, other people keep their names.
  const keepsName = (home: string) => filter?.person === undefined && history.isTeammates(home);
  const privacy = (home: string) => ({ details, hideProjects, as: keepsName(home) ? undefined : name });
  const hasOthers = request.everyone || filter?.person !== undefined;
  const selection = select(history, hasOthers ? filter : { ...filter, own: true });
  // Other people's sessions that the filter selects, and that were not asked for.
  const leftOut = select(history, filter).sessions.length - selection.sessions.length;
  const fill: Fill = async (sink, records) => {
    records.begin({ exportedAt: new Date(history.now()).toISOString(), details, hideProjects });
    const session = factsWriter(selection, records);
    await fillTables(history, selection, { tables: TABLE_NAMES, privacy }, { ...sink, session });
    records.end();
  };
  await staged(request.target, (draft) => FORMATS[request.format](draft, fill));
  return { totals: totalsOf(selection.sessions), leftOut };
}
