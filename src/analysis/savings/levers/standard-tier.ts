import type { CallSetup } from '../../../model/trace';
import { changed, isMain, mapCalls, stepsOf, type ReplayThread } from '../calls';
import type { AgentUse, Lever, Rewrite } from '../lever';

/** A premium tier that this many of the latest sessions did without is no longer a habit. */
const RECENT_SESSIONS = 3;

const isPremium = ({ tier }: CallSetup) => tier === 'fast' || tier === 'priority';

const usesPremium = ({ trace }: ReplayThread) => trace.setups.some(isPremium);

const inTier = (tier: CallSetup['tier'], { prices }: AgentUse): Rewrite => ({
  isExact: true,
  apply: (thread) =>
    tier === null && !usesPremium(thread)
      ? thread
      : mapCalls(thread, (call) => {
          if (!call.tariff || isPremium(call.setup) === (tier !== null)) return call;
          const setup = { ...call.setup, tier };
          const tariff = prices.tariffOf(setup, call.recorded.time);
          return tariff ? changed(call, { setup, tariff }) : call;
        }),
});

export const standardTier: Lever<null> = {
  name: 'standard-tier',
  label: 'Standard tier',
  choices: () => [null],
  rewrite: (_, use) => (use.threads.some(usesPremium) ? inTier(null, use) : null),
  title: () => 'Use the standard tier',
  givesUp: () => 'The same model answers more slowly.',
  setting: () => ({ name: 'standardTier', value: null }),

  proposals: () => [null],
  current: (use) => (use.latest.filter(isMain).slice(0, RECENT_SESSIONS).some(usesPremium) ? null : inTier(null, use)),

  follows: (_, thread) => (stepsOf(thread).length === 0 ? null : !usesPremium(thread)),
  previous: (_, { latest }) => latest.flatMap(({ trace }) => trace.setups).find(isPremium)?.tier ?? null,
  reverse: (_, previous, use) => (previous === 'fast' || previous === 'priority' ? inTier(previous, use) : null),
};
