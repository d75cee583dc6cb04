import { formatTokens } from '../../format/units';
import { joined } from '../../model/collections';
import { nameHash, baseName } from '../../model/paths';
import type { Thread, ToolCall } from '../../model/session';
import { sharesOf } from '../attribution/estimates';
import {
  atCall,
  evidenceOf,
  instructionAction,
  shortPath,
  defineDetector,
  toolLabel,
  type Detection,
} from './detector';

/** How many tokens a result may have. */
const ALLOWANCE = { generated: 2000, shell: 5000, other: 10_000 };
const FEWEST_EXCESS_TOKENS = 1000;
/** From this size, output is clearly more than was wanted. Most agents cut a command's output short of the second. */
const FEWEST_TOKENS_OF_NOISE = { check: 7500, search: 15_000 };

/** A dependency's source, as under `vendor` or `node_modules`, is read on purpose like any other. */
const GENERATED =
  /^(?!.*\b(?:node_modules|vendor)\/)(?:.*\/)?dist\/|(?:\.lock|-lock\.(?:json|yaml)|\.min\.(?:js|css)|(?:^|\/)go\.sum)$/;

/** A skill, or a change under review. */
const READ_WHOLE = /(?:\/skill\.md|\.diff|\.patch)$/i;

const SHOWS_DIFF = /^(?:git (?:diff|show)|gh pr diff)$/;

const SEARCHES_OR_LISTS = /^(?:rg|grep|git grep|find|fd|ls|tree)$/;

/** A command of several parts is logged by its first, and these only print a heading. */
const HEADINGS = /^(?:echo|printf|pwd)$/;

/** Causes whose output has a shorter form. */
const QUIET_FORMS: readonly (readonly [RegExp, string])[] = [
  [/^search$/, 'Search for file names or counts first, leave out generated folders, and narrow the pattern.'],
  [/^shell$/, 'Keep the output of shell commands short: filter it, or send it to a file and search that.'],
  [SHOWS_DIFF, 'Look at a diff with `--stat` or `--name-only` first, then only at the files that matter.'],
  [/^git log/, 'Run `git log` with `--oneline` and `-n`.'],
  [/^(?:ls|tree)$/, 'List files one folder at a time, or pipe the list through `head`.'],
  [/^pytest/, 'Run `pytest` with `-q --tb=short`.'],
  [/^go test/, 'Keep the output of `go test` short: leave out `-v`, narrow it with `-run`, and read only its end.'],
  [/^cargo (?:build|check|clippy|test)/, 'Run `cargo` with `--quiet --message-format=short`.'],
];

/** What printed so much. Of a command's parts, a search is the likeliest. */
function causeOf(toolCall: ToolCall): string {
  const label = toolLabel(toolCall);
  return toolCall.fact.searches ? 'search' : HEADINGS.test(label) ? 'shell' : label;
}

/** An instruction that would have kept a tool call's output short. */
function remedyFor(toolCall: ToolCall, generated: string | undefined): string {
  const { action, reads, searches, verb } = toolCall.fact;
  if (generated !== undefined) return `Don't read generated files such as ${baseName(generated)} whole: search them.`;
  if (reads.length > 0 && !searches) return 'Search a long file first, then read only the lines that you need.';
  const cause = causeOf(toolCall);
  const quietForm = QUIET_FORMS.find(([causes]) => causes.test(cause));
  if (quietForm) return quietForm[1];
  // In a chain such as `npm ci && npm test`, the check is not the part that gives the verb.
  if (action === 'check') return 'Send the output of tests, builds and linters to a file, and read only its end.';
  return verb === null
    ? `Ask ${cause} for less at a time: use its filters and limits.`
    : `Send the output of \`${cause}\` to a file, and read only its end or what a search finds in it.`;
}

/** Output that was mostly not what the agent was after. A file, a diff, an issue or errors may be needed whole. */
function isNoise({ fact, result }: ToolCall, tokens: number): boolean {
  const { action, reads, role, statusLost } = fact;
  const verb = fact.verb ?? '';
  if (reads.length > 0 || SHOWS_DIFF.test(verb) || result?.status !== 'ok') return false;
  if (action === 'check') return !statusLost && !result.running && tokens >= FEWEST_TOKENS_OF_NOISE.check;
  // A search further down a chain of commands may have printed little of it.
  return (role === 'search' || SEARCHES_OR_LISTS.test(verb)) && tokens >= FEWEST_TOKENS_OF_NOISE.search;
}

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
      const { kind, toolCalls, seenBy } = thread.contextPieces[piece]!;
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
        cause: path === undefined ? subject : generated === undefined ? 'long files' : 'generated files',
        ...atCall(thread, toolCall.call ?? seenBy),
        message: `One ${path === undefined ? `${subject} call` : `read of ${subject}`} put ${formatTokens(tokens)} tokens into the context.`,
        tokens: Math.round(tokens),
        claims: [{ of: 'piece', piece, share: (tokens - allowance) / entered[piece]! }],
        evidence: evidenceOf('Tool call', toolCall),
        action: instructionAction(session, remedyFor(toolCall, generated)),
        isActionable: generated === undefined ? isNoise(toolCall, tokens) : reads.length === 1,
        details: { tool: name, allowance },
      });
    }
    return found;
  },
});
