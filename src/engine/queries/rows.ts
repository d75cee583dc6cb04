import { entryOf } from '../../model/collections';
import type { Numbers } from '../../store/columns/numbers';

/** Rows that lie in the same pack's columns. */
interface Run<C> {
  readonly columns: C;
  readonly rows: number[];
}

/** Some rows of a table, such as buckets or turns, in order and across packs. None of them becomes an object. */
export class Rows<C> {
  count = 0;
  private readonly runs: Run<C>[] = [];
  private last: Run<C> | null = null;

  add(columns: C, row: number): void {
    if (this.last?.columns !== columns) this.runs.push((this.last = { columns, rows: [] }));
    this.last.rows.push(row);
    this.count++;
  }

  addAll(columns: C, rows: readonly number[]): void {
    for (let i = 0; i < rows.length; i++) this.add(columns, rows[i]!);
  }

  forEach(visit: (columns: C, row: number) => void): void {
    for (const { columns, rows } of this.runs) for (let i = 0; i < rows.length; i++) visit(columns, rows[i]!);
  }

  /** Null if no row has a value. A flag counts as one. */
  sum(pick: (columns: C) => { readonly numbers: Numbers }): number | null {
    let sum = 0;
    let isKnown = false;
    for (const { columns, rows } of this.runs) {
      const { numbers } = pick(columns);
      for (let i = 0; i < rows.length; i++) {
        const value = numbers[rows[i]!]!;
        if (Number.isNaN(value)) continue;
        sum += value;
        isKnown = true;
      }
    }
    return isKnown ? sum : null;
  }

  /** The sum of a column that is never null. */
  total(pick: (columns: C) => { readonly numbers: Numbers }): number {
    return this.sum(pick) ?? 0;
  }

  where(passes: (columns: C, row: number) => boolean): Rows<C> {
    const passing = new Rows<C>();
    this.forEach((columns, row) => passes(columns, row) && passing.add(columns, row));
    return passing;
  }

  groupBy<K>(keyOf: (columns: C, row: number) => K): Map<K, Rows<C>> {
    const groups = new Map<K, Rows<C>>();
    this.forEach((columns, row) => entryOf(groups, keyOf(columns, row), noRows<C>).add(columns, row));
    return groups;
  }
}

export const noRows = <C>(): Rows<C> => new Rows();
