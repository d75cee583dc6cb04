import { formatTokens, plural } from '../../format/units';
import { groupBy } from '../../model/collections';
import type { Session } from '../../model/session';
import { sumOf } from '../../model/tokens';
import { tokensIn } from '../attribution/estimates';
import type { Ledger } from '../attribution/ledger';
import { standingOf, standingTokens } from '../attribution/standing';
import { THRESHOLDS } from '../thresholds';
import { atCall, evidenceAt, shortPath, type Detection, type Detector } from './detector';

const MOST_LISTED = 10;

/** The instruction files, servers and skills that are known to be in every call, the largest first. */
function contentsOf(ledger: Ledger, session: Session): string[] {
  const { file, server, skill } = standingOf(session, [ledger]);
  const skills = { name: plural(skill.length, 'skill description'), tokens: sumOf(skill, ({ tokens }) => tokens) };
  return [
    ...file.map(({ name, tokens }) => ({ name: shortPath(name, session), tokens })),
    ...server.map(({ name, tokens }) => ({ name: `MCP server ${name}`, tokens })),
    skills,
  ]
    .filter(({ tokens }) => tokens)
    .sort((a, b) => b.tokens! - a.tokens!)
    .slice(0, MOST_LISTED)
    .map(({ name, tokens }) => `${name}: ${formatTokens(tokens)} tokens`);
}

export const systemPromptTax: Detector = {
  kind: 'system-prompt-tax',
  needs: 'toolsTiedToCalls',
  mainOnly: true,
  detect(ledger, session) {
    const { thread, firstStep, stretches, slots } = ledger;
    const tokens = standingTokens(session, ledger);
    if (tokens === null || tokens < THRESHOLDS.systemPromptTax.tokens) return [];
    const pieces = stretches[firstStep]!.pieces.slice(0, slots[firstStep]).filter((piece) => ledger.isStanding(piece));
    const contents = contentsOf(ledger, session);
    const request = `Every call in this project starts with ${formatTokens(tokens)} tokens. List the instruction files, MCP servers, plugins and skills that you load at the start, and say which this project could do without.`;
    return [
      {
        subject: session.agent.name,
        ...atCall(thread, firstStep),
        message: `Every call carried ${formatTokens(tokens)} tokens of system prompt, tool definitions and instructions.`,
        tokens,
        shownUsd: sumOf(pieces, (piece) => ledger.carryUsd(piece)),
        evidence: [evidenceAt('First call', thread.calls[firstStep]!.fact)],
        action: {
          type: 'copy',
          label: 'Copy what is known to be in it, with a request to trim it',
          text: [request, ...contents].join('\n- '),
        },
        details: {},
      },
    ];
  },
};

export const heavyInstructions: Detector = {
  kind: 'heavy-instructions',
  needs: 'toolsTiedToCalls',
  mainOnly: true,
  detect(ledger, session) {
    const { artifacts, calls } = ledger.thread;
    const { tokens: fewest } = THRESHOLDS.heavyInstructions;
    const heavy = ledger.piecesOfAtLeast(fewest).filter((piece) => {
      const { part, label, bytes } = artifacts[piece]!;
      return part === 'file' && label !== null && tokensIn(bytes) >= fewest;
    });
    return [...groupBy(heavy, (piece) => artifacts[piece]!.label!)].map(([path, copies]): Detection => {
      const { bytes, seenBy, at } = artifacts[copies[0]!]!;
      const name = shortPath(path, session);
      const tokens = Math.round(tokensIn(bytes));
      return {
        subject: name,
        ...atCall(ledger.thread, Math.min(seenBy, calls.length - 1)),
        message: `${name} adds about ${formatTokens(tokens)} tokens to every call.`,
        tokens,
        shownUsd: sumOf(copies, (piece) => ledger.carryUsd(piece)),
        evidence: [evidenceAt('Instructions as sent', at)],
        action: { type: 'open-file', label: 'Open the file', path },
        details: { file: path },
      };
    });
  },
};
