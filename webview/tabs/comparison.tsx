import { useEffect } from 'preact/hooks';
import { formatPercent, UNKNOWN } from '../../src/format/units';
import type { SessionView } from '../../src/queries/sessions';
import { Button } from '../components/controls';
import { scrollToSection } from '../components/layout';
import { Table, type Column } from '../components/table';
import { isFilterColumn, SESSION_COLUMNS } from './session-columns';

type Measure = Column<SessionView>;

const TITLE = 'Side by side';
const MEASURES = Object.values(SESSION_COLUMNS).filter(({ id }) => !isFilterColumn(id));

/** The second session's figure against the first's, as a share of the first. */
function change({ value }: Measure, first: SessionView, second: SessionView): number | null {
  const [from, to] = [value(first), value(second)];
  return typeof from === 'number' && typeof to === 'number' && from > 0 ? to / from - 1 : null;
}

const formatChange = (share: number | null) =>
  share === null ? '' : (share > 0 ? '+' : share < 0 ? '−' : '') + formatPercent(Math.abs(share));

export function SideBySide({
  first,
  second,
  onClose,
}: {
  first: SessionView;
  second: SessionView;
  onClose: () => void;
}) {
  useEffect(() => scrollToSection(TITLE), [first.key, second.key]);
  const side = (id: string, label: string, session: SessionView): Column<Measure> => ({
    id,
    label,
    type: 'main',
    value: ({ value }) => value(session),
    show: ({ show, value }) => (show ? show(session) : (value(session) ?? UNKNOWN)),
  });
  return (
    <Table
      name="comparison"
      title={TITLE}
      tools={<Button onClick={onClose}>Stop comparing</Button>}
      rows={MEASURES}
      keyOf={({ id }) => id}
      columns={[
        { id: 'measure', label: 'Measure', value: ({ label }) => label },
        side('first', 'First', first),
        side('second', 'Second', second),
        {
          id: 'change',
          label: 'Change',
          type: 'figure',
          value: (measure) => change(measure, first, second),
          show: (measure) => formatChange(change(measure, first, second)),
        },
      ]}
    />
  );
}
