import { formatTokens, plural } from '../../format/units';
import { entryOf } from '../../model/collections';
import type { Hash } from '../../model/facts';
import type { ToolCall } from '../../model/session';
import { sharesOf } from '../attribution/estimates';
import type { Ledger } from '../attribution/ledger';
import type { PieceIndex } from '../attribution/stretch';
import { atCall, evidenceOf, instructionAction, shortPath, defineDetector, type Detection } from './detector';

const FEWEST_TOKENS = 2000;

interface Copy {
  readonly piece: PieceIndex;
  readonly toolCall: ToolCall;
}

interface Repeat extends Copy {
  readonly share: number;
  readonly original: ToolCall;
}

const isFileRead = ({ fact, result }: ToolCall) =>
  fact.reads.length > 0 && fact.action === 'look' && result?.status === 'ok' && !result.abridged;

/** By file, the reads that brought text which the context still held. */
function repeatsByFile(ledger: Ledger): Map<string, Repeat[]> {
  const copies = new Map<Hash, Copy>();
  const repeats = new Map<string, Repeat[]>();
  ledger.thread.contextPieces.forEach(({ kind, toolCalls, seenBy }, piece) => {
    if (kind !== 'tool_result' || ledger.entered[piece] === 0) return;
    for (let i = 0; i < toolCalls.length; i++) {
      const toolCall = toolCalls[i]!;
      if (!isFileRead(toolCall) || toolCall.result!.hash === null) continue;
      const path = toolCall.fact.reads[0]!;
      const earlier = copies.get(toolCall.result!.hash);
      copies.set(toolCall.result!.hash, { piece, toolCall });
      if (earlier?.toolCall.fact.reads[0] !== path || !ledger.holds(earlier.piece, seenBy)) continue;
      const share = sharesOf(toolCalls)[i]!;
      entryOf(repeats, path, () => []).push({ piece, toolCall, share, original: earlier.toolCall });
    }
  });
  return repeats;
}

export const repeatRead = defineDetector({
  kind: 'repeat-read',
  label: 'Repeated read',
  needs: 'toolsTiedToCalls',
  detect: (ledger, session) =>
    [...repeatsByFile(ledger)].flatMap(([path, repeats]): Detection | [] => {
      const tokens = Math.round(repeats.reduce((sum, { piece, share }) => sum + ledger.entered[piece]! * share, 0));
      if (tokens < FEWEST_TOKENS) return [];
      const last = repeats.at(-1)!;
      const name = shortPath(path, session);
      return {
        subject: name,
        ...atCall(ledger.thread, last.toolCall.call ?? 0),
        message: `${name} was read ${plural(repeats.length, 'more time')} while the same text was still in the context, adding ${formatTokens(tokens)} tokens.`,
        tokens,
        claims: repeats.map(({ piece, share }) => ({ of: 'piece', piece, share })),
        evidence: [...evidenceOf('First read', repeats[0]!.original), ...evidenceOf('Last repeat', last.toolCall)],
        action: instructionAction(session, "Don't read a file again unless it has changed since you last read it."),
        // One more look at a file is ordinary care, and so is one after a prompt, as the user may have changed it.
        isActionable: repeats.filter(({ toolCall, original }) => toolCall.turn === original.turn).length > 1,
        details: { file: path, repeats: repeats.length },
      };
    }),
});
