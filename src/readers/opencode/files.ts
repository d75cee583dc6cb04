// The layout of 1.1 and before: a JSON file for each session, message and part, under `storage/`.
import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../../io/log-file';
import type { Format } from '../reader';
import { documentFormat, ReadProblems } from '../shared/formats';
import { rootOf } from '../shared/ids';
import { asText } from '../shared/json-values';
import { addConversation, addMessage } from './messages';
import { passagesOf } from './quote';
import { countOf, type Info, type Message, type Part } from './records';

interface SessionFile {
  parentID?: unknown;
  directory?: unknown;
  title?: unknown;
  version?: unknown;
  time?: { created?: unknown };
}

const recordIn = <T>(file: string, problems: ReadProblems): T | undefined =>
  fs.existsSync(file) ? problems.parse<T>(readText(file)) : undefined;

/** By id, which is the order that they were made in. */
function recordsUnder<T>(folder: string, problems: ReadProblems): [id: string, record: T][] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().flatMap((name): [string, T][] => {
    const record = problems.parse<T>(readText(path.join(folder, name)));
    return record ? [[path.basename(name, '.json'), record]] : [];
  });
}

/** `file` is `storage/session/<project>/<session>.json`. A message's position is its time. */
function* messagesOf(file: string, problems: ReadProblems, at?: number): Iterable<Message> {
  const storage = path.join(file, '../../..');
  for (const [id, info] of recordsUnder<Info>(path.join(storage, 'message', path.basename(file, '.json')), problems)) {
    const createdAt = countOf(info.time?.created);
    if (createdAt === undefined) problems.skipped++;
    else if (at === undefined || at === createdAt) {
      const parts = recordsUnder<Part>(path.join(storage, 'part', id), problems).map(([, part]) => part);
      yield { id, createdAt, position: createdAt, info, parts };
    }
  }
}

const sessionFile = documentFormat({
  read(session: SessionFile, file, facts) {
    const problems = new ReadProblems();
    const id = path.basename(file, '.json');
    const folder = path.dirname(file);
    const sibling = (other: string) =>
      recordIn<SessionFile>(path.join(folder, `${path.basename(other)}.json`), problems);
    const project = path.basename(folder);
    const { worktree } =
      recordIn<{ worktree?: unknown }>(path.join(folder, `../../project/${project}.json`), problems) ?? {};
    const messages = [...messagesOf(file, problems)];
    const createdAt = countOf(session.time?.created) ?? 0;
    const conversation = {
      id,
      root: rootOf(id, (child) => asText((child === id ? session : sibling(child))?.parentID)),
      cwd: asText(session.directory) ?? null,
      repository: project === 'global' ? null : (asText(worktree) ?? null),
      title: asText(session.title) ?? null,
      version: asText(session.version) ?? null,
      createdAt,
      copiedBefore: createdAt,
      openedAt: messages[0]?.createdAt ?? null,
      forkedFrom: null,
    };
    addConversation(conversation, facts);
    for (const message of messages) addMessage(message, conversation, facts, problems);
    return problems.skipped;
  },
});

export const sessionFiles: Format = {
  ...sessionFile,
  quote: (file, position) => [...messagesOf(file, new ReadProblems(), position)].flatMap(passagesOf),
};
