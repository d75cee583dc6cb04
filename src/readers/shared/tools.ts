import type { Span } from '../../io/json/span';
import type { Measured } from '../../io/measure';
import { pushBounded } from '../../model/collections';
import type { FactSink, Hash, HiddenCheck, Id, ReadIntent, ToolResultFact } from '../../model/facts';
import { checkVerdict } from './check-output';

const MOST_JSON_BYTES = 1 << 20;
/** How far into a result its first record's id is looked for, before all of it is parsed. */
const ID_REACH = 1000;
const MOST_HIDDEN_CHECKS = 64;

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

function takeHiddenCheck({ hiddenChecks }: FactSink, key: Id | string): HiddenCheck | undefined {
  const at = hiddenChecks.findIndex(([own]) => own === key);
  return at < 0 ? undefined : hiddenChecks.splice(at, 1)[0]![1];
}

export function addToolCall(facts: FactSink, { id, name, intent, args, bytes, call, wrapper }: ToolCallFields): void {
  facts.add('toolCall', { id, name, args, bytes, call, wrapper, ...intent });
  // A later look at a check's process gets the rest of its output.
  const check = intent.subject === null ? intent.hiddenCheck : takeHiddenCheck(facts, intent.subject);
  if (check) pushBounded(facts.hiddenChecks, [id, check], MOST_HIDDEN_CHECKS);
}

export type ToolOutcome = Pick<ToolResultFact, 'status'> &
  Partial<Pick<ToolResultFact, 'exitCode' | 'rows' | 'abridged' | 'running' | 'spawned' | 'bytes'>> & {
    /** What a command printed, without the agent's own words around it. It is read only for a hidden check. */
    readonly printed?: Span | string | undefined;
  };

function verdictOf(facts: FactSink, id: Id, { printed, running, spawned, abridged }: ToolOutcome) {
  const check = takeHiddenCheck(facts, id);
  if (!check) return null;
  if (!running && printed !== undefined) return checkVerdict(check, printed, abridged);
  // The rest is still to come. It can be empty though the check has printed errors.
  facts.hiddenChecks.push([spawned ?? id, { ...check, isQuiet: false }]);
  return null;
}

/** `output` is what the tool said. Give `bytes` where the model saw more, such as a header. */
export function addToolResult(facts: FactSink, id: Id, output: Measured | null, outcome: ToolOutcome): void {
  const hash = output && output.bytes > 0 ? output.hash : null;
  const bytes = outcome.bytes ?? output?.bytes;
  facts.add('toolResult', {
    id,
    hash,
    lines: output?.lines,
    ...outcome,
    bytes,
    verdict: verdictOf(facts, id, outcome),
  });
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
  const text = typeof output === 'string' ? output : output.text();
  try {
    const parsed = JSON.parse(text) as object;
    if (isRecord(parsed)) return 1;
    const lists = (Array.isArray(parsed) ? [parsed] : Object.values(parsed)).filter((value): value is unknown[] =>
      Array.isArray(value),
    );
    return lists.flat().filter(isRecord).length || null;
  } catch {
    return null;
  }
}
