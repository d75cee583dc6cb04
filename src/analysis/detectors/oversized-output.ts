import { formatTokens } from '../../format/units';
import { joined } from '../../model/collections';
import { nameHash } from '../../model/paths';
import type { Thread, ToolCall } from '../../model/session';
import { sharesOf } from '../attribution/estimates';
import { THRESHOLDS } from '../thresholds';
import { atCall, evidenceOf, instructionAction, shortPath, type Detection, type Detector } from './detector';
import { causeOf, remedyFor, SHOWS_DIFF } from './remedies';

const { generatedTokens, shellTokens, otherTokens, excessTokens } = THRESHOLDS.oversizedOutput;

const GENERATED =
  /(?:^|\/)(?:node_modules|dist|vendor)\/|(?:\.lock|-lock\.(?:json|yaml)|\.min\.(?:js|css)|(?:^|\/)go\.sum)$/;

/** A skill, or a change under review. */
const READ_WHOLE = /(?:\/skill\.md|\.diff|\.patch)$/i;

/** Tells whether a read was the work itself, as of a file that a prompt names or that the thread edits. */
function wantedTest({ turns, toolCalls }: Thread): (path: string) => boolean {
  const named = new Set(joined(turns, ({ prompt }) => prompt?.mentions ?? []));
  const edited = new Set(joined(toolCalls, ({ fact }) => fact.writes));
  return (path) => edited.has(path) || named.has(nameHash(path)) || READ_WHOLE.test(path);
}

/** Reading code through the shell is still reading. */
function allowanceOf({ fact: { role, reads, searches, verb } }: ToolCall): number {
  const isReading = !searches && (reads.length > 0 || SHOWS_DIFF.test(verb ?? ''));
  return role === 'shell' && !isReading ? shellTokens : otherTokens;
}

export const oversizedOutput: Detector = {
  kind: 'oversized-output',
  needs: 'toolsTiedToCalls',
  detect(ledger, session) {
    const { thread, entered } = ledger;
    const found: Detection[] = [];
    let isWanted: ReturnType<typeof wantedTest> | undefined;
    for (const piece of ledger.piecesOfAtLeast(generatedTokens + excessTokens)) {
      const { kind, toolCalls, seenBy } = thread.artifacts[piece]!;
      if (kind !== 'tool_result') continue;
      const shares = sharesOf(toolCalls);
      const share = shares.reduce((a, b) => Math.max(a, b), 0);
      const toolCall = toolCalls[shares.indexOf(share)];
      if (!toolCall?.result || toolCall.result.abridged) continue;
      const { name, role, reads, searches } = toolCall.fact;
      const tokens = entered[piece]! * share;
      const generated = reads.find((path) => GENERATED.test(shortPath(path, session)));
      const allowance = generated === undefined ? allowanceOf(toolCall) : generatedTokens;
      if (tokens < allowance + excessTokens || role === 'skill' || role === 'subagent') continue;
      if (reads.some((path) => (isWanted ??= wantedTest(thread))(path))) continue;
      const path = generated ?? (reads.length === 1 && !searches ? reads[0] : undefined);
      const subject = path === undefined ? causeOf(toolCall) : shortPath(path, session);
      found.push({
        subject,
        ...atCall(thread, toolCall.call ?? seenBy),
        message: `One ${path === undefined ? `${subject} call` : `read of ${subject}`} put ${formatTokens(tokens)} tokens into the context.`,
        tokens: Math.round(tokens),
        claims: [{ of: 'piece', piece, share: (tokens - allowance) / entered[piece]! }],
        evidence: evidenceOf('Tool call', toolCall),
        action: instructionAction(session, remedyFor(toolCall, generated)),
        details: { tool: name, allowance },
      });
    }
    return found;
  },
};
