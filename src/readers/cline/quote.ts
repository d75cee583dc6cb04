import type { Passage } from '../../model/passage';
import { textPassage } from '../shared/passages';
import { contentBlocksOf, readOptionalJson } from './documents';
import type { Messages } from './messages';
import { answerText } from './results';
import { isRequest, openTask, type Entry } from './task';
import { toolPassage } from './tools';

export function quoteTask(file: string, position: number): Passage[] {
  const entries = readOptionalJson<Entry[]>(file);
  const entry = entries?.[position];
  if (!entry) return [];
  if (entry.contextCondense) return textPassage('summary', entry.contextCondense.summary);
  if (!isRequest(entry))
    return textPassage(entry.say === 'user_feedback' || position === 0 ? 'prompt' : 'reply', entry.text);
  const exchange = openTask(file, entries).exchanges.get(entry);
  if (!exchange) return [];
  return [
    ...textPassage('instructions', exchange.environment),
    ...textPassage('reasoning', exchange.reasoning),
    ...textPassage('reply', exchange.reply),
    ...exchange.tools.map(toolPassage),
    ...exchange.tools.flatMap(({ name, answer }) => textPassage('tool-result', answer && answerText(answer), name)),
  ];
}

export function quoteMessage(document: Messages | null, position: number): Passage[] {
  const { role, content, metadata } = document?.messages?.[position] ?? {};
  const kind = metadata?.kind === 'compaction_summary' ? 'summary' : role === 'assistant' ? 'reply' : 'prompt';
  return contentBlocksOf(content).flatMap(({ type, text, thinking, name, input, content: answer }) => {
    if (type === 'tool_use') return toolPassage({ name: name ?? '', input });
    if (type === 'tool_result') return textPassage('tool-result', answerText({ content: answer }), name);
    return type === 'thinking' ? textPassage('reasoning', thinking) : textPassage(kind, text);
  });
}
