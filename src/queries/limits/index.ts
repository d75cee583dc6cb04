import { blocks } from './blocks';
import { budgetAlerts } from './budgets';
import { limits } from './limits';
import { claimNotice } from '../../actions/notices';
import { addHome, badSettings, setBudget, setPlan, setTimeZone, spendingSettings } from './settings';

export const LIMITS = {
  addHome,
  badSettings,
  blocks,
  budgetAlerts,
  claimNotice,
  limits,
  setBudget,
  setPlan,
  setTimeZone,
  spendingSettings,
};
