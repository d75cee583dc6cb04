import { formatDuration, formatTokens } from '../../format/units';
import { HOUR_MS } from '../../model/calendar';
import { entryOf } from '../../model/collections';
import type { Thread } from '../../model/session';
import { contextTokens, plus } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import type { Stretch } from '../attribution/stretch';
import { atCall, evidenceAt, HAND_OVER, defineDetector, type Detection } from './detector';

const SHORTEST_GAP_MS = HOUR_MS;
const FEWEST_TOKENS = 100_000;
const FEWEST_FILES = 3;
/** A shorter prompt, such as "go ahead", leans on what was said before. */
const FEWEST_WORDS_OF_A_TASK = 20;

/** The turns that touch enough files, and none that an earlier turn touched. */
function turnsOnNewFiles({ toolCalls }: Thread): Set<number> {
  const firstTurns = new Map<string, number>();
  const newFiles = new Map<number, number>();
  for (const { fact, turn } of toolCalls) {
    for (const path of [...fact.reads, ...fact.writes]) {
      const first = firstTurns.get(path);
      if (first === undefined) firstTurns.set(path, turn);
      if (first !== turn) newFiles.set(turn, first === undefined ? (newFiles.get(turn) ?? 0) + 1 : -Infinity);
    }
  }
  // With no file before it, nothing shows that the subject changed.
  const [earliest] = firstTurns.values();
  return new Set([...newFiles].flatMap(([turn, count]) => (count >= FEWEST_FILES && turn !== earliest ? turn : [])));
}

/** The earlier conversation's size at a turn's first call, and its carry through that turn. */
function earlierTalk(ledger: Ledger, first: number): { tokens: number; usd: number | null } {
  const { calls } = ledger.thread;
  const { turn } = calls[first]!;
  const sizes = new Map<Stretch, number>();
  const sizeAt = (call: number) =>
    entryOf(sizes, ledger.stretches[call]!, (stretch) =>
      stretch.tokensWhere((piece) => !ledger.isStanding(piece) && (ledger.contextPieceOf(piece)?.turn ?? turn) < turn),
    );
  let usd: number | null = null;
  for (let call = first; calls[call]?.turn === turn; call++) {
    const prices = ledger.prices[call];
    if (!prices) continue;
    const read = Math.min(sizeAt(call), prices.cached);
    usd = plus(usd, read * prices.read + (sizeAt(call) - read) * prices.fresh);
  }
  return { tokens: Math.round(sizeAt(first)), usd };
}

export const staleContext = defineDetector({
  kind: 'stale-context',
  label: 'Stale context',
  needs: 'toolsTiedToCalls',
  mainOnly: true,
  detect(ledger) {
    const { thread } = ledger;
    const found: Detection[] = [];
    let onNewFiles: Set<number> | undefined;
    thread.calls.forEach(({ fact, turn }, call) => {
      const before = thread.calls[call - 1];
      if (!before || before.turn === turn || ledger.slots[call] === 0) return;
      const gap = fact.time - before.fact.time;
      if (gap < SHORTEST_GAP_MS || contextTokens(fact) < FEWEST_TOKENS) return;
      const { prompt } = thread.turns[turn]!;
      if (prompt?.refersBack) return;
      onNewFiles ??= turnsOnNewFiles(thread);
      if (!onNewFiles.has(turn)) return;
      const { tokens, usd } = earlierTalk(ledger, call);
      found.push({
        subject: 'new task in an old session',
        ...atCall(thread, call),
        message: `After ${formatDuration(gap)} away, a turn worked only on other files and still carried ${formatTokens(tokens)} tokens of the earlier conversation.`,
        tokens,
        shownUsd: usd,
        evidence: [evidenceAt('Last call before', before.fact), evidenceAt('Prompt', prompt ?? fact)],
        action: HAND_OVER,
        isActionable: (prompt?.words ?? 0) >= FEWEST_WORDS_OF_A_TASK,
        details: { gapMs: gap },
      });
    });
    return found;
  },
});
