// Text is in spans only where content capture is on, and then as JSON inside a string.
import type { Passage } from '../../../model/passage';
import { parseIfJson } from '../../shared/json-values';
import { textPassage } from '../../shared/passages';
import { toolPassage } from '../tools';

export function listIn<T>(value: unknown): (T | null)[] {
  const list = parseIfJson(value);
  return Array.isArray(list) ? (list as T[]) : [];
}

/** The text of the last message from `role`. */
export function messageText(messages: unknown, role: 'user' | 'assistant'): string {
  const message = listIn<{ role?: string; parts?: unknown }>(messages).findLast((each) => each?.role === role);
  return listIn<{ type?: string; content?: string }>(message?.parts)
    .flatMap((part) => (part?.type === 'text' ? (part.content ?? []) : []))
    .join('\n');
}

export function quote({ attributes }: { attributes?: Record<string, unknown> | null }): Passage[] {
  const { 'gen_ai.tool.name': tool, 'gen_ai.tool.call.arguments': args, ...rest } = attributes ?? {};
  if (typeof tool === 'string') {
    const call = args === undefined ? [] : [toolPassage(tool, parseIfJson(args))];
    return [...call, ...textPassage('tool-result', rest['gen_ai.tool.call.result'], tool)];
  }
  return rest['gen_ai.operation.name'] === 'invoke_agent'
    ? textPassage('prompt', messageText(rest['gen_ai.input.messages'], 'user'))
    : textPassage('reply', messageText(rest['gen_ai.output.messages'], 'assistant'));
}
