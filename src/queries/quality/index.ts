import { compare } from './compare';
import { openings } from './turns';

export const SIGNALS = { compare, openings };
