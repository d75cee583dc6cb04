// A shutdown's totals cover its own process in 1.0.48, and the session so far from 1.0.80 on.
import { idOf } from '../../../io/hash';
import type { FactSink } from '../../../model/facts';
import { copilotUsageOf } from '../usage';
import type { Event, ModelMetrics } from './line';

const requestsIn = (models: readonly [string, ModelMetrics][]) =>
  models.reduce((sum, [, { requests }]) => sum + (requests?.count ?? 0), 0);

const less = (now: number | undefined, before = 0) => (now === undefined ? null : Math.max(0, now - before));

const growth = ({ usage, totalNanoAiu }: ModelMetrics, before: ModelMetrics | undefined) =>
  copilotUsageOf({
    input: less(usage?.inputTokens, before?.usage?.inputTokens),
    cacheRead: less(usage?.cacheReadTokens, before?.usage?.cacheReadTokens),
    cacheWrite: less(usage?.cacheWriteTokens, before?.usage?.cacheWriteTokens),
    output: less(usage?.outputTokens, before?.usage?.outputTokens),
    reasoning: less(usage?.reasoningTokens, before?.usage?.reasoningTokens),
    nanoAiu: less(totalNanoAiu, before?.totalNanoAiu),
  });

/** Adds totals of what is new since the shutdown before, whichever way the CLI counts. */
export function readShutdown({ id, data, state }: Event, facts: FactSink): void {
  const { modelMetrics: models = [], totalNanoAiu: nanoAiu = 0 } = data;
  const { shutdown: last, process } = state;
  facts.add('mark', { id, kind: 'shutdown' });
  if (models.length === 0) return;

  const requests = requestsIn(models);
  const added = requests - requestsIn(last.models);
  const distance = (count: number) => Math.min(Math.abs(count - process.calls), Math.abs(count - last.callsSince));
  const isRunning = added >= 0 && distance(added) <= distance(requests);
  const before = new Map(isRunning ? last.models : []);
  // A process that was killed left no totals, and the next may not know of its calls.
  const since = (isRunning ? added : requests) > process.calls ? last.time : Math.max(last.time, process.since);

  for (const [model, metrics] of models)
    facts.add('total', { id: idOf(id, model), checkpoint: id, since, model, ...growth(metrics, before.get(model)) });
  if (nanoAiu && models.every(([, { totalNanoAiu }]) => !totalNanoAiu))
    facts.add('total', {
      id,
      checkpoint: id,
      since,
      ...copilotUsageOf({ nanoAiu: less(nanoAiu, isRunning ? last.nanoAiu : 0) }),
    });
  state.shutdown = { time: facts.time, callsSince: 0, models, nanoAiu };
  process.calls = 0;
}
