import { monthStartIn } from '../../analysis/limits/budgets';
import { readSettings, settingProblems, type SettingProblem } from '../../settings';
import type { TotalsHistory } from '../history';

/** What the settings call a plan. Several agents can share one. */
export interface Subscription {
  readonly agents: readonly string[];
  /** A month. */
  readonly usd: number;
  readonly renewalDay?: number;
}

export const badSettings = ({ options }: TotalsHistory): SettingProblem[] => settingProblems(options.store);

export function spendingSettings({ options }: TotalsHistory) {
  const { budgets, plans } = readSettings(options.store);
  return { budgets, plans, monthStart: monthStartIn({ budgets, plans }) };
}
