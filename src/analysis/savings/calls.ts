// Calls and threads as levers see them. Neither is ever changed: a lever makes new ones, which are priced as they are made.
import { QUARTER_HOUR_MS } from '../../model/calendar';
import { costAt, ratesAt, UNKNOWN_MODEL, type SessionKey } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { CallSetup, ThreadTrace, TracedCall } from '../../model/trace';
import type { PriceBook } from '../../pricing';
import type { Tariff } from '../../pricing/catalog';
import type { Includes } from '../context';

export interface Prices {
  /** Without a time, today's. */
  tariffOf(setup: Pick<CallSetup, 'model' | 'provider' | 'tier' | 'region'>, time?: number): Tariff | null;
  /** The models that could be switched to. */
  readonly models: readonly string[];
}

export const tariffsIn =
  ({ user, catalog }: PriceBook, now: number): Prices['tariffOf'] =>
  ({ model, provider, tier, region }, time = now) => {
    const call = { model, provider, tier, region, time };
    return user?.tariffFor(call) ?? catalog.tariffFor(call);
  };

export interface ReplayCall extends Pick<TracedCall, 'input' | 'cacheRead' | 'cacheWrite' | 'cacheWrite1h' | 'output'> {
  /** The call that it replays. A call that a lever adds has the one that it stands beside. */
  readonly recorded: TracedCall;
  readonly kind: TracedCall['kind'];
  readonly setup: CallSetup;
  readonly isCold: boolean;
  readonly compaction: TracedCall['compaction'];
  readonly reasoning: null;
  readonly webSearches: number;
  readonly tariff: Tariff | null;
  /** What its cost by the tariff is multiplied by: 1, the ratio to the vendor's own cost, or 0 to leave it out. */
  readonly weight: number;
  readonly usd: number;
}

export interface ReplayThread {
  readonly session: SessionKey;
  readonly trace: ThreadTrace;
  readonly start: number;
  readonly calls: readonly ReplayCall[];
  /** The largest context of its steps. */
  readonly peak: number;
  readonly usd: number;
  /** Selected calls with no listed price or only some of their tokens, which no lever changes. */
  readonly leftOut: { readonly calls: number; readonly usd: number };
}

export const isMain = ({ trace }: ReplayThread): boolean => trace.id === '';

export const stepsOf = ({ calls }: ReplayThread): ReplayCall[] => calls.filter(({ kind }) => kind === 'step');

/** A copy of a call with some fields changed, and priced anew. All calls are made here, so that they have one shape. */
export function changed(call: ReplayCall, fields: Partial<ReplayCall>): ReplayCall {
  const next = {
    recorded: call.recorded,
    kind: fields.kind ?? call.kind,
    setup: fields.setup ?? call.setup,
    isCold: fields.isCold ?? call.isCold,
    compaction: fields.compaction === undefined ? call.compaction : fields.compaction,
    input: fields.input ?? call.input,
    cacheRead: fields.cacheRead ?? call.cacheRead,
    cacheWrite: fields.cacheWrite ?? call.cacheWrite,
    cacheWrite1h: fields.cacheWrite1h ?? call.cacheWrite1h,
    output: fields.output ?? call.output,
    reasoning: null,
    webSearches: fields.webSearches ?? call.webSearches,
    tariff: fields.tariff ?? call.tariff,
    weight: fields.weight ?? call.weight,
    usd: 0,
  };
  if (next.tariff) next.usd = next.weight * costAt(ratesAt(next.tariff, contextTokens(next)), next);
  return next;
}

/** With a context of which `cacheRead` comes from the cache. The rest is paid for in the way that the call did. */
export function withContext(call: ReplayCall, context: number, cacheRead: number): ReplayCall {
  const fresh = context - cacheRead;
  const paysForWrites = call.cacheWrite > 0 || call.setup.logsCacheLife;
  const input = paysForWrites ? Math.min(call.input, fresh) : fresh;
  const cacheWrite = fresh - input;
  const cacheWrite1h = call.cacheWrite1h > 0 ? Math.round((cacheWrite * call.cacheWrite1h) / call.cacheWrite) : 0;
  return changed(call, { input, cacheRead, cacheWrite, cacheWrite1h });
}

/**
 * With a longer or shorter conversation behind it. A warm call reads the difference from the cache, and a cold one
 * pays for it afresh. `unsent` is the part of what the call itself added that it no longer sends.
 */
export function resized(call: ReplayCall, context: number, unsent = 0): ReplayCall {
  if (context === contextTokens(call) && unsent === 0) return call;
  const fresh = Math.max(0, call.input + call.cacheWrite - unsent);
  return withContext(call, context, call.isCold ? Math.min(call.cacheRead, context) : Math.max(0, context - fresh));
}

/** The same thread if no call has changed, which spares later levers their work. */
export function withCalls(thread: ReplayThread, calls: readonly ReplayCall[], start = thread.start): ReplayThread {
  let usd = 0;
  let peak = 0;
  let isSame = calls.length === thread.calls.length;
  for (let i = 0; i < calls.length; i++) {
    const call = calls[i]!;
    usd += call.usd;
    if (call.kind === 'step') peak = Math.max(peak, contextTokens(call));
    isSame &&= call === thread.calls[i];
  }
  const { session, trace, leftOut } = thread;
  return isSame ? thread : { session, trace, start, calls, peak, usd, leftOut };
}

export const mapCalls = (
  thread: ReplayThread,
  change: (call: ReplayCall, index: number) => ReplayCall,
  start?: number,
): ReplayThread => withCalls(thread, thread.calls.map(change), start);

/** A thread as it was recorded. Calls outside the selection still shape the context, and cost nothing. */
export function recordedThread(
  session: SessionKey,
  trace: ThreadTrace,
  prices: Pick<Prices, 'tariffOf'>,
  includes?: Includes,
): ReplayThread {
  const leftOut = { calls: 0, usd: 0 };
  let last: { setup: CallSetup; quarter: number; tariff: Tariff | null } | undefined;
  const calls = trace.calls.map((recorded) => {
    const { time, kind, costUsd, isCold, compaction, input, cacheRead, cacheWrite, cacheWrite1h, output } = recorded;
    const setup = trace.setups[recorded.setup]!;
    const quarter = Math.floor(time / QUARTER_HOUR_MS);
    if (last?.setup !== setup || last.quarter !== quarter)
      last = { setup, quarter, tariff: prices.tariffOf(setup, time) };
    const tariff = kind === 'partial' || kind === 'sum' ? null : last.tariff;
    const listedUsd = tariff ? costAt(ratesAt(tariff, contextTokens(recorded)), recorded) : 0;
    const isSelected = includes?.(time, setup.loggedModel ?? UNKNOWN_MODEL, setup.branch, recorded.segment) ?? true;
    const isReplayed = listedUsd > 0 && costUsd !== null;
    if (isSelected && !isReplayed) {
      leftOut.calls += Number(kind !== 'sum' && (costUsd !== 0 || !tariff));
      leftOut.usd += costUsd ?? 0;
    }
    const usd = isSelected && isReplayed ? costUsd : 0;
    const weight = usd && usd / listedUsd;
    const { webSearches } = recorded;
    return {
      recorded,
      kind,
      setup,
      isCold,
      compaction,
      input,
      cacheRead,
      cacheWrite,
      cacheWrite1h,
      output,
      reasoning: null,
      webSearches,
      tariff,
      weight,
      usd,
    };
  });
  return withCalls({ session, trace, start: trace.start, calls: [], peak: 0, usd: 0, leftOut }, calls);
}
