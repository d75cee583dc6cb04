import { formatPercent, formatTokens, formatUsd } from '../../format/units';
import { costAt, modelOf, type Call, type Session, type Thread } from '../../model/session';
import { contextTokens, sumOf } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { SOURCES } from '../attribution/receipt';
import { BASELINE, type PieceIndex } from '../attribution/stretch';
import { modelsWithUnknownWindow } from '../context';
import {
  atCall,
  compactAction,
  evidenceAt,
  isAttended,
  shortPath,
  toolLabel,
  defineDetector,
  type Detection,
} from './detector';

const FULL_SHARE = 0.8;
const MOST_PIECES = 3;
/** With fewer calls to come before the end or a compaction, compacting saves little. */
const FEWEST_CALLS_TO_COME = 10;

const isFull = ({ fact, window }: Call) => window !== null && contextTokens(fact) >= FULL_SHARE * window;

function nameOf(ledger: Ledger, piece: PieceIndex, session: Session): string {
  const contextPiece = ledger.contextPieceOf(piece);
  if (!contextPiece) return piece === BASELINE ? SOURCES.baseline : SOURCES.unlogged;
  const [toolCall] = contextPiece.toolCalls;
  const path = toolCall?.fact.reads[0] ?? toolCall?.fact.writes[0] ?? contextPiece.label;
  return path === null ? (toolCall ? toolLabel(toolCall) : contextPiece.kind) : shortPath(path, session);
}

function largestPieces(ledger: Ledger, call: number, session: Session) {
  const stretch = ledger.stretches[call]!;
  const sizes = stretch.ends.slice(0, ledger.slots[call]).map((_, slot) => stretch.sizeOf(slot));
  return Array.from({ length: Math.min(MOST_PIECES, sizes.length) }, () => {
    const tokens = sizes.reduce((a, b) => Math.max(a, b));
    const slot = sizes.indexOf(tokens);
    sizes[slot] = 0;
    return { source: nameOf(ledger, stretch.pieces[slot]!, session), tokens: Math.round(tokens) };
  });
}

/** What the call cost beyond the same tokens at the rates of the shorter call before it. */
function surchargeOf({ fact, rates, longContext }: Call, shorter: Call | undefined): number | null {
  if (!longContext || !rates || !shorter?.rates || shorter.longContext || shorter.fact.model !== fact.model)
    return null;
  return costAt(rates, fact) - costAt(shorter.rates, fact);
}

/** The calls that went on with this context. */
function callsToCome({ calls, marks }: Thread, index: number): readonly Call[] {
  const compaction = marks.find(({ fact, afterCalls }) => fact.kind === 'compaction' && afterCalls > index);
  return calls.slice(index + 1, compaction?.afterCalls);
}

function pressureAt(ledger: Ledger, index: number, share: number | null, session: Session): Detection {
  const { thread, prices } = ledger;
  const call = thread.calls[index]!;
  const tokens = contextTokens(call.fact);
  const price = prices[index];
  const carryUsd = price
    ? tokens * (price.cached > 0 || (call.fact.cacheWrite ?? 0) > 0 ? price.read : price.fresh)
    : null;
  const reached = call.longContext
    ? `${formatTokens(tokens)} tokens, where a more expensive long-context price applies`
    : `${formatPercent(share)} of the window`;
  const cause = call.longContext ? 'long-context price' : 'nearly full';
  const [shorter, toCome] = [thread.calls[index - 1], callsToCome(thread, index)];
  const totalSurchargeUsd = sumOf([call, ...toCome], (one) => surchargeOf(one, shorter));
  const carry = carryUsd === null ? '' : `, and cost ${formatUsd(carryUsd)} a call to carry`;
  const surcharge = totalSurchargeUsd === null ? '' : ` That price added ${formatUsd(totalSurchargeUsd)} in all.`;
  return {
    subject: cause,
    cause,
    ...atCall(thread, index),
    message: `The context reached ${reached}${carry}.${surcharge}`,
    tokens,
    shownUsd: totalSurchargeUsd ?? carryUsd,
    evidence: [evidenceAt('Call', call.fact)],
    action: compactAction(session, 'between tasks'),
    isActionable: isAttended(thread, session) && toCome.length >= FEWEST_CALLS_TO_COME,
    details: {
      share,
      largest: largestPieces(ledger, index, session),
      surchargeUsd: surchargeOf(call, shorter),
    },
  };
}

export const contextPressure = defineDetector({
  kind: 'context-pressure',
  label: 'Full context',
  mainOnly: true,
  detect(ledger, session) {
    const { calls, marks } = ledger.thread;
    if (!calls.some((call) => call.longContext || isFull(call))) return [];
    const unknownWindow = modelsWithUnknownWindow(calls);
    const compactions = new Set(marks.filter(({ fact }) => fact.kind === 'compaction').map((mark) => mark.afterCalls));
    const found: Detection[] = [];
    let hasFired = false;
    calls.forEach((call, index) => {
      if (compactions.has(index)) hasFired = false;
      if (hasFired || ledger.slots[index] === 0) return;
      const share = call.window && !unknownWindow.has(modelOf(call)) ? contextTokens(call.fact) / call.window : null;
      hasFired = call.longContext || (share !== null && isFull(call));
      if (hasFired) found.push(pressureAt(ledger, index, share, session));
    });
    return found;
  },
});
