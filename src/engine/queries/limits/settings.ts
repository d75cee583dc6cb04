import { distinct } from '../../../model/collections';
import { readerOf } from '../../../readers';
import type { History } from '../../history';
import {
  changeSetting,
  defineSetting,
  hasFields,
  HOMES,
  listOfValid,
  readSetting,
  settingProblems,
  validFields,
  type SettingProblem,
} from '../../shared-settings';

export const BUDGET_PERIODS = ['session', 'day', 'week', 'month'] as const;
export type BudgetPeriod = (typeof BUDGET_PERIODS)[number];

/** A subscription. Several agents can share one. */
export interface Plan {
  readonly agents: readonly string[];
  /** A month. */
  readonly usd: number;
  readonly renewalDay?: number;
}

const isUsd = (value: unknown) => typeof value === 'number' && value > 0 && value < Infinity;
const isDayOfMonth = (value: unknown) => Number.isInteger(value) && (value as number) >= 1 && (value as number) <= 31;
const USD = ['dollars above zero', isUsd] as const;

export const BUDGETS = defineSetting(
  'budgets',
  validFields<Record<BudgetPeriod | 'renewalDay', number>>({
    session: USD,
    day: USD,
    week: USD,
    month: USD,
    renewalDay: ['a day from 1 to 31', isDayOfMonth],
  }),
);

export const PLANS = defineSetting(
  'plans',
  listOfValid<Plan>(
    "agents (a list of agents' ids), usd (above zero) and perhaps renewalDay (1 to 31)",
    hasFields<Plan>({
      agents: (ids) => Array.isArray(ids) && ids.length > 0 && ids.every((id) => readerOf(id as string)),
      usd: isUsd,
      renewalDay: (day = 1) => isDayOfMonth(day),
    }),
  ),
);

export const badSettings = ({ options }: History): SettingProblem[] => settingProblems(options.store);

export const addHome = ({ options }: History, { folder }: { folder: string }): Promise<void> =>
  changeSetting(options.store, HOMES, (homes) => distinct([...homes, folder]));

/** With null, removes it. */
export const setBudget = (
  { options }: History,
  { period, usd }: { period: BudgetPeriod; usd: number | null },
): Promise<void> => changeSetting(options.store, BUDGETS, (budgets) => ({ ...budgets, [period]: usd ?? undefined }));

/** Takes these agents out of their plans, and with a price puts them in a new one. */
export const setPlan = (
  { options }: History,
  { usd, ...plan }: Omit<Plan, 'usd'> & { usd: number | null },
): Promise<void> =>
  changeSetting(options.store, PLANS, (plans) => [
    ...plans
      .map((other) => ({ ...other, agents: other.agents.filter((agent) => !plan.agents.includes(agent)) }))
      .filter(({ agents }) => agents.length > 0),
    ...(usd === null ? [] : [{ agents: plan.agents, usd, renewalDay: plan.renewalDay }]),
  ]);

export const spendingSettings = ({ options }: History) => ({
  budgets: readSetting(options.store, BUDGETS),
  plans: readSetting(options.store, PLANS),
});
