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

const usage = object({
  input: number,
  output: number,
  reasoning: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWrite1h: number,
  cost: object({ total: number }),
});

const block = object({
  type: string,
  text: span,
  thinking: span,
  data: span,
  id,
  name: string,
  arguments: entries(span),
});

const content = either(list(block), span);

const message = object({
  role: string,
  timestamp: number,
  content,
  provider: string,
  model: string,
  usage,
  stopReason: string,
  errorMessage: span,
  toolCallId: id,
  toolName: string,
  isError: boolean,
  output: span,
  excludeFromContext: boolean,
});

export const line = object({
  type: string,
  id: string,
  parentId: string,
  timestamp: time,
  cwd: string,
  parentSession: string,
  branchedFrom: string,
  thinkingLevel: string,
  provider: string,
  model: string,
  name: string,
  title: string,
  message,
  content,
  summary: span,
  tokensBefore: number,
  usage,
});

export type Line = Picked<typeof line>;
export type Message = Picked<typeof message>;
export type Block = Picked<typeof block>;
export type Usage = Picked<typeof usage>;

export class State {
  cwd: string | null = null;
  time = 0;
  /** Entries older than a fork's header are its parent's. */
  fork: { parent: string; at: number } | null = null;
  /** The last entry of the tree. An entry that hangs elsewhere has left a branch behind. */
  leaf: string | null = null;
  isTitled = false;
  effort: string | null = null;
  /** Of the last reply. Some providers number their tool calls afresh in each. */
  call: Id = 0;
  /** The ids that its results have named. Calls that share one, or have none, are answered in order. */
  answered: Id[] = [];
  model: string | null = null;
  provider: string | null = null;

  constructor(public session: string) {}
}

/** The session that an entry was copied from. */
export const originOf = ({ fork, time }: State): string | null => (fork && time < fork.at ? fork.parent : null);
