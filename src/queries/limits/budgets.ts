import {
  billingMonthAround,
  projected,
  weekAround,
  monthStartIn,
  alertPercentOf,
  budgetUse,
  type DayRange,
  type BudgetPeriod,
  type BudgetUse,
} from '../../analysis/limits/budgets';
import { listOf } from '../../format/text';
import { formatTitle } from '../../format/units';
import { distinct } from '../../model/collections';
import { CREDITS_PER_USD, type Cost } from '../../model/cost';
import type { SessionKey } from '../../model/session';
import { READERS } from '../../readers';
import { readSettings, settingProblems, type SettingProblem } from '../../settings';
import type { TotalsHistory } from '../history';
import { select } from '../selection';
import { isLive, mostRecentlyActive } from '../sessions';
import { totalsIn } from '../totals';

export interface BudgetView extends BudgetUse {
  readonly period: BudgetPeriod;
  readonly projectedUsd: number | null;
  /** One of the two says what it covers. */
  readonly days: DayRange | null;
  readonly session: { readonly key: SessionKey; readonly title: string } | null;
}

export type PlanView = ReturnType<typeof plansOf>[number];

/** More sessions than this are not at work at once. */
const MOST_LIVE = 50;
/** Two sums of the same calls can differ by this much. */
const ROUNDING_USD = 1e-9;

const today = ({ calendar, now }: TotalsHistory) => calendar.dayOf(now());

const budgetView = (period: BudgetPeriod, usd: number, cost: Cost): BudgetView => ({
  period,
  ...budgetUse(usd, cost),
  projectedUsd: null,
  days: null,
  session: null,
});

/** The budgets that are set, over all agents. That for a session is held against each of `keys`. */
export function budgetsOf(history: TotalsHistory, keys: readonly SessionKey[]): BudgetView[] {
  const { budgets, plans } = readSettings(history.options.store);
  const day = today(history);
  const periods = {
    day: { since: day, until: day },
    week: weekAround(day),
    month: billingMonthAround(day, monthStartIn({ budgets, plans })),
  };
  const ofSessions = keys.flatMap((key) => {
    const session = history.rollups.get(key);
    if (!session || budgets.session === undefined) return [];
    const row = session.columns.row.at(session.at);
    return { ...budgetView('session', budgets.session, row.cost), session: { key, title: formatTitle(row) } };
  });
  const ofDays = (['day', 'week', 'month'] as const).flatMap((period) => {
    const [usd, days] = [budgets[period], periods[period]];
    if (usd === undefined) return [];
    const view = budgetView(period, usd, totalsIn(select(history, { ...days, own: true })));
    return { ...view, days, projectedUsd: projected(view.spent.costUsd, days, history.calendar, history.now()) };
  });
  return [...ofSessions, ...ofDays];
}

export const liveSessions = (history: TotalsHistory): SessionKey[] =>
  mostRecentlyActive(history, {}, MOST_LIVE).flatMap((session) => (isLive(history, session) ? session.key : []));

/** The highest step that each budget has passed. A session that is over raises no alert. */
export function budgetAlerts(history: TotalsHistory) {
  const keys = readSettings(history.options.store).budgets.session === undefined ? [] : liveSessions(history);
  return budgetsOf(history, keys).flatMap((budget) => {
    const { period, usd, days, session } = budget;
    const step = alertPercentOf(budget);
    // The key is the same for as long as the budget, its period and the step are.
    return step ? { key: `budget ${period} ${days?.since ?? session?.key} ${usd} ${step}`, budget } : [];
  });
}

/** The user's own usage of some agents in the billing month that runs now. */
function monthOf(history: TotalsHistory, agents: readonly string[], renewalDay = 1) {
  const days = billingMonthAround(today(history), renewalDay);
  const { sessions, unreadable } = select(history, { ...days, own: true });
  const totals = totalsIn({
    sessions: sessions.filter(({ origin }) => agents.includes(origin.agent)),
    unreadable: unreadable.filter(({ agent }) => agents.includes(agent)),
    unbranched: [],
  });
  return { days, totals };
}

export type Allowance = NonNullable<ReturnType<typeof allowance>>;

/** This month's credits against the allowance that the user set, if they did. It renews when their subscription does. */
export function allowance(history: TotalsHistory, { agent }: { agent?: string }) {
  const { monthlyCredits: credits, plans } = readSettings(history.options.store);
  const agents = READERS.filter(({ billsCredits }) => billsCredits).map(({ id }) => id);
  if (credits === undefined || (agent !== undefined && !agents.includes(agent))) return null;
  const plan = plans.find((plan) => plan.agents.some((id) => agents.includes(id)));
  const { days, totals } = monthOf(history, agents, plan?.renewalDay);
  const { creditsUsd, costUsd, unpricedCalls, unreadableLogs } = totals;
  const used = Number(((creditsUsd ?? 0) * CREDITS_PER_USD).toFixed(6));
  const unbilledUsd = (costUsd ?? 0) - (creditsUsd ?? 0);
  return {
    credits,
    used,
    left: credits - used,
    /** Some calls log no credits, so more may have been used. */
    isLowerBound: unbilledUsd > ROUNDING_USD || unpricedCalls > 0 || !!unreadableLogs,
    ...days,
  };
}

/** Each plan's billing month, and this month's credits that belong to none, whose `usd` is null. */
export function plansOf(history: TotalsHistory) {
  const { plans } = readSettings(history.options.store);
  function viewOf(agents: readonly string[], usd: number | null, renewalDay?: number) {
    const { days, totals } = monthOf(history, agents, renewalDay);
    const label = listOf(agents.map((agent) => history.agentName(agent)));
    const projectedUsd = projected(totals.creditsUsd ?? totals.costUsd, days, history.calendar, history.now());
    return { agents, label, usd, ...days, totals, projectedUsd };
  }
  const billing = [...history.rollups.values()].filter(({ columns, at }) => columns.row.cost.creditsUsd.has(at));
  const unplanned = distinct(billing.map(({ origin }) => origin.agent))
    .filter((agent) => !plans.some(({ agents }) => agents.includes(agent)))
    .sort();
  return [
    ...plans.map(({ agents, usd, renewalDay }) => viewOf(agents, usd, renewalDay)),
    ...unplanned.map((agent) => viewOf([agent], null)).filter(({ totals }) => totals.creditsUsd !== null),
  ];
}

export const badSettings = ({ options }: TotalsHistory): SettingProblem[] => settingProblems(options.store);

export function spendingSettings({ options }: TotalsHistory) {
  const { budgets, plans, monthlyCredits } = readSettings(options.store);
  return { budgets, plans, monthlyCredits, monthStart: monthStartIn({ budgets, plans }) };
}
