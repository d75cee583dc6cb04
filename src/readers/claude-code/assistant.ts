import { combine, idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import type { CallFact, FactFields, FactSink, Id } from '../../model/facts';
import { givesUp } from '../shared/messages';
import { limitIn } from './limit-message';
import type { Line, State, Usage } from './line';
import { callIdOf } from './replies';
import { addToolUse } from './tools';

const STOPS: Record<string, CallFact['stop']> = {
  end_turn: 'end',
  stop_sequence: 'end',
  tool_use: 'tool',
  pause_turn: 'tool',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
};

const CACHE_MISSES = new Map([
  ['tools_changed', 'tools'],
  ['system_changed', 'system prompt'],
]);

type Counts = Omit<Usage, 'speed' | 'inference_geo' | 'iterations'> & Partial<Usage>;

export function callOf(
  id: Id,
  model: string | null | undefined,
  usage: Counts,
  line: Line,
  purpose: CallFact['purpose'],
): FactFields<'call'> {
  const stop = line.message?.stop_reason;
  return {
    id,
    model,
    purpose,
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWrite1h: usage.cache_creation?.ephemeral_1h_input_tokens,
    output: usage.output_tokens,
    reasoning: usage.output_tokens_details?.thinking_tokens,
    webSearches: usage.server_tool_use?.web_search_requests,
    stop: line.isAbortedMidStream ? 'aborted' : stop !== undefined && Object.hasOwn(STOPS, stop) ? STOPS[stop] : null,
    tier: usage.speed === 'fast' ? 'fast' : null,
    region: usage.inference_geo === 'us' ? 'us' : null,
    effort: line.effort,
    version: line.version,
    branch: line.gitBranch || null,
    surface: null,
    madeIn: line.requestSessionId === line.sessionId ? null : line.requestSessionId,
  };
}

/** Requests made for a reply that its own usage leaves out: an adviser's, a compaction, and an attempt that was declined. */
function addIterations(id: Id, iterations: NonNullable<Usage['iterations']>, line: Line, facts: FactSink): void {
  const fallback = iterations.findLastIndex(({ type }) => type === 'fallback_message');
  iterations.forEach((iteration, i) => {
    const { type, model } = iteration;
    if (type === 'advisor_message') facts.add('call', callOf(idOf(id, 'advisor', i), model, iteration, line, 'side'));
    else if (type === 'compaction')
      facts.add('call', callOf(idOf(id, type, i), model ?? line.message?.model, iteration, line, type));
    // An attempt that was declined before any output is free.
    else if (i < fallback && iteration.output_tokens && (model === undefined || model !== iterations[fallback]!.model))
      facts.add('call', { ...callOf(idOf(id, 'declined', i), model, iteration, line, 'side'), stop: 'refusal' });
  });
}

function addCall(id: Id, usage: Usage, line: Line, state: State, facts: FactSink, surface?: string): void {
  const fallback = usage.iterations?.findLast(({ type }) => type === 'fallback_message');
  const call = callOf(id, fallback?.model ?? line.message?.model, usage, line, null);
  call.surface = surface;
  const total =
    (call.input ?? 0) + (call.cacheRead ?? 0) + (call.cacheWrite ?? 0) + (call.output ?? 0) + (call.reasoning ?? 0);
  // A reply takes a line for each block, and each repeats its usage. A line is news only if its tokens, stop reason or
  // iterations differ from the last. The powers of two keep those three apart in one number.
  const signature = combine(id, total + (call.stop?.length ?? 0) * 2 ** 32 + (usage.iterations?.length ?? 0) * 2 ** 40);
  if (signature === state.lastCall) return;
  state.lastCall = signature;
  facts.add('call', call);
  const label = CACHE_MISSES.get(line.message?.diagnostics?.cache_miss_reason?.type ?? '');
  if (label) facts.add('mark', { id: idOf(id, 'cache-miss'), kind: 'cache-miss', label, target: id });
  if (usage.iterations) addIterations(id, usage.iterations, line, facts);
}

export function readAssistant(line: Line, uuid: Id, state: State, facts: FactSink, surface?: string): void {
  const { message } = line;
  if (!message) return;
  const blocks = message.content instanceof Span ? [] : (message.content ?? []);
  if (message.model === '<synthetic>') {
    const text = blocks[0]?.text?.head(200) ?? '';
    if (!line.isApiErrorMessage && !text.startsWith('API Error')) return;
    const limit = limitIn(text, facts.time);
    if (limit) facts.add('limit', { id: uuid, ...limit });
    return facts.add('mark', {
      id: uuid,
      kind: 'api-error',
      label: limit ? 'limit' : line.isApiErrorMessage ? null : 'reply',
    });
  }
  const call = callIdOf(line, uuid, state, facts);
  if (message.usage) addCall(call, message.usage, line, state, facts, surface);
  blocks.forEach((block, i) => {
    const { type, text } = block;
    const id = combine(uuid, i);
    if (type === 'tool_use') return addToolUse(block, id, call, line, state, facts);
    if (type === 'text' && text) {
      const isFinal = message.stop_reason !== 'tool_use';
      facts.add('content', {
        id,
        kind: 'assistant',
        bytes: text.bytes,
        call,
        givesUp: isFinal && givesUp(text.text()),
      });
    } else if (type === 'thinking' || type === 'redacted_thinking') {
      facts.add('content', { id, kind: 'reasoning', bytes: block.thinking?.bytes, call, givesUp: false });
    }
  });
}
