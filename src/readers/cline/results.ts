// These agents have few error flags: whether a tool failed mostly shows in the text of its result.
import { measureText } from '../../io/measure';
import type { FactSink, Id, ToolStatus } from '../../model/facts';
import { asText, objectsIn } from '../shared/json-values';
import { addToolResult, recordsIn } from '../shared/tools';
import { parseObject, textOf } from './documents';

const REACH = 400;
const REFUSED = /^(?:The user denied this operation|\{"status":"denied"|Skipping tool .* due to user rejecting)/;
const INTERRUPTED = /^(?:Task was interrupted|Tool was interrupted|Command was cancelled)/;
const FAILED =
  /^(?:The tool execution failed|\{"status":"error"|Error\b|Unable to apply|Command execution was not successful|<error_details>|<files>\s*<file>\s*<path>[^<]*<\/path>\s*<error>)/;
const EXIT = /^Command (?:exited with code|failed with exit code|executed in terminal[^]*?Exit code:) (\d+)/m;
const COMMAND_HEADER = /^Command executed.*(?:\nOutput:\n?|$)/;
const FOUND = /^(?:Found (\d+) results?\b|No results found)/;

/** The newer engine answers for each file or command of a call. */
interface Item {
  result?: unknown;
  error?: unknown;
  success?: boolean;
}

export interface ToolAnswer {
  readonly content: unknown;
  readonly isError?: boolean;
}

function itemsIn(content: unknown): Item[] {
  const value = typeof content === 'string' && /^\[?\{"(?:query|error)"/.test(content) ? parseObject(content) : content;
  return objectsIn<Item>([value].flat()).filter((item) => 'success' in item || 'error' in item);
}

export function answerText({ content }: ToolAnswer): string {
  const items = itemsIn(content);
  if (items.length === 0) return textOf(content);
  return items.flatMap(({ error, result }) => [asText(error), textOf(result)].filter(Boolean)).join('\n');
}

function statusOf(start: string, hasFailed: boolean): ToolStatus {
  if (REFUSED.test(start)) return 'refused';
  if (INTERRUPTED.test(start)) return 'interrupted';
  return hasFailed ? 'error' : 'ok';
}

export function addToolAnswer(facts: FactSink, id: Id, answer: ToolAnswer): void {
  const text = answerText(answer);
  const items = itemsIn(answer.content);
  const failure = items.find(({ success, error }) => success === false || error);
  // An item that succeeded says so, whatever its output reads like.
  const start = (items.length > 0 ? (asText(failure?.error) ?? '') : text).slice(0, REACH).trimStart();
  const exit = failure || start.startsWith('Command') ? EXIT.exec(start) : null;
  const exitCode = exit && Number(exit[1]);
  const found = FOUND.exec(text);
  addToolResult(facts, id, measureText(text), {
    status: statusOf(start, Boolean(answer.isError || failure || exitCode) || FAILED.test(start)),
    exitCode,
    rows: found && items.length <= 1 ? Number(found[1] ?? 0) : recordsIn(text),
    running: start.startsWith('Command is still running'),
    printed: text.replace(COMMAND_HEADER, ''),
  });
}
