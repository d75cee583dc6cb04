// What a search looks for: words in their order, in any case, with any space between them.
import { distinct } from './collections';
import type { Passage } from './passage';

const EXCERPT = { before: 60, after: 120 };

/** Letters that changing the case alone doesn't join: Turkish has four of i, German ß, and Greek a final sigma. */
const SAME_LETTERS = [
  ['i', 'İ', 'ı', 'i\u0307'],
  ['ss', 'ß', 'ẞ'],
  ['σ', 'ς'],
];
const LETTER = /ss|i\u0307|./gisu;

/** Prompts, replies and commands. */
export const isSearched = ({ kind, syntax }: Passage): boolean =>
  kind === 'prompt' || kind === 'reply' || syntax === 'shell';

function spellingsOf(letter: string): string[] {
  const same = SAME_LETTERS.find((group) => group.includes(letter.toLowerCase())) ?? [letter];
  const cased = same.flatMap((one) => [one, one.toLowerCase(), one.toUpperCase()]);
  // An accent can be part of its letter, or follow it.
  const spellings = cased.flatMap((one) => [one, one.normalize('NFD')]);
  return distinct(spellings.map((one) => one.replace(/[A-Z]/g, (capital) => capital.toLowerCase())));
}

/** The source of a regular expression for a word, which needs the flag `i`. `sourcesOf` gets each spelling of a letter. */
export function wordSource(word: string, sourcesOf: (spelling: string) => string[]): string {
  const letters = word.normalize().match(LETTER) ?? [];
  return letters.map((letter) => `(?:${distinct(spellingsOf(letter).flatMap(sourcesOf)).join('|')})`).join('');
}

const literally = (text: string) => [text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')];

export function patternOf(phrase: string): RegExp {
  const words = phrase.trim().split(/\s+/);
  return new RegExp(words.map((word) => wordSource(word, literally)).join('\\s+'), 'iu');
}

/** The first match with some words around it, in one line. Null if there is none. */
export function excerptOf(text: string, pattern: RegExp): string | null {
  const match = pattern.exec(text);
  if (!match) return null;
  const start = Math.max(0, match.index - EXCERPT.before);
  const end = match.index + match[0].length + EXCERPT.after;
  const line = text
    .slice(start, end)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
    .replace(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${line.trim()}${end < text.length ? '…' : ''}`;
}

/** Text in parts, of which every second one is a match. */
export const splitAtMatches = (text: string, { source, flags }: RegExp): string[] =>
  text.split(new RegExp(`(${source})`, flags));
