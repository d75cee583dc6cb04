import fs from 'node:fs';
import { withFile } from './log-file';
import { readWal, walGenerationOf, type Wal } from './sqlite-wal';

/** The header's two bytes that say 2 in a database with a `-wal`, which sql.js would then look for. */
const JOURNAL_MODE_AT = 18;
/** No page is larger. */
const READ_AHEAD_BYTES = 1 << 16;

function fill(bytes: Uint8Array, file: number, position: number): Uint8Array {
  const got = fs.readSync(file, bytes, 0, bytes.length, position);
  return got < bytes.length ? bytes.fill(0, got) : bytes;
}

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
  /** SQLite copies each page before it asks for the next. */
  private readonly page = new Uint8Array(READ_AHEAD_BYTES);
  private readonly ahead = new Uint8Array(READ_AHEAD_BYTES);
  private aheadAt = -Infinity;
  private lastEnd = -Infinity;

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
    try {
      const inWal = this.offsetInWal(from);
      const bytes =
        inWal === undefined ? this.fromMain(from, to) : fill(this.page.subarray(0, to - from), this.walFile!, inWal);
      if (from === 0 && to >= JOURNAL_MODE_AT + 2) bytes.fill(1, JOURNAL_MODE_AT, JOURNAL_MODE_AT + 2);
      return bytes;
    } catch (error) {
      this.failure ??= error as Error;
      return new Uint8Array(to - from);
    }
  }

  /**
   * Whether all pages read since the last check belong to one commit. No lock is held, so the owner may have written.
   */
  isConsistent(): boolean {
    const isUndisturbed = this.isUndisturbed();
    this.pagesFromMain.clear();
    return isUndisturbed;
  }

  private isUndisturbed(): boolean {
    const { wal, before } = this;
    const now = fs.statSync(this.path);
    const mainIsSame = now.size === before.size && now.mtimeMs === before.mtimeMs && now.ctimeMs === before.ctimeMs;
    if (mainIsSame && !wal?.pageCount) return true;
    return withFileIfThere(`${this.path}-wal`, (file) => {
      if (file === null || wal === null) return false;
      const pagesHeld = mainIsSame || this.isClearOf(readWal(file));
      return pagesHeld && walGenerationOf(file) === wal.generation;
    });
  }

  /** A checkpoint changes only the pages that the log holds, and cuts off those past the database's end. */
  private isClearOf(later: Wal | null): boolean {
    if (!later) return false;
    for (const page of this.pagesFromMain)
      if (later.offsets.has(page) || page > (later.pageCount ?? page)) return false;
    return true;
  }

  private offsetInWal(position: number): number | undefined {
    if (!this.wal) return undefined;
    const { pageSize, offsets } = this.wal;
    const page = Math.floor(position / pageSize) + 1;
    const offset = offsets.get(page);
    if (offset !== undefined) return offset + (position % pageSize);
    this.pagesFromMain.add(page);
    return undefined;
  }

  /** Reads ahead once pages are asked for in order, as in a scan or a long text. */
  private fromMain(from: number, to: number): Uint8Array {
    const follows = from >= this.lastEnd && from - this.lastEnd <= 2 * (to - from);
    this.lastEnd = to;
    if (from < this.aheadAt || to > this.aheadAt + READ_AHEAD_BYTES) {
      if (!follows) return fill(this.page.subarray(0, to - from), this.mainFile, from);
      this.aheadAt = from;
      fill(this.ahead, this.mainFile, from);
    }
    return this.ahead.subarray(from - this.aheadAt, to - this.aheadAt);
  }
}
