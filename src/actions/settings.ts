// Changes to the shared settings: homes, the time zone, budgets, plans and dismissed findings.
import type { FindingKind } from '../analysis/detectors';
import { monthStartIn, type BudgetPeriod } from '../analysis/limits/budgets';
import { distinct } from '../model/collections';
import { RequestError } from '../model/request-error';
import { markOf, type InProject } from '../queries/findings';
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

export interface Muting {
  readonly kind: FindingKind;
  readonly projects: readonly InProject[];
}

/** A finding is named by its id. */
export type SetAside =
  | { readonly dismiss: string }
  | { readonly undismiss: string }
  | { readonly mute: Muting }
  | { readonly unmute: Muting }
  | { readonly restore: 'all' };

const unmuted = (history: TotalsHistory, muted: Settings['mutedFindings'], { kind, projects }: Muting) =>
  muted.filter(
    (one) => one.kind !== kind || !projects.some(({ project }) => project === history.projects.keyNow(one.project)),
  );

/** Dismisses one finding or mutes a kind in some projects, or undoes either, or all of both. */
export async function setAside(history: TotalsHistory, request: SetAside): Promise<void> {
  const { store } = history.options;
  if (store === null) throw new RequestError('Nothing is kept for these logs.');
  if ('dismiss' in request)
    return changeSetting(store, 'dismissedFindings', (marks) => distinct([...marks, markOf(request.dismiss)]));
  if ('undismiss' in request)
    return changeSetting(store, 'dismissedFindings', (marks) =>
      marks.filter((mark) => mark !== markOf(request.undismiss)),
    );
  if ('mute' in request) {
    const added = request.mute.projects.map(({ project }) => ({ kind: request.mute.kind, project }));
    return changeSetting(store, 'mutedFindings', (muted) => [...unmuted(history, muted, request.mute), ...added]);
  }
  if ('unmute' in request)
    return changeSetting(store, 'mutedFindings', (muted) => unmuted(history, muted, request.unmute));
  await changeSetting(store, 'dismissedFindings', () => []);
  await changeSetting(store, 'mutedFindings', () => []);
}
