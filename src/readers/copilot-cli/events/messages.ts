// What the model is told, apart from tools' results.
import { idOf } from '../../../io/hash';
import type { FactSink } from '../../../model/facts';
import { addInstructions } from '../../shared/messages';
import { addPrompt } from '../../shared/prompts';
import { addTitle, openingOf, TitleRank } from '../../shared/titles';
import type { Event } from './line';

const LABEL_REACH = 600;

function readUserMessage({ id, data, state, thread }: Event, facts: FactSink): void {
  const { content, transformedContent: sent = content, source = 'user' } = data;
  if (!content || !sent) return;
  if (source.startsWith('skill-')) {
    const label = source.slice('skill-'.length);
    if (thread.skillGiven !== label) addInstructions(facts, id, sent, 'skill', label);
    return void delete thread.skillGiven;
  }
  const isTask = facts.thread !== '';
  if (!isTask && (source !== 'user' || data.isAutopilotContinuation)) return addInstructions(facts, id, sent, null);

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
  'system.notification': ({ id, data }, facts) => data.content && addInstructions(facts, id, data.content, null),

  // It is logged again after a compaction or a resume, and is in the context once.
  'system.message'({ id, data: { content }, thread }, facts) {
    if (!content || content.hash === thread.systemPrompt) return;
    const start = content.head(LABEL_REACH);
    const isFirst = facts.thread === '' && thread.systemPrompt === undefined;
    if (isFirst && start.includes('running in non-interactive mode')) facts.add('about', { id, scripted: true });
    thread.systemPrompt = content.hash;
    addInstructions(facts, id, content, 'system', openingOf(start));
  },

  'skill.invoked'({ id, data, thread }, facts) {
    if (data.content) addInstructions(facts, id, data.content, 'skill', data.name);
    thread.skillGiven = data.name;
  },
} satisfies Record<string, (event: Event, facts: FactSink) => void>;
