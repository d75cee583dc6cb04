// Text from logs is data. These keep it from acting as anything else.

/** Control characters, which a terminal would obey, and the marks that reorder text. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text of any number of lines, with other control characters shown as escapes. JSON keeps its meaning. */
export const plainLines = (text: string): string =>
  text.replace(CONTROLS, (character) => (character === '\n' ? character : escaped(character)));

/** One line, with control characters shown as escapes. */
export const plainLine = (text: string): string =>
  plainLines(text.replace(/\s+/g, (space) => (/[\n\r\t]/.test(space) ? ' ' : space)));

/** One line that Markdown shows literally. An underscore within a word means nothing there, and stays as it is. */
export const markdownText = (text: string): string =>
  plainLine(text).replace(/[\\`*[\]<>|~&]|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])|\$(?=\()/gu, (marks) =>
    marks.replace(/./g, '\\$&'),
  );

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `a`, `a and b`, `a, b and c` */
export const listOf = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : (items[0] ?? '');

/** Parts of a line with dots between, without those that are absent. */
export const dotted = (...parts: (string | null | undefined | false)[]): string => parts.filter(Boolean).join(' · ');

/** For text that wraps: a mark such as "≥" stays on the line of its amount. */
export const withMarksAttached = (text: string): string => text.replace(/([≥≤]) /g, '$1\u00a0');
