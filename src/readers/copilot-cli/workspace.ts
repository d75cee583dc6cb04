// `workspace.yaml`, beside a session's events: its name and folder.
import path from 'node:path';
import { idOf } from '../../io/hash';
import { readText } from '../../io/log-file';
import type { Format } from '../reader';
import { parseIfJson } from '../shared/json-values';
import { addTitle, TitleRank } from '../shared/titles';
import { threadOn } from './surfaces';

/** The file is a flat map. A value goes on over the lines that are indented. */
const ENTRY = /^(\w+):(.*(?:\r?\n(?![^\s]).*)*)/gm;

function scalar(written: string): string | undefined {
  const text = written.replace(/\s*\n\s*/g, ' ').trim();
  if (text.startsWith('"')) return String(parseIfJson(text));
  if (text.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  return /^(?:null|~|)$/.test(text) ? undefined : text.replace(/^[|>][\d+-]*(?: |$)/, '');
}

export const workspace: Format = {
  read(file, _, facts) {
    const values = new Map(Array.from(readText(file).matchAll(ENTRY), ([, key, value]) => [key, scalar(value!)]));
    facts.session = values.get('id') ?? path.basename(path.dirname(file));
    facts.thread = threadOn('workspace');
    const [cwd, root, branch] = ['cwd', 'git_root', 'branch'].map((key) => values.get(key));
    facts.add('about', { id: idOf('workspace'), cwd, root, branch });
    const rank = values.get('user_named') === 'true' ? TitleRank.User : TitleRank.Summary;
    addTitle(facts, values.get('name') ?? values.get('summary'), rank);
    return { cursor: null, fromStart: true, skipped: 0, unknown: {} };
  },
};
