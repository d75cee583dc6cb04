// Tells which lines are parts of one reply. Anthropic's message id says so, but a gateway's can repeat or be absent.
import { idOf } from '../../io/hash';
import { pushBounded } from '../../model/collections';
import type { FactSink, Id } from '../../model/facts';
import { datedId, isVendorId, looksUnique } from '../shared/ids';
import type { Line, Reply, State } from './line';

/** One file can tell of several subagents at once. */
const MOST_THREADS = 32;

type Part = Omit<Reply, 'id' | 'followedBy'>;

function partOf({ message, requestId }: Line, thread: string): Part {
  const usage = message?.usage;
  return {
    thread,
    messageId: idOf(message?.id ?? ''),
    requestId: idOf(requestId ?? ''),
    context:
      (usage?.input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0),
    stop: message?.stop_reason ?? null,
  };
}

/** Whether a line with the last reply's message id is another call all the same. */
function isNewCall(last: Reply, part: Part, { message, requestId }: Line): boolean {
  const isNewRequest = part.requestId !== last.requestId;
  const isNewContext = part.context !== last.context && part.context > 0 && last.context > 0;
  if (!isNewRequest && !isNewContext && last.followedBy === null) return false;

  // Tools can answer while their reply is still streaming, and a stream's early counts can be rough.
  const hasEnded = last.followedBy === 'prompt' || (last.followedBy === 'result' && last.stop !== null);
  // A replay repeats a call's id and usage under a new request id.
  if (looksUnique(message?.id)) return isNewContext && (isNewRequest || hasEnded);
  if (isNewRequest) return true;
  if (looksUnique(requestId)) return isNewContext && hasEnded;
  if (isNewContext) return last.followedBy !== null || last.stop !== null;
  return last.followedBy === 'prompt' || (hasEnded && (part.context === 0 || part.stop !== last.stop));
}

/** A fork's copy keeps each line's uuid and time, so every one of these ids is the same there. */
function firstId({ message, requestId }: Line, part: Part, last: Reply | undefined, uuid: Id, time: number): Id {
  const keptOrDated = (logged: string, id: Id, lastId: Id | undefined) =>
    isVendorId(logged) && id !== lastId ? id : datedId(id, time);
  if (looksUnique(message?.id)) return keptOrDated(message.id, part.messageId, last?.messageId);
  if (looksUnique(requestId)) return keptOrDated(requestId, part.requestId, last?.requestId);
  return message?.id === undefined ? uuid : idOf(uuid, part.messageId);
}

const lastReplyIn = ({ replies }: State, thread: string) => replies.find((reply) => reply.thread === thread);

/** The id of the call that an assistant's line belongs to. */
export function callIdOf(line: Line, uuid: Id, state: State, { thread, time }: FactSink): Id {
  const part = partOf(line, thread);
  const last = lastReplyIn(state, thread);
  if (last?.messageId === part.messageId && !isNewCall(last, part, line)) {
    last.context = part.context || last.context;
    last.stop = part.stop ?? last.stop;
    last.followedBy = null;
    return last.id;
  }
  const id = firstId(line, part, last, uuid, time);
  if (last) state.replies.splice(state.replies.indexOf(last), 1);
  pushBounded(state.replies, { id, ...part, followedBy: null }, MOST_THREADS);
  return id;
}

/** Notes that the model was given something after its last reply. */
export function noteInput(kind: 'prompt' | 'result', state: State, thread: string): void {
  const last = lastReplyIn(state, thread);
  if (last && last.followedBy !== 'prompt') last.followedBy = kind;
}
