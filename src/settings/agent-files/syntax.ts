import type { KeyPath, SettingEntry } from '../../model/agent-settings';

/** Why a settings file is left alone. */
export class SettingsProblem extends Error {
  constructor(
    readonly reason: string,
    readonly line: number | null = null,
  ) {
    super(reason);
  }
}

/** One kind of settings file. Its functions throw a `SettingsProblem`. */
export interface Syntax {
  parse(text: string): unknown;
  /** Makes the change that an entry describes. `whole` is all settings as they should then be. */
  write(text: string, entry: SettingEntry, whole: Table): string;
  /** Where the most of a path is written. */
  lineOf(text: string, path: KeyPath): number | null;
}

export type Table = Readonly<Record<string, unknown>>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (settings: unknown, path: KeyPath): unknown =>
  path.reduce((table, key) => (isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined), settings);

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
