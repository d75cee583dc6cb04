import {
  boolean,
  either,
  entries,
  id,
  list,
  number,
  object,
  span,
  string,
  time,
  type Picked,
} from '../../io/json/shape';
import type { Id } from '../../model/facts';

const part = object({
  text: span,
  thought: boolean,
  inlineData: object({ data: span }),
  functionCall: span,
  functionResponse: object({ response: object({ output: span, error: span }) }),
});

const toolCall = object({
  id,
  name: string,
  displayName: string,
  args: entries(span),
  status: string,
  timestamp: time,
  agentId: string,
  result: list(part),
  resultDisplay: object({
    filePath: string,
    fileDiff: span,
    originalContent: span,
    newContent: span,
    isNewFile: boolean,
  }),
});

const messageFields = {
  id,
  timestamp: time,
  type: string,
  content: either(list(part), span),
  thoughts: list(object({ subject: span, description: span })),
  tokens: object({ input: number, output: number, cached: number, thoughts: number, tool: number }),
  model: string,
  toolCalls: list(toolCall),
};

const message = object(messageFields);

/** A header, a message, or one of the three edits. */
export const line = object({
  ...messageFields,
  sessionId: string,

  startTime: time,
  kind: string,
  summary: span,
  $set: object({ sessionId: string, summary: span, messages: list(message) }),
  $patch: object({ removeIds: list(id) }),
  $rewindTo: id,
});

export type Line = Picked<typeof line>;
export type Message = Picked<typeof message>;
export type Part = Picked<typeof part>;
export type LoggedToolCall = Picked<typeof toolCall>;

export class State {
  time = 0;
  headed = false;
  titled = false;
  /** The last compression's summary. */
  summary: Id | null = null;
  /** When it was written, while the messages that follow are its copies of recent ones. */
  copyingSince: number | null = null;
  /** The last message to the model, until that replies. */
  unanswered: Id | null = null;

  /** These are from the file's path, until its header says. */
  constructor(
    public session: string,
    public thread: string,
    public cwd: string | null,
  ) {}
}
