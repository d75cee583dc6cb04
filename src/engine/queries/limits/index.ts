import { claimNotice } from './notices';
import { addHome, badSettings } from './settings';

export const LIMITS = { addHome, badSettings, claimNotice };
