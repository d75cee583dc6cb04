import type { Measured } from '../../io/measure';
import type { FactSink, Hash, Id, ToolIntent, ToolResultFact } from '../../model/facts';

const MOST_JSON_BYTES = 1 << 20;

export interface ToolUse {
  readonly id: Id;
  readonly name: string;
  readonly intent: ToolIntent;
  readonly args: Hash;
  /** Null inside a script. */
  readonly bytes: number | null;
  readonly call?: Id | null;
  readonly wrapper?: Id;
}

export function addToolCall(facts: FactSink, { id, name, intent, args, bytes, call, wrapper }: ToolUse): void {
  facts.add('toolCall', { id, name, args, bytes, call, wrapper, ...intent });
}

export type ToolOutcome = Pick<ToolResultFact, 'status'> &
  Partial<Pick<ToolResultFact, 'exitCode' | 'rows' | 'abridged' | 'running' | 'spawned' | 'bytes'>>;

/** `output` is what the tool said. Give `bytes` where the model saw more, such as a header. */
export function addToolResult(facts: FactSink, id: Id, output: Measured | null, outcome: ToolOutcome): void {
  const { status, exitCode, rows, abridged, running, spawned, bytes = output?.bytes } = outcome;
  const hash = output && output.bytes > 0 ? output.hash : null;
  facts.add('toolResult', {
    id,
    status,
    exitCode,
    bytes,
    hash,
    lines: output?.lines,
    rows,
    abridged,
    running,
    spawned,
  });
}

const isRecord = (value: unknown) =>
  typeof value === 'object' && value !== null && ['id', 'uuid', 'key', 'number', '_id'].some((key) => key in value);

/** How many records with an id a JSON result lists, or null if it is no such result. */
export function recordsIn(
  output: { startsWith(prefix: string): boolean; text(): string; bytes: number } | string,
): number | null {
  if (!output.startsWith('[') && !output.startsWith('{')) return null;
  if ((typeof output === 'string' ? output.length : output.bytes) > MOST_JSON_BYTES) return null;
  const text = (typeof output === 'string' ? output : output.text()).trimEnd();
  if (text === '[]') return 0;
  if (!/[\]}]/.test(text.slice(-1)) || !/"(?:_?id|uuid|key|number)"\s*:/.test(text)) return null;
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
