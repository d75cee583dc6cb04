import { entryOf } from '../model/collections';
import type { Cost } from '../model/cost';
import type { Numbers } from '../rollups/columns/numbers';

/** Rows that lie in the same pack's columns. */
interface Run<C> {
  readonly columns: C;
  /** Where they end among all rows. */
  end: number;
}

type Picker<C> = (columns: C) => { readonly numbers: Numbers };

/** Some rows of a table, such as buckets or turns, in order and across packs. None of them becomes an object. */
export class Rows<C> {
  count = 0;
  private rows: Int32Array;
  private readonly runs: Run<C>[] = [];
  private last: Run<C> | null = null;

  constructor(room = 0) {
    this.rows = new Int32Array(Math.max(room, 16));
  }

  add(columns: C, row: number): void {
    if (this.last?.columns !== columns) this.runs.push((this.last = { columns, end: 0 }));
    if (this.count === this.rows.length) this.grow();
    this.rows[this.count] = row;
    this.last.end = ++this.count;
  }

  addAll(columns: C, rows: readonly number[]): void {
    for (let i = 0; i < rows.length; i++) this.add(columns, rows[i]!);
  }

  forEach(visit: (columns: C, row: number) => void): void {
    let i = 0;
    for (const { columns, end } of this.runs) for (; i < end; i++) visit(columns, this.rows[i]!);
  }

  /** Null if no row has a value. A flag counts as one. */
  sum(pick: Picker<C>): number | null {
    let sum = 0;
    let isKnown = false;
    const { rows } = this;
    let i = 0;
    for (const { columns, end } of this.runs) {
      const { numbers } = pick(columns);
      for (; i < end; i++) {
        const value = numbers[rows[i]!]!;
        if (Number.isNaN(value)) continue;
        sum += value;
        isKnown = true;
      }
    }
    return isKnown ? sum : null;
  }

  /** The sum of a column that is never null. */
  total(pick: Picker<C>): number {
    return this.sum(pick) ?? 0;
  }

  values(pick: Picker<C>): Float64Array {
    const values = new Float64Array(this.count);
    let i = 0;
    for (const { columns, end } of this.runs) {
      const { numbers } = pick(columns);
      for (; i < end; i++) values[i] = numbers[this.rows[i]!]!;
    }
    return values;
  }

  /** The rows in which a column isn't null. */
  having(pick: Picker<C>): Rows<C> {
    const having = new Rows<C>(this.count);
    let i = 0;
    for (const { columns, end } of this.runs) {
      const { numbers } = pick(columns);
      for (; i < end; i++) if (!Number.isNaN(numbers[this.rows[i]!])) having.add(columns, this.rows[i]!);
    }
    return having;
  }

  groupBy<K>(keyOf: (columns: C, row: number) => K): Map<K, Rows<C>> {
    const groups = new Map<K, Rows<C>>();
    let lastKey: K | undefined;
    let group: Rows<C> | undefined;
    this.forEach((columns, row) => {
      const key = keyOf(columns, row);
      if (!group || key !== lastKey) group = entryOf(groups, (lastKey = key), noRows<C>);
      group.add(columns, row);
    });
    return groups;
  }

  private grow(): void {
    const full = this.rows;
    (this.rows = new Int32Array(4 * full.length)).set(full);
  }
}

const noRows = <C>(): Rows<C> => new Rows();

type CostColumns = Record<keyof Omit<Cost, 'unreadableLogs' | 'unbranchedCalls'>, { readonly numbers: Numbers }>;

export const costIn = <C extends CostColumns>(rows: Rows<C>): Cost => ({
  costUsd: rows.sum(({ costUsd }) => costUsd),
  unpricedCalls: rows.total(({ unpricedCalls }) => unpricedCalls),
  partialCalls: rows.total(({ partialCalls }) => partialCalls),
  mismatchedCalls: rows.total(({ mismatchedCalls }) => mismatchedCalls),
});
