import type { CallFact, TotalFact } from '../../model/facts';

/** A total as one call that stands for several. It tells nothing of how they were made. */
export const sumCall = (total: TotalFact): CallFact => ({
  ...total,
  type: 'call',
  purpose: 'sum',
  partial: false,
  stop: null,
  tier: null,
  region: null,
  window: null,
  effort: null,
  version: null,
  branch: null,
  madeIn: null,
  surface: null,
});
