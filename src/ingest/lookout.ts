// What no watcher reports, and is cheap enough to look at every second: a growing log that its agent holds open, of
// which macOS says nothing, the folder of an agent that runs for the first time, and the store's own folder,
// which a first setting creates.
import fs from 'node:fs';
import path from 'node:path';
import { distinct } from '../model/collections';
import { examine, type Discovery, type Source } from './discovery';

/** An agent keeps its log open while its user is away, so a source stays live for a working day. */
const LIVE_MS = 8 * 60 * 60_000;
const MOST_LIVE = 20;

/** The outermost folder that is missing on the way to a root. Many roots share one. */
function firstMissing(folder: string): string {
  const parent = path.dirname(folder);
  return parent === folder || fs.existsSync(parent) ? folder : firstMissing(parent);
}

function hasChanged(source: Source): boolean {
  try {
    return examine(source)?.stamp !== source.stamp;
  } catch {
    // The next search says why it can't be looked at.
    return false;
  }
}

export class Lookout {
  /** When each live source last changed, newest first. */
  private live = new Map<string, number>();
  private missing: string[] = [];

  constructor(
    private found: Discovery,
    private readonly store: string | null,
  ) {}

  /** After a search. */
  follow(found: Discovery): void {
    const before = this.found.sources;
    this.found = found;
    const awaited = found.roots.filter((root) => !root.found).map((root) => root.path);
    if (this.store !== null && !fs.existsSync(this.store)) awaited.push(this.store);
    const missing = distinct(awaited.map(firstMissing));
    // A whole drive or network share that is missing can take seconds to say so.
    this.missing = missing.filter((folder) => path.dirname(folder) !== folder);
    const times = Array.from(found.sources.values(), ({ path: file, stamp, modifiedAt }): [string, number] => {
      // On Windows a file's own time can stand still while it is open.
      const isChanged = before.has(file) && before.get(file)!.stamp !== stamp;
      return [file, isChanged ? Date.now() : Math.max(modifiedAt, this.live.get(file) ?? 0)];
    });
    this.keepNewest(times);
  }

  noteChanges(sources: readonly string[]): void {
    for (const file of sources) this.live.set(file, Date.now());
    this.keepNewest([...this.live]);
  }

  changedSources(): string[] {
    return [...this.live.keys()].filter((file) => {
      const source = this.found.sources.get(file);
      return source !== undefined && hasChanged(source);
    });
  }

  hasNewRoot(): boolean {
    return this.missing.some((folder) => fs.existsSync(folder));
  }

  private keepNewest(times: [string, number][]): void {
    const since = Date.now() - LIVE_MS;
    const recent = times.filter(([, time]) => time > since).sort((a, b) => b[1] - a[1]);
    this.live = new Map(recent.slice(0, MOST_LIVE));
  }
}
