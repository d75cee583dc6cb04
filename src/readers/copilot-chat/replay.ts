// Replays an operation log into the chat that it describes.
import { scanLines } from '../../io/json/lines';
import { either, list, number, object, span, string, type Picked } from '../../io/json/shape';
import { pullFrom, withFile } from '../../io/log-file';
import { itemsOf, type Chat, type ChatRequest } from './chat';

const enum Kind {
  Start,
  Set,
  Push,
  Unset,
}

const OPERATION = object({ kind: number, k: list(either(string, number)), i: number, v: span });
const FORBIDDEN = new Set<Key>(['__proto__', 'constructor', 'prototype']);

type Key = string | number;
type Container = Record<Key, unknown>;

/** A list takes only an index that leaves no hole. */
const accepts = (parent: unknown, key: Key): parent is Container =>
  Array.isArray(parent)
    ? Number.isInteger(key) && Number(key) >= 0 && Number(key) <= parent.length
    : typeof parent === 'object' && parent !== null && !FORBIDDEN.has(key);

/** Returns false if the operation doesn't fit the state. */
function apply(holder: Container, { kind, k = [], i, v }: Picked<typeof OPERATION>): boolean {
  let parent: unknown = holder;
  let key: Key = 'chat';
  for (const next of kind === Kind.Start ? [] : k) {
    if (!accepts(parent, key) || !Object.hasOwn(parent, key)) return false;
    parent = parent[key];
    key = next;
  }
  if (!accepts(parent, key) || (parent === holder && kind !== Kind.Start)) return false;
  const value = kind === Kind.Unset ? undefined : v?.value();
  if (kind !== Kind.Push) {
    parent[key] = value;
    return true;
  }
  parent[key] ??= [];
  const items = parent[key];
  if (!Array.isArray(items)) return false;
  if (i !== undefined && i >= 0) items.splice(i);
  if (Array.isArray(value)) for (const item of value) items.push(item);
  return true;
}

/** The chat's requests include those that were cut from it, as they were paid for. */
export function replay(path: string): { chat: Chat; skipped: number; unknown: Record<string, number> } {
  const holder: { chat?: Chat } = {};
  const unknown: Record<string, number> = {};
  const entered = new Set<ChatRequest>();
  /** Notes the requests that an operation at this path has brought in. A push adds them at the end. */
  function keepRequests([list, index, field]: readonly Key[]): void {
    const all = holder.chat?.requests;
    if (!Array.isArray(all) || (list ?? 'requests') !== 'requests' || field !== undefined) return;
    const start = all.findLastIndex((request) => request !== null && entered.has(request)) + 1;
    for (const request of itemsOf(index === undefined ? all.slice(start) : [all[Number(index)]])) entered.add(request);
  }

  const { skipped } = withFile(path, (file) =>
    scanLines(pullFrom(path, file, 0), 0, OPERATION, (operation) => {
      const { kind, k = [] } = operation;
      if (kind === undefined) return false;
      if (![Kind.Start, Kind.Set, Kind.Push, Kind.Unset].includes(kind)) {
        unknown.operation = (unknown.operation ?? 0) + 1;
        return true;
      }
      // The unsent draft.
      if (k[0] === 'inputState') return true;
      const fits = apply(holder, operation);
      keepRequests(kind === (Kind.Start as number) ? [] : k);
      return fits;
    }),
  );
  const requests = new Map(Array.from(entered, (request) => [request.requestId ?? request, request]));
  return { chat: { ...holder.chat, requests: [...requests.values()] }, skipped, unknown };
}
