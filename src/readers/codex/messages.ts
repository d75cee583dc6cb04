import { combine, idOf } from '../../io/hash';
import type { Span } from '../../io/json/span';
import type { PieceKind, ContentFact, FactSink, Id } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { addPrompt } from '../shared/prompts';
import { addImage, addInstructions, givesUp, joinTexts, textsIn } from '../shared/messages';
import { addTitle, openingOf, TitleRank } from '../shared/titles';
import type { Part, Payload, State } from './line';

const LABEL_REACH = 400;
const INJECTED = /^(?:# AGENTS\.md instructions|<[a-z]+(?:_[a-z]+)+[ >]|<(?:skill|permissions)[ >])/;
/** The editor extension puts open files and selections before this. */
export const REQUEST_HEADING = '## My request for Codex:';

export const textOf = (parts: readonly Part[] | undefined): string => joinTexts(textsIn(parts));

export const textBytesOf = (parts: readonly Part[] = []): number =>
  parts.reduce((bytes, { text }) => bytes + (text?.bytes ?? 0), 0);

export function addSystemPrompt(text: Span, state: State, facts: FactSink): void {
  const { hash } = text;
  state.systemPrompt = hash;
  // It can stand in the first line and again as a message, and counts once.
  const id = idOf(state.threadId ?? '', 'system', hash);
  addInstructions(facts, id, text, 'system', openingOf(text.head(LABEL_REACH)));
}

export function addUserPrompt(text: string, state: State, facts: FactSink): void {
  if (state.inherited) return;
  const heading = text.indexOf(REQUEST_HEADING);
  const request = heading < 0 ? text : text.slice(heading + REQUEST_HEADING.length).trimStart();
  const origin = state.thread !== '' ? 'task' : state.scripted ? 'scripted' : 'typed';
  const command = /^\$[a-z][\w:-]{0,60}/.exec(request)?.[0];
  addPrompt(facts, { id: idOf(state.turn, 'prompt', state.prompts++), text, origin, request, command });
  if (!state.titled) addTitle(facts, request, TitleRank.Prompt);
  state.titled = true;
  state.announcedCall = null;
}

function instructionsPart(start: string, cwd: string | null): [ContentFact['part'], string | null] {
  const folder = /^# AGENTS\.md instructions(?: for (.+))?/.exec(start);
  if (folder || start.startsWith('<user_instructions>')) return ['file', resolvePath('AGENTS.md', folder?.[1] ?? cwd)];
  if (start.startsWith('<skill>'))
    return [
      'skill',
      /<path>(.+?)(?:.SKILL\.md)?<\/path>/.exec(start)?.[1] ?? /<name>(.+?)<\/name>/.exec(start)?.[1] ?? null,
    ];
  return start.startsWith('<skills_instructions>') ? ['listing', 'skills'] : [null, null];
}

function addSkillOffers(listing: string, state: State, facts: FactSink): void {
  for (const [entry, label] of listing.matchAll(/^- ([\w:.-]{1,80}): .*\(file: .*$/gm)) {
    facts.add('mark', {
      id: idOf(state.threadId ?? '', 'skill', label!),
      kind: 'skill-offered',
      label,
      amount: Buffer.byteLength(entry),
    });
  }
}

/** Whether the user typed a part of a message in their name. Newer versions label each part. */
export const isTypedPart = (start: string, label: string | undefined): boolean =>
  label === undefined || label === 'unknown' ? !INJECTED.test(start) : label.startsWith('user.');

function addInput(
  text: Span,
  label: string | undefined,
  role: string | undefined,
  id: Id,
  state: State,
  facts: FactSink,
): void {
  const { bytes, hash } = text;
  if (label === 'model.base_instructions' || hash === state.systemPrompt) return addSystemPrompt(text, state, facts);
  const start = text.head(LABEL_REACH);
  const isTyped = role === 'user' && isTypedPart(start, label);
  // A typed prompt has a line of its own, except in a copied history.
  if (isTyped && !state.inherited) return;
  const [part, name] = isTyped ? [null, null] : instructionsPart(start, state.cwd);
  facts.add('content', { id, kind: isTyped ? 'user' : 'instructions', bytes, hash, part, label: name });
  if (part === 'listing') addSkillOffers(text.text(), state, facts);
}

export function addOutput(kind: PieceKind, bytes: number, id: Id, state: State, facts: FactSink, reply?: string): void {
  facts.add('content', { id, kind, bytes, call: state.announcedCall, givesUp: reply !== undefined && givesUp(reply) });
}

export function addImages(parts: readonly Part[], id: Id, toolCall: Id | undefined, facts: FactSink): void {
  parts.forEach(({ image_url: url }, i) => url && addImage(facts, idOf(id, 'image', i), url.bytes, toolCall));
}

export function readMessage(payload: Payload, id: Id, state: State, facts: FactSink): void {
  const { role, phase, content = [] } = payload;
  if (role === 'assistant') {
    const finalReply = phase === 'commentary' ? undefined : textOf(content);
    return addOutput('assistant', textBytesOf(content), id, state, facts, finalReply);
  }
  const labels = payload.internal_chat_message_metadata_passthrough?.content_item_kinds;
  content.forEach(({ text }, i) => text && addInput(text, labels?.[i], role, combine(id, i), state, facts));
  addImages(content, id, undefined, facts);
}

/** One agent's message to another. The first of a subagent's turn is its task. */
export function readAgentMessage({ content }: Payload, id: Id, state: State, facts: FactSink): void {
  if (state.thread === '' || state.prompts > 0 || state.inherited)
    facts.add('content', { id, kind: 'instructions', bytes: textBytesOf(content) });
  else addUserPrompt(textOf(content).replace(/^Message Type: [^]*?\nPayload:\n/, ''), state, facts);
}
