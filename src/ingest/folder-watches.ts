// The system's own watchers, on the folders that a search has listed.
import fs from 'node:fs';
import path from 'node:path';
import type { Discovery } from './discovery';

/** Watches are a scarce resource on Linux, so only the folders with the newest logs get one. */
const MOST_WATCHED = 400;

interface Listeners {
  /** `isRename` means that it came or went. */
  onEntry(file: string, isRename: boolean): void;
  /** A watcher has ended with its folder, or has lost events. */
  onDoubt(): void;
}

/** The folders that lie in none of the others. */
const outermost = (folders: ReadonlyMap<string, unknown>): string[] =>
  [...folders.keys()].filter((folder) => ![...parentsOf(folder)].some((parent) => folders.has(parent)));

function* parentsOf(folder: string): Generator<string> {
  for (let inner = folder; path.dirname(inner) !== inner; inner = path.dirname(inner)) yield path.dirname(inner);
}

/** A folder's parents count as new as it is, since new folders appear in them. */
function newest(folders: ReadonlyMap<string, number>): string[] {
  const newness = new Map(folders);
  for (const [folder, time] of folders) {
    for (let parent = path.dirname(folder); (newness.get(parent) ?? Infinity) < time; parent = path.dirname(parent))
      newness.set(parent, time);
  }
  return [...newness]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_WATCHED)
    .map(([folder]) => folder);
}

/** Linux names a removed folder by its last step. Windows gives its whole path, again and again until the watcher is closed. */
const namesItself = (folder: string, name: string) => name === path.basename(folder) || path.win32.isAbsolute(name);

export class FolderWatches {
  /** On Windows a watched folder stops its parent from being moved, which agents do. So there only roots are watched. */
  private readonly isRecursive = process.platform === 'win32';
  private readonly watchers = new Map<string, fs.FSWatcher>();
  /** Each listed folder, with the time of its newest source, or of its own appearance if that is later. */
  private listed: ReadonlyMap<string, number> | undefined;

  constructor(
    private readonly store: string | null,
    private readonly listeners: Listeners,
  ) {}

  /** Returns whether any folder is newly watched. */
  follow({ folders, roots }: Discovery): boolean {
    const before = this.listed;
    const appearedAt = (folder: string) => (before ? (before.get(folder) ?? Date.now()) : 0);
    this.listed = new Map(Array.from(folders, ([folder, time]) => [folder, Math.max(time, appearedAt(folder))]));
    const wanted = new Set(
      this.isRecursive
        ? outermost(folders)
        : [...roots.map((root) => root.path).filter((root) => folders.has(root)), ...newest(this.listed)],
    );
    if (this.store !== null) wanted.add(this.store);

    for (const folder of this.watchers.keys()) if (!wanted.has(folder)) this.close(folder);
    const count = this.watchers.size;
    for (const folder of wanted) if (!this.watchers.has(folder)) this.open(folder);
    return this.watchers.size > count;
  }

  dispose(): void {
    for (const folder of this.watchers.keys()) this.close(folder);
  }

  private open(folder: string): void {
    try {
      const recursive = this.isRecursive && folder !== this.store;
      const watcher = fs.watch(folder, { recursive }, (event, name) => this.hear(folder, event === 'rename', name));
      watcher.on('error', () => this.close(folder));
      this.watchers.set(folder, watcher);
    } catch {
      // It is gone, or the system has no watch left. Searches still cover it.
    }
  }

  private close(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  private hear(folder: string, isRename: boolean, name: string | null): void {
    if (!name) return this.listeners.onDoubt();
    const file = path.join(folder, name);
    if (isRename && namesItself(folder, name)) {
      this.close(folder);
      this.listeners.onDoubt();
    }
    // A watcher stays with a folder that was removed, and not with one made in its place.
    if (isRename) this.close(file);
    // A recursive watcher also hears the folders that no search enters.
    const parent = path.dirname(file);
    if (parent === folder || this.listed?.has(parent)) this.listeners.onEntry(file, isRename);
  }
}
