import { formatCost, formatCount, plural } from '../../src/format/units';
import { NO_PULL_REQUEST } from '../../src/model/pull-requests';
import type { PullRequestReport } from '../../src/queries/pull-requests/report';
import type { Filter } from '../../src/queries/selection';
import { formatShare, NO_COMMIT_NOTE } from '../../src/reports/pull-requests';
import { CostOverTime } from '../charts/cost-over-time';
import { costColumns, figureColumn } from '../components/columns';
import { Button, Link } from '../components/controls';
import { NoSessions } from '../components/empty';
import { CostFigure, Tile, Tiles } from '../components/figures';
import { Pending } from '../components/layout';
import { Table, type Column } from '../components/table';
import { send } from '../host';
import { filterWith, go } from '../navigation';
import { useQuery } from '../queries';
import { showSessions } from './sessions';

type Row = PullRequestReport['rows'][number];

const METHOD_NOTE = `A turn's cost goes to the pull request of its branch, else to the next one that its session opened. The rest is ${NO_PULL_REQUEST}.`;

const nameOf = ({ key, sessions }: Row) =>
  sessions === 0 ? (
    <span title="The logs name it, and none of their cost belongs to it.">{key}</span>
  ) : (
    <Link title={`Show the sessions of ${key}`} onClick={() => showSessions({ pr: key })}>
      {key}
    </Link>
  );

const linkTo = ({ key, url }: Row) =>
  url && <Button icon="link-external" title={`Open ${url}`} onClick={() => send({ type: 'openPullRequest', key })} />;

const columnsOf = ({ totals }: PullRequestReport): Column<Row>[] => [
  { id: 'pr', label: 'Pull request', type: 'name', value: ({ key }) => key, show: nameOf },
  ...costColumns<Row>(totals.costUsd),
  { id: 'branch', label: 'Branch', type: 'main', value: ({ branch }) => branch ?? '' },
  { id: 'openedOn', label: 'Opened', type: 'name', value: ({ openedOn }) => openedOn ?? '' },
  figureColumn('sessions', 'Sessions'),
  figureColumn('commits', 'Commits'),
  {
    id: 'wasteUsd',
    label: 'Waste',
    type: 'figure',
    value: ({ waste }) => waste.costUsd,
    show: ({ waste }) => <CostFigure cost={waste} />,
  },
  { id: 'url', label: 'Link', type: 'name', value: ({ url }) => url, show: linkTo },
];

function Headlines({ totals, shipped, rows }: PullRequestReport) {
  const { median, inPullRequests, withoutCommit } = shipped;
  const pullRequests = rows.filter(({ key }) => key !== NO_PULL_REQUEST);
  const commits = pullRequests.reduce((sum, row) => sum + row.commits, 0);
  return (
    <Tiles>
      <Tile
        label="Pull requests"
        value={formatCount(pullRequests.length)}
        notes={[`With ${plural(commits, 'commit')}`]}
      />
      <Tile label="Median cost" value={formatCost(median)} notes={['Of those opened in this span']} />
      <Tile label="In pull requests" value={formatShare(inPullRequests, totals)} notes={[formatCost(inPullRequests)]} />
      <Tile
        label="Led to no commit"
        value={formatShare(withoutCommit, totals)}
        notes={[`${formatCost(withoutCommit)}. ${NO_COMMIT_NOTE}`]}
        isWide
      />
    </Tiles>
  );
}

export function PullRequestsTab({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('pullRequestReport', { filter });
  if (!answer) return <Pending error={error} />;
  const { rows, unit, periods, medians } = answer;
  if (rows.length === 0) return <NoSessions filter={filter} />;
  return (
    <>
      <Headlines {...answer} />
      {medians.some(({ costUsd }) => costUsd !== null) && (
        <CostOverTime
          name="pull-request-medians"
          title={`Median cost of a pull request, by the ${unit} it was opened`}
          periods={periods}
          series={[{ label: 'Median cost', color: 'blue', costs: medians }]}
          onPick={({ since, until }) => go({ filter: filterWith({ since, until }) })}
        />
      )}
      <Table
        name="pull-requests"
        title="Pull requests"
        columns={columnsOf(answer)}
        rows={rows}
        keyOf={({ key }) => key}
        note={METHOD_NOTE}
      />
    </>
  );
}
