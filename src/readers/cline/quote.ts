import { lazy } from '../../model/memo';
import type { Passage } from '../../model/passage';
import { quoteSafely } from '../shared/formats';
import { textPassage } from '../shared/passages';
import { contentBlocksOf, readOptionalJson } from './documents';
import type { Messages } from './messages';
import { answerText } from './results';
import { unwrapped } from './session-thread';
import { isRequest, openTask, type Entry, type Task } from './task';
import { toolPassage } from './tools';

export function quoteTask(file: string, positions: readonly number[]): Passage[][] {
  const entries = readOptionalJson<Entry[]>(file);
  const task = lazy(() => openTask(file, entries));
  return positions.map((position) => quoteSafely(() => quoteEntry(entries?.[position], position, task)));
}

function quoteEntry(entry: Entry | null | undefined, position: number, task: () => Task): Passage[] {
  if (!entry) return [];
  if (entry.contextCondense) return textPassage('summary', entry.contextCondense.summary);
  if (!isRequest(entry))
    return textPassage(entry.say === 'user_feedback' || position === 0 ? 'prompt' : 'reply', entry.text);
  const exchange = task().exchanges.get(entry);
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
    if (type === 'thinking') return textPassage('reasoning', thinking);
    return textPassage(kind, kind === 'prompt' && text ? unwrapped(text) : text);
  });
}
