// A request is logged as telemetry, and again with its reply if that entered a transcript.
import { idOf } from '../../io/hash';
import type { FactFields, FactSink, Id } from '../../model/facts';
import { addApiError } from '../shared/messages';
import type { Line, State, UiEvent, Usage } from './line';

export const TELEMETRY = 'telemetry';

/** `<session>#<subagent>#<round>`. The main thread's is `<session>########<turn>`. */
const SUBAGENT_PROMPT = /^[^#]+#([^#]+)#\d+$/;

export function callOf(id: Id, usage: Usage, line: Line): FactFields<'call'> {
  const { promptTokenCount: prompt, cachedContentTokenCount: cached, thoughtsTokenCount: thoughts } = usage;
  const { candidatesTokenCount: reply, totalTokenCount: total = 0 } = usage;
  // Gemini counts thoughts apart from the reply, and OpenAI's protocol within it. The total tells which this is.
  const thoughtsApart = thoughts && total >= (prompt ?? 0) + (reply ?? 0) + thoughts ? thoughts : 0;
  return {
    id,
    model: line.model,
    input: prompt === undefined ? null : Math.max(0, prompt - (cached ?? 0)),
    cacheRead: cached,
    output: reply === undefined ? null : reply + thoughtsApart,
    reasoning: thoughts,
    window: line.contextWindowSize,
    version: line.version,
    branch: line.gitBranch,
    madeIn: line.forkedFrom?.sessionId,
  };
}

export function readTelemetry(event: UiEvent, line: Line, id: Id, state: State, facts: FactSink): void {
  const { 'event.name': name, prompt_id: prompt = '' } = event;
  const subagent = SUBAGENT_PROMPT.exec(prompt)?.[1];
  facts.thread = subagent ?? facts.thread;
  if (name === 'qwen-code.api_error' && !line.forkedFrom && prompt.includes('#'))
    return addApiError(facts, id, event.error_message?.head(400));
  if (name !== 'qwen-code.api_response' || !(event.input_token_count || event.output_token_count)) return;

  if (subagent !== undefined && !state.subagents.includes(subagent)) {
    state.subagents.push(subagent);
    facts.add('about', { id: idOf('role', subagent), role: event.subagent_name });
  }
  const usage = {
    promptTokenCount: event.input_token_count,
    cachedContentTokenCount: event.cached_content_token_count,
    candidatesTokenCount: event.output_token_count,
    thoughtsTokenCount: event.thoughts_token_count,
    totalTokenCount: event.total_token_count,
  };
  facts.add('call', {
    ...callOf(id, usage, line),
    model: event.model,
    purpose: subagent !== undefined ? null : prompt.includes('compress') ? 'compaction' : 'side',
    surface: TELEMETRY,
  });
}
