// Columns that several tables have.
import type { TurnRow } from '../../src/analysis/quality/turn-row';
import type { Cost, Gaps } from '../../src/model/cost';
import { formatActivity, formatEditing } from '../../src/reports/quality';
import { ShareBar, shareOf, Usd } from './figures';
import type { Column } from './table';

/** A field of the row that is a number. Without `format`, it shows as a count. */
export const figureColumn = <Id extends string, Value extends number | null = number | null>(
  id: Id,
  label: string,
  format?: (value: Value) => string,
): Column<Record<Id, Value>> => ({
  id,
  label,
  type: 'figure',
  value: (row) => row[id],
  show: format && ((row) => format(row[id])),
});

export const shareColumn = <Row,>(share: (row: Row) => number | null): Column<Row> => ({
  id: 'share',
  label: 'Share',
  type: 'figure',
  value: share,
  show: (row) => <ShareBar share={share(row)} />,
});

/** Dollars that lack what their row lacks. */
export const usdColumn = <Id extends string>(id: Id, label: string): Column<Gaps & Record<Id, number | null>> => ({
  ...figureColumn<Id>(id, label),
  show: (row) => <Usd usd={row[id]} from={row} />,
});

export const costColumn = <Row extends Cost>(): Column<Row> => usdColumn('costUsd', 'Cost');

/** The cost, and its share of a total. */
export const costColumns = <Row extends Cost>(ofUsd: number | null): Column<Row>[] => [
  costColumn(),
  shareColumn(({ costUsd }) => shareOf(costUsd, ofUsd)),
];

export const TURN_COLUMNS: Column<TurnRow>[] = [
  { id: 'activity', label: 'Activity', value: ({ activity }) => activity && formatActivity(activity) },
  { id: 'edits', label: 'Edits', value: ({ editing }) => formatEditing(editing) },
  figureColumn('calls', 'Calls'),
];
