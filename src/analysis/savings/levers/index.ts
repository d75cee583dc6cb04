import type { Lever } from '../lever';
import { cacheLife } from './cache-life';
import { compactAt } from './compact-at';
import { compactBeforeBreaks } from './compact-before-breaks';
import { model } from './model';
import { newerModel } from './newer-model';
import { outputCap } from './output-cap';
import { standardTier } from './standard-tier';
import { startingContext } from './starting-context';
import { subagentModel } from './subagent-model';

/**
 * In the order in which they are applied: what a call carries, its price, its cache, and last the compactions, which
 * depend on all of those and add calls of their own.
 */
export const LEVERS: readonly Lever[] = [
  outputCap,
  startingContext,
  standardTier,
  newerModel,
  model,
  subagentModel,
  cacheLife,
  compactBeforeBreaks,
  compactAt,
];

export const leverNamed = (name: string): Lever | undefined => LEVERS.find((lever) => lever.name === name);
