import { formatTokens } from '../../format/units';
import { joined } from '../../model/collections';
import { nameHash } from '../../model/paths';
import type { Thread, ToolCall } from '../../model/session';
import { sharesOf } from '../attribution/estimates';
import { atCall, evidenceOf, instructionAction, shortPath, defineDetector, type Detection } from './detector';
import { causeOf, remedyFor, SHOWS_DIFF } from './remedies';

/** How many tokens a result may have. */
const ALLOWANCE = { generated: 2000, shell: 5000, other: 10_000 };
const FEWEST_EXCESS_TOKENS = 1000;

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
  return role === 'shell' && !isReading ? ALLOWANCE.shell : ALLOWANCE.other;
}

export const oversizedOutput = defineDetector({
  kind: 'oversized-output',
  label: 'Oversized output',
  needs: 'toolsTiedToCalls',
  detect(ledger, session) {
    const { thread, entered } = ledger;
    const found: Detection[] = [];
    const large = ledger.piecesOfAtLeast(ALLOWANCE.generated + FEWEST_EXCESS_TOKENS);
    if (large.length === 0) return [];
    const isWanted = wantedTest(thread);
    for (const piece of large) {
      const { kind, toolCalls, seenBy } = thread.artifacts[piece]!;
      if (kind !== 'tool_result') continue;
      const shares = sharesOf(toolCalls);
      const share = shares.reduce((a, b) => Math.max(a, b), 0);
      const toolCall = toolCalls[shares.indexOf(share)];
      if (!toolCall?.result || toolCall.result.abridged) continue;
      const { name, role, reads, searches } = toolCall.fact;
      const tokens = entered[piece]! * share;
      const generated = reads.find((path) => GENERATED.test(shortPath(path, session)));
      const allowance = generated === undefined ? allowanceOf(toolCall) : ALLOWANCE.generated;
      if (tokens < allowance + FEWEST_EXCESS_TOKENS || role === 'skill' || role === 'subagent') continue;
      if (reads.some(isWanted)) continue;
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
});
