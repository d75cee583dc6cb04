import { lazily } from '../../model/ask';

export type { Match, SearchRequest } from './steps';

/** Doors ask these through `searching`, in `reports/search.ts`. */
export const SEARCH = {
  searchPlan: lazily(async () => (await import('./steps')).searchPlan),
  searchStep: lazily(async () => (await import('./steps')).searchStep),
};
