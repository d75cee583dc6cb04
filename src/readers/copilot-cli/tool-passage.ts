import type { Passage } from '../../model/passage';
import { Arguments } from '../shared/arguments';
import { replacementDiff, toolCallPassage } from '../shared/passages';
import { SHELLS } from './tools';

export function toolPassage(name: string, logged: unknown): Passage {
  const args = Arguments.parsed(logged);
  if (SHELLS.has(name)) return toolCallPassage(name, logged, { shell: args.text('command') });
  if (name === 'apply_patch') return toolCallPassage(name, logged, { diff: args.text('input') });
  const after = args.text('new_str') ?? args.text('file_text');
  const diff =
    after === undefined ? after : replacementDiff(args.text('path') ?? '', args.text('old_str') ?? '', after);
  return toolCallPassage(name, logged, { diff });
}
