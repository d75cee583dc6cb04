// What the levers that change a model share: the model in use, and the same work on another model.
import type { Scenario } from '../../model/agent-settings';
import { entryOf } from '../../model/collections';
import type { CallSetup } from '../../model/trace';
import { changed, isMain, mapCalls, type Prices, type ReplayCall, type ReplayThread } from './calls';
import type { AgentUse, Rewrite } from './lever';
import { isSameModel, lineOf } from './model-lines';
import { tokenRatio } from './tokenizers';

/** Another model may need more calls for the same work. */
const BAD_CASE_TOKENS = 4 / 3;

export const parseModel = (model: string, prices: Prices): string | undefined =>
  prices.tariffOf({ model, provider: null, tier: null, region: null }) ? model : undefined;

export const modelsOf = ({ trace }: ReplayThread): string[] => trace.setups.flatMap(({ model }) => model ?? []);

export const lastStepOf = ({ calls }: ReplayThread): ReplayCall | undefined =>
  calls.findLast(({ kind }) => kind === 'step');

/** The newest main step on the line of models on which the latest sessions spent most. */
export function mainStepNow({ latest }: Pick<AgentUse, 'latest'>): ReplayCall | undefined {
  const lines = new Map<string, { step: ReplayCall; usd: number }>();
  for (const thread of latest.filter(isMain)) {
    const step = lastStepOf(thread);
    if (step?.setup.model) entryOf(lines, lineOf(step.setup.model), () => ({ step, usd: 0 })).usd += thread.usd;
  }
  return [...lines.values()].sort((a, b) => b.usd - a.usd)[0]?.step;
}

/** Says which model takes the place of another, if any. */
type Replacement = (model: string) => string | null;

/** Prices the calls that would move at today's prices, so that a price that has changed since is no saving. */
const atTodaysPrices = (replace: Replacement, concerns: (thread: ReplayThread) => boolean, use: AgentUse): Rewrite => ({
  isExact: true,
  apply(thread) {
    if (!concerns(thread)) return thread;
    const tariffs = new Map(
      thread.trace.setups.map((setup) => [setup, setup.model && replace(setup.model) && use.prices.tariffOf(setup)]),
    );
    return mapCalls(thread, (call) => {
      const tariff = tariffs.get(call.setup);
      return tariff && call.tariff && tariff !== call.tariff ? changed(call, { tariff }) : call;
    });
  },
});

function moveOf(from: CallSetup, model: string | null, use: AgentUse, scenario: Scenario) {
  if (from.model === null || model === null || isSameModel(from.model, model)) return null;
  const sameTier = { ...from, model };
  // Not every model has a fast tier.
  const setup = use.prices.tariffOf(sameTier) ? sameTier : { ...sameTier, tier: null };
  const tariff = use.prices.tariffOf(setup);
  const ratio = tokenRatio(from.model, model, use);
  const size = scenario === 'high' ? 1 : scenario === 'low' ? Math.max(1, ratio) : ratio;
  return tariff && { setup, tariff, size, effort: scenario === 'low' ? BAD_CASE_TOKENS : 1 };
}

/** Moves the calls of some threads to other models. Both sides have today's prices. */
export function switching(replace: Replacement, concerns: (thread: ReplayThread) => boolean, use: AgentUse): Rewrite {
  const replacements = new Map<string, { model: string | null }>();
  const replacementOf: Replacement = (from) => entryOf(replacements, from, () => ({ model: replace(from) })).model;
  return {
    level: atTodaysPrices(replacementOf, concerns, use),
    apply(thread, scenario) {
      if (!concerns(thread)) return thread;
      const moves = new Map<CallSetup, ReturnType<typeof moveOf>>();
      let startSize: number | undefined;
      const moved = mapCalls(thread, (call) => {
        const from = call.setup;
        if (!moves.has(from)) moves.set(from, moveOf(from, from.model && replacementOf(from.model), use, scenario));
        const move = call.tariff && moves.get(from);
        if (call.kind === 'step') startSize ??= move?.size ?? 1;
        if (!move) return call;
        const { setup, tariff, size, effort } = move;
        return changed(call, {
          setup,
          tariff,
          weight: call.weight * effort,
          compaction: call.compaction && { ...call.compaction, reached: Math.round(call.compaction.reached * size) },
          input: Math.round(call.input * size),
          cacheRead: Math.round(call.cacheRead * size),
          cacheWrite: Math.round(call.cacheWrite * size),
          cacheWrite1h: Math.round(call.cacheWrite1h * size),
          output: Math.round(call.output * size),
        });
      });
      return moved === thread ? thread : { ...moved, start: Math.round(thread.start * (startSize ?? 1)) };
    },
  };
}

/** Whether a thread ran on this model. Null if it made no call. */
export function runsOn(model: string, thread: ReplayThread): boolean | null {
  const first = thread.calls.find(({ kind }) => kind === 'step');
  return first ? isSameModel(first.setup.model, model) : null;
}

/** Moves calls from the model that was set back to the one before it. */
export const switchingBack = (
  model: string,
  previous: unknown,
  concerns: (thread: ReplayThread) => boolean,
  use: AgentUse,
): Rewrite | null =>
  typeof previous !== 'string'
    ? null
    : {
        ...switching((from) => (isSameModel(from, model) ? previous : null), concerns, use),
        // The calls that the new model needed are on record, so no more are assumed.
        isExact: true,
      };
