// Checks one JSON value, and writes what its shape picks on the tape. It accepts exactly what `JSON.parse` does, within
// one line and the limits of `Most`. The newline after the input's last line keeps every step inside the input.
//
// Each step takes the address of its value and returns the address after it. `shape` is null for a value that nobody
// wants. The value goes into `cell`, and its parts may use the cells from `free` on.
import { Byte, byteAt, isDigit, lowerCase, MALFORMED } from './bytes';
import { longHash } from './hash';
import { Address, Most, Size, Takes, Token } from './layout';
import { findName, Name, Shape } from './tables';
import { escapeBytes, hasOddEscapes, newlines, stringEnd } from './text';
import { timeOf } from './time';

/** Has the host write a string without its escapes at `Address.Name`, and returns its length. */
declare function unescapeName(start: usize, end: usize): usize;

/** Four bytes of each literal, read as a little-endian number. */
const enum Word {
  True = 0x65757274,
  Alse = 0x65736c61,
  Null = 0x6c6c756e,
}

/** Any number of so many digits fits a word. */
const MOST_INTEGER_DIGITS: usize = 9;

let tape: usize = 0;
let lastToken: usize = 0;
let depth = 0;
let isUnwanted = false;
/** A running count of the bytes by which spaces and escapes make the file longer than what it says. */
let slack: usize = 0;

/** An unwanted record is checked like any other, since it may be cut short, and then given as `Token.Nothing`. */
export function scan(at: usize, shape: Shape, tapeStart: usize): usize {
  tape = tapeStart;
  lastToken = tapeStart + Most.Tokens * Size.Token;
  depth = 0;
  isUnwanted = false;
  const end = value(at, shape, 0, 1);
  if (tape > lastToken) return MALFORMED;
  tape = tapeStart;
  if (isUnwanted) write(Token.Nothing, 0);
  return end;
}

/** A full tape has one more token, which is written over and over. */
function write(token: Token, cell: u32, a: usize = 0, b: usize = 0, c: usize = 0, d: usize = 0): void {
  const at = min(tape, lastToken);
  store<u32>(at, token);
  store<u32>(at + 4, cell);
  store<usize>(at + 8, a);
  store<usize>(at + 12, b);
  store<usize>(at + 16, c);
  store<usize>(at + 20, d);
  tape = at + Size.Token;
}

function writeFloat(cell: u32, float: f64): void {
  const bits = reinterpret<u64>(float);
  write(Token.Float, cell, usize(bits), usize(bits >> 32));
}

function spaces(at: usize): usize {
  while (byteAt(at) <= Byte.Space) {
    if (byteAt(at) !== Byte.Space && byteAt(at) !== Byte.Tab && byteAt(at) !== Byte.Return) break;
    at++;
    slack++;
  }
  return at;
}

function value(at: usize, shape: Shape | null, cell: u32, free: u32): usize {
  const byte = byteAt(at);
  if (byte === Byte.Quote) {
    const after = string(at);
    if (shape !== null && after !== MALFORMED) pickString(at + 1, after - 1, shape, cell);
    return after;
  }

  const slackBefore = slack;
  let end: usize;
  if (byte === Byte.OpenObject || byte === Byte.OpenArray) {
    if (depth === i32(Most.Depth)) return MALFORMED;
    depth++;
    end = byte === Byte.OpenObject ? object(at, shape, cell, free) : array(at, shape, cell, free);
    depth--;
  } else {
    end = byte <= Byte.Nine ? number(at) : literal(at);
  }
  if (shape === null || end === MALFORMED) return end;

  const takes = shape.takes;
  if (byte === Byte.OpenObject && (takes & Takes.Object || shape.entry !== null)) return end;
  if (byte === Byte.OpenArray && shape.item !== null) return end;
  if (byte <= Byte.Nine && takes & Takes.Number) pickNumber(at, end, cell);
  else if ((byte === Byte.T || byte === Byte.F) && takes & Takes.Boolean)
    write(Token.Boolean, cell, usize(byte === Byte.T));
  else if (byte !== Byte.N && takes & Takes.Span)
    write(Token.ValueSpan, cell, at, end, end - at - (slack - slackBefore));
  else write(Token.Nothing, cell);
  return end;
}

function string(at: usize): usize {
  const after = stringEnd(at + 1);
  slack += escapeBytes;
  return after;
}

/** What the shape knows of the string that was scanned last. */
function nameOf(shape: Shape, start: usize, end: usize): Name | null {
  if (escapeBytes === 0) return findName(shape, start, end - start);
  return findName(shape, Address.Name, unescapeName(start, end));
}

function pickString(start: usize, end: usize, shape: Shape, cell: u32): void {
  const takes = shape.takes;
  const size = end - start - escapeBytes;
  if (takes & Takes.String) {
    if (takes & Takes.Type && nameOf(shape, start, end) !== null) isUnwanted = true;
    write(Token.String, cell, start, end, size);
  } else if (takes & Takes.Id) {
    if (escapeBytes === 0) writeFloat(cell, longHash(start, end));
    else write(Token.OddId, cell, start, end, size);
  } else if (takes & Takes.Time) {
    const time = timeOf(start, end);
    if (time >= 0) writeFloat(cell, time);
    else write(Token.OddTime, cell, start, end, size);
  } else if (takes & Takes.Span) {
    write(hasOddEscapes ? Token.OddTextSpan : Token.TextSpan, cell, start, end, size, newlines);
  } else {
    write(Token.Nothing, cell);
  }
}

function object(at: usize, shape: Shape | null, cell: u32, free: u32): usize {
  const fields = shape !== null && shape.takes & Takes.Object ? shape : null;
  const entry = shape !== null && fields === null ? shape.entry : null;
  const first = free;
  if (fields !== null) free += fields.fieldCount;

  at = spaces(at + 1);
  let hasMore = byteAt(at) !== Byte.CloseObject;
  while (hasMore) {
    const afterKey = byteAt(at) === Byte.Quote ? string(at) : MALFORMED;
    if (afterKey === MALFORMED) return MALFORMED;
    const colon = spaces(afterKey);
    if (byteAt(colon) !== Byte.Colon) return MALFORMED;

    if (entry !== null) {
      write(Token.String, free, at + 1, afterKey - 1, afterKey - at - 2 - escapeBytes);
      at = value(spaces(colon + 1), entry, free + 1, free + 2);
      free += 2;
    } else {
      const field = fields !== null ? nameOf(fields, at + 1, afterKey - 1) : null;
      at = spaces(colon + 1);
      at = field !== null ? value(at, field.shape, first + field.index, free) : value(at, null, 0, 0);
    }
    if (at === MALFORMED) return MALFORMED;

    at = spaces(at);
    hasMore = byteAt(at) === Byte.Comma;
    if (hasMore) at = spaces(at + 1);
  }
  if (fields !== null) write(Token.Object, cell, first, free, fields.number);
  if (entry !== null) write(Token.Entries, cell, first, free);
  return byteAt(at) === Byte.CloseObject ? at + 1 : MALFORMED;
}

function array(at: usize, shape: Shape | null, cell: u32, free: u32): usize {
  const item = shape !== null ? shape.item : null;
  const first = free;
  at = spaces(at + 1);
  let hasMore = byteAt(at) !== Byte.CloseArray;
  while (hasMore) {
    at = value(at, item, free, free + 1);
    if (at === MALFORMED) return MALFORMED;
    free++;
    at = spaces(at);
    hasMore = byteAt(at) === Byte.Comma;
    if (hasMore) at = spaces(at + 1);
  }
  if (item !== null) write(Token.List, cell, first, free);
  return byteAt(at) === Byte.CloseArray ? at + 1 : MALFORMED;
}

/** One or more. */
function digits(at: usize): usize {
  if (!isDigit(byteAt(at))) return MALFORMED;
  while (isDigit(byteAt(at))) at++;
  return at;
}

function number(at: usize): usize {
  if (byteAt(at) === Byte.Minus) at++;
  at = byteAt(at) === Byte.Zero ? at + 1 : digits(at);
  if (at !== MALFORMED && byteAt(at) === Byte.Dot) at = digits(at + 1);
  if (at === MALFORMED || lowerCase(byteAt(at)) !== Byte.E) return at;
  const hasSign = byteAt(at + 1) === Byte.Plus || byteAt(at + 1) === Byte.Minus;
  return digits(hasSign ? at + 2 : at + 1);
}

function pickNumber(start: usize, end: usize, cell: u32): void {
  let integer = 0;
  let at = start;
  for (; isDigit(byteAt(at)); at++) integer = integer * 10 + byteAt(at) - Byte.Zero;
  if (at === end && end - start <= MOST_INTEGER_DIGITS) write(Token.Integer, cell, integer);
  else write(Token.OddNumber, cell, start, end);
}

function literal(at: usize): usize {
  if (byteAt(at) === Byte.F) return load<Word>(at + 1) === Word.Alse ? at + 5 : MALFORMED;
  return load<Word>(at) === Word.True || load<Word>(at) === Word.Null ? at + 4 : MALFORMED;
}
