import { formatRoundTokens, plural } from '../../../format/units';
import { contextTokens } from '../../../model/tokens';
import { mapCalls, resized, type ReplayThread } from '../calls';
import { parseTokens, type Lever } from '../lever';
import { LEAST_OUTPUT_CAP } from '../trace';

/** Sizes are estimated from bytes, and agents add a note to what they cut. */
const TOLERANCE = 1.5;

const longerThan = (cap: number, { trace }: ReplayThread) => trace.shellOutputs.filter(({ tokens }) => tokens > cap);

function cut(thread: ReplayThread, cap: number): ReplayThread {
  const excess = new Map<number, number>();
  for (const { call, tokens } of longerThan(cap, thread)) excess.set(call, (excess.get(call) ?? 0) + tokens - cap);
  if (excess.size === 0) return thread;
  let removed = 0;
  let previousContext = 0;
  return mapCalls(thread, (call, index) => {
    if (call.kind !== 'step' && call.kind !== 'summary') return call;
    const context = contextTokens(call);
    // A log can hold more of an output than the model was given, so no more is cut than the context grew by.
    const unsent = Math.min(excess.get(index) ?? 0, Math.max(0, context - previousContext));
    removed = call.compaction ? 0 : Math.min(removed + unsent, Math.max(0, context - thread.start));
    previousContext = context;
    return resized(call, context - removed, Math.min(unsent, removed));
  });
}

export const outputCap: Lever<number> = {
  name: 'output-cap',
  label: 'Shell output cap',
  takes: `a number of tokens from ${LEAST_OUTPUT_CAP}, such as 2000`,
  parse(text) {
    const tokens = parseTokens(text);
    return tokens !== undefined && tokens >= LEAST_OUTPUT_CAP ? tokens : undefined;
  },
  choices: () => [1000, 2000, 4000],
  rewrite: (cap) => ({ isExact: true, apply: (thread) => cut(thread, cap) }),
  title: (cap) => `Cut shell output at ${formatRoundTokens(cap)} tokens`,
  givesUp(cap, { before }) {
    const count = before.reduce((sum, thread) => sum + longerThan(cap, thread).length, 0);
    return `${plural(count, 'output')} would have been cut, and asking for the rest again is not counted here.`;
  },
  setting: (cap) => ({ name: 'outputCap', value: cap }),

  // It has no reverse, since the log doesn't say how long a cut output would have been. Nor does a longer output in
  // the log show that the model got it whole.
  follows: (cap, thread) =>
    (thread.trace.shellOutputs.length > 0 && longerThan(TOLERANCE * cap, thread).length === 0) || null,
};
