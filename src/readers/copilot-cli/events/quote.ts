import type { Raw } from '../../../io/json/shape';
import type { Passage } from '../../../model/passage';
import { textPassage } from '../../shared/passages';
import { toolPassage } from '../tools';
import type { Data } from './line';

export function quote({ type, data }: { type?: string; data?: Raw<Data> | null }): Passage[] {
  if (!data) return [];
  switch (type) {
    case 'user.message':
      return textPassage('prompt', data.content);
    case 'assistant.message':
      return [...textPassage('reasoning', data.reasoningText), ...textPassage('reply', data.content)];
    case 'tool.execution_start':
      return [toolPassage(data.toolName ?? '', data.arguments)];
    case 'tool.execution_complete':
      return textPassage('tool-result', data.result?.content ?? data.error?.message);
    case 'session.compaction_complete':
      return textPassage('summary', data.summaryContent);
    default:
      return textPassage('instructions', data.content);
  }
}
