import { formatPercent, formatTokens, formatUsd } from '../../format/units';
import { costAt, type Call, type Session } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { SOURCES } from '../attribution/receipt';
import { BASELINE, type Piece } from '../attribution/stretch';
import { THRESHOLDS } from '../thresholds';
import { atCall, compactAction, evidenceAt, shortPath, toolLabel, type Detection, type Detector } from './detector';

const MOST_PIECES = 3;

function nameOf(ledger: Ledger, piece: Piece, session: Session): string {
  const artifact = ledger.artifactOf(piece);
  if (!artifact) return piece === BASELINE ? SOURCES.baseline : SOURCES.unlogged;
  const [toolCall] = artifact.toolCalls;
  const path = toolCall?.fact.reads[0] ?? toolCall?.fact.writes[0] ?? artifact.label;
  return path === null ? (toolCall ? toolLabel(toolCall) : artifact.kind) : shortPath(path, session);
}

function largestPieces(ledger: Ledger, call: number, session: Session) {
  const stretch = ledger.stretches[call]!;
  return stretch.pieces
    .slice(0, ledger.slots[call])
    .map((piece, slot) => ({ piece, tokens: Math.round(stretch.sizeOf(slot)) }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, MOST_PIECES)
    .map(({ piece, tokens }) => ({ source: nameOf(ledger, piece, session), tokens }));
}

/** What the call cost beyond the same tokens at the rates of the shorter call before it. */
function surchargeOf({ fact, rates, longContext }: Call, shorter: Call | undefined): number | null {
  if (!longContext || !rates || !shorter?.rates || shorter.longContext || shorter.fact.model !== fact.model)
    return null;
  return costAt(rates, fact) - costAt(shorter.rates, fact);
}

function pressureAt(ledger: Ledger, index: number, share: number | null, session: Session): Detection {
  const { thread, prices } = ledger;
  const call = thread.calls[index]!;
  const tokens = contextTokens(call.fact);
  const price = prices[index];
  const carryUsd = price ? tokens * (price.cached > 0 ? price.read : price.fresh) : null;
  const reached = call.longContext
    ? `${formatTokens(tokens)} tokens, where a dearer long-context price applies`
    : `${formatPercent(share)} of the window`;
  return {
    ...atCall(thread, index),
    subject: call.longContext ? 'long-context price' : 'nearly full',
    message: `The context reached ${reached}${carryUsd === null ? '' : `, and cost ${formatUsd(carryUsd)} a call to carry`}.`,
    tokens,
    shownUsd: carryUsd,
    evidence: [evidenceAt('Call', call.fact)],
    action: compactAction(session, 'between tasks'),
    details: {
      share,
      largest: largestPieces(ledger, index, session),
      surchargeUsd: surchargeOf(call, thread.calls[index - 1]),
    },
  };
}

export const contextPressure: Detector = {
  kind: 'context-pressure',
  mainOnly: true,
  detect(ledger, session) {
    const { calls, marks } = ledger.thread;
    const steps = (test: (call: Call) => boolean) => calls.filter((call, i) => ledger.slots[i] && test(call));
    // A context above the window shows that the model ran with a larger one, of unknown size.
    const outgrown = new Set(
      steps(({ fact, window }) => contextTokens(fact) > (window ?? Infinity)).map(({ fact }) => fact.model),
    );
    const compactions = new Set(marks.filter(({ fact }) => fact.kind === 'compaction').map((mark) => mark.afterCalls));
    const found: Detection[] = [];
    let hasFired = false;
    calls.forEach(({ fact, window, longContext }, index) => {
      if (compactions.has(index)) hasFired = false;
      if (hasFired || ledger.slots[index] === 0) return;
      const share = window && !outgrown.has(fact.model) ? contextTokens(fact) / window : null;
      hasFired = longContext || (share ?? 0) >= THRESHOLDS.contextPressure.share;
      if (hasFired) found.push(pressureAt(ledger, index, share, session));
    });
    return found;
  },
};
