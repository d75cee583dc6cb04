// The Savings tab's findings: one card for each cause, with its incidents beneath it.
import { useState } from 'preact/hooks';
import { formatFindingKind, type FindingKind } from '../../src/analysis/detectors';
import { formatCount, formatTitle, plural } from '../../src/format/units';
import { causeKey } from '../../src/model/finding';
import type { Filter } from '../../src/queries/selection';
import { FINDING_VALUES } from '../../src/queries/sorting';
import type { Cause, FindingGroup } from '../../src/queries/waste';
import type { ListedFinding } from '../../src/queries/waste-report';
import { formatFolded, formatMuting, NONE_STANDS_OUT } from '../../src/reports/findings';
import { Button, Chip, Link } from '../components/controls';
import { NoMatch } from '../components/empty';
import { Usd } from '../components/figures';
import { CauseButtons, CauseHeading, DismissButton, FoldedMark, ProposedLine, setAside } from '../components/findings';
import { Pending, scrollToSection, Section } from '../components/layout';
import { pagingOf, Table, type Column } from '../components/table';
import { ask } from '../host';
import { go } from '../navigation';
import { useQuery } from '../queries';
import { savedSignal, useSignal } from '../state';

const PAGE_CAUSES = 10;

const paging = pagingOf('findings', { column: 'costUsd', descending: true });
const onlyKind = savedSignal<{ kind?: FindingKind }>('listed kind', {});
const showsFolded = savedSignal('folded findings', false);
/** The key of the cause whose incidents are listed. */
const opened = savedSignal<string | null>('opened cause', null);

export function listOnly(kind: FindingKind): void {
  onlyKind.set({ kind });
  scrollToSection('Causes');
}

const EvidenceLink = ({ id, sessionKey, message }: Pick<ListedFinding, 'id' | 'sessionKey' | 'message'>) => (
  <Link title="Show the evidence" onClick={() => go({ session: sessionKey, finding: id })}>
    {message}
  </Link>
);

const column = (id: keyof typeof FINDING_VALUES, label: string) => ({ id, label, value: FINDING_VALUES[id] });

const COLUMNS: Column<ListedFinding>[] = [
  {
    ...column('message', 'Finding'),
    type: 'prose',
    show: (finding) => (
      <div class="row">
        <DismissButton finding={finding} />
        <p>
          <FoldedMark folded={finding.folded} /> <EvidenceLink {...finding} />
        </p>
      </div>
    ),
  },
  { ...column('costUsd', 'Cost'), type: 'figure', show: (finding) => <Usd usd={finding.costUsd} from={finding} /> },
  {
    ...column('session', 'Session'),
    show: (finding) => <span title={formatTitle(finding)}>{formatTitle(finding)}</span>,
  },
  column('project', 'Project'),
  { ...column('time', 'When'), type: 'figure' },
];

interface Listing {
  filter: Filter;
  withFolded: boolean;
}

function Incidents(listing: Listing & { cause: Cause }) {
  const { sort, limit } = useSignal(paging);
  const { answer, error } = useQuery('findingsOfCause', { ...listing, sort, limit });
  if (!answer) return <Pending error={error} />;
  const fetch = async () => (await ask('findingsOfCause', { ...listing, sort })).findings;
  return (
    <Table
      name="findings"
      title="Findings"
      columns={COLUMNS}
      rows={answer.findings}
      keyOf={({ id }) => id}
      whole={{ total: answer.total, fetch }}
    />
  );
}

function CauseCard({ group, ...listing }: Listing & { group: FindingGroup }) {
  const { kind, category, cause, count, listed, findings } = group;
  const isOpen = useSignal(opened) === causeKey(group);
  const incidents = listing.withFolded ? count : listed;
  const mostExpensive = findings[0]!;
  return (
    <li class="card">
      <CauseHeading group={group} />
      <p>
        {count > 1 && 'For example: '}
        <FoldedMark folded={mostExpensive.folded} /> <EvidenceLink {...mostExpensive} />
      </p>
      <ProposedLine finding={mostExpensive} />
      <CauseButtons group={group}>
        {incidents === 1 ? (
          <DismissButton finding={mostExpensive} />
        ) : (
          <Button
            icon={isOpen ? 'chevron-up' : 'chevron-down'}
            onClick={() => opened.set(isOpen ? null : causeKey(group))}
          >
            {isOpen ? 'Hide' : 'Show'} {plural(incidents, 'finding')}
            {incidents < count && ` of ${formatCount(count)}`}
          </Button>
        )}
      </CauseButtons>
      {isOpen && incidents > 1 && <Incidents {...listing} cause={{ kind, category, cause }} />}
    </li>
  );
}

export function Causes({ filter }: { filter: Filter }) {
  const [{ kind }, withFolded] = [useSignal(onlyKind), useSignal(showsFolded)];
  const [limit, setLimit] = useState(PAGE_CAUSES);
  const { answer, error } = useQuery('findingGroups', { filter, kinds: kind && [kind], limit, withFolded });
  const only = kind && { label: formatFindingKind(kind), remove: () => onlyKind.set({}) };
  const folded = answer && formatFolded(answer.folded);
  return (
    <Section title="Causes" tools={only && <Chip label={only.label} onRemove={only.remove} />}>
      {!answer && <Pending error={error} />}
      {answer?.total === 0 &&
        (folded ? (
          <p class="muted">{NONE_STANDS_OUT}</p>
        ) : (
          <NoMatch of="findings" filter={filter} narrowings={[only]} />
        ))}
      <ul class="findings">
        {answer?.groups.map((group) => (
          <CauseCard key={causeKey(group)} group={group} filter={filter} withFolded={withFolded} />
        ))}
      </ul>
      <p class="row">
        {answer && answer.total > limit && (
          <Button onClick={() => setLimit(limit + PAGE_CAUSES)}>Show more causes</Button>
        )}
        {folded && (
          <Button onClick={() => showsFolded.set(!withFolded)}>
            {withFolded ? 'Hide' : 'Show'} {folded}
          </Button>
        )}
      </p>
    </Section>
  );
}

/** What the user has dismissed and muted, whatever the filter. */
export function SetAside() {
  const { dismissed = [], muted = [] } = useQuery('dismissals', {}).answer ?? {};
  if (dismissed.length + muted.length === 0) return null;
  return (
    <Section title="Set aside">
      <p class="muted">
        {formatCount(dismissed.length)} dismissed and {formatCount(muted.length)} muted, in all history. They still
        count in every figure.
      </p>
      <ul>
        {muted.map(({ kind, count, ...where }) => (
          <li key={`${kind} ${where.project}`} class="incident row">
            <p>
              <FoldedMark folded="muted" /> {formatMuting({ kind, projects: [where] })}, {plural(count, 'finding')}
            </p>
            <Button onClick={() => setAside({ unmute: { kind, projects: [where] } })}>Unmute</Button>
          </li>
        ))}
        {dismissed.map((finding) => (
          <li key={finding.id} class="incident row">
            <p>
              <FoldedMark folded="dismissed" /> <EvidenceLink {...finding} />{' '}
              <span class="muted">{finding.projectLabel}</span>
            </p>
            <Usd usd={finding.costUsd} from={finding} />
            <Button onClick={() => setAside({ undismiss: finding.id })}>Bring back</Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
