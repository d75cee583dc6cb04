import { useEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../src/format/units';
import { causeKey } from '../../src/model/finding';
import type { Diagnosis } from '../../src/queries/diagnose';
import type { FindingView } from '../../src/queries/findings';
import type { FindingGroup } from '../../src/queries/waste';
import { causesOf, formatFolded, noFindingsSentence } from '../../src/reports/findings';
import { Button, Link } from '../components/controls';
import { Usd } from '../components/figures';
import { CauseButtons, CauseHeading, DismissButton, FoldedMark, ProposedLine } from '../components/findings';
import { Section } from '../components/layout';
import { EvidenceText, useHasText } from './excerpts';
import type { TimelinePosition } from './timeline';

const FIRST_INCIDENTS = 3;

interface Shared {
  /** Set anew each time that the user asks for a finding. */
  requested?: { id: string };
  /** The finding whose evidence shows from the start. */
  opened?: string;
  onShow: (spot: TimelinePosition) => void;
}

function Incident({
  finding,
  hasCost,
  requested,
  opened,
  onShow,
}: Shared & { finding: FindingView; hasCost: boolean }) {
  const { id, message, costUsd, thread, call, evidence, folded } = finding;
  const isSought = requested?.id === id;
  const [isOpen, setIsOpen] = useState(opened === id);
  const hasText = useHasText(evidence);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!isSought) return;
    setIsOpen(true);
    item.current?.scrollIntoView({ block: 'center' });
  }, [requested]);

  return (
    <li ref={item} class={isSought ? 'incident sought' : 'incident'}>
      <div class="row">
        <p>
          <FoldedMark folded={folded} /> {message}{' '}
          {call !== null && (
            <Link title="Show it in the timeline" onClick={() => onShow({ thread, call })}>
              Call {call + 1}
              {thread && ' of a subagent'}
            </Link>
          )}
        </p>
        {hasCost && <Usd usd={costUsd} from={finding} />}
        {hasText && (
          <Button icon={isOpen ? 'chevron-up' : 'chevron-down'} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? 'Hide the evidence' : 'Show the evidence'}
          </Button>
        )}
        <DismissButton finding={finding} />
      </div>
      {hasText && isOpen && <EvidenceText evidence={evidence} />}
    </li>
  );
}

function CauseCard({
  group,
  incidents,
  ...shared
}: Shared & { group: FindingGroup; incidents: readonly FindingView[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = incidents.filter(({ id }, i) => showsAll || i < FIRST_INCIDENTS || id === shared.requested?.id);
  return (
    <li class="card">
      <CauseHeading group={group} />
      <ProposedLine finding={group.findings[0]!} />
      <CauseButtons group={group} />
      <ul>
        {shown.map((finding) => (
          <Incident key={finding.id} finding={finding} hasCost={group.count > 1} {...shared} />
        ))}
      </ul>
      {shown.length < incidents.length && (
        <Link onClick={() => setShowsAll(true)}>Show {plural(incidents.length - shown.length, 'more finding')}</Link>
      )}
    </li>
  );
}

export function Findings({ diagnosis, requested, onShow }: { diagnosis: Diagnosis } & Omit<Shared, 'opened'>) {
  const causes = causesOf(diagnosis);
  const listed = new Set(causes.flatMap((group) => (group.listed > 0 ? group.findings : [])));
  const [opened] = useState(requested?.id ?? [...listed][0]?.id);
  const [showsFolded, setShowsFolded] = useState(false);
  const visible = diagnosis.findings.filter(
    (finding) => showsFolded || listed.has(finding) || finding.id === requested?.id,
  );
  const folded = formatFolded(diagnosis.folded);
  return (
    <Section title="Findings">
      {listed.size === 0 && <p class="muted">{noFindingsSentence(diagnosis)}</p>}
      <ul class="findings">
        {causes.map((group) => {
          const incidents = visible.filter((finding) => causeKey(finding) === causeKey(group));
          return (
            incidents.length > 0 && (
              <CauseCard key={causeKey(group)} {...{ group, incidents, requested, opened, onShow }} />
            )
          );
        })}
      </ul>
      {folded && (
        <p>
          <Button onClick={() => setShowsFolded(!showsFolded)}>
            {showsFolded ? 'Hide' : 'Show'} {folded}
          </Button>
        </p>
      )}
    </Section>
  );
}
