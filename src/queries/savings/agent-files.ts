// Reads an agent's own settings files. They can hold keys, so what is read here is looked up and never kept.
import fs from 'node:fs';
import type { AgentSettings, SettingLookup, SettingsFile } from '../../model/agent-settings';
import type { Home } from '../../readers/reader';
import { lookupIn, SettingsProblem } from '../../settings/agent-files';

/** Far more than any settings file holds. */
const MOST_BYTES = 1 << 20;

export interface OpenFile extends Omit<SettingsFile, 'paths'> {
  readonly path: string;
  readonly exists: boolean;
  /** Empty if it can't be read. */
  readonly text: string;
  /** It finds nothing in a file with a problem, as the agent takes nothing from one. */
  readonly lookup: SettingLookup;
  /** A sentence that names the file and the line. */
  readonly problem: string | null;
}

export const problemIn = (path: string, { reason, line }: SettingsProblem): string =>
  `${path}${line === null ? '' : `, line ${line}`}: ${reason}.`;

function textOf(path: string): string {
  try {
    const stats = fs.statSync(path);
    if (stats.isFile() && stats.size <= MOST_BYTES) return fs.readFileSync(path, 'utf8');
  } catch (error) {
    throw new SettingsProblem(`it can't be read (${(error as NodeJS.ErrnoException).code})`);
  }
  throw new SettingsProblem('it is not a file of at most 1 MB');
}

/** With `unsaved`, that is the file's text. */
export function openFile({ paths, ...file }: SettingsFile, unsaved?: string): OpenFile {
  const found = paths.find((one) => fs.existsSync(one));
  const place = { ...file, path: found ?? paths.at(-1)!, exists: found !== undefined };
  try {
    const text = unsaved ?? (found ? textOf(found) : '');
    return { ...place, text, lookup: text === '' ? () => undefined : lookupIn(text, file.syntax), problem: null };
  } catch (error) {
    if (!(error instanceof SettingsProblem)) throw error;
    return { ...place, text: '', lookup: () => undefined, problem: problemIn(place.path, error) };
  }
}

/** The strongest first. */
export const openFiles = (settings: AgentSettings, home: Home | undefined, folder: string | null): OpenFile[] =>
  ((home && settings.files?.(home, folder)) ?? []).map((file) => openFile(file)).reverse();
