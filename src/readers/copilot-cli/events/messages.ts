// What the model is told, apart from tools' results.
import { idOf } from '../../../io/hash';
import type { Span } from '../../../io/json/span';
import type { FactFields, FactSink } from '../../../model/facts';
import { addPrompt } from '../../shared/prompts';
import { addTitle, openingOf, TitleRank } from '../../shared/titles';
import type { Event } from './line';

const LABEL_REACH = 600;

function addIfLogged(facts: FactSink, text: Span | undefined, fields: FactFields<'content'>): void {
  if (text) facts.add('content', { kind: 'instructions', bytes: text.bytes, hash: text.hash, ...fields });
}

function readUserMessage({ id, data, state, thread }: Event, facts: FactSink): void {
  const { content, transformedContent: sent = content, source = 'user' } = data;
  if (!content || !sent) return;
  if (source.startsWith('skill-')) {
    const label = source.slice('skill-'.length);
    if (thread.skillGiven !== label) addIfLogged(facts, sent, { id, part: 'skill', label });
    return void delete thread.skillGiven;
  }
  const isTask = facts.thread !== '';
  if (!isTask && (source !== 'user' || data.isAutopilotContinuation)) return addIfLogged(facts, sent, { id });

  const text = content.text();
  addPrompt(facts, { id, text, origin: isTask ? 'task' : 'typed', command: /^\/[\w:-]+(?=\s|$)/.exec(text)?.[0] });
  // The time and reminders that the CLI wraps a prompt in.
  const added = sent.bytes - content.bytes;
  if (added > 0) facts.add('content', { id: idOf(id, 'wrapping'), kind: 'instructions', bytes: added });
  if (isTask || state.hasTitle) return;
  state.hasTitle = true;
  addTitle(facts, text, TitleRank.Prompt);
}

export const MESSAGE_EVENTS = {
  'user.message': readUserMessage,
  'system.notification': ({ id, data }, facts) => addIfLogged(facts, data.content, { id }),

  // It is logged again after a compaction or a resume, and is in the context once.
  'system.message'({ id, data: { content }, thread }, facts) {
    if (!content || content.hash === thread.systemPrompt) return;
    const start = content.head(LABEL_REACH);
    const isFirst = facts.thread === '' && thread.systemPrompt === undefined;
    if (isFirst && start.includes('running in non-interactive mode')) facts.add('about', { id, scripted: true });
    thread.systemPrompt = content.hash;
    addIfLogged(facts, content, { id, part: 'system', label: openingOf(start) });
  },

  'skill.invoked'({ id, data, thread }, facts) {
    addIfLogged(facts, data.content, { id, part: 'skill', label: data.name });
    thread.skillGiven = data.name;
  },
} satisfies Record<string, (event: Event, facts: FactSink) => void>;
