// Edits TOML a statement at a time. The library only parses, so it is asked where each statement and value ends.
import { parse, stringify, TomlError } from 'smol-toml';
import type { KeyPath } from '../../model/agent-settings';
import { isTable, SettingsProblem, valueAt, type Syntax, type Table } from './syntax';

/** A table's header, or a key with its value. Comments and blank lines are none. */
interface Statement {
  /** From the top of the file. */
  readonly path: KeyPath;
  readonly isHeader: boolean;
  /** Its lines, from 0, with `end` after the last. */
  readonly start: number;
  readonly end: number;
}

const KEY_AND_SIGN = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^="'])+=[ \t]*/;

function parsedOrNull(text: string): Table | null {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch {
    return null;
  }
}

/** Of a table that holds just one chain of keys. */
function keysIn(table: unknown): string[] {
  const [key] = isTable(table) ? Object.keys(table) : [];
  return key === undefined ? [] : [key, ...keysIn(valueAt(table, [key]))];
}

function statementsIn(lines: readonly string[]): Statement[] {
  const statements: Statement[] = [];
  let table: KeyPath = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const first = lines[start]!.trim();
    if (first === '' || first.startsWith('#')) continue;
    const isHeader = first.startsWith('[');
    if (isHeader) table = keysIn(parsedOrNull(first));
    // A text or a list can go on for lines, and can only end on one with its closing mark.
    const isWhole = () =>
      /['"\]}]/.test(lines[end - 1]!) || end === start + 1 ? parsedOrNull(lines.slice(start, end).join('\n')) : null;
    while (end < lines.length && !isWhole()) end++;
    const key = isHeader ? [] : keysIn(parsedOrNull(`${KEY_AND_SIGN.exec(first)![0]}0`));
    statements.push({ path: [...table, ...key], isHeader, start, end });
  }
  return statements;
}

const startsWith = (path: KeyPath, start: KeyPath) => start.every((key, i) => path[i] === key);
const isSame = (a: KeyPath, b: KeyPath) => a.length === b.length && startsWith(a, b);

const keyText = (path: KeyPath) => path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');

function valueText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (!isTable(value)) return stringify({ key: value }).trim().slice('key = '.length);
  return `{ ${Object.entries(value)
    .map(([key, field]) => tomlAssignment([key], field))
    .join(', ')} }`;
}

export const tomlAssignment = (path: KeyPath, value: unknown) => `${keyText(path)} = ${valueText(value)}`;

export const tomlItem = (path: KeyPath, item: unknown): string[] => [
  `[[${keyText(path)}]]`,
  ...Object.entries(item as Table).map(([key, value]) => tomlAssignment([key], value)),
];

/** The same key and the same comment, with another value. */
function reassigned(statement: string, value: unknown): string {
  const comment = [...statement.matchAll(/[ \t]*#/g)].find(({ index }) => parsedOrNull(statement.slice(0, index)));
  return KEY_AND_SIGN.exec(statement)![0] + valueText(value) + (comment ? statement.slice(comment.index) : '');
}

/** A header's own keys, or with no header those above the first table. */
function bodyOf(statements: readonly Statement[], header: Statement | undefined): Statement[] {
  const rest = statements.slice(header ? statements.indexOf(header) + 1 : 0);
  const next = rest.findIndex(({ isHeader }) => isHeader);
  return next === -1 ? rest : rest.slice(0, next);
}

/** A key joins the table above it, so it goes into the nearest table on its path, or else above the first table. */
function withNewKey(lines: string[], statements: Statement[], path: KeyPath, value: unknown): string[] {
  const [header] = statements
    .filter((one) => one.isHeader && startsWith(path, one.path))
    .sort((a, b) => b.path.length - a.path.length);
  const at = (bodyOf(statements, header).at(-1) ?? header)?.end ?? Number(lines[0]!.startsWith('#:schema'));
  return lines.toSpliced(at, 0, tomlAssignment(path.slice(header?.path.length ?? 0), value));
}

function withoutItem(lines: string[], statements: Statement[], path: KeyPath, item: unknown): string[] {
  for (const header of statements.filter((one) => one.isHeader && isSame(one.path, path))) {
    const end = (bodyOf(statements, header).at(-1) ?? header).end;
    if (valueText(parsedOrNull(lines.slice(header.end, end).join('\n')) ?? {}) !== valueText(item)) continue;
    const start = lines[header.start - 1] === '' ? header.start - 1 : header.start;
    return lines.toSpliced(start, end - start);
  }
  return lines;
}

export const toml: Syntax = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the library's message quotes the file, which can hold keys.
      const cause = error.message.split('\n')[0]!.replace('Invalid TOML document: ', '');
      throw new SettingsProblem(`this is not valid TOML (${cause})`, error.line);
    }
  },
  write(text, entry, whole) {
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const lines = text.split(/\r?\n/);
    const statements = statementsIn(lines);
    const own = statements.find(({ path, isHeader }) => !isHeader && isSame(path, entry.path));
    const value = valueAt(whole, entry.path);
    if (own) {
      const replacement = value === undefined ? [] : [reassigned(lines.slice(own.start, own.end).join('\n'), value)];
      return lines.toSpliced(own.start, own.end - own.start, ...replacement).join(newline);
    }
    if (!('item' in entry)) return withNewKey(lines, statements, entry.path, value).join(newline);
    if (!entry.isListed) return withoutItem(lines, statements, entry.path, entry.item).join(newline);
    const end = lines.at(-1) === '' ? lines.length - 1 : lines.length;
    return lines.toSpliced(end, 0, ...(end > 0 ? [''] : []), ...tomlItem(entry.path, entry.item)).join(newline);
  },
  lineOf(text, path) {
    const statement = statementsIn(text.split(/\r?\n/)).findLast((one) => startsWith(path, one.path));
    return statement ? statement.start + 1 : null;
  },
};
