// Ids in logs come from whatever served the model. Gateways and local servers repeat one, count from 1, or send none.
// A vendor's id is kept as it is, since stored history holds it. Any other is tied to its place, however random it looks.
import { combine, idOf } from '../../io/hash';
import type { Id } from '../../model/facts';

const VENDOR_IDS = [
  // Anthropic's, also through Bedrock and Vertex.
  /^(?:msg|toolu|req)_(?:bdrk_|vrtx_)?01[A-Za-z\d]{20,24}$/,
  /^tooluse_[\w-]{22}$/,
  // OpenAI's. Imitations of its tool calls' ids are mostly in lower case.
  /^(?:custom_)?call_(?=.*[A-Z])[A-Za-z\d]{24}$/,
  /^resp_[\da-f]{24,}$/,
];

export const isVendorId = (id: string | null | undefined): id is string =>
  typeof id === 'string' && VENDOR_IDS.some((shape) => shape.test(id));

const LONG_RANDOM_PART = /[a-z1-9][a-z\d]{19}/i;
const WORD = /^[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*\d?$/;
/** As in `functions.Bash:0`. */
const NUMBERED_NAME = /^functions\.|:\d{1,4}$/;
const LEAST_RANDOM_CHARACTERS = 8;

/** Whether an id has enough in it, beside words and padding, to name one thing among its neighbours. `call_0` has not. */
export function looksUnique(id: string | null | undefined): id is string {
  if (typeof id !== 'string' || NUMBERED_NAME.test(id)) return false;
  if (LONG_RANDOM_PART.test(id)) return true;
  const parts = id.split(/[^a-z\d]+/i).filter((part) => !WORD.test(part));
  return parts.reduce((length, part) => length + part.replace(/^0+/, '').length, 0) >= LEAST_RANDOM_CHARACTERS;
}

/** For ids that hold within one reply: the first to have an id keeps it, and any others are numbered. Adds to `seen`. */
export function numbered(id: Id, seen: Id[]): Id {
  const nth = seen.reduce((count, earlier) => count + Number(earlier === id), 0);
  seen.push(id);
  return nth === 0 ? id : combine(id, nth);
}

/** For a call whose id was, or may be, another call's too. */
export const datedId = (logged: Id, time: number): Id => idOf(logged, 'repeated', time);

interface RecentTool {
  /** Of its logged id and thread. This and the two below are cut to 32 bits, as they are stored for every log. */
  readonly key: number;
  readonly place: number;
  readonly batch: number;
  readonly id: Id;
  isOpen: boolean;
}

/** A log's latest tool calls, by which results find theirs. It is plain JSON for a reader's state, and starts as `[]`. */
export type RecentTools = RecentTool[];

/** Enough to notice a provider that repeats an id which looks like a vendor's. */
const FEWEST_RECENT = 3;
const MOST_RECENT = 64;

const keyOf = (logged: Id, thread: string) => (thread === '' ? logged : idOf(logged, thread)) | 0;

interface ToolPlace {
  readonly thread: string;
  /** The same for calls that can wait for their results together: their reply's id, or their turn's. */
  readonly batch: Id;
  /** Tells this call from all others with its logged id, and is the same wherever the call is logged again. */
  readonly place: Id;
}

export const placedId = (logged: Id, place: Id): Id => combine(place, logged);

function forgetOldTools(recent: RecentTools): void {
  for (let i = recent.length - FEWEST_RECENT - 1; i >= 0; i--)
    if (!recent[i]!.isOpen || recent.length - i > MOST_RECENT) recent.splice(i, 1);
}

export function toolCallId(recent: RecentTools, logged: string | undefined, { thread, batch, place }: ToolPlace): Id {
  const loggedId = idOf(logged ?? '');
  const key = keyOf(loggedId, thread);
  const sameId = recent.filter((tool) => tool.key === key);
  const repeat = sameId.find((tool) => tool.place === (place | 0));
  if (repeat) return repeat.id;

  // A call that never got its result must not take a later one's.
  for (const tool of sameId) if (tool.batch !== (batch | 0)) tool.isOpen = false;
  const id = sameId.length === 0 && isVendorId(logged) ? loggedId : placedId(loggedId, place);
  recent.push({ key, place: place | 0, batch: batch | 0, id, isOpen: true });
  forgetOldTools(recent);
  return id;
}

function toolNamed(recent: RecentTools, loggedId: Id, thread: string): RecentTool | undefined {
  const key = keyOf(loggedId, thread);
  return recent.find((tool) => tool.key === key && tool.isOpen) ?? recent.findLast((tool) => tool.key === key);
}

/** The tool call that a record other than its result speaks of. */
export function namedToolId(recent: RecentTools, logged: string, thread: string): Id {
  const loggedId = idOf(logged);
  return toolNamed(recent, loggedId, thread)?.id ?? loggedId;
}

/** The tool call that a result answers. Calls that wait under one id, or none, are answered in order. */
export function toolResultId(recent: RecentTools, logged: string | undefined, thread: string): Id | undefined {
  const loggedId = idOf(logged ?? '');
  const tool = toolNamed(recent, loggedId, thread);
  if (!tool) return logged === undefined ? undefined : loggedId;
  tool.isOpen = false;
  return tool.id;
}

/** The top of a chain of parents, which may end at one that is gone, or loop. */
export function rootOf(id: string, parentOf: (id: string) => string | null | undefined): string {
  const chain = new Set<string>();
  let top = id;
  while (!chain.has(top)) {
    chain.add(top);
    top = parentOf(top) || top;
  }
  return top;
}
