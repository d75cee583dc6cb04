// What the debug logs and the traces have in common: both are written from the same telemetry spans.
import type { CallFact } from '../../model/facts';
import { parseIfJson } from '../shared/json-values';
import { itemsOf } from './chat';

const SUBAGENT = /subagent/i;
const COMPACTION = /^summarizeConversation/;
const SIDE = /^(?:title|progressMessages|promptCategorization|categorization|editingSession|backgroundTodo)|Healing$/;

/** These take the name that Copilot gives a request, or its log. */
export const isSubagent = (name: string): boolean => SUBAGENT.test(name);

export const purposeOf = (name: string): CallFact['purpose'] =>
  COMPACTION.test(name) ? 'compaction' : SIDE.test(name) ? 'side' : null;

/** Copilot reads its own to-do list before each turn, through a tool that no model called. */
export const isHousekeeping = (args: string | null | undefined): boolean =>
  args?.includes('"chatSessionResource"') ?? false;

/** The text in a span's output messages. */
export const replyIn = (messages: unknown): string =>
  itemsOf(parseIfJson(messages) as { parts?: { type?: string; content?: string }[] }[])
    .flatMap(({ parts }) => itemsOf(parts))
    .map(({ type, content }) => (type === 'text' ? content : ''))
    .join('');
