// Turns one request of a saved chat into facts.
import { idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { CallFact, FactFields, FactSink, Id } from '../../model/facts';
import { addPrompt } from '../shared/prompts';
import { givesUp } from '../shared/messages';
import {
  callIdOf,
  drawnReply,
  itemsOf,
  promptIdOf,
  roundsOf,
  summariesOf,
  textIn,
  type ChatRequest,
  type ChatSummary,
} from './chat';
import { addDrawnTools } from './drawn-tools';
import { drawnOutcomes } from './outcomes';
import { addToolUse } from './tools';
import { billOf, splitInput } from './usage';

/** What a turn's `total` facts cover, as their `checkpoint`. `refine` moves their figures to the turn's calls. */
export const enum Covers {
  LastCall,
  Turn,
  ModelInTurn,
}

const enum State {
  Complete = 1,
  Cancelled,
  Failed,
}

function endingOf({ modelState, isCanceled, result }: ChatRequest): CallFact['stop'] {
  const state = modelState?.value;
  if (state === State.Cancelled || isCanceled || result?.errorDetails?.code === 'canceled') return 'aborted';
  if (state === State.Failed || result?.errorDetails) return 'error';
  return state === State.Complete || (state === undefined && result) ? 'end' : null;
}

/** As in `agent-host-copilotcli:gpt-5`. */
const HOST_PREFIX = /^[^/:]*copilotcli:/;

/** `copilot/gpt-5` is Copilot's. Any other prefix stands for the user's own key. */
function modelIn({ modelId, result }: ChatRequest, roundsModel?: string) {
  const [, provider, picked] = /^(?:([^/]*)\/)?(.*)$/s.exec(modelId?.replace(HOST_PREFIX, 'copilot/') ?? '')!;
  const model = picked && picked !== 'auto' ? picked : (roundsModel ?? result?.metadata?.resolvedModel ?? picked);
  return { provider, model: model?.replace(/^copilot\//, '') || null };
}

export function addContent(facts: FactSink, text: string, fields: FactFields<'content'>): void {
  if (text === '') return;
  const { bytes, hash } = measureText(text);
  facts.add('content', { ...fields, bytes, hash, givesUp: fields.kind === 'assistant' && givesUp(text) });
}

function addSummary(facts: FactSink, id: Id, summary: ChatSummary, request: ChatRequest): void {
  const { usage, model, contextLengthBefore } = summary;
  if (usage) {
    facts.add('call', {
      id,
      ...modelIn(request),
      ...(model ? { model } : {}),
      ...splitInput(usage.prompt_tokens, usage.prompt_tokens_details?.cached_tokens),
      output: usage.completion_tokens,
      purpose: 'compaction',
      surface: 'chat',
    });
  }
  facts.add('mark', { id, kind: 'compaction', label: 'auto', amount: contextLengthBefore });
  addContent(facts, textIn(summary.text), { id, kind: 'summary' });
}

function addRounds(facts: FactSink, turn: Id, request: ChatRequest, cwd: string | null): void {
  const start = facts.position!;
  const rounds = roundsOf(request);
  const results = request.result?.metadata?.toolCallResults;
  const outcomeOf = drawnOutcomes(request);
  const summaries = summariesOf(request);
  /** A summary stands for all up to a round, which can be one of an earlier turn. */
  function addSummariesAfter(index: number): void {
    for (const [i, summary] of summaries.entries()) {
      if (rounds.findIndex(({ id }) => id === summary.toolCallRoundId) !== index) continue;
      facts.position = start + 1 + rounds.length + i;
      addSummary(facts, idOf('summary', summary.toolCallRoundId ?? turn, textIn(summary.text)), summary, request);
    }
  }

  addSummariesAfter(-1);
  for (const [i, round] of rounds.entries()) {
    const call = callIdOf(round, turn, i);
    const toolCalls = itemsOf(round.toolCalls);
    facts.position = start + 1 + i;
    facts.time = Math.max(facts.time, round.timestamp ?? 0);
    facts.add('call', {
      id: call,
      ...modelIn(request, round.modelId),
      partial: true,
      stop: toolCalls.length > 0 ? 'tool' : endingOf(request),
      version: request.agent?.extensionVersion,
      surface: 'chat',
    });
    addContent(facts, textIn(round.thinking), { id: idOf(call, 'reasoning'), kind: 'reasoning', call });
    addContent(facts, textIn(round.response), { id: idOf(call, 'reply'), kind: 'assistant', call });
    for (const [nth, { id = '', name = 'unknown', arguments: args }] of toolCalls.entries()) {
      const output = results && Object.hasOwn(results, id) ? textIn(results[id]) : null;
      addToolUse(facts, { id: idOf(call, nth), name, args, call, cwd, output, ...outcomeOf(id, args) });
    }
    addSummariesAfter(i);
  }
  if (rounds.length === 0) addContent(facts, drawnReply(request), { id: idOf(turn, 'reply'), kind: 'assistant' });
}

/** These figures are overwritten while a turn runs, so they are totals, of which the latest stands. */
function addTotals(facts: FactSink, turn: Id, request: ChatRequest): void {
  const { usage, metadata } = request.result ?? {};
  const who = modelIn(request, roundsOf(request).at(-1)?.modelId);
  facts.add('total', {
    id: idOf(turn, Covers.LastCall),
    checkpoint: Covers.LastCall,
    ...who,
    input: request.promptTokens ?? usage?.promptTokens ?? metadata?.promptTokens,
    output: usage?.completionTokens ?? metadata?.outputTokens,
  });
  facts.add('total', {
    id: idOf(turn, Covers.Turn),
    checkpoint: Covers.Turn,
    ...who,
    output: request.completionTokens,
    ...billOf(request.copilotCredits),
  });
  for (const { model = '', inputTokens, cachedTokens, outputTokens } of itemsOf(request.modelTotals)) {
    facts.add('total', {
      id: idOf(turn, Covers.ModelInTurn, model),
      checkpoint: Covers.ModelInTurn,
      provider: who.provider,
      model: model || who.model,
      ...splitInput(inputTokens, cachedTokens),
      output: outputTokens,
    });
  }
}

/** The sink stands at the request's start. */
export function addRequest(facts: FactSink, request: ChatRequest, cwd: string | null): void {
  const { requestId, message, result, modelState } = request;
  const startedAt = facts.time;
  const text = textIn(message);
  const id = requestId ? promptIdOf(requestId) : idOf(facts.session, startedAt, text);
  addPrompt(facts, {
    id,
    text,
    origin: request.isSystemInitiated ? 'scripted' : 'typed',
    command: request.slashCommand?.name,
  });
  addContent(facts, textIn(result?.metadata?.renderedGlobalContext), { id: idOf(id, 'global'), kind: 'instructions' });
  // Attachments and reminders are wrapped around what was typed.
  const wrapping = textIn(result?.metadata?.renderedUserMessage).replace(text, '');
  addContent(facts, wrapping, { id: idOf(id, 'wrapping'), kind: 'instructions' });
  addRounds(facts, id, request, cwd);
  addDrawnTools(facts, id, request, cwd);
  addTotals(facts, id, request);

  const ending = endingOf(request);
  if (ending === null) return;
  const error = result?.errorDetails;
  facts.time = Math.max(facts.time, modelState?.completedAt ?? startedAt + Number(result?.timings?.totalElapsed ?? 0));
  facts.add('mark', {
    id: idOf(id, 'end'),
    kind: ending === 'aborted' ? 'interrupt' : ending === 'error' ? 'api-error' : 'turn-end',
    label: error?.isQuotaExceeded || error?.isRateLimited ? 'limit' : null,
  });
}
