import type { Outcome } from '../../src/analysis/quality/outcome';
import type { QualityTotals } from '../../src/queries/quality/quality';
import { formatOutcome, OUTCOME_NOTE, OUTCOMES } from '../../src/reports/quality';
import { Link } from '../components/controls';
import { ShareBar, shareOf } from '../components/figures';
import { Table } from '../components/table';
import { showSessions } from './sessions';

const link = (outcome: Outcome) => (
  <Link title="Show these sessions" onClick={() => showSessions({}, { focus: { outcome } })}>
    {formatOutcome(outcome)}
  </Link>
);

export function Outcomes({ outcomes, sessions }: Pick<QualityTotals, 'outcomes'> & { sessions: number }) {
  const share = (outcome: Outcome) => shareOf(outcomes[outcome], sessions);
  return (
    <Table<Outcome>
      name="outcomes"
      title="Outcomes"
      rows={OUTCOMES}
      keyOf={String}
      columns={[
        { id: 'outcome', label: 'Outcome', type: 'main', value: String, show: link },
        { id: 'sessions', label: 'Sessions', type: 'figure', value: (outcome) => outcomes[outcome] },
        { id: 'share', label: 'Share', type: 'figure', value: share, show: (row) => <ShareBar share={share(row)} /> },
      ]}
      note={`${OUTCOME_NOTE} Unknown includes sessions in progress.`}
    />
  );
}
