// Gives a story's steps their times and token counts, as a model with a prompt cache would bill them.
import type { Random } from './random';
import type { Step, Task } from './story';

const MINUTE_MS = 60_000;
const CACHE_LIFE_MS = 5 * MINUTE_MS;
const SYSTEM_TOKENS = 16_000;

/** A step, `at` milliseconds into its session. */
export interface Beat {
  readonly step: Step;
  readonly at: number;
  /** When its tool's result came. */
  readonly until: number;
  readonly usage: { readonly cached: number; readonly fresh: number; readonly output: number };
  /** The beats of the subagent that it started. */
  readonly inner: readonly Beat[];
}

export interface SampleSession extends Task {
  readonly model: string;
  readonly startedAt: number;
  readonly beats: readonly Beat[];
}

/** Records by the path of their log, from the home folder on. */
export type Logs = Record<string, readonly object[]>;

const tokensIn = (text: string) => Math.ceil(text.length / 4);

export function meter(random: Random, steps: readonly Step[], start = 0): Beat[] {
  let time = start;
  let context = SYSTEM_TOKENS;
  let cached = 0;

  return steps.map((step) => {
    const wait = step.type === 'prompt' ? Math.round(step.afterMinutes * MINUTE_MS) : random.between(4000, 22_000);
    const at = time + wait;
    if (wait > CACHE_LIFE_MS) cached = 0;
    const tool = step.type === 'call' ? step.tool : null;
    const written = tokensIn(step.text + (tool?.type === 'edit' ? tool.from + tool.to : ''));
    const usage = { cached, fresh: context - cached, output: written + random.between(60, 700) };
    const inner = tool?.type === 'delegate' ? meter(random, tool.steps, at) : [];
    time = (inner.at(-1)?.until ?? at) + (tool?.type === 'run' ? random.between(3000, 25_000) : 300);

    if (step.type === 'call') cached = context;
    if (step.type === 'compaction') {
      context = SYSTEM_TOKENS;
      cached = SYSTEM_TOKENS;
    }
    context += written + (tool && 'output' in tool ? tokensIn(tool.output) : 0);
    return { step, at, until: time, usage, inner };
  });
}
