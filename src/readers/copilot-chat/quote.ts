import type { Passage } from '../../model/passage';
import { Arguments } from '../shared/arguments';
import { parseIfJson } from '../shared/json-values';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import { drawnReply, itemsOf, roundsOf, STEPS_PER_TURN, summariesOf, textIn, type Chat } from './chat';
import { replacementsIn } from './tools';

function diffOf(name: string, args: Arguments): string | undefined {
  if (name === 'apply_patch') return args.text('input');
  if (name === 'create_file') return replacementDiff(args.text('filePath') ?? '', '', args.text('content') ?? '');
  const diffs = replacementsIn(name, args).map(({ path, before, after }) => replacementDiff(path, before, after));
  return diffs.join('\n') || undefined;
}

export function quoteToolUse(name: string, logged: unknown, output: string): Passage[] {
  const value = parseIfJson(logged);
  const args = Arguments.parsed(value);
  const shell = name === 'run_in_terminal' ? args.text('command') : undefined;
  return [
    toolCallPassage(name, value, { shell, diff: diffOf(name, args) }),
    ...textPassage('tool-result', output, name),
  ];
}

export function quoteChat(chat: Chat | null, position: number): Passage[] {
  const request = itemsOf(chat?.requests)[Math.floor(position / STEPS_PER_TURN)];
  if (!request) return [];
  const step = position % STEPS_PER_TURN;
  const rounds = roundsOf(request);
  if (step === 0) {
    const reply = rounds.length === 0 ? drawnReply(request) : '';
    return [...textPassage('prompt', textIn(request.message)), ...textPassage('reply', reply)];
  }
  const round = rounds[step - 1];
  if (!round) return textPassage('summary', summariesOf(request)[step - 1 - rounds.length]?.text);
  return [
    ...textPassage('reasoning', textIn(round.thinking)),
    ...textPassage('reply', round.response),
    ...itemsOf(round.toolCalls).flatMap(({ id = '', name = 'unknown', arguments: args }) =>
      quoteToolUse(name, args, textIn(request.result?.metadata?.toolCallResults?.[id])),
    ),
  ];
}
