// Changes to the shared settings: homes, the time zone, budgets, plans and dismissed findings.
import { monthStartIn, type BudgetPeriod } from '../analysis/limits/budgets';
import { distinct } from '../model/collections';
import { RequestError } from '../model/request-error';
import { markOf, type FindingView } from '../queries/findings';
import type { TotalsHistory } from '../queries/history';
import { readSettings, type Settings } from '../settings';
import { changeSetting } from '../settings/change';
import { dataFolder } from '../settings/data-folder';

export const addHome = ({ options }: TotalsHistory, { folder }: { folder: string }): Promise<void> =>
  changeSetting(options.store, 'homes', (homes) => distinct([...homes, folder]));

/** With null, days follow the machine. The editor calls it with sample data too, which has no store. */
export const setTimeZone = ({ options }: TotalsHistory, { timeZone }: { timeZone: string | null }): Promise<void> =>
  changeSetting(options.store ?? dataFolder(), 'timeZone', () => timeZone ?? undefined);

/** With null, removes it. A month keeps the day that it starts on, unless `renewalDay` names another. */
export async function setBudget(
  { options: { store } }: TotalsHistory,
  { period, usd, renewalDay }: { period: BudgetPeriod; usd: number | null; renewalDay?: number },
): Promise<void> {
  if (renewalDay !== undefined && period !== 'month')
    throw new RequestError('Only the budget for a month has a day on which it renews.');
  await changeSetting(store, 'budgets', (budgets) => {
    if (period !== 'month') return { ...budgets, [period]: usd ?? undefined };
    if (usd === null) return { ...budgets, month: undefined, renewalDay: undefined };
    return { ...budgets, month: usd, renewalDay: renewalDay ?? monthStartIn(readSettings(store)) };
  });
}

/** With null, removes it. */
export const setAllowance = ({ options }: TotalsHistory, { credits }: { credits: number | null }): Promise<void> =>
  changeSetting(options.store, 'monthlyCredits', () => credits ?? undefined);

/** Several agents can share a plan. Its price is for a month. */
type PlanChange = { agents: readonly string[]; usd: number | null; renewalDay?: number };

/** A plan that changes keeps its place, and its renewal day unless it is given another. */
function withPlan(plans: Settings['plans'], { agents, usd, renewalDay }: PlanChange): Settings['plans'] {
  const others = plans.map((plan) => ({ ...plan, agents: plan.agents.filter((agent) => !agents.includes(agent)) }));
  const emptied = others.findIndex((plan) => plan.agents.length === 0);
  const at = emptied === -1 ? plans.length : emptied;
  if (usd !== null) others[at] = { agents: [...agents], usd, renewalDay: renewalDay ?? plans[at]?.renewalDay };
  return others.filter((plan) => plan.agents.length > 0);
}

/** Takes these agents out of their plans, and with a price puts them in one together. */
export async function setPlan({ options: { store } }: TotalsHistory, change: PlanChange): Promise<void> {
  const before = readSettings(store);
  const renewalDay = monthStartIn(before);
  const after = { ...before, plans: withPlan(before.plans, change) };
  // A budget that has no day of its own follows the first plan's, and must not move with it.
  if (before.budgets.month !== undefined && monthStartIn(after) !== renewalDay)
    await changeSetting(store, 'budgets', (budgets) => ({ ...budgets, renewalDay }));
  await changeSetting(store, 'plans', (plans) => withPlan(plans, change));
}

export type SetAside =
  { readonly dismiss: string } | { readonly mute: Pick<FindingView, 'kind' | 'project'> } | { readonly restore: 'all' };

/** Dismisses one finding, mutes a kind in a project, or undoes all of both. */
export async function setAside({ options: { store } }: TotalsHistory, request: SetAside): Promise<void> {
  if (store === null) throw new RequestError('Nothing is kept for these logs.');
  if ('dismiss' in request)
    await changeSetting(store, 'dismissedFindings', (marks) => [...marks, markOf(request.dismiss)]);
  else if ('mute' in request) await changeSetting(store, 'mutedFindings', (all) => [...all, request.mute]);
  else {
    await changeSetting(store, 'dismissedFindings', () => []);
    await changeSetting(store, 'mutedFindings', () => []);
  }
}
