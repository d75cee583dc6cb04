import type { Span } from '../../io/json/span';
import { hashMember, hashValue, sizeOfValue } from '../../io/measure';
import type { Hash, ToolIntent } from '../../model/facts';
import { asNumber, asText } from './json-values';

/** Arguments that only describe a call, or say how long to wait for it and how much of it to show. */
const INCIDENTAL = new Set([
  'description',
  'explanation',
  'justification',
  'timeout',
  'timeout_ms',
  'yield_time_ms',
  'max_output_tokens',
]);

/** A tool call's arguments, whether they were scanned or parsed. */
export class Arguments<V = unknown> {
  private constructor(
    private readonly members: readonly [string, V][],
    readonly bytes: number,
    private readonly hashOf: (member: V) => Hash,
    private readonly decode: (member: V) => unknown,
  ) {}

  static scanned(members: [string, Span][] = []): Arguments {
    const bytes = members.reduce(
      (sum, [key, span]) => sum + key.length + span.bytes + (span.isText ? 6 : 4),
      members.length === 0 ? 2 : 1,
    );
    return new Arguments(
      members,
      bytes,
      (span) => span.hash,
      (span) => span.value(),
    ) as Arguments;
  }

  /** Anything but an object, such as a patch, is the one argument `input`. */
  static parsed(parsed: unknown, bytes = sizeOfValue(parsed ?? {})): Arguments {
    const isObject = typeof parsed === 'object' && !Array.isArray(parsed);
    return new Arguments<unknown>(
      isObject ? Object.entries(parsed ?? {}) : [['input', parsed]],
      bytes,
      hashValue,
      (value) => value,
    );
  }

  /** Leaves out incidental arguments, except of an MCP tool, whose `description` can be what it is about. */
  hash({ role }: ToolIntent): Hash {
    let sum = 0;
    for (const [key, member] of this.members) {
      if (role === 'mcp' || !INCIDENTAL.has(key)) sum = (sum + hashMember(key, this.hashOf(member))) | 0;
    }
    return sum;
  }

  value(name: string): unknown {
    for (const [key, member] of this.members) if (key === name) return this.decode(member);
    return undefined;
  }

  text(name: string): string | undefined {
    return asText(this.value(name));
  }

  /** For an argument whose name differs between versions: the first of them that is there. */
  firstText(names: readonly string[]): string | undefined {
    return names.map((name) => this.text(name)).find((text) => text !== undefined);
  }

  number(name: string): number | undefined {
    return asNumber(this.value(name));
  }
}
