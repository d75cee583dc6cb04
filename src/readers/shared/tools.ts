import { Span } from '../../io/json/span';
import type { Measured } from '../../io/measure';
import type { AwaitedOutput, FactSink, Hash, Id, ReadIntent, ToolResultFact } from '../../model/facts';
import { awaitRest, noteAwaited, takeAwaited } from './awaited';
import { checkVerdict } from './check-output';
import { addGitMarks, gitMarksIn, withLoggedMarks, type GitMark } from './git-output';
import { isObject, parseIfJson } from './json-values';

const MOST_JSON_BYTES = 1 << 20;
/** How far into a result its first record's id is looked for, before all of it is parsed. */
const ID_REACH = 1000;

export interface ToolCallFields {
  readonly id: Id;
  readonly name: string;
  readonly intent: ReadIntent;
  readonly args: Hash;
  /** Null inside a script. */
  readonly bytes: number | null;
  readonly call?: Id | null;
  readonly wrapper?: Id;
}

export function addToolCall(facts: FactSink, { id, name, intent, args, bytes, call, wrapper }: ToolCallFields): void {
  facts.add('toolCall', { id, name, args, bytes, call, wrapper, ...intent });
  noteAwaited(facts, id, name, intent);
}

export type ToolOutcome = Pick<ToolResultFact, 'status'> &
  Partial<Pick<ToolResultFact, 'exitCode' | 'rows' | 'abridged' | 'running' | 'spawned' | 'bytes'>> & {
    /** What a command printed, without the agent's own words around it. It is read only if it is awaited. */
    readonly printed?: Span | string | undefined;
    /** What the agent itself says that the command did with git. */
    readonly gitMarks?: readonly GitMark[] | undefined;
  };

function printedGitMarks({ git, isInBackground }: AwaitedOutput, output: Measured | null, outcome: ToolOutcome) {
  if (!git) return [];
  const text = outcome.printed ?? (output instanceof Span ? output : '');
  const hasSucceeded = outcome.status === 'ok' && !outcome.running && !isInBackground;
  return gitMarksIn(typeof text === 'string' ? text : text.text(), git, hasSucceeded);
}

function verdictOf({ check }: AwaitedOutput, { printed, running, abridged }: ToolOutcome) {
  return check && !running && printed !== undefined ? checkVerdict(check, printed, abridged) : null;
}

/** `output` is what the tool said. Give `bytes` where the model saw more, such as a header. */
export function addToolResult(facts: FactSink, id: Id, output: Measured | null, outcome: ToolOutcome): void {
  const hash = output && output.bytes > 0 ? output.hash : null;
  const bytes = outcome.bytes ?? output?.bytes;
  const awaited = takeAwaited(facts, id);
  const verdict = awaited && verdictOf(awaited, outcome);
  const { status, exitCode, rows, abridged, running, spawned } = outcome;
  const lines = output?.lines;
  facts.add('toolResult', { id, status, bytes, hash, lines, exitCode, rows, running, abridged, spawned, verdict });
  if (!awaited && !outcome.gitMarks) return;
  const printed = awaited ? printedGitMarks(awaited, output, outcome) : [];
  addGitMarks(facts, awaited?.toolCall ?? id, withLoggedMarks(printed, outcome.gitMarks));
  if (awaited && (outcome.running || outcome.printed === undefined)) awaitRest(facts, awaited, outcome);
}

const isRecord = (value: unknown) =>
  typeof value === 'object' && value !== null && ['id', 'uuid', 'key', 'number', '_id'].some((key) => key in value);

/** How many records with an id a JSON result lists, or null if it is no such result. */
export function recordsIn(output: Span | string): number | null {
  if (!output.startsWith('[') && !output.startsWith('{')) return null;
  if ((typeof output === 'string' ? output.length : output.bytes) > MOST_JSON_BYTES) return null;
  const start = typeof output === 'string' ? output.slice(0, ID_REACH) : output.head(ID_REACH);
  if (start.trimEnd() === '[]') return 0;
  if (!/"(?:_?id|uuid|key|number)"\s*:/.test(start)) return null;
  const parsed = parseIfJson(typeof output === 'string' ? output : output.text());
  if (!isObject(parsed)) return null;
  if (isRecord(parsed)) return 1;
  const lists = Array.isArray(parsed) ? [parsed] : Object.values(parsed).filter(Array.isArray);
  return lists.flat().filter(isRecord).length || null;
}
