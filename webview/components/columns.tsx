// Columns that several tables have.
import type { TurnRow } from '../../src/analysis/quality/turn-row';
import { formatActivity, formatEditing } from '../../src/format/quality';
import type { Cost } from '../../src/format/units';
import { CostFigure, Share, shareOf, Usd } from './figures';
import type { Column } from './table';

type Priced = Pick<Cost, 'costUsd'> | Cost;

export const costColumn = <Row extends Priced>(): Column<Row> => ({
  id: 'costUsd',
  label: 'Cost',
  type: 'figure',
  value: ({ costUsd }) => costUsd,
  show: (row: Priced) => ('unpricedCalls' in row ? <CostFigure cost={row} /> : <Usd usd={row.costUsd} />),
});

/** The cost, and its share of a total. */
export const costColumns = <Row extends Priced>(ofUsd: number | null): Column<Row>[] => [
  costColumn(),
  {
    id: 'share',
    label: 'Share',
    type: 'figure',
    value: ({ costUsd }) => shareOf(costUsd, ofUsd),
    show: ({ costUsd }) => <Share share={shareOf(costUsd, ofUsd)} />,
  },
];

export const TURN_COLUMNS: Column<TurnRow>[] = [
  { id: 'activity', label: 'Activity', value: ({ activity }) => activity && formatActivity(activity) },
  { id: 'edits', label: 'Edits', value: ({ editing }) => formatEditing(editing) },
  { id: 'calls', label: 'Calls', type: 'figure', value: ({ calls }) => calls },
];
