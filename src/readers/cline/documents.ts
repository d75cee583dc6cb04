import fs from 'node:fs';
import { readText } from '../../io/log-file';
import { ReadProblems } from '../shared/formats';
import { asText, isObject, objectsIn, parseIfJson } from '../shared/json-values';

/** A block of a message, in Anthropic's shape or that of Cline's newer engine. */
export interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
  path?: string;
  data?: string;
  source?: { data?: string };
}

export const contentBlocksOf = (content: unknown): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content);

export const textOf = (content: unknown): string =>
  contentBlocksOf(content)
    .flatMap(({ text }) => asText(text) ?? [])
    .join('\n');

/** The object that a text holds as JSON, if it does. */
export function parseObject<T extends object>(text: unknown): T | undefined {
  const value = typeof text === 'string' ? parseIfJson(text) : undefined;
  return isObject(value) ? (value as T) : undefined;
}

/** A file beside a source. If it is absent or half written, only its details are lost, until it changes again. */
export const readOptionalJson = <T extends object>(file: string): T | undefined =>
  fs.existsSync(file) ? parseObject<T>(readText(file)) : undefined;

/** Skips each malformed record, and returns how many there were. */
export function eachRecord<T>(records: unknown, read: (record: T, index: number) => void): number {
  if (!Array.isArray(records)) throw new Error('It holds no list of messages.');
  const problems = new ReadProblems();
  records.forEach((record, index) => {
    if (isObject(record)) problems.attempt(() => read(record as T, index));
    else problems.skipped++;
  });
  return problems.skipped;
}
