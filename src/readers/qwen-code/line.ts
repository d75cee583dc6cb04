import { boolean, entries, id, list, number, object, span, string, time, type Picked } from '../../io/json/shape';
import type { Id } from '../../model/facts';

const usage = object({
  promptTokenCount: number,
  cachedContentTokenCount: number,
  candidatesTokenCount: number,
  thoughtsTokenCount: number,
  totalTokenCount: number,
});

const part = object({
  text: span,
  thought: boolean,
  inlineData: object({ data: span }),
  functionCall: object({ id, name: string, args: entries(span) }),
  functionResponse: object({ id, name: string, response: object({ output: span, error: span }) }),
});

const uiEvent = object({
  'event.name': string,
  model: string,
  prompt_id: string,
  subagent_name: string,
  input_token_count: number,
  cached_content_token_count: number,
  output_token_count: number,
  thoughts_token_count: number,
  total_token_count: number,
  error_message: span,
});

export const line = object({
  type: string,
  subtype: string,
  uuid: id,
  sessionId: string,
  timestamp: time,
  cwd: string,
  gitBranch: string,
  version: string,
  agentId: string,
  agentName: string,
  forkedFrom: object({ sessionId: string }),
  model: string,
  contextWindowSize: number,
  usageMetadata: usage,
  message: object({ parts: list(part) }),
  toolCallResult: object({ status: string }),
  systemPayload: object({
    uiEvent,
    customTitle: string,
    titleSource: string,
    info: object({ originalTokenCount: number, triggerReason: string }),
    compressedHistory: list(object({ parts: list(object({ text: span })) })),
  }),
});

export type Line = Picked<typeof line>;
export type Part = Picked<typeof part>;
export type Usage = Picked<typeof usage>;
export type UiEvent = Picked<typeof uiEvent>;

export class State {
  time = 0;
  isPlaced = false;
  isTitled = false;
  /** Subagents that only telemetry tells of, once they have a name. */
  subagents: string[] = [];
  /** Tool calls that await their results, by the provider's ids, which can repeat. Those are answered in order. */
  waiting: [logged: Id, id: Id][] = [];
  /** Whether a result or a prompt has come since the model's last line. */
  isAnswering = false;

  constructor(public session: string) {}
}
