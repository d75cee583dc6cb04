// What a session's calls carry before anyone has typed a word: instruction files, and the servers and skills on offer.
import { entryOf } from '../../model/collections';
import { baseName } from '../../model/paths';
import type { Session, Spend } from '../../model/session';
import { plus } from '../../model/tokens';
import { tokensIn } from './estimates';
import type { Ledger } from './ledger';
import { BASELINE } from './stretch';

export type StandingKind = 'file' | 'server' | 'skill';

export interface StandingItem {
  /** A file's path, or a server's or skill's name. */
  readonly name: string;
  /** In one call. */
  tokens: number | null;
  /** Over all calls. */
  costUsd: number | null;
  uses: number;
}

export interface Standing extends Record<StandingKind, readonly StandingItem[]> {
  /** The baseline and instructions of the main thread's first call. Null for a fork, or a log that starts midway. */
  readonly tokens: number | null;
}

/** A skill is logged by its name or by its folder. */
export const skillName = (label: string): string =>
  baseName(label.replace(/[\\/]SKILL\.md$/i, '').replaceAll('\\', '/'));

export function standingTokens(session: Session, ledger: Ledger): number | null {
  const { thread, firstStep, stretches, slots } = ledger;
  const first = thread.calls[firstStep];
  if (!first || session.parent !== null || !thread.turns[first.turn]?.prompt || first.turn > firstStep + 1) return null;
  let tokens = 0;
  for (let slot = 0; slot < slots[firstStep]!; slot++) {
    const piece = stretches[firstStep]!.pieces[slot]!;
    const contextPiece = ledger.contextPieceOf(piece);
    if (
      contextPiece &&
      (contextPiece.inherited || contextPiece.kind === 'summary' || contextPiece.kind === 'tool_result')
    )
      return null;
    if (ledger.isStanding(piece)) tokens += stretches[firstStep]!.sizeOf(slot);
  }
  return Math.round(tokens);
}

const rounded = (value: number | null, steps: number) => (value === null ? null : Math.round(value * steps) / steps);

const blankItem = (name: string): StandingItem => ({ name, tokens: null, costUsd: null, uses: 0 });

export function standingOf(
  session: Session,
  ledgers: readonly Ledger[],
  includes?: (spend: Spend) => boolean,
): Standing {
  const noItems = () => new Map<string, StandingItem>();
  const items = { file: noItems(), server: noItems(), skill: noItems() };
  const itemOf = (kind: StandingKind, name: string) => entryOf(items[kind], name, blankItem);

  function add(kind: StandingKind, name: string, tokens: number | null, usd: number | null): void {
    const item = itemOf(kind, name);
    if (tokens !== null) item.tokens = Math.max(item.tokens ?? 0, Math.round(tokens));
    item.costUsd = rounded(plus(item.costUsd, usd), 1e7);
  }

  function countIfSkill(path: string): void {
    if (path.endsWith('/SKILL.md') || path.endsWith('/skill.md')) itemOf('skill', skillName(path)).uses++;
  }

  for (const ledger of ledgers) {
    const { contextPieces, marks, toolCalls, turns } = ledger.thread;
    contextPieces.forEach(({ part, label, bytes, toolCalls: owners }, piece) => {
      if (label === null) return;
      if (part === 'file') add('file', label, tokensIn(bytes), ledger.entryAndCarryUsd(piece, 0, includes));
      if (part === 'skill' && owners.length === 0) itemOf('skill', skillName(label)).uses++;
    });
    // A definition stands at the front of the context, and so pays what a token of the baseline pays.
    const baselineTokens = ledger.tokensAt(BASELINE, ledger.firstStep);
    const baselineFrom = new Map<number, number | null>();
    const carryFrom = (call: number) => ledger.entryAndCarryUsd(BASELINE, call, includes);
    marks.forEach(({ fact, afterCalls }) => {
      if ((fact.kind !== 'server-offered' && fact.kind !== 'skill-offered') || fact.label === null) return;
      const tokens = fact.amount === null ? null : tokensIn(fact.amount);
      const baselineUsd = entryOf(baselineFrom, afterCalls, carryFrom);
      const usd = tokens === null || baselineUsd === null ? null : baselineUsd * Math.min(1, tokens / baselineTokens);
      add(fact.kind === 'server-offered' ? 'server' : 'skill', fact.label, tokens, usd);
    });
    toolCalls.forEach(({ fact }) => {
      if (fact.subject !== null && fact.role === 'mcp') itemOf('server', fact.subject).uses++;
      if (fact.subject !== null && fact.role === 'skill') itemOf('skill', fact.subject).uses++;
      // An agent with no tool for skills reads their files.
      fact.reads.forEach(countIfSkill);
    });
    for (const { prompt } of turns) {
      const skill = prompt?.command && items.skill.get(prompt.command.replace(/^[/$]/, ''));
      if (skill) skill.uses ||= 1;
    }
  }
  return {
    tokens: standingTokens(session, ledgers[0]!),
    file: [...items.file.values()],
    server: [...items.server.values()],
    skill: [...items.skill.values()],
  };
}
