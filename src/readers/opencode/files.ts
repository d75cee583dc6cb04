// The layout of 1.1 and before: a JSON file for each session, message and part, under `storage/`.
import fs from 'node:fs';
import path from 'node:path';
import { readText, withFile } from '../../io/log-file';
import { groupBy } from '../../model/collections';
import type { Format } from '../reader';
import { documentFormat, quoteSafely, ReadProblems } from '../shared/formats';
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
const namesUnder = (folder: string) =>
  fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.json')) : [];

function recordsUnder<T>(folder: string, problems: ReadProblems): [id: string, record: T][] {
  const names = namesUnder(folder);
  return names.sort().flatMap((name): [string, T][] => {
    const record = problems.parse<T>(readText(path.join(folder, name)));
    return record ? [[path.basename(name, '.json'), record]] : [];
  });
}

/** `file` is `storage/session/<project>/<session>.json`. A message's position is its time. */
function* messagesOf(
  file: string,
  problems: ReadProblems,
  isWanted: (position: number, partsFolder: string) => boolean = () => true,
): Iterable<Message> {
  const storage = path.join(file, '../../..');
  for (const [id, info] of recordsUnder<Info>(path.join(storage, 'message', path.basename(file, '.json')), problems)) {
    const createdAt = countOf(info.time?.created);
    const folder = path.join(storage, 'part', id);
    if (createdAt === undefined) problems.skipped++;
    else if (isWanted(createdAt, folder)) {
      const parts = recordsUnder<Part>(folder, problems).map(([, part]) => part);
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
  quote(file, positions) {
    const wanted = new Set(positions);
    const messages = messagesOf(file, new ReadProblems(), (position) => wanted.has(position));
    const byTime = groupBy(messages, ({ createdAt }) => createdAt);
    return positions.map((position) => quoteSafely(() => byTime.get(position)?.flatMap(passagesOf)));
  },
  sift(file, sieve, visit) {
    const passes = (_: number, folder: string) =>
      namesUnder(folder).some((name) =>
        sieve.passes(withFile(path.join(folder, name), (part) => fs.readFileSync(part))),
      );
    for (const message of messagesOf(file, new ReadProblems(), passes))
      visit(
        message.createdAt,
        quoteSafely(() => passagesOf(message)),
      );
  },
};
