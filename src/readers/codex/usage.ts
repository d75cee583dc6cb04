import { combine, idOf } from '../../io/hash';
import type { FactFields, FactSink, Id } from '../../model/facts';
import { datedId, isVendorId, looksUnique } from '../shared/ids';
import { addMismatch } from '../shared/mismatch';
import { addMaybeCopy } from './copies';
import type { Payload, State, Usage } from './line';

const NO_USAGE: Usage = {
  input_tokens: undefined,
  cached_input_tokens: undefined,
  cache_write_input_tokens: undefined,
  output_tokens: undefined,
  reasoning_output_tokens: undefined,
};
const COUNTS = Object.keys(NO_USAGE) as (keyof Usage)[];

const tokensIn = (usage: Usage) => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);

const less = (usage: Usage, part: Usage) =>
  Object.fromEntries(
    COUNTS.map((count) => [count, usage[count] && Math.max(0, usage[count] - (part[count] ?? 0))]),
  ) as Usage;

const hashOf = (total: Usage) =>
  idOf(
    total.input_tokens ?? 0,
    total.cached_input_tokens ?? 0,
    total.output_tokens ?? 0,
    total.reasoning_output_tokens ?? 0,
  );

function callOf(id: Id, model: string | null, logged: Usage, state: State): FactFields<'call'> {
  // No request is empty, so zeros mean that the provider reported nothing.
  const usage = tokensIn(logged) > 0 ? logged : NO_USAGE;
  const { input_tokens: input, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = usage;
  return {
    id,
    model,
    cacheRead,
    cacheWrite,
    input: input === undefined ? null : Math.max(0, input - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    output: usage.output_tokens,
    reasoning: usage.reasoning_output_tokens,
    partial: usage === NO_USAGE,
    provider: state.provider,
    tier: state.tier,
    window: state.window,
    effort: state.effort,
    version: state.version,
    branch: state.branch,
  };
}

function addCall(id: Id, model: string | null, usage: Usage, state: State, facts: FactSink): void {
  facts.add('call', callOf(id, model, usage, state));
  state.awaitsUsage = false;
}

/** Where a provider never reports usage, a turn that was answered made at least one call, of unknown size. */
export function addUnreportedCall(state: State, facts: FactSink): void {
  const { runningTotal, lastRecord, model, awaitsUsage } = state;
  const hasReported = lastRecord !== null || runningTotal === 'unseen' || tokensIn(runningTotal ?? NO_USAGE) > 0;
  // A review names no model: its reply comes from a subagent, whose own log has the usage.
  if (awaitsUsage && !hasReported && model !== null)
    addCall(idOf(state.turn, 'unreported', state.step), state.model, NO_USAGE, state, facts);
}

/** The id that a usage record has in the log of this thread, be it the record's own or an ancestor. */
function recordId(logged: string | undefined, input: number, thread: string, state: State): Id {
  const place = idOf(state.turn, 'call', state.step, input);
  if (logged === undefined) return place;
  if (!looksUnique(logged)) return idOf(place, logged);
  if (!isVendorId(logged)) return idOf(thread, state.judgedTurn ?? '', logged, input);
  if (state.lastRecord?.logged !== idOf(logged)) return idOf(logged);
  return state.lastRecord.input === input ? state.lastRecord.id : datedId(state.lastRecord.logged, state.time);
}

export function readUsageRecord({ response_id: logged, model, usage }: Payload, state: State, facts: FactSink): void {
  if (!usage || state.inherited) return;
  const input = usage.input_tokens ?? 0;
  const id = recordId(logged, input, state.threadId ?? state.session, state);
  if (id !== state.lastRecord?.id) state.recorded += tokensIn(usage);
  state.lastRecord = { logged: idOf(logged ?? ''), input, id };
  state.turnHasRecords = true;
  addCall(id, model ?? state.model, usage, state, facts);
  addMaybeCopy(id, (ancestor) => recordId(logged, input, ancestor, state), state, facts);
}

/** A compaction's request is the usage record before its line, and is left out of the running total. */
export function markCompactionCall(logged: string, { lastRecord }: State, facts: FactSink): void {
  if (lastRecord?.logged === idOf(logged))
    facts.add('call', { id: lastRecord.id, purpose: 'compaction', partial: lastRecord.input === 0 });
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

/** Checks how far the running total has moved against the calls that were counted meanwhile. */
function checkGrowth(id: Id, growth: Usage, call: Usage | null, state: State, facts: FactSink): void {
  const surplus = tokensIn(growth) - state.recorded - (call ? tokensIn(call) : 0);
  // A reply that was interrupted while its tools ran is billed, but gets no `token_count` of its own.
  if (surplus > 0 && call && state.excuse === 'interrupted reply')
    facts.add('call', { ...callOf(idOf(id, 'interrupted'), state.model, less(growth, call), state), purpose: 'sum' });
  else if (state.excuse === null || state.excuse === 'interrupted reply') addMismatch(facts, id, surplus);
}

/** `before` is null where it is unknown what the total grew from. */
function readMovedTotal(
  total: Usage,
  last: Usage | undefined,
  before: Usage | null,
  state: State,
  facts: FactSink,
): void {
  const hash = hashOf(total);
  const id = idOf(state.threadId ?? state.session, hash);
  // Some versions count from zero again when a session is resumed, and a rewind takes the total back.
  const isRestart = last !== undefined && tokensIn(last) === tokensIn(total);
  const hasFallen = before !== null && tokensIn(total) < tokensIn(before);
  const growth = isRestart || (hasFallen && !last) ? total : before && !hasFallen ? less(total, before) : null;

  const isRecorded = state.turnHasRecords || (growth !== null && tokensIn(growth) === state.recorded);
  const usage = last ?? growth ?? NO_USAGE;
  // After a compaction the last usage is only an estimate of the new context.
  const call = isRecorded || (last && !last.input_tokens) ? null : usage;
  if (growth) checkGrowth(id, growth, call, state, facts);
  if (call) {
    state.announcedCall = state.awaitsUsage ? null : id;
    addCall(id, state.model, call, state, facts);
  }
  addMaybeCopy(id, (ancestor) => idOf(ancestor, hash), state, facts);
}

/** `token_count` repeats freely. It is a call only when the running total has moved, in a turn with no usage records. */
export function readTokenCount({ info, rate_limits: limits }: Payload, state: State, facts: FactSink): void {
  if (limits && !state.inherited) addLimits(limits, state, facts);
  const total = info?.total_token_usage;
  if (!total) return;
  state.window = info.model_context_window ?? state.window;
  const before = state.runningTotal ?? NO_USAGE;
  state.runningTotal = total;
  const hasMoved = before === 'unseen' ? state.awaitsUsage : hashOf(total) !== hashOf(before);
  if (hasMoved && !state.inherited)
    readMovedTotal(total, info.last_token_usage, before === 'unseen' ? null : before, state, facts);
  if (!hasMoved && before !== 'unseen') return;
  state.recorded = 0;
  state.excuse = null;
}
