import fs from 'node:fs';
import { readText } from '../../io/log-file';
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

/** A file beside a source. One that is absent or half written costs only its details, and its next change is read. */
export const readOptionalJson = <T extends object>(file: string): T | undefined =>
  fs.existsSync(file) ? parseObject<T>(readText(file)) : undefined;

/** Returns how many records were malformed. Each costs only itself. */
export function eachRecord<T>(records: unknown, read: (record: T, index: number) => void): number {
  if (!Array.isArray(records)) throw new Error('It holds no list of messages.');
  let skipped = 0;
  records.forEach((record, index) => {
    try {
      if (isObject(record)) read(record as T, index);
      else skipped++;
    } catch {
      skipped++;
    }
  });
  return skipped;
}
