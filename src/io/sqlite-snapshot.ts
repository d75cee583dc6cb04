import fs from 'node:fs';
import { withFile } from './log-file';
import { generationOf, readWal, type Wal } from './sqlite-wal';

/** The header's two bytes that say 2 in a database with a `-wal`, which sql.js would then look for. */
const JOURNAL_MODE_AT = 18;

export function withFileIfThere<T>(path: string, use: (file: number | null) => T): T {
  let opened = false;
  try {
    return withFile(path, (file) => {
      opened = true;
      return use(file);
    });
  } catch (error) {
    if (opened || (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return use(null);
  }
}

/** A rollback journal gets its header just before the database is written to, and loses it when that is done. */
export const isMidTransaction = (path: string): boolean =>
  withFileIfThere(`${path}-journal`, (file) => {
    const first = Buffer.alloc(1);
    return file !== null && fs.readSync(file, first, 0, 1, 0) === 1 && first[0] !== 0;
  });

/**
 * A database as of its last commit, in the shape of the byte array that sql.js expects. Emscripten's file system keeps
 * what `slice` returns and reads through `subarray`, so only the pages that a query needs are ever in memory.
 */
export class Snapshot {
  readonly length: number;
  /** An error must not unwind through SQLite, so it waits here. */
  failure: Error | undefined;
  private readonly wal: Wal | null;
  private readonly pagesFromMain = new Set<number>();
  private scratch = Buffer.alloc(0);

  /** `before` is the main file's state from before the snapshot was taken. */
  constructor(
    private readonly path: string,
    private readonly before: fs.Stats,
    private readonly mainFile: number,
    private readonly walFile: number | null,
  ) {
    this.wal = walFile === null ? null : readWal(walFile);
    this.length = this.wal?.pageCount ? this.wal.pageCount * this.wal.pageSize : fs.fstatSync(mainFile).size;
  }

  slice(): this {
    return this;
  }

  /** SQLite reads a page, or a part of one, at a time. */
  subarray(from: number, to: number): Uint8Array {
    if (this.scratch.length !== to - from) this.scratch = Buffer.alloc(to - from);
    const bytes = this.scratch;
    try {
      const [file, position] = this.locate(from);
      bytes.fill(0, fs.readSync(file, bytes, 0, bytes.length, position));
    } catch (error) {
      this.failure ??= error as Error;
      bytes.fill(0);
    }
    if (from === 0 && bytes.length >= JOURNAL_MODE_AT + 2) bytes.fill(1, JOURNAL_MODE_AT, JOURNAL_MODE_AT + 2);
    return bytes;
  }

  /** Whether every page served so far was of the same commit. No lock is held, so the owner may have moved on. */
  held(): boolean {
    const { wal, before } = this;
    const now = fs.statSync(this.path);
    const mainIsSame = now.size === before.size && now.mtimeMs === before.mtimeMs && now.ctimeMs === before.ctimeMs;
    if (mainIsSame && !wal?.pageCount) return true;
    return withFileIfThere(`${this.path}-wal`, (file) => {
      if (file === null || wal === null) return false;
      const pagesHeld = mainIsSame || this.isClearOf(readWal(file));
      return pagesHeld && generationOf(file) === wal.generation;
    });
  }

  /** A checkpoint changes only the pages that the log holds, and cuts off those past the database's end. */
  private isClearOf(later: Wal | null): boolean {
    if (!later) return false;
    for (const page of this.pagesFromMain)
      if (later.offsets.has(page) || page > (later.pageCount ?? page)) return false;
    return true;
  }

  private locate(position: number): [file: number, position: number] {
    if (!this.wal) return [this.mainFile, position];
    const { pageSize, offsets } = this.wal;
    const page = Math.floor(position / pageSize) + 1;
    const offset = offsets.get(page);
    if (offset !== undefined) return [this.walFile!, offset + (position % pageSize)];
    this.pagesFromMain.add(page);
    return [this.mainFile, position];
  }
}
