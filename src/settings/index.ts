// Settings that shape figures live in one file in the store's folder, so that every window, editor and the command
// line agree, and no workspace has a say. They are read before every look at the logs.
import fs from 'node:fs';
import path from 'node:path';
import { READERS } from '../readers';
import { checkSettings, type Checked, type Mistake } from './check';
import { DEFAULTS, SETTINGS_FILE } from './defaults';
import type { Settings } from './schema';

export { SETTINGS_FILE } from './defaults';
export type { SettingName, Settings } from './schema';

export interface SettingProblem extends Mistake {
  readonly file: string;
  /** Where the mistake is and what is wrong. */
  readonly fault: string;
  /** The fault, and what applies until it is mended. */
  readonly message: string;
}

/** Windows PowerShell writes UTF-16. The decoder drops a byte-order mark. */
const decoded = (bytes: Buffer) => new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);

/** Empty where there is no file. An error if there is one that can't be read. */
export function settingsText(folder: string | null): string | Error {
  try {
    return folder === null ? '' : decoded(fs.readFileSync(path.join(folder, SETTINGS_FILE)));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? '' : (error as Error);
  }
}

const AGENTS = READERS.map(({ id }) => id);

let last: { text: string; checked: Checked } | undefined;

export function checked(text: string | Error): Checked {
  if (text === '') return { valid: {}, mistakes: [] };
  if (typeof text !== 'string') {
    return { valid: {}, mistakes: [{ name: null, line: 1, reason: `the file can't be read (${text.message}).` }] };
  }
  if (last?.text !== text) last = { text, checked: checkSettings(text, AGENTS) };
  return last.checked;
}

/** `folder` is the store's. A setting that is missing or wrong has its default. */
export const readSettings = (folder: string | null): Settings => ({
  ...DEFAULTS,
  ...checked(settingsText(folder)).valid,
});

export function settingProblems(folder: string | null): SettingProblem[] {
  if (folder === null) return [];
  const file = path.join(folder, SETTINGS_FILE);
  return checked(settingsText(folder)).mistakes.map((mistake) => {
    const fault = `In ${file}, line ${mistake.line}, ${mistake.reason}`;
    const meanwhile = mistake.name === null ? 'Defaults apply meanwhile.' : 'The other settings apply.';
    return { ...mistake, file, fault, message: `${fault} ${meanwhile}` };
  });
}

/** What stands in the way of trusting one setting: a mistake in it, or in the file as a whole. */
export const problemWith = (folder: string | null, setting: keyof Settings): SettingProblem | undefined =>
  settingProblems(folder).find(({ name }) => name === null || name === setting);
