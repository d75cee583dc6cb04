// The files of a shared folder. Each machine writes only those that bear its id:
//
//   machines/ID/YYYY-MM.jsonl
//   parquet/TABLE/month=YYYY-MM/machine=ID/part.parquet
//
// A month's file is an ordinary JSON Lines export, whose first line is also a `MonthHead`. It holds, whole, every shared
// session that started in that month (in UTC), and a session never moves to another month. So the file with the highest
// number says all about its machine and month: what it lacks was forgotten, or is no longer shared. It says nothing of
// any other machine or month. A month with nothing left keeps a file with no sessions, and loses its Parquet files.
import path from 'node:path';

export const MACHINES_FOLDER = 'machines';
export const PARQUET_FOLDER = 'parquet';

export const MACHINE_ID = /^[0-9a-f]{16}$/;
export const MONTH_FILE = /^(\d{4}-\d\d)\.jsonl$/;
export const PARQUET_FILE = /^part\.parquet$/;

export interface MachineMonth {
  readonly machine: string;
  /** `YYYY-MM`. */
  readonly month: string;
}

export interface MonthHead extends MachineMonth {
  readonly person: string;
  /** Rises with each rewrite of this machine's month, from 1. */
  readonly number: number;
}

export const monthOf = (time: number): string => new Date(time).toISOString().slice(0, 7);

/** From the shared folder, as is the next. */
export const monthFile = ({ machine, month }: MachineMonth): string =>
  path.join(MACHINES_FOLDER, machine, `${month}.jsonl`);

export const parquetFile = (table: string, { machine, month }: MachineMonth): string =>
  path.join(PARQUET_FOLDER, table, `month=${month}`, `machine=${machine}`, 'part.parquet');
