// Settings that shape figures live in one file in the store's folder, so that every window, editor and the command
// line agree, and no workspace has a say. They are read before every look at the logs, so reading loads no library.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { RequestError, type HomeOption } from './options';

export const SETTINGS_FILE = 'turnmeter.json';

/** Says what a part of a setting should have been. `where` continues the setting's name: `.day`, `[2]`. */
export type Complain = (where: string, wanted: string, found: unknown) => void;

/** One key of the file. */
export interface Setting<T> {
  readonly name: string;
  /** Gets undefined where it isn't set. It complains of what it can't use, and gives the rest, or the default. */
  read(value: unknown, complain: Complain): T;
}

export interface SettingProblem {
  readonly file: string;
  /** The key to look at. Null if the whole file is unreadable. */
  readonly name: string | null;
  readonly message: string;
}

const defined: Setting<unknown>[] = [];

/** A feature calls this once, at the top of a module. Its bad values are then reported with everyone else's. */
export function defineSetting<T>(name: string, read: Setting<T>['read']): Setting<T> {
  defined.push({ name, read });
  return { name, read };
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads a list. An entry that `accepts` refuses costs only itself. */
export const listOfValid =
  <T>(wanted: string, accepts: (entry: unknown) => boolean): Setting<T[]>['read'] =>
  (value = [], complain) => {
    if (Array.isArray(value))
      return value.filter((entry, i) => accepts(entry) || complain(`[${i}]`, wanted, entry)) as T[];
    complain('', 'a list', value);
    return [];
  };

/** Tells whether a value is an object with no fields but these, each of which passes its test. */
export const hasFields =
  <T>(tests: { readonly [K in keyof T]-?: (value: unknown) => boolean }) =>
  (value: unknown): boolean =>
    isRecord(value) &&
    Object.keys(value).every((name) => Object.hasOwn(tests, name)) &&
    Object.entries<(field: unknown) => boolean>(tests).every(([name, test]) => test(value[name]));

export type FieldRules<T> = {
  readonly [K in keyof T]-?: readonly [wanted: string, accepts: (value: unknown) => boolean];
};

/** Reads an object whose fields are all optional. A bad or unknown field costs only itself. */
export const validFields =
  <T>(rules: FieldRules<T>): Setting<Partial<T>>['read'] =>
  (value = {}, complain) => {
    if (!isRecord(value)) complain('', 'an object', value);
    const fields = Object.entries(isRecord(value) ? value : {}).filter(([name, field]) => {
      if (!Object.hasOwn(rules, name)) return complain('', `only ${Object.keys(rules).join(', ')}`, name);
      const [wanted, accepts] = rules[name as keyof T];
      return accepts(field) || complain(`.${name}`, wanted, field);
    });
    return Object.fromEntries(fields) as Partial<T>;
  };

/** Changes whenever the settings do. */
export function settingsText(folder: string | null): string {
  try {
    return folder === null ? '' : fs.readFileSync(path.join(folder, SETTINGS_FILE), 'utf8');
  } catch (error) {
    // The reason is no JSON, so an unreadable file is reported and never replaced.
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? '' : message;
  }
}

/** Null if the file is no JSON object. */
function settingsIn(folder: string | null): Record<string, unknown> | null {
  try {
    const settings: unknown = JSON.parse(settingsText(folder).trim() || '{}');
    return isRecord(settings) ? settings : null;
  } catch {
    return null;
  }
}

/** `folder` is the store's: `history.options.store`. */
export const readSetting = <T>(folder: string | null, setting: Setting<T>): T =>
  setting.read(settingsIn(folder)?.[setting.name], () => {});

function complaintsOf(setting: Setting<unknown>, value: unknown): string[] {
  const complaints: string[] = [];
  setting.read(value, (where, wanted, found) => {
    complaints.push(`${setting.name}${where} takes ${wanted}, not ${JSON.stringify(found)}.`);
  });
  return complaints;
}

/** At most one for each setting. */
export function settingProblems(folder: string | null): SettingProblem[] {
  if (folder === null) return [];
  const file = path.join(folder, SETTINGS_FILE);
  const settings = settingsIn(folder);
  if (!settings)
    return [{ file, name: null, message: `${file} can't be read as a JSON object. Defaults apply meanwhile.` }];
  return defined.flatMap((setting) =>
    complaintsOf(setting, settings[setting.name])
      .slice(0, 1)
      .map((complaint) => ({
        file,
        name: setting.name,
        message: `In ${file}, ${complaint} It is left out meanwhile.`,
      })),
  );
}

/** Replaces one setting, and keeps all else. It refuses to store a bad value, or to write over one. */
export async function changeSetting<T>(
  folder: string | null,
  setting: Setting<T>,
  change: (current: T) => T,
): Promise<void> {
  if (folder === null) throw new RequestError('Nothing can be saved with sample data, or with --home and no --store.');
  const { whileLocked, writePrivately } = await import('./private-files');
  await whileLocked(folder, 'settings', () => {
    const problem = settingProblems(folder).find(({ name }) => name === null || name === setting.name);
    if (problem) throw new RequestError(`Nothing was changed. ${problem.message}`);
    const value: unknown = JSON.parse(JSON.stringify(change(readSetting(folder, setting))));
    const [complaint] = complaintsOf(setting, value);
    if (complaint) throw new RequestError(complaint);
    const settings = { ...settingsIn(folder), [setting.name]: value };
    writePrivately(path.join(folder, SETTINGS_FILE), `${JSON.stringify(settings, null, 2)}\n`);
  });
}

const expandHome = (folder: string) => folder.replace(/^~(?=$|[\\/])/, () => os.homedir());

/** From `DIR` or `NAME=DIR`. A shell leaves a tilde after the equals sign as it is. */
export function homeIn(entry: string): HomeOption {
  const [, person, folder = entry] = /^([^=/\\]+)=(.+)$/.exec(entry) ?? [];
  return { path: expandHome(folder), person };
}

export const HOMES = defineSetting(
  'homes',
  listOfValid<string>(
    'an absolute path',
    (folder) => typeof folder === 'string' && path.isAbsolute(homeIn(folder).path),
  ),
);

/** The home folders that are read besides the user's own. */
export const sharedHomes = (folder: string | null): HomeOption[] => readSetting(folder, HOMES).map(homeIn);
