import type { Passage } from '../../model/passage';
import { asText } from '../shared/json-values';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import type { Message, ToolState } from './records';
import { isShell, outputOf } from './tools';

function toolPassages(name: string, state: ToolState): Passage[] {
  const argument = (key: string) => asText(state.input?.[key]);
  const after = name === 'write' ? argument('content') : argument('newString');
  const diff =
    after === undefined
      ? argument('patchText')
      : replacementDiff(argument('filePath') ?? argument('path') ?? '', argument('oldString') ?? '', after);
  const shell = isShell(name) ? argument('command') : undefined;
  return [toolCallPassage(name, state.input, { shell, diff }), ...textPassage('tool-result', outputOf(state), name)];
}

export const passagesOf = ({ info, parts }: Message): Passage[] =>
  parts.flatMap(({ type, text, prompt, synthetic, tool, state }) => {
    if (type === 'tool') return toolPassages(asText(tool) ?? '', state ?? {});
    if (type === 'reasoning') return textPassage('reasoning', text);
    if (info.role === 'user') return textPassage(synthetic ? 'instructions' : 'prompt', text ?? prompt);
    return textPassage(info.summary === true ? 'summary' : 'reply', text);
  });
