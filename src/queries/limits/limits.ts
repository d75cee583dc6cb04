import { compareText } from '../../model/collections';
import type { Cost } from '../../model/cost';
import type { SessionKey } from '../../model/session';
import type { Totals } from '../../model/totals';
import type { TotalsHistory } from '../history';
import { accountsOf } from './accounts';
import { activeBlock, type BlockView } from './blocks';
import { allowance, budgetsOf, liveSessions, plansOf } from './budgets';
import { limitsOf } from './windows';

export type Limits = Awaited<ReturnType<typeof limits>>;

export interface LimitsRequest {
  /** The session whose share and budget are wanted. Without it, the budget is held against those at work; with null, none. */
  readonly session?: SessionKey | null;
  /** Leaves out other agents' limits, blocks and plans. Budgets are over all agents. */
  readonly agent?: string;
}

/** How near every limit and budget is, right now. */
export async function limits(history: TotalsHistory, { session, agent }: LimitsRequest) {
  const accounts = accountsOf(
    history,
    (account) => !history.isTeammates(account.home) && account.agent === (agent ?? account.agent),
  ).sort((a, b) => compareText(a.label, b.label));
  const blocks: BlockView[] = [];
  for (const account of accounts) {
    const block = await activeBlock(history, account);
    if (block) blocks.push(block);
  }
  return {
    limits: accounts.flatMap((account) => limitsOf(history, account, session ?? undefined)),
    blocks,
    plans: plansOf(history).filter(({ agents }) => agent === undefined || agents.includes(agent)),
    allowance: allowance(history, { agent }),
    budgets: budgetsOf(history, session === undefined ? liveSessions(history) : session ? [session] : []),
  };
}

/** What an agent's own status line shows. */
export interface StatusLine extends Limits {
  /** Null for what history can't tell yet. */
  readonly session: Cost | null;
  readonly today: Totals | null;
  readonly contextPercent: number | null;
}
