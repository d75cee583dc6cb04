// SQLite's write-ahead log, as https://sqlite.org/fileformat.html#the_write_ahead_log describes it.
import fs from 'node:fs';

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const LITTLE_ENDIAN_MAGIC = 0x377f0682;
const BIG_ENDIAN_MAGIC = 0x377f0683;

/** What a `-wal` file adds to its database, as of its last whole transaction. */
export interface Wal {
  /** Changes whenever the log is started over. */
  readonly generation: string;
  readonly pageSize: number;
  /** The database's length in pages. Null if the log holds no transaction. */
  readonly pageCount: number | null;
  /** Where each page's newest content lies in the log, by page number from 1. */
  readonly offsets: ReadonlyMap<number, number>;
}

/** Runs on from the header through every frame, so that a frame is valid only if all before it are. */
class Checksum {
  private first = 0;
  private second = 0;

  constructor(private readonly littleEndian: boolean) {}

  add(view: DataView, from: number, to: number): void {
    let { first, second } = this;
    for (let at = from; at < to; at += 8) {
      first = (first + view.getInt32(at, this.littleEndian) + second) | 0;
      second = (second + view.getInt32(at + 4, this.littleEndian) + first) | 0;
    }
    this.first = first;
    this.second = second;
  }

  isAt(view: DataView, at: number): boolean {
    return view.getInt32(at) === this.first && view.getInt32(at + 4) === this.second;
  }
}

function readHeader(file: number): DataView {
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  fs.readSync(file, header, 0, HEADER_BYTES, 0);
  return header;
}

const saltsOf = (header: DataView): bigint => header.getBigUint64(16);
const isPageSize = (size: number): boolean => size >= 512 && size <= 65536 && (size & (size - 1)) === 0;

export const walGenerationOf = (file: number): string => String(saltsOf(readHeader(file)));

/**
 * Differs after every write. SQLite starts a log over in place, so its size may not, and on Windows nor may its time.
 * The frames of this generation come first, and each has a checksum of all before it, so the last one's header tells.
 */
export function walEndOf(file: number): string {
  const header = readHeader(file);
  const frameBytes = FRAME_HEADER_BYTES + header.getUint32(8);
  const frame = new DataView(new ArrayBuffer(FRAME_HEADER_BYTES));
  let checksum = 0n;
  let current = 0;
  let outdated = Math.floor((fs.fstatSync(file).size - HEADER_BYTES) / frameBytes);
  while (current < outdated) {
    const middle = Math.floor((current + outdated) / 2);
    fs.readSync(file, frame, 0, FRAME_HEADER_BYTES, HEADER_BYTES + middle * frameBytes);
    if (frame.getBigUint64(8) === saltsOf(header)) {
      checksum = frame.getBigUint64(16);
      current = middle + 1;
    } else {
      outdated = middle;
    }
  }
  return (saltsOf(header) ^ checksum).toString(36);
}

/** Null if the log is empty or its header is damaged, in which case SQLite ignores it too. */
export function readWal(file: number): Wal | null {
  const header = readHeader(file);
  const magic = header.getUint32(0);
  const pageSize = header.getUint32(8);
  const checksum = new Checksum(magic === LITTLE_ENDIAN_MAGIC);
  checksum.add(header, 0, 24);
  if (magic !== LITTLE_ENDIAN_MAGIC && magic !== BIG_ENDIAN_MAGIC) return null;
  if (!isPageSize(pageSize) || !checksum.isAt(header, 24)) return null;

  const salts = saltsOf(header);
  const frameBytes = FRAME_HEADER_BYTES + pageSize;
  const frame = new DataView(new ArrayBuffer(frameBytes));
  const offsets = new Map<number, number>();
  const uncommitted = new Map<number, number>();
  let pageCount = null;
  for (let at = HEADER_BYTES; fs.readSync(file, frame, 0, frameBytes, at) === frameBytes; at += frameBytes) {
    checksum.add(frame, 0, 8);
    checksum.add(frame, FRAME_HEADER_BYTES, frameBytes);
    if (frame.getBigUint64(8) !== salts || !checksum.isAt(frame, 16)) break;
    uncommitted.set(frame.getUint32(0), at + FRAME_HEADER_BYTES);
    const pagesAfterCommit = frame.getUint32(4);
    if (pagesAfterCommit === 0) continue;
    pageCount = pagesAfterCommit;
    for (const [page, offset] of uncommitted) offsets.set(page, offset);
    uncommitted.clear();
  }
  return { generation: String(salts), pageSize, pageCount, offsets };
}
