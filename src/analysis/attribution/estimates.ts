import { isBaseline, type ContextPiece, type Call, type Thread, type ToolCall } from '../../model/session';
import { BYTES_PER_TOKEN, contextTokens } from '../../model/tokens';

const IMAGE_TOKENS = 1500;
/** How many times its estimate a text may turn out to be. */
export const MOST_GROWTH = 2;

export const tokensIn = (bytes: number): number => bytes / BYTES_PER_TOKEN;

/** A call of the conversation itself, whose context is known. Attribution calls it a step. */
export const hasKnownContext = ({ fact }: Call): boolean =>
  fact.purpose === null && !fact.partial && contextTokens(fact) > 0;

/** The tool calls inside one script share its charges by the bytes of their output. */
export function sharesOf(toolCalls: readonly ToolCall[]): number[] {
  const bytes = toolCalls.reduce((sum, { result }) => sum + (result?.bytes ?? 0), 0);
  return toolCalls.map(({ result }) => (bytes > 0 ? (result?.bytes ?? 0) / bytes : 1 / toolCalls.length));
}

/** What each call wrote, and from that how many tokens each piece should be. */
export class Estimates {
  /** Per call: the bytes of its replies and tool calls. */
  readonly visibleBytes: number[];
  private readonly thoughtBytes: number[];
  private readonly thoughts: number[];

  constructor(private readonly thread: Thread) {
    this.visibleBytes = new Array<number>(thread.calls.length).fill(0);
    this.thoughtBytes = this.visibleBytes.slice();
    this.thoughts = this.visibleBytes.slice();
    thread.contextPieces.forEach(({ call, kind, bytes }) => {
      if (call === null) return;
      if (kind !== 'reasoning') this.visibleBytes[call]! += bytes;
      else {
        this.thoughtBytes[call]! += bytes;
        this.thoughts[call]!++;
      }
    });
  }

  /** Reported, else its share by bytes. Logs often shorten or hide it, so it also gets what the rest can't explain. */
  reasoningTokens(call: number): number {
    const { fact } = this.thread.calls[call]!;
    const output = fact.output ?? 0;
    if (fact.reasoning !== null) return Math.min(fact.reasoning, output);
    if (this.thoughts[call] === 0) return 0;
    const visible = this.visibleBytes[call]!;
    const thought = this.thoughtBytes[call]!;
    return Math.max(thought && (output * thought) / (thought + visible), output - MOST_GROWTH * tokensIn(visible));
  }

  tokensOf(contextPiece: ContextPiece): number {
    const { kind, call, bytes } = contextPiece;
    if (kind === 'image') return IMAGE_TOKENS;
    if (kind === 'reasoning' && call !== null) return this.reasoningTokens(call) / this.thoughts[call]!;
    // The baseline is measured as what is left of the first call's context.
    return isBaseline(contextPiece) ? 0 : tokensIn(bytes);
  }
}
