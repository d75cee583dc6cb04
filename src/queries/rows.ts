import { entryOf } from '../model/collections';
import type { Cost } from '../model/cost';
import type { Numbers } from '../rollups/columns/numbers';

type Picker<C> = (columns: C) => { readonly numbers: Numbers };

/** Some rows of a table, such as buckets or turns, in order and across packs. None of them becomes an object. */
export class Rows<C> {
  count = 0;
  /** Rows that follow each other and lie in the same pack's columns. */
  private readonly runs: { readonly columns: C; readonly rows: number[] }[] = [];

  add(columns: C, row: number): void {
    const last = this.runs[this.runs.length - 1];
    if (last?.columns === columns) last.rows.push(row);
    else this.runs.push({ columns, rows: [row] });
    this.count++;
  }

  addAll(columns: C, rows: readonly number[]): void {
    for (const row of rows) this.add(columns, row);
  }

  forEach(visit: (columns: C, row: number) => void): void {
    for (const { columns, rows } of this.runs) for (const row of rows) visit(columns, row);
  }

  /** Null if no row has a value. A flag counts as one. */
  sum(pick: Picker<C>): number | null {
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
  total(pick: Picker<C>): number {
    return this.sum(pick) ?? 0;
  }

  values(pick: Picker<C>): Float64Array {
    const values: number[] = [];
    this.forEach((columns, row) => values.push(pick(columns).numbers[row]!));
    return Float64Array.from(values);
  }

  /** The rows in which a column isn't null. */
  having(pick: Picker<C>): Rows<C> {
    const having = new Rows<C>();
    this.forEach((columns, row) => {
      if (!Number.isNaN(pick(columns).numbers[row])) having.add(columns, row);
    });
    return having;
  }

  groupBy<K>(keyOf: (columns: C, row: number) => K): Map<K, Rows<C>> {
    const groups = new Map<K, Rows<C>>();
    const noRows = () => new Rows<C>();
    this.forEach((columns, row) => entryOf(groups, keyOf(columns, row), noRows).add(columns, row));
    return groups;
  }
}

type CostColumns = Record<keyof Omit<Cost, 'unreadableLogs' | 'unbranchedCalls'>, { readonly numbers: Numbers }>;

export const costIn = <C extends CostColumns>(rows: Rows<C>): Cost => ({
  costUsd: rows.sum(({ costUsd }) => costUsd),
  unpricedCalls: rows.total(({ unpricedCalls }) => unpricedCalls),
  partialCalls: rows.total(({ partialCalls }) => partialCalls),
  mismatchedCalls: rows.total(({ mismatchedCalls }) => mismatchedCalls),
  missingLogs: rows.total(({ missingLogs }) => missingLogs),
});
