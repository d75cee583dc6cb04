import { Span } from '../../io/json/span';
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

const hashOf = (member: unknown) => (member instanceof Span ? member.hash : hashValue(member));

/** A tool call's arguments, whether they were scanned or parsed. */
export class Arguments {
  private constructor(
    private readonly members: readonly [string, unknown][],
    readonly bytes: number,
  ) {}

  static scanned(members: [string, Span][] = []): Arguments {
    const bytes = members.reduce(
      (sum, [key, span]) => sum + key.length + span.bytes + (span.isText ? 6 : 4),
      members.length === 0 ? 2 : 1,
    );
    return new Arguments(members, bytes);
  }

  /** Anything but an object, such as a patch, is the one argument `input`. */
  static parsed(parsed: unknown, bytes = sizeOfValue(parsed ?? {})): Arguments {
    const isObject = typeof parsed === 'object' && !Array.isArray(parsed);
    return new Arguments(isObject ? Object.entries(parsed ?? {}) : [['input', parsed]], bytes);
  }

  /** Leaves out incidental arguments, except of an MCP tool, whose `description` can be what it is about. */
  hash({ role }: ToolIntent): Hash {
    let sum = 0;
    for (const [key, member] of this.members) {
      if (role === 'mcp' || !INCIDENTAL.has(key)) sum = (sum + hashMember(key, hashOf(member))) | 0;
    }
    return sum;
  }

  value(name: string): unknown {
    const member = this.members.find(([key]) => key === name)?.[1];
    return member instanceof Span ? member.value() : member;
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
