import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import type { Block, Line } from './line';
import { replacedTexts } from './tools';

const KINDS = new Map<string | undefined, Passage['kind']>([
  ['user', 'prompt'],
  ['assistant', 'reply'],
  ['toolResult', 'tool-result'],
]);

function toolCall({ name = '', arguments: args = {} }: Raw<Block>): Passage {
  const texts = name === 'edit' ? replacedTexts(args) : name === 'write' ? (['', args.content ?? ''] as const) : null;
  const diff = texts ? replacementDiff(args.path ?? '', texts[0], texts[1]) : undefined;
  return toolCallPassage(name, args, { shell: name === 'bash' ? args.command : undefined, diff });
}

export function quote({ summary, content, message }: Raw<Line>): Passage[] {
  if (summary !== undefined) return textPassage('summary', summary);
  const kind = KINDS.get(message?.role) ?? 'instructions';
  const said = message?.content ?? message?.output ?? content;
  if (!Array.isArray(said)) return textPassage(kind, said);
  return said.flatMap((block) => {
    if (block.type === 'toolCall') return toolCall(block);
    return [...textPassage('reasoning', block.thinking), ...textPassage(kind, block.text, message?.toolName)];
  });
}
