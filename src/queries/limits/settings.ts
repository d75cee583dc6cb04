import { readSettings, settingProblems, type SettingProblem, type Settings } from '../../settings';
import type { TotalsHistory } from '../history';

export const BUDGET_PERIODS = ['session', 'day', 'week', 'month'] as const;
export type BudgetPeriod = (typeof BUDGET_PERIODS)[number];

/** A subscription. Several agents can share one. */
export interface Plan {
  readonly agents: readonly string[];
  /** A month. */
  readonly usd: number;
  readonly renewalDay?: number;
}

export const badSettings = ({ options }: TotalsHistory): SettingProblem[] => settingProblems(options.store);

/** The day on which the monthly budget's period starts. */
export const monthStartIn = ({ budgets, plans }: Pick<Settings, 'budgets' | 'plans'>): number =>
  budgets.renewalDay ?? plans[0]?.renewalDay ?? 1;

export function spendingSettings({ options }: TotalsHistory) {
  const { budgets, plans } = readSettings(options.store);
  return { budgets, plans, monthStart: monthStartIn({ budgets, plans }) };
}
