import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import type { Block, Line, LogRecord } from './line';

type RawLine = Raw<Line & Pick<LogRecord, 'data'>> & { content?: string };

const blocksOf = (content: string | Raw<Block>[] = []): Raw<Block>[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const textOf = (content?: string | Raw<Block>[]) =>
  blocksOf(content)
    .map(({ text }) => text)
    .join('\n');

/** Output that is logged in the user's name: of a built-in command, of the user's own shell, or of a background task. */
const OUTPUT = /^<(?:local-command-|bash-std|task-notification>|ci-monitor-event)/;

function toolCall({ name = '', input = {} }: Raw<Block>): Passage {
  const after = name === 'Write' ? input.content : input.new_string;
  const diff = after === undefined ? undefined : replacementDiff(input.file_path ?? '', input.old_string ?? '', after);
  const isShell = name === 'Bash' || name === 'PowerShell';
  return toolCallPassage(name, input, { shell: isShell ? input.command : undefined, diff });
}

export function quote(line: RawLine): Passage[] {
  const { type, isMeta, isCompactSummary, content, message, rendered, attachment, data } = line;
  if (data?.message) return quote(data.message);
  if (attachment) {
    const queued = textOf(attachment.prompt);
    if (attachment.commandMode === 'prompt') return textPassage('prompt', queued);
    const text = rendered?.map((part) => part.content) ?? attachment.systemPrompt ?? [queued];
    return textPassage('instructions', text.join('\n').trim());
  }
  const kind =
    type === 'assistant'
      ? 'reply'
      : isCompactSummary
        ? 'summary'
        : isMeta || type === 'system'
          ? 'instructions'
          : 'prompt';
  return blocksOf(message?.content ?? content).flatMap((block) => {
    if (block.type === 'tool_use') return toolCall(block);
    if (block.type === 'tool_result') return textPassage('tool-result', textOf(block.content));
    if (kind === 'prompt' && OUTPUT.test(block.text ?? '')) return textPassage('tool-result', block.text);
    return block.type === 'thinking' ? textPassage('reasoning', block.thinking) : textPassage(kind, block.text);
  });
}
