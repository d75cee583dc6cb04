import { attribution } from './receipts';
import { standingCosts } from './standing-costs';

export const ATTRIBUTION = { attribution, standingCosts };
