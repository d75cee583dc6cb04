// A call shows as a usage record and a reply. Up to 1.0.80 there is only the reply, with its output tokens.
import { idOf } from '../../../io/hash';
import type { FactSink, Id } from '../../../model/facts';
import { givesUp } from '../../shared/messages';
import { addAlias } from '../surfaces';
import { copilotUsageOf } from '../usage';
import type { Event, Usage } from './line';

const countsOf = (usage: Usage) =>
  copilotUsageOf({
    input: usage.inputTokens,
    cacheRead: usage.cacheReadTokens,
    cacheWrite: usage.cacheWriteTokens,
    output: usage.outputTokens,
    reasoning: usage.reasoningTokens,
    nanoAiu: usage.copilotUsage?.totalNanoAiu,
  });

const circumstances = ({ state, thread }: Event) => ({
  model: thread.model ?? state.threads['#']?.model,
  effort: thread.effort,
  version: state.version,
  branch: state.branch,
  surface: 'events',
});

/** The thread's latest call if this event tells more of it, else a new one. A reply can come in several messages. */
function callOf(
  { id, state, thread }: Event,
  part: 'recorded' | 'answered',
  response: Id | undefined,
  facts: FactSink,
) {
  let { call } = thread;
  const continues =
    call?.response !== undefined && response !== undefined
      ? call.response === response && !(part === 'recorded' ? call.recorded : call.isOver)
      : part === 'answered' && call?.answered === false;
  if (!call || !continues) {
    call = { id, response, recorded: false, answered: false, usesTools: false };
    thread.call = call;
    state.process.calls++;
    state.shutdown.callsSince++;
    addAlias(facts, id, response);
  }
  call[part] = true;
  return call;
}

function readUsageRecord(event: Event, facts: FactSink): void {
  const { data, thread } = event;
  const { usage } = data;
  if (!usage) return;
  thread.model = usage.model ?? thread.model;
  thread.effort = usage.reasoningEffort ?? thread.effort;
  const { id } = callOf(event, 'recorded', usage.apiCallId, facts);
  facts.add('call', { id, ...circumstances(event), ...countsOf(usage), window: usage.maxPromptTokens });
}

function readReply(event: Event, facts: FactSink): void {
  const { id, data, thread } = event;
  const { content, reasoningText } = data;
  const call = callOf(event, 'answered', data.apiCallId, facts);
  call.usesTools ||= Boolean(data.toolRequests?.length);
  if (!call.recorded) thread.model = data.model ?? thread.model;
  const stop = call.usesTools ? 'tool' : 'end';
  facts.add('call', { id: call.id, ...circumstances(event), ...copilotUsageOf({ output: data.outputTokens }), stop });
  if (reasoningText?.bytes)
    facts.add('content', { id: idOf(id, 'reasoning'), kind: 'reasoning', bytes: reasoningText.bytes, call: call.id });
  if (content?.bytes) {
    const isGivingUp = !call.usesTools && givesUp(content.text());
    facts.add('content', { id, kind: 'assistant', bytes: content.bytes, call: call.id, givesUp: isGivingUp });
  }
}

function readCompaction(event: Event, facts: FactSink): void {
  const { id, data, thread } = event;
  const { compactionTokensUsed: usage, summaryContent: summary } = data;
  const { id: start = id, trigger = data.trigger } = thread.compaction ?? {};
  delete thread.compaction;
  if (usage) {
    const known = circumstances(event);
    const model = usage.model ?? known.model;
    facts.add('call', { id: start, ...known, ...countsOf(usage), model, purpose: 'compaction' });
  }
  if (data.success === false) return;
  const label = trigger === undefined ? null : trigger === 'manual' ? 'manual' : 'auto';
  facts.add('mark', { id: start, kind: 'compaction', label, amount: data.preCompactionTokens });
  if (summary) facts.add('content', { id, kind: 'summary', bytes: summary.bytes, hash: summary.hash });
}

export const CALL_EVENTS = {
  'session.usage_record': readUsageRecord,
  'assistant.message': readReply,
  'session.compaction_complete': readCompaction,

  // The agent works on during a compaction, so its mark takes this place, and its kind once it has succeeded.
  'session.compaction_start'({ id, data, thread }, facts) {
    thread.compaction = { id, trigger: data.trigger };
    facts.add('mark', { id, kind: 'activity' });
  },

  // Copilot calls each step a turn. The last is the one that asks for no tool.
  'assistant.turn_end'({ id, thread: { call } }, facts) {
    const isLast = call?.answered && !call.usesTools;
    if (isLast) facts.add('mark', { id: idOf(call.id, 'end'), kind: 'turn-end' });
    else facts.add('mark', { id, kind: 'activity' });
  },

  'subagent.completed': ({ state }, facts) => void (facts.thread && delete state.threads[`#${facts.thread}`]),
} satisfies Record<string, (event: Event, facts: FactSink) => void>;
