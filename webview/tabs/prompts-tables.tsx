import { formatTokens } from '../../src/format/units';
import { totalTokens } from '../../src/model/tokens';
import type { Repeat } from '../../src/prompts/queries/repeats';
import type { ReportRow } from '../../src/prompts/queries/report';
import type { TierRow } from '../../src/prompts/queries/tiers';
import type { Filter } from '../../src/queries/selection';
import { REQUESTS_NOTE } from '../../src/reports/prompts';
import { costColumn, figureColumn, usdColumn } from '../components/columns';
import { Link } from '../components/controls';
import { Table } from '../components/table';
import { useQuery } from '../queries';
import { answerColumn, HostLink, PROJECT_COLUMN, WORK_COLUMN } from './prompts-shared';
import { showSessions } from './sessions';

export const FIRST_ROWS = 12;
export const TIERS_TITLE = 'Where another model would do';

const SwitchLink = ({ switch: change, fingerprint }: TierRow) =>
  change && (
    <HostLink
      action="switchModel"
      id={fingerprint}
      icon={change.file ? 'edit' : 'copy'}
      title={`${change.line}, ${change.where}`}
    >
      {change.line}
    </HostLink>
  );

export const Tiers = ({ rows }: { rows: readonly TierRow[] }) => (
  <Table<TierRow>
    name="tiers"
    title={TIERS_TITLE}
    rows={rows}
    firstRows={FIRST_ROWS}
    keyOf={({ fingerprint }) => fingerprint}
    columns={[
      WORK_COLUMN,
      PROJECT_COLUMN,
      answerColumn('tier', 'Needs'),
      figureColumn('heavier', 'Ran heavier'),
      usdColumn('savingUsd', 'Saving'),
      figureColumn('lighter', 'Ran lighter'),
      { id: 'line', label: 'To switch', value: (row) => row.switch?.line ?? null, show: SwitchLink },
    ]}
  >
    <p class="muted">
      A saving is how much less the same tokens cost on the tier's model. Requests that ran lighter used a weaker model
      than the judges advise.
    </p>
  </Table>
);

const DraftLink = ({ id, reusable }: Repeat) =>
  reusable && (
    <HostLink action="draftCommand" id={id} icon="new-file" title={`Draft ${reusable.file}`}>
      Make a command
    </HostLink>
  );

export function Repeats({ filter }: { filter: Filter }) {
  const rows = useQuery('promptRepeats', { filter }).answer?.repeats ?? [];
  if (rows.length === 0) return null;
  return (
    <Table<Repeat>
      name="repeated-prompts"
      title="Repeated prompts"
      rows={rows}
      firstRows={FIRST_ROWS}
      keyOf={({ id }) => id}
      columns={[
        { id: 'prompt', label: 'Prompt', type: 'title', value: ({ prompt }) => prompt },
        PROJECT_COLUMN,
        figureColumn('requests', 'Times'),
        costColumn(),
        { id: 'command', label: 'Reuse', value: ({ reusable }) => reusable?.call ?? null, show: DraftLink },
      ]}
    />
  );
}

export function RequestsTable({ filter }: { filter: Filter }) {
  const rows = useQuery('promptReport', { filter }).answer?.rows;
  if (!rows) return null;
  const tokensOf = ({ tokens }: ReportRow) => totalTokens(tokens);
  const sessionsOf = ({ project, person, agent, model }: ReportRow) => (
    <Link title="Show these sessions" onClick={() => showSessions({ project: project ?? '', person, agent, model })}>
      {model}
    </Link>
  );
  return (
    <Table<ReportRow>
      name="requests"
      title="Requests by project, person, agent and model"
      note={REQUESTS_NOTE}
      rows={rows}
      firstRows={FIRST_ROWS}
      keyOf={({ project, person, agent, model }) => [project, person, agent, model].join('\0')}
      columns={[
        PROJECT_COLUMN,
        { id: 'person', label: 'Person', value: ({ person }) => person },
        { id: 'agent', label: 'Agent', value: ({ agentName }) => agentName },
        { id: 'model', label: 'Model', type: 'main', value: ({ model }) => model, show: sessionsOf },
        figureColumn('requests', 'Requests'),
        { id: 'tokens', label: 'Tokens', type: 'figure', value: tokensOf, show: (row) => formatTokens(tokensOf(row)) },
        costColumn(),
      ]}
    />
  );
}
