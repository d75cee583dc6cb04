import { Byte, byteAt, isDigit } from './bytes';

/** So far below zero that it stays there when more digits follow. */
const NO_NUMBER = -10_000;

function numberAt(at: usize, digits: usize): i32 {
  let number = 0;
  for (const end = at + digits; at < end; at++)
    number = isDigit(byteAt(at)) ? number * 10 + byteAt(at) - Byte.Zero : NO_NUMBER;
  return number;
}

/** The number, if this byte follows it. */
function partAt(at: usize, digits: usize, follower: Byte): i32 {
  return byteAt(at + digits) === follower ? numberAt(at, digits) : NO_NUMBER;
}

/** Counts years from March, which puts a leap day last. Every five months from there have 153 days. */
function daysSince1970(year: i32, month: i32, day: i32): i32 {
  const years = month < 3 ? year - 1 : year;
  const months = month < 3 ? month + 9 : month - 3;
  const leapDays = years / 4 - years / 100 + years / 400;
  return years * 365 + leapDays + (153 * months + 2) / 5 + day - 719_469;
}

/** The epoch milliseconds of a time as in 2026-11-03T10:00:00.000Z, or -1 for any other text. */
export function timeOf(at: usize, end: usize): f64 {
  if (end - at !== 24) return -1;
  const year = partAt(at, 4, Byte.Minus);
  const month = partAt(at + 5, 2, Byte.Minus);
  const day = partAt(at + 8, 2, Byte.UpperT);
  const hour = partAt(at + 11, 2, Byte.Colon);
  const minute = partAt(at + 14, 2, Byte.Colon);
  const second = partAt(at + 17, 2, Byte.Dot);
  const millisecond = partAt(at + 20, 3, Byte.UpperZ);
  const isDate = year >= 1970 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
  const isTime = u32(hour) < 24 && u32(minute) < 60 && u32(second) < 60 && millisecond >= 0;
  if (!isDate || !isTime) return -1;
  return f64(daysSince1970(year, month, day)) * 86_400_000 + ((hour * 60 + minute) * 60 + second) * 1000 + millisecond;
}
