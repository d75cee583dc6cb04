// What the module and its host agree on. Both AssemblyScript and TypeScript compile this file.

/** A line that is nested deeper, or has more values to pick, counts as malformed. */
export const enum Most {
  Depth = 500,
  Tokens = 1 << 20,
}

/** Where each part of the memory starts. Nothing lies at 0, which stands for none. */
export const enum Address {
  /** One name, on its way from the host into a table or to be looked up. */
  Name = 0x100,
  /** A hash table of the names that shapes know. */
  NameTable = 0x1000,
  /** The shapes and names themselves. */
  Shapes = 0x9000,
  /** A hash table of short strings that were picked lately. */
  RecentTable = 0x30000,
  /** The bytes to work on. In a scanner, the tape follows them. */
  Input = 0x50000,
}

export const enum Size {
  Name = 0x100,
  /** The module reads blocks of bytes, so the input needs this much room after its end. */
  Padding = 128,
  Token = 24,
  RecentSlots = 1024,
  /** With its quotes. */
  RecentText = 124,
}

/** What a shape picks, as flags. */
export const enum Takes {
  String = 1,
  Id = 2,
  Time = 4,
  Number = 8,
  Boolean = 16,
  /** Any value that nothing else takes, but null. */
  Span = 32,
  Object = 64,
  /** The shape has names that, as its value, make the whole record unwanted. */
  Type = 128,
}

/**
 * A scan writes a token on the tape for each value that it picks, after those of the value's parts. A token is six
 * 32-bit words: its kind, the cell that its value goes into, and up to four operands, which are named here. Cells are the
 * host's stack of values, and the record itself goes into cell 0. A string's bounds leave out its quotes.
 */
export const enum Token {
  /** A value of a type that its shape doesn't take. */
  Nothing,
  /** 1 or 0. */
  Boolean,
  /** Its value. */
  Integer,
  /** Its value, as a 64-bit float: an id or a time. */
  Float,
  /** Start, end, size. */
  String,
  /** Start, end, size, newlines. */
  TextSpan,
  /** Start, end, size. */
  ValueSpan,
  /** First cell, end of its cells, the shape's number. */
  Object,
  /** First cell, end of its cells. */
  List,
  /** The same. Keys and values take turns. */
  Entries,
  // Start, end, size, of rare spellings that are left to the host.
  OddNumber,
  OddId,
  OddTime,
  OddTextSpan,
}
