// Changes to an agent's own settings file, as text. Nothing here reads or writes a file.
import type { KeyPath, SettingEntry, SettingLookup, SettingsFile } from '../../model/agent-settings';
import { json } from './json';
import { isTable, SettingsProblem, valueAt, type Syntax, type Table } from './syntax';
import { toml, tomlAssignment, tomlItem } from './toml';

export { SettingsProblem };

type SyntaxName = SettingsFile['syntax'];

const SYNTAXES: Record<SyntaxName, Syntax> = { json: json(true), jsonc: json(false), toml };
const BYTE_ORDER_MARK = /^\ufeff/;

/** Replaces a stretch of the text that it was made for. */
export interface TextEdit {
  readonly offset: number;
  readonly length: number;
  readonly content: string;
}

/** Equal for equal settings, in any order of keys. A table or list with nothing in it is as good as none. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? `[${value.map(canonical).join()}]` : '';
  if (!isTable(value) || value instanceof Date)
    return typeof value === 'bigint' ? `${value}` : (JSON.stringify(value) ?? '');
  const fields = Object.entries(value).flatMap(([key, field]) => {
    const text = canonical(field);
    return text === '' ? [] : `${JSON.stringify(key)}:${text}`;
  });
  return fields.length > 0 ? `{${fields.sort().join()}}` : '';
}

const isSame = (a: unknown, b: unknown) => canonical(a) === canonical(b);

function settingsIn(text: string, syntax: SyntaxName): Table {
  const settings = SYNTAXES[syntax].parse(text);
  if (!isTable(settings)) throw new SettingsProblem('this is not an object of settings', 1);
  return settings;
}

/** Throws a `SettingsProblem` if the text can't be parsed. */
export function lookupIn(text: string, syntax: SyntaxName): SettingLookup {
  const settings = settingsIn(text.replace(BYTE_ORDER_MARK, ''), syntax);
  return (...path) => valueAt(settings, path);
}

/** Whether a file already says what an entry does. */
export function holds(file: SettingLookup, entry: SettingEntry): boolean {
  const now = file(...entry.path);
  if (!('item' in entry)) return isSame(now, entry.value);
  return (Array.isArray(now) && now.some((item) => isSame(item, entry.item))) === entry.isListed;
}

/** A copy with one value set or removed. A table that a removal leaves empty goes with it. */
function withValue(table: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const fields = new Map(Object.entries(table ?? {}));
  const field = withValue(fields.get(key), rest, value);
  if (field === undefined) fields.delete(key);
  else fields.set(key, field);
  return fields.size > 0 ? Object.fromEntries(fields) : undefined;
}

function wantedValue(now: unknown, entry: SettingEntry): unknown {
  if (!('item' in entry)) return entry.value;
  const others = ((now ?? []) as unknown[]).filter((item) => !isSame(item, entry.item));
  return entry.isListed ? [...others, entry.item] : others.length > 0 ? others : undefined;
}

/** The first key on an entry's path that holds another kind of value than the entry needs. */
function keyInTheWay(settings: Table, entry: SettingEntry): KeyPath | undefined {
  const isLeaf = (value: unknown) => ('item' in entry ? Array.isArray(value) : typeof value !== 'object' || !value);
  return entry.path
    .map((_, i) => entry.path.slice(0, i + 1))
    .find((path) => {
      const value = valueAt(settings, path);
      return value !== undefined && !(path.length < entry.path.length ? isTable(value) : isLeaf(value));
    });
}

function withEntry(text: string, name: SyntaxName, entry: SettingEntry): string {
  const syntax = SYNTAXES[name];
  const settings = settingsIn(text, name);
  const refusal = (path: KeyPath) =>
    new SettingsProblem(
      `${path.join('.')} is written in a form that can't be edited safely, so change it by hand`,
      syntax.lineOf(text, path),
    );
  const blocked = keyInTheWay(settings, entry);
  if (blocked) throw refusal(blocked);
  const wanted = (withValue(settings, entry.path, wantedValue(valueAt(settings, entry.path), entry)) ?? {}) as Table;
  const edited = syntax.write(text, entry, wanted);
  // An agent drops a bad value in silence, or refuses to start, so the result must say this and nothing else.
  try {
    if (isSame(settingsIn(edited, name), wanted)) return edited;
  } catch (error) {
    if (!(error instanceof SettingsProblem)) throw error;
  }
  throw refusal(entry.path);
}

function editBetween(before: string, after: string): TextEdit {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  // An editor can't put text between the two characters of a line's end.
  if (before[head - 1] === '\r') head--;
  let tail = 0;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && before.at(-1 - tail) === '\r') tail--;
  return { offset: head, length: before.length - head - tail, content: after.slice(head, after.length - tail) };
}

/**
 * The smallest edit that makes these changes and keeps all else, or null if the text has them already. `undo` are the
 * entries that take it back. Throws a `SettingsProblem` if the text can't be parsed or edited.
 */
export function editFor(
  original: string,
  syntax: SyntaxName,
  entries: readonly SettingEntry[],
): { edit: TextEdit | null; undo: SettingEntry[] } {
  const mark = BYTE_ORDER_MARK.exec(original)?.[0] ?? '';
  const file = lookupIn(original, syntax);
  const missing = entries.filter((entry) => !holds(file, entry));
  const edited = missing.reduce((text, entry) => withEntry(text, syntax, entry), original.slice(mark.length));
  const undo = missing.map((entry) =>
    'item' in entry ? { ...entry, isListed: !entry.isListed } : { path: entry.path, value: file(...entry.path) },
  );
  return { edit: missing.length > 0 ? editBetween(original, mark + edited) : null, undo: undo.reverse() };
}

/** The entries as someone would type them into an empty file. */
export function linesFor(syntax: SyntaxName, entries: readonly SettingEntry[]): string[] {
  if (syntax === 'toml') {
    const keys = entries.flatMap((entry) => ('item' in entry ? [] : tomlAssignment(entry.path, entry.value)));
    return [...keys, ...entries.flatMap((entry) => ('item' in entry ? tomlItem(entry.path, entry.item) : []))];
  }
  const settings = entries.reduce<unknown>(
    (all, entry) => withValue(all, entry.path, wantedValue(valueAt(all, entry.path), entry)),
    {},
  );
  const oneLine = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n */g, ' ');
  return Object.entries(settings as Table).map(([key, value]) => `${JSON.stringify(key)}: ${oneLine(value)}`);
}
