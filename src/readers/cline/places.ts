import fs from 'node:fs';
import path from 'node:path';
import type { Home, Root } from '../reader';
import { editorDataFolders, overrides } from '../shared/places';

const beside = (file: string, name: string) => path.join(path.dirname(file), name);

/** What lies beside a task's `ui_messages.json`. */
export const taskFiles = (file: string) => ({
  conversation: beside(file, 'api_conversation_history.json'),
  metadata: beside(file, 'task_metadata.json'),
  item: beside(file, 'history_item.json'),
});

/** What lies beside a session's messages. A subagent's are in its root session's folder. */
export const sessionFiles = (file: string) => ({
  manifest: beside(file, `${path.basename(path.dirname(file))}.json`),
  compaction: file.replace(/\.messages\.json$/, '.compaction.json'),
});

export const tasksIn = (folder: string, rare: boolean): Root => ({
  path: path.join(folder, 'tasks'),
  enters: (names) => names.length === 1,
  formatOf: (names) => (names[1] === 'ui_messages.json' ? 'task' : undefined),
  companions: (file) => Object.values(taskFiles(file)),
  rare,
});

const sessionsAt = (folder: string): Root => ({
  path: folder,
  enters: (names) => names.length === 1,
  formatOf: (names) => (names[1]?.endsWith('.messages.json') ? 'messages' : undefined),
  companions: (file) => Object.values(sessionFiles(file)),
});

export const extensionRoots = (home: Home, extension: string): Root[] =>
  editorDataFolders(home).map((data) =>
    tasksIn(path.join(data, 'User/globalStorage', extension), path.basename(data) !== 'Code'),
  );

export function clineRoots(home: Home): Root[] {
  const dataFolders = [
    ...overrides(home, 'CLINE_DATA_DIR'),
    ...[...overrides(home, 'CLINE_DIR'), path.join(home.path, '.cline')].map((folder) => path.join(folder, 'data')),
  ];
  return [
    ...overrides(home, 'CLINE_SESSION_DATA_DIR').map(sessionsAt),
    ...dataFolders.flatMap((data) => [sessionsAt(path.join(data, 'sessions')), tasksIn(data, true)]),
  ];
}

/** Where the `customStoragePath` setting has moved an extension's tasks. Another home's paths mean nothing here. */
export function movedRoots(home: Home, section: string): Root[] {
  if (Object.keys(home.env).length === 0) return [];
  // Settings allow comments, so they aren't JSON.
  const setting = new RegExp(`^[\\s{]*"${section}\\.customStoragePath"\\s*:\\s*("(?:[^"\\\\]|\\\\.)+")`, 'm');
  return editorDataFolders(home).flatMap((data) => {
    const settings = path.join(data, 'User/settings.json');
    try {
      const isFile = fs.statSync(settings, { throwIfNoEntry: false })?.isFile();
      const folder = isFile ? setting.exec(fs.readFileSync(settings, 'utf8'))?.[1] : undefined;
      return folder ? tasksIn(JSON.parse(folder) as string, false) : [];
    } catch {
      // Settings that can't be read move nothing.
      return [];
    }
  });
}
