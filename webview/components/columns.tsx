// Columns that several tables have.
import type { TurnRow } from '../../src/analysis/quality/turn-row';
import type { Cost } from '../../src/model/cost';
import { formatActivity, formatEditing } from '../../src/reports/quality';
import { ShareBar, shareOf, Usd } from './figures';
import type { Column } from './table';

export const costColumn = <Row extends Cost>(): Column<Row> => ({
  id: 'costUsd',
  label: 'Cost',
  type: 'figure',
  value: ({ costUsd }) => costUsd,
  show: (row) => <Usd usd={row.costUsd} from={row} />,
});

/** The cost, and its share of a total. */
export const costColumns = <Row extends Cost>(ofUsd: number | null): Column<Row>[] => [
  costColumn(),
  {
    id: 'share',
    label: 'Share',
    type: 'figure',
    value: ({ costUsd }) => shareOf(costUsd, ofUsd),
    show: ({ costUsd }) => <ShareBar share={shareOf(costUsd, ofUsd)} />,
  },
];

export const TURN_COLUMNS: Column<TurnRow>[] = [
  { id: 'activity', label: 'Activity', value: ({ activity }) => activity && formatActivity(activity) },
  { id: 'edits', label: 'Edits', value: ({ editing }) => formatEditing(editing) },
  { id: 'calls', label: 'Calls', type: 'figure', value: ({ calls }) => calls },
];
