import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import { replacedTexts } from './tools';

interface RawBlock {
  type?: string;
  text?: string;
  thinking?: string;
  name?: string;
  arguments?: Partial<Record<'command' | 'path' | 'content' | 'oldText' | 'newText', string>>;
}

interface RawLine {
  summary?: string;
  content?: string | RawBlock[];
  message?: { role?: string; toolName?: string; content?: string | RawBlock[]; output?: string };
}

const KINDS = new Map<string | undefined, Passage['kind']>([
  ['user', 'prompt'],
  ['assistant', 'reply'],
  ['toolResult', 'tool-result'],
]);

function toolCall({ name = '', arguments: args = {} }: RawBlock): Passage {
  const texts = name === 'edit' ? replacedTexts(args) : name === 'write' ? (['', args.content ?? ''] as const) : null;
  const diff = texts ? replacementDiff(args.path ?? '', texts[0], texts[1]) : undefined;
  return toolCallPassage(name, args, { shell: name === 'bash' ? args.command : undefined, diff });
}

export function quote({ summary, content, message }: RawLine): Passage[] {
  if (summary !== undefined) return textPassage('summary', summary);
  const kind = KINDS.get(message?.role) ?? 'instructions';
  const said = message?.content ?? message?.output ?? content;
  if (!Array.isArray(said)) return textPassage(kind, said);
  return said.flatMap((block) => {
    if (block.type === 'toolCall') return toolCall(block);
    return [...textPassage('reasoning', block.thinking), ...textPassage(kind, block.text, message?.toolName)];
  });
}
