import { formatTokens, plural } from '../../format/units';
import { DAY_MS } from '../../model/calendar';
import { groupBy } from '../../model/collections';
import type { Observation } from '../../model/finding';
import type { Session, SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import { tokensIn } from '../attribution/estimates';
import type { Ledger } from '../attribution/ledger';
import { standingOf, standingTokens } from '../attribution/standing';
import {
  atCall,
  evidenceAt,
  shortPath,
  defineDetector,
  FEWEST_TOKENS_TO_TRIM,
  SMALL_USD,
  type Detection,
} from './detector';

const LARGE_START_TOKENS = 40_000;
const COMPARED_MS = 30 * DAY_MS;
const HEAVY_FILE_TOKENS = 2500;
/** If the log names less of a starting context, trimming what it names leaves the start about as large. */
const LEAST_KNOWN_SHARE = 0.25;
const MOST_LISTED = 10;

/** The instruction files, servers and skills that are known to be in every call, the largest first. */
function contentsOf(ledger: Ledger, session: Session) {
  const { file, server, skill } = standingOf(session, [ledger]);
  const skills = { name: plural(skill.length, 'skill description'), tokens: sumOf(skill, ({ tokens }) => tokens) };
  return [
    ...file.map(({ name, tokens }) => ({ name: shortPath(name, session), tokens })),
    ...server.map(({ name, tokens }) => ({ name: `MCP server ${name}`, tokens })),
    skills,
  ]
    .filter(({ tokens }) => tokens)
    .sort((a, b) => b.tokens! - a.tokens!);
}

export const systemPromptTax = defineDetector({
  kind: 'system-prompt-tax',
  label: 'Large starting context',
  needs: 'toolsTiedToCalls',
  mainOnly: true,
  detect(ledger, session) {
    const { thread, firstStep, stretches, slots } = ledger;
    const tokens = standingTokens(session, ledger);
    if (tokens === null || tokens < LARGE_START_TOKENS) return [];
    const pieces = stretches[firstStep]!.pieces.slice(0, slots[firstStep]).filter((piece) => ledger.isStanding(piece));
    const contents = contentsOf(ledger, session);
    const usd = sumOf(pieces, (piece) => ledger.entryAndCarryUsd(piece));
    // The rest is the agent's own, as far as the log shows.
    const knownShare = (sumOf(contents, (item) => item.tokens) ?? 0) / tokens;
    const listed = contents.slice(0, MOST_LISTED).map((item) => `${item.name}: ${formatTokens(item.tokens)} tokens`);
    const request = `Every call in this project starts with ${formatTokens(tokens)} tokens. List the instruction files, MCP servers, plugins and skills that you load at the start, and say which this project could do without.`;
    return [
      {
        subject: session.agent.name,
        cause: session.agent.name,
        ...atCall(thread, firstStep),
        message: `Every call carried ${formatTokens(tokens)} tokens of system prompt, tool definitions and instructions.`,
        tokens,
        shownUsd: usd,
        isActionable: knownShare >= LEAST_KNOWN_SHARE && (usd ?? 0) * knownShare >= SMALL_USD,
        evidence: [evidenceAt('First call', thread.calls[firstStep]!.fact)],
        action: {
          type: 'copy',
          label: 'Copy what is known to be in it, with a request to trim it',
          text: [request, ...listed].join('\n- '),
        },
        details: {},
      },
    ];
  },
});

/** For each of these sessions, oldest first, the smallest starting context among those of the 30 days up to it. */
export function smallestStarts(
  starts: readonly { key: SessionKey; time: number; tokens: number | null }[],
): Map<SessionKey, number> {
  const smallest = new Map<SessionKey, number>();
  const rising: { time: number; tokens: number }[] = [];
  let oldest = 0;
  for (const { key, time, tokens } of starts) {
    if (tokens === null) continue;
    while (rising.length > oldest && rising.at(-1)!.tokens >= tokens) rising.pop();
    rising.push({ time, tokens });
    while (time - rising[oldest]!.time > COMPARED_MS) oldest++;
    smallest.set(key, rising[oldest]!.tokens);
  }
  return smallest;
}

/** Tells a large starting context how small it has been. */
export function withSmallestStart<Found extends Observation>(finding: Found, smallestTokens: number): Found {
  const beside = `, where this agent's leanest start in 30 days had ${formatTokens(smallestTokens)}.`;
  const message = smallestTokens < finding.tokens! ? finding.message.slice(0, -1) + beside : finding.message;
  return { ...finding, message, smallestTokens };
}

export const heavyInstructions = defineDetector({
  kind: 'heavy-instructions',
  label: 'Long instructions',
  needs: 'toolsTiedToCalls',
  mainOnly: true,
  detect(ledger, session) {
    const { contextPieces, calls } = ledger.thread;
    const heavy = ledger.piecesOfAtLeast(HEAVY_FILE_TOKENS).filter((piece) => {
      const { part, label, bytes } = contextPieces[piece]!;
      return part === 'file' && label !== null && tokensIn(bytes) >= HEAVY_FILE_TOKENS;
    });
    return [...groupBy(heavy, (piece) => contextPieces[piece]!.label!)].map(([path, copies]): Detection => {
      const { bytes, seenBy, at } = contextPieces[copies[0]!]!;
      const name = shortPath(path, session);
      const tokens = Math.round(tokensIn(bytes));
      return {
        subject: name,
        cause: name,
        ...atCall(ledger.thread, Math.min(seenBy, calls.length - 1)),
        message: `${name} adds about ${formatTokens(tokens)} tokens to every call.`,
        tokens,
        shownUsd: sumOf(copies, (piece) => ledger.entryAndCarryUsd(piece)),
        evidence: [evidenceAt('Instructions as sent', at)],
        action: { type: 'open-file', label: 'Open the file', path },
        isActionable: tokens >= FEWEST_TOKENS_TO_TRIM,
        details: { file: path },
      };
    });
  },
});
