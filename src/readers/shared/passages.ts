import type { Passage } from '../../model/passage';

export const textPassage = (kind: Passage['kind'], text: unknown, tool?: string): Passage[] =>
  typeof text === 'string' && text !== '' ? [{ kind, syntax: 'text', text, ...(tool ? { tool } : {}) }] : [];

const marked = (mark: string, text: string) =>
  text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line);

export const replacementDiff = (path: string, before: string, after: string): string =>
  [` ${path}`, ...marked('-', before), ...marked('+', after)].join('\n');

/** A tool call, as its command or diff where it has one, else as its arguments. */
export function toolCallPassage(
  tool: string,
  args: unknown,
  readable: { shell?: string; diff?: string } = {},
): Passage {
  if (readable.diff !== undefined) return { kind: 'tool-call', tool, syntax: 'diff', text: readable.diff };
  if (readable.shell !== undefined) return { kind: 'tool-call', tool, syntax: 'shell', text: readable.shell };
  if (typeof args === 'string') return { kind: 'tool-call', tool, syntax: 'text', text: args };
  return { kind: 'tool-call', tool, syntax: 'json', text: JSON.stringify(args ?? {}, null, 2) };
}
