import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { CsvCell } from '../../src/format/csv';
import { formatCount, UNKNOWN } from '../../src/format/units';
import { entryOf } from '../../src/model/collections';
import { pageOf, type Sort } from '../../src/queries/sorting';
import { send } from '../host';
import { savedSignal, useSignal, type Signal } from '../state';
import { Button, Icon } from './controls';
import { Figure } from './figures';
import { Section } from './layout';

const PAGE_ROWS = 100;

export interface Column<Row> {
  readonly id: string;
  readonly label: string;
  /** What sorts and exports. */
  readonly value: (row: Row) => CsvCell;
  /** By default, the value itself. */
  readonly show?: (row: Row) => ComponentChildren;
  /**
   * The first three take the spare width: `main` for names, `title` for longer ones, and `prose` wraps.
   * A `name` is never cut short. A `figure` is set right, and sorts largest first.
   */
  readonly type?: 'main' | 'title' | 'prose' | 'name' | 'figure';
}

const pagings = new Map<string, Signal<{ sort?: Sort; limit: number }>>();

/** How a table is sorted, and how many of its rows show. */
export const pagingOf = (name: string, sort?: Sort) =>
  entryOf(pagings, name, () =>
    savedSignal<{ sort?: Sort; limit: number }>(`table ${name}`, { sort, limit: PAGE_ROWS }),
  );

export const sortTable = (name: string, sort: Sort): void => pagingOf(name).set({ sort, limit: PAGE_ROWS });

export interface TableProps<Row> {
  /** Names its saved order and its CSV file. */
  name: string;
  title: string;
  tools?: ComponentChildren;
  /** Goes between the title and the rows. */
  children?: ComponentChildren;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  /** For a table so long that the engine sorts it, and `rows` is only the part that shows. */
  whole?: { total: number; fetch: () => Promise<readonly Row[]> };
  /** For a table whose `rows` are only the first few, until the user asks for all. */
  rest?: { show: () => void; fetch: () => Promise<readonly Row[]> };
  /** For a table with more below it: how many rows show until the user asks for more. */
  firstRows?: number;
  /** Columns that only the CSV has, after the others. */
  csvColumns?: readonly Pick<Column<Row>, 'id' | 'value'>[];
  /** A sentence, or what else stands in for the rows. */
  empty?: ComponentChildren;
  /** Goes below the rows. */
  note?: string;
  /** Leaves the rows out, where a chart shows them instead. */
  isFolded?: boolean;
}

function Heading<Row>({ table, column, sort }: { table: string; column: Column<Row>; sort?: Sort }) {
  const order = sort?.column === column.id ? (sort.descending ? 'descending' : 'ascending') : undefined;
  const descending = order ? order === 'ascending' : column.type === 'figure';
  return (
    <th scope="col" class={column.type} aria-sort={order}>
      <button onClick={() => sortTable(table, { column: column.id, descending })}>
        {column.label}
        {order && <Icon name={order === 'descending' ? 'arrow-down' : 'arrow-up'} />}
      </button>
    </th>
  );
}

function Plain({ value }: { value: CsvCell }) {
  if (value === null) return <Figure text={UNKNOWN} caveat="The log does not say." />;
  return typeof value === 'number' ? <>{formatCount(value)}</> : <span title={String(value)}>{String(value)}</span>;
}

export function Table<Row>(props: TableProps<Row>) {
  const { name, title, tools, children, columns, rows, keyOf, whole, rest, empty = 'None.', note, isFolded } = props;
  const paging = pagingOf(name);
  const { sort, limit } = useSignal(paging);
  const [firstRows, setFirstRows] = useState(props.firstRows);
  const values = Object.fromEntries(columns.map(({ id, value }) => [id, value]));
  const shown = whole ? rows : pageOf(rows, values, { sort, limit: firstRows ?? limit });
  const total = whole?.total ?? rows.length;

  async function exportCsv(): Promise<void> {
    const all = whole ? await whole.fetch() : pageOf((await rest?.fetch()) ?? rows, values, { sort });
    const saved = [...columns, ...(props.csvColumns ?? [])];
    const cells = all.map((row) => saved.map(({ value }) => value(row)));
    send({ type: 'exportCsv', name, header: saved.map(({ id }) => id), rows: cells });
  }

  const showMore = () => (firstRows ? setFirstRows(undefined) : paging.set({ sort, limit: limit + PAGE_ROWS }));
  const exporter = (
    <Button
      icon="desktop-download"
      title={`Export as CSV: ${title}`}
      disabled={total === 0}
      onClick={() => void exportCsv()}
    />
  );
  return (
    <Section title={title} tools={[tools, exporter]}>
      {children}
      {!isFolded && total === 0 && (typeof empty === 'string' ? <p class="muted">{empty}</p> : empty)}
      {!isFolded && total > 0 && (
        <div class="scroller">
          <table aria-label={title}>
            <thead>
              <tr>
                {columns.map((column) => (
                  <Heading key={column.id} table={name} column={column} sort={sort} />
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row) => (
                <tr key={keyOf(row)}>
                  {columns.map(({ id, type, show, value }) => (
                    <td key={id} class={type}>
                      {show ? show(row) : <Plain value={value(row)} />}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {!isFolded && shown.length < total && (
        <p class="row">
          <Button onClick={showMore}>Show more</Button>
          <span class="muted">
            {formatCount(shown.length)} of {formatCount(total)}
          </span>
        </p>
      )}
      {rest && (
        <p>
          <Button onClick={rest.show}>Show all</Button>
        </p>
      )}
      {note && <small class="muted">{note}</small>}
    </Section>
  );
}
