import { formatRoundTokens, plural } from '../../../format/units';
import { DAY_MS } from '../../../model/calendar';
import { contextTokens } from '../../../model/tokens';
import { isMain, type ReplayThread } from '../calls';
import { addedCompactions, capping, compacting } from '../compaction';
import { parseTokens, type AgentUse, type Lever } from '../lever';
import { lastStepOf, mainStepNow } from '../models';

export const CAPS = [100, 125, 150, 175, 200, 250, 300, 400, 500].map((thousands) => thousands * 1000);
/** Below 150K, a cap loses money in a third of the threads that it touches. */
const PROPOSED_CAPS = [150_000, 200_000, 250_000, 300_000, 400_000, 500_000];
/** Agents estimate their context, so they compact near a cap and not exactly at it. */
const NEAR = { below: 0.85, above: 1.1 };

function defaultCapOf(thread: ReplayThread, { settings }: AgentUse): number {
  const setup = lastStepOf(thread)?.setup;
  return (setup && settings.compaction?.defaultCap({ ...setup, peak: thread.peak })) ?? Infinity;
}

const automaticCompactions = ({ calls }: ReplayThread) =>
  calls.flatMap(({ compaction }) => (compaction?.isAutomatic ? compaction.reached : []));

/** Undoes the automatic compactions from `least` on. The agent then compacts at `higherCap`, or at its default. */
function uncapping(use: AgentUse, least = 0, higherCap = Infinity) {
  const limits = new Map<ReplayThread, number>();
  return compacting(
    {
      concerns(thread) {
        limits.set(thread, Math.max(thread.peak, Math.min(higherCap, defaultCapOf(thread, use))));
        return automaticCompactions(thread).length > 0;
      },
      firesBefore: (step, _, thread) => contextTokens(step) > limits.get(thread)!,
      drops: (reached, hasDiverged, thread) =>
        reached >= least && (hasDiverged || reached < NEAR.below * limits.get(thread)!),
    },
    use,
  );
}

const configuredCap = (use: AgentUse) =>
  use.settings.compaction?.configuredCap(use.files, use.variables, mainStepNow(use)?.setup.model ?? null) ?? null;

/** The least of what the settings say, what the agent's version does by itself, and what the latest sessions show. */
function capNow(use: AgentUse): number {
  const setup = mainStepNow(use)?.setup;
  const threads = use.latest.filter((thread) => isMain(thread) && lastStepOf(thread)?.setup.model === setup?.model);
  const peakOf = (some: readonly ReplayThread[]) => Math.max(0, ...some.map(({ peak }) => peak));
  const caps = [configuredCap(use) ?? Infinity];

  // A default counts only if this version was not seen to pass it. One that rests on a small peak says nothing new.
  const byDefault = setup && use.settings.compaction?.defaultCap({ ...setup, peak: Infinity });
  const onThisVersion = threads.filter((thread) => lastStepOf(thread)?.setup.version === setup?.version);
  if (byDefault && peakOf(onThisVersion) <= NEAR.above * byDefault) caps.push(byDefault);

  const lastCompacted = threads.findIndex((thread) => automaticCompactions(thread).length > 0);
  if (lastCompacted !== -1) {
    const reached = automaticCompactions(threads[lastCompacted]!).at(-1)!;
    const peakSince = peakOf(threads.slice(0, lastCompacted + 1));
    if (peakSince <= NEAR.above * reached) caps.push(Math.max(reached, peakSince));
  }
  return Math.min(...caps);
}

const daysOf = (threads: readonly ReplayThread[]) =>
  new Set(
    threads.flatMap(({ calls }) =>
      calls.filter(({ weight }) => weight > 0).map(({ recorded }) => Math.floor(recorded.time / DAY_MS)),
    ),
  ).size;

export const compactAt: Lever<number | 'off'> = {
  name: 'compact-at',
  label: 'Compact at',
  takes: 'a number of tokens, such as 200k, or off',
  parse: (text) => (text === 'off' ? text : parseTokens(text)),
  choices: () => CAPS,
  rewrite: (cap, use) => (cap === 'off' ? uncapping(use) : capping(cap, use)),
  title: (cap) => (cap === 'off' ? 'Remove the cap on the context' : `Compact at ${formatRoundTokens(cap)} tokens`),
  givesUp(cap, effect) {
    if (cap === 'off') return 'Every call carries a longer context.';
    const [added, days] = [Math.max(0, addedCompactions(effect)), daysOf(effect.before)];
    const often =
      days > 1 && added >= days
        ? `${plural(Math.round(added / days), 'more compaction')} a day`
        : `${plural(added, 'more compaction')} in ${plural(days, 'day')} of use`;
    return `About ${often}; the agent forgets detail at each.`;
  },
  setting: (cap) => (cap === 'off' ? null : { name: 'cap', value: cap }),

  proposals(use) {
    const now = capNow(use);
    return PROPOSED_CAPS.filter((cap) => cap < now);
  },
  current(use) {
    const cap = capNow(use);
    return cap === Infinity ? null : capping(cap, use);
  },

  follows(cap, thread) {
    if (cap === 'off') return null;
    if (thread.peak > NEAR.above * cap) return false;
    return automaticCompactions(thread).some((reached) => reached >= NEAR.below * cap) || null;
  },
  previous: (_, use) => configuredCap(use),
  reverse: (cap, previous, use) =>
    cap === 'off' ? null : uncapping(use, NEAR.below * cap, typeof previous === 'number' ? previous : Infinity),
};
