import { formatTokens } from '../../format/units';
import { baseName, nameHash } from '../../model/paths';
import type { Session, Thread, ToolCall } from '../../model/session';
import { sharesOf } from '../attribution/estimates';
import { THRESHOLDS } from '../thresholds';
import { atCall, evidenceOf, instructionAction, shortPath, toolLabel, type Detection, type Detector } from './detector';

const { generatedTokens, shellTokens, otherTokens } = THRESHOLDS.oversizedOutput;

const GENERATED =
  /(?:^|\/)(?:node_modules|dist|vendor)\/|(?:\.lock|-lock\.(?:json|yaml)|\.min\.(?:js|css)|(?:^|\/)go\.sum)$/;

/** Commands whose output has a shorter form. */
const QUIET_FORMS: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:git (?:diff|show)|gh pr)/,
    'Look at a diff with `--stat` or `--name-only` first, then only at the files that matter.',
  ],
  [/^git log/, 'Run `git log` with `--oneline` and `-n`.'],
  [
    /^(?:rg|grep|git grep)$/,
    'Search with `-l` or `-c` first, and narrow the pattern or path before you print matches.',
  ],
  [/^(?:find|ls|tree|fd)$/, 'List files one folder at a time, or pipe the list through `head`.'],
  [/^pytest/, 'Run `pytest` with `-q --tb=short`.'],
  [/^go test/, 'Run `go test` without `-v`, and with `-run` when you look into one failure.'],
  [/^cargo /, 'Run `cargo` with `--quiet --message-format=short`.'],
];

function remedy({ fact }: ToolCall, generated: string | undefined): string {
  if (generated !== undefined) return `Don't read generated files such as ${baseName(generated)} whole: search them.`;
  if (fact.reads.length > 0) return 'Search a long file first, then read only the lines that you need.';
  if (fact.verb === null) return `Ask ${fact.name} for less at a time: use its filters and limits.`;
  return (
    QUIET_FORMS.find(([verbs]) => verbs.test(fact.verb!))?.[1] ??
    `Send the output of \`${fact.verb}\` to a file, and read only its end or what a search finds in it.`
  );
}

/** Tells whether a read was the work itself: of a file that a prompt names, or that the thread edits. */
function wantedTest({ turns, toolCalls }: Thread): (toolCall: ToolCall) => boolean {
  const named = new Set(turns.flatMap(({ prompt }) => prompt?.mentions ?? []));
  const edited = new Set(toolCalls.flatMap(({ fact }) => fact.writes));
  return ({ fact }) =>
    fact.reads.some((path) => edited.has(path) || named.has(nameHash(path)) || /\/skill\.md$/i.test(path));
}

function allowanceOf({ fact }: ToolCall, session: Session): { allowance: number; generated?: string } {
  const generated = fact.reads.find((path) => GENERATED.test(shortPath(path, session)));
  if (generated !== undefined) return { allowance: generatedTokens, generated };
  return { allowance: fact.role === 'shell' ? shellTokens : otherTokens };
}

export const oversizedOutput: Detector = {
  kind: 'oversized-output',
  needs: 'toolsTiedToCalls',
  detect({ thread, entered }, session) {
    const found: Detection[] = [];
    let isWanted: ReturnType<typeof wantedTest> | undefined;
    thread.artifacts.forEach(({ kind, toolCalls, seenBy }, piece) => {
      if (kind !== 'tool_result' || entered[piece]! <= generatedTokens) return;
      const shares = sharesOf(toolCalls);
      const share = shares.reduce((a, b) => Math.max(a, b), 0);
      const toolCall = toolCalls[shares.indexOf(share)];
      if (!toolCall?.result || toolCall.result.abridged) return;
      const { role, reads } = toolCall.fact;
      const tokens = entered[piece]! * share;
      const { allowance, generated } = allowanceOf(toolCall, session);
      if (tokens <= allowance || role === 'skill' || role === 'subagent') return;
      if ((isWanted ??= wantedTest(thread))(toolCall)) return;
      const path = generated ?? (reads.length === 1 ? reads[0] : undefined);
      const subject = path === undefined ? toolLabel(toolCall) : shortPath(path, session);
      found.push({
        ...atCall(thread, toolCall.call ?? seenBy),
        subject,
        message: `One ${path === undefined ? `${subject} call` : `read of ${subject}`} put ${formatTokens(tokens)} tokens into the context.`,
        tokens: Math.round(tokens),
        claims: [{ of: 'piece', piece, share: (tokens - allowance) / entered[piece]! }],
        evidence: evidenceOf('Tool call', toolCall),
        action: instructionAction(session, remedy(toolCall, generated)),
        details: { tool: toolCall.fact.name, allowance },
      });
    });
    return found;
  },
};
