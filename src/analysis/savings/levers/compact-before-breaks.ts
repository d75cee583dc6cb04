import { plural } from '../../../format/units';
import { contextTokens } from '../../../model/tokens';
import { CACHE_LIFE_MS } from '../../attribution/rebuilds';
import { addedCompactions, compacting } from '../compaction';
import type { Lever } from '../lever';

export const compactBeforeBreaks: Lever<null> = {
  name: 'compact-before-breaks',
  label: 'Compact before breaks',
  choices: () => [null],
  rewrite: (_, use) =>
    compacting(
      {
        isByHand: true,
        concerns: ({ calls }) => calls.some(({ isCold, recorded }) => isCold && recorded.startsTurn),
        firesBefore: (step, previous, { start }) =>
          step.isCold &&
          step.recorded.startsTurn &&
          step.recorded.time - previous.recorded.time > CACHE_LIFE_MS &&
          // Nobody compacts a context that may be no smaller afterwards.
          contextTokens(previous) > start + use.figures!.low.kept,
        drops: () => false,
      },
      use,
    ),
  title: () => 'Compact before a break, while the cache is warm',
  givesUp: (_, effect) =>
    `${plural(addedCompactions(effect), 'compaction')} by hand; the agent forgets detail at each.`,

  proposals: () => [null],
  reservation: () => 'It is a habit and no setting, and the replay knows in hindsight when each break came.',
};
