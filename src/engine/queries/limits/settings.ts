import { distinct } from '../../../model/collections';
import { readSettings, settingProblems, type SettingProblem } from '../../../settings';
import { changeSetting } from '../../change-setting';
import type { History } from '../../history';

export const BUDGET_PERIODS = ['session', 'day', 'week', 'month'] as const;
export type BudgetPeriod = (typeof BUDGET_PERIODS)[number];

/** A subscription. Several agents can share one. */
export interface Plan {
  readonly agents: readonly string[];
  /** A month. */
  readonly usd: number;
  readonly renewalDay?: number;
}

export const badSettings = ({ options }: History): SettingProblem[] => settingProblems(options.store);

export const addHome = ({ options }: History, { folder }: { folder: string }): Promise<void> =>
  changeSetting(options.store, 'homes', (homes) => distinct([...homes, folder]));

/** With null, removes it. */
export const setBudget = (
  { options }: History,
  { period, usd }: { period: BudgetPeriod; usd: number | null },
): Promise<void> => changeSetting(options.store, 'budgets', (budgets) => ({ ...budgets, [period]: usd ?? undefined }));

/** Takes these agents out of their plans, and with a price puts them in a new one. */
export const setPlan = (
  { options }: History,
  { usd, ...plan }: Omit<Plan, 'usd'> & { usd: number | null },
): Promise<void> =>
  changeSetting(options.store, 'plans', (plans) => [
    ...plans
      .map((other) => ({ ...other, agents: other.agents.filter((agent) => !plan.agents.includes(agent)) }))
      .filter(({ agents }) => agents.length > 0),
    ...(usd === null ? [] : [{ agents: [...plan.agents], usd, renewalDay: plan.renewalDay }]),
  ]);

export function spendingSettings({ options }: History) {
  const { budgets, plans } = readSettings(options.store);
  return { budgets, plans };
}
