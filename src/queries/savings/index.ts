// These load the price catalog, which a query that needs no replay should not wait for.
import type { History } from '../history';

const lazily =
  <Request, Answer>(load: () => Promise<(history: History, request: Request) => Answer>) =>
  async (history: History, request: Request): Promise<Awaited<Answer>> =>
    await (
      await load()
    )(history, request);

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
