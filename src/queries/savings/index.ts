// These load the price catalog, which a query that needs no replay should not wait for.
import { lazily } from '../../model/ask';

export const SAVINGS = {
  savingsPlan: lazily(async () => (await import('./plan')).savingsPlan),
  trySavings: lazily(async () => (await import('./plan')).trySavings),
  savingsLevers: lazily(async () => (await import('./plan')).savingsLevers),
  sessionSavings: lazily(async () => (await import('./session')).sessionSavings),
  compactingNow: lazily(async () => (await import('./session')).compactingNow),
  settingTargets: lazily(async () => (await import('./applied')).settingTargets),
  settingEdit: lazily(async () => (await import('./applied')).settingEdit),
  appliedChanges: lazily(async () => (await import('./applied')).appliedChanges),
  undoEdit: lazily(async () => (await import('./applied')).undoEdit),
};
