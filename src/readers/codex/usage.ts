import { combine, idOf } from '../../io/hash';
import type { FactSink, Id } from '../../model/facts';
import type { Payload, State, Usage } from './line';

function addCall(id: Id, model: string | null, usage: Usage, state: State, facts: FactSink): void {
  const { input_tokens: input, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = usage;
  facts.add('call', {
    id,
    model,
    cacheRead,
    cacheWrite,
    input: input === undefined ? null : Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    output: usage.output_tokens,
    reasoning: usage.reasoning_output_tokens,
    provider: state.provider,
    tier: state.tier,
    window: state.window,
    effort: state.effort,
    version: state.version,
    branch: state.branch,
  });
  state.awaitsUsage = false;
}

export function readUsageRecord({ response_id: id, model, usage }: Payload, state: State, facts: FactSink): void {
  if (!usage || state.inherited) return;
  state.turnHasRecords = true;
  addCall(
    id ?? idOf(state.turn, 'call', state.step, usage.input_tokens ?? 0),
    model ?? state.model,
    usage,
    state,
    facts,
  );
}

function addLimits(limits: NonNullable<Payload['rate_limits']>, state: State, facts: FactSink): void {
  // Versions that name no limit tell of the main one.
  const { primary, secondary, limit_id: name = 'codex', plan_type: plan } = limits;
  const percents = combine(
    Math.round((primary?.used_percent ?? -1) * 100),
    Math.round((secondary?.used_percent ?? -1) * 100),
  );
  // An unchanged reading is kept every few minutes, since its age matters too.
  const signature = combine(percents, Math.floor(facts.time / 300_000));
  if (signature === state.limits) return;
  state.limits = signature;
  for (const window of [primary, secondary]) {
    if (window?.used_percent === undefined) continue;
    const {
      used_percent: usedPercent,
      window_minutes: windowMinutes,
      resets_at: at,
      resets_in_seconds: after,
    } = window;
    const resetsAt = at !== undefined ? at * 1000 : after !== undefined ? facts.time + after * 1000 : null;
    facts.add('limit', {
      id: idOf(state.turn, facts.time, windowMinutes ?? 0),
      name,
      windowMinutes,
      usedPercent,
      resetsAt,
      plan,
    });
  }
}

/** `token_count` repeats freely. It is a call only when the running total has moved, in a turn with no usage records. */
export function readTokenCount({ info, rate_limits: limits }: Payload, state: State, facts: FactSink): void {
  if (limits && !state.inherited) addLimits(limits, state, facts);
  const total = info?.total_token_usage;
  if (!total) return;
  state.window = info.model_context_window ?? state.window;
  const runningTotal = idOf(
    total.input_tokens ?? 0,
    total.cached_input_tokens ?? 0,
    total.output_tokens ?? 0,
    total.reasoning_output_tokens ?? 0,
  );
  const hasMoved = state.runningTotal === 'unseen' ? state.awaitsUsage : runningTotal !== state.runningTotal;
  state.runningTotal = runningTotal;
  if (!hasMoved || state.inherited || state.turnHasRecords || !info.last_token_usage?.input_tokens) return;
  const id = idOf(state.threadId ?? state.session, runningTotal);
  state.announcedCall = state.awaitsUsage ? null : id;
  addCall(id, state.model, info.last_token_usage, state, facts);
}
