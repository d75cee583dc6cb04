import { formatCost, formatCount, plural, UNKNOWN } from '../../src/format/units';
import type { ClusterView } from '../../src/prompts/queries/clusters';
import type { Filter } from '../../src/queries/selection';
import { caveatsOf, formatModels, FORMER_NOTE, FORMER_TITLE, QUESTIONS, SPLIT_NOTE } from '../../src/reports/prompts';
import { costColumn, figureColumn } from '../components/columns';
import { Link } from '../components/controls';
import { NoSessions } from '../components/empty';
import { Tile, Tiles } from '../components/figures';
import { Pending, scrollToSection } from '../components/layout';
import { Table } from '../components/table';
import { send } from '../host';
import { useQuery } from '../queries';
import { useSignal } from '../state';
import { ClusterDetails } from './prompts-cluster';
import { Judges } from './prompts-judges';
import { answerColumn, opened, PROJECT_COLUMN, WORK_COLUMN } from './prompts-shared';
import { FIRST_ROWS, Repeats, RequestsTable, Tiers, TIERS_TITLE } from './prompts-tables';

const CLUSTERS_TITLE = 'Kinds of work';

const PURPOSE =
  'This tab groups your prompts into kinds of work, finds those that you repeat, and lets a model of your choice judge which work a cheaper model could do.';

const AGENT_COLUMN = { id: 'agent', label: 'Agent', value: ({ agentName }: ClusterView) => agentName };

const Clusters = ({ rows }: { rows: readonly ClusterView[] }) => (
  <Table<ClusterView>
    name="clusters"
    title={CLUSTERS_TITLE}
    rows={rows}
    firstRows={FIRST_ROWS}
    keyOf={({ fingerprint }) => fingerprint}
    columns={[
      WORK_COLUMN,
      costColumn(),
      PROJECT_COLUMN,
      ...(rows.some(({ person }) => person !== rows[0]!.person)
        ? [{ id: 'person', label: 'Person', value: (row: ClusterView) => row.person }]
        : []),
      AGENT_COLUMN,
      { id: 'models', label: 'Models', value: formatModels },
      figureColumn('requests', 'Requests'),
      figureColumn('paired', 'Paired'),
      ...(rows.some(({ judgement }) => judgement) ? QUESTIONS.map((question) => answerColumn(...question)) : []),
    ]}
  >
    <p class="muted">
      Each is a cluster of requests that were set up alike or, if you typed them, that led to one kind of work. A paired
      request's prompt also went to another model. {rows.some(({ judgement }) => judgement?.split.length) && SPLIT_NOTE}
    </p>
  </Table>
);

const FormerClusters = ({ rows }: { rows: readonly ClusterView[] }) => (
  <Table<ClusterView>
    name="former-clusters"
    title={FORMER_TITLE}
    rows={rows}
    firstRows={FIRST_ROWS}
    keyOf={({ fingerprint }) => fingerprint}
    columns={[WORK_COLUMN, PROJECT_COLUMN, AGENT_COLUMN, ...QUESTIONS.map((question) => answerColumn(...question))]}
  >
    <p class="muted">{FORMER_NOTE}</p>
  </Table>
);

export function PromptsTab({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('promptClusters', { filter });
  const tiers = useQuery('promptTiers', { filter }).answer;
  const fingerprint = useSignal(opened);
  if (!answer) return <Pending error={error} />;
  const { clusters, former, totals } = answer;
  const caveats = caveatsOf(answer).join(' ');
  const note = caveats && (
    <p class="muted">
      {caveats}{' '}
      {answer.retainedSince !== null && (
        <Link onClick={() => send({ type: 'runCommand', command: 'openSharedSettings' })}>
          Open the shared settings
        </Link>
      )}
    </p>
  );
  if (clusters.length === 0)
    return (
      <>
        <p>{PURPOSE}</p>
        {note}
        {note ? <RequestsTable filter={filter} /> : <NoSessions filter={filter} />}
      </>
    );
  const switches = tiers?.clusters.filter((row) => row.switch) ?? [];
  const judged =
    totals.judged === 0 ? 'This needs verdicts from a judge.' : `In ${plural(totals.judged, 'judged cluster')}.`;
  const showClusters = { title: 'Show the clusters', onClick: () => scrollToSection(CLUSTERS_TITLE) };

  return (
    <>
      <Tiles>
        <Tile
          label="Kinds of work"
          value={formatCount(clusters.length)}
          notes={[`${plural(totals.requests, 'request')}, with those to subagents`]}
          {...showClusters}
        />
        <Tile
          label="Cheaper models would save"
          value={tiers ? formatCost(tiers.saving) : UNKNOWN}
          notes={[judged]}
          onClick={() => scrollToSection(switches.length > 0 ? TIERS_TITLE : 'Judges')}
        />
        <Tile label="Out of scope" value={formatCost(totals.outOfScope)} notes={[judged]} {...showClusters} />
      </Tiles>
      {note}
      <Judges filter={filter} />
      {switches.length > 0 && <Tiers rows={switches} />}
      <Clusters rows={clusters} />
      {former.length > 0 && <FormerClusters rows={former} />}
      {[...clusters, ...former].some((cluster) => cluster.fingerprint === fingerprint) && (
        <ClusterDetails filter={filter} fingerprint={fingerprint!} />
      )}
      <Repeats filter={filter} />
      <RequestsTable filter={filter} />
    </>
  );
}
