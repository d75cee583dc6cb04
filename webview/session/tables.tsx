import type { TurnRow } from '../../src/analysis/quality/turn-row';
import type { Diagnosis } from '../../src/queries/diagnose';
import type { SessionView } from '../../src/queries/sessions';
import { formatHookTime, formatSize, formatSubagent } from '../../src/reports/diagnosis-tables';
import { costColumn, costColumns, figureColumn, TURN_COLUMNS } from '../components/columns';
import { Link } from '../components/controls';
import { pagingOf, Table } from '../components/table';
import { useQuery } from '../queries';
import type { TimelinePosition } from './timeline';

pagingOf('turns', { column: 'costUsd', descending: true });

export function Turns({
  session,
  turns,
  onOpen,
}: Pick<Diagnosis, 'session' | 'turns'> & { onOpen: (turn: number) => void }) {
  const openings = useQuery('openings', { session: session.key }).answer;
  const opening = ({ turn }: TurnRow) => openings?.[turn] ?? `Turn ${turn + 1}`;
  const link = (row: TurnRow) => (
    <Link title={opening(row)} onClick={() => onOpen(row.turn)}>
      {opening(row)}
    </Link>
  );
  return (
    <Table
      name="turns"
      title="Turns"
      rows={turns}
      firstRows={10}
      keyOf={({ turn }) => String(turn)}
      columns={[
        { id: 'turn', label: '#', value: ({ turn }) => turn + 1 },
        { id: 'prompt', label: 'Prompt', type: 'main', value: opening, show: link },
        ...TURN_COLUMNS,
        ...costColumns<TurnRow>(session.cost.costUsd),
      ]}
    />
  );
}

export const Subagents = ({ session, onShow }: { session: SessionView; onShow: (spot: TimelinePosition) => void }) => (
  <Table
    name="subagents"
    title="Subagents"
    rows={session.subagents}
    firstRows={10}
    keyOf={({ thread }) => thread}
    columns={[
      {
        id: 'subagent',
        label: 'Subagent',
        type: 'main',
        value: formatSubagent,
        show: (row) => (
          <Link title="Show its timeline" onClick={() => onShow({ thread: row.thread, call: null })}>
            {formatSubagent(row)}
          </Link>
        ),
      },
      figureColumn('calls', 'Calls'),
      costColumn(),
    ]}
  />
);

export const Skills = ({ skills }: Pick<Diagnosis, 'skills'>) => (
  <Table
    name="skills"
    title="Skills"
    rows={skills}
    keyOf={({ name }) => name}
    columns={[
      { id: 'skill', label: 'Skill', type: 'main', value: ({ name }) => name },
      figureColumn('uses', 'Uses'),
      figureColumn('bytes', 'Text', formatSize),
    ]}
  />
);

export const Hooks = ({ hooks }: Pick<Diagnosis, 'hooks'>) => (
  <Table
    name="hooks"
    title="Hooks"
    rows={hooks}
    keyOf={({ event }) => event}
    columns={[
      { id: 'event', label: 'Event', type: 'main', value: ({ event }) => event },
      figureColumn('runs', 'Runs'),
      figureColumn('durationMs', 'Time', formatHookTime),
    ]}
  />
);
