import { useEffect, useRef, useState } from 'preact/hooks';
import { formatFindingKind } from '../../src/analysis/detectors';
import { plural } from '../../src/format/units';
import type { FindingView } from '../../src/queries/findings';
import { leadingFindings } from '../../src/reports/diagnosis';
import { ActionButton } from '../components/action-button';
import { Button, Icon, Link } from '../components/controls';
import { Usd } from '../components/figures';
import { Section } from '../components/layout';
import { EvidenceText, useHasText } from './excerpts';
import type { TimelinePosition } from './timeline';

interface CardProps {
  finding: FindingView;
  /** Set anew each time that the user asks for this one. */
  requested?: { id: string };
  startsOpen: boolean;
  onShow: (spot: TimelinePosition) => void;
}

function FindingCard({ finding, requested, startsOpen, onShow }: CardProps) {
  const { kind, category, message, costUsd, thread, call, evidence, action } = finding;
  const [isOpen, setIsOpen] = useState(startsOpen);
  const hasText = useHasText(evidence);
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!requested) return;
    setIsOpen(true);
    card.current?.scrollIntoView();
  }, [requested]);

  return (
    <li ref={card} class={requested ? 'card sought' : 'card'}>
      <div class="row heading">
        <h3 class={category === 'waste' ? 'warning' : undefined}>
          <Icon name={category === 'waste' ? 'warning' : 'lightbulb'} /> {formatFindingKind(kind)}
          {category === 'advice' && <small class="muted"> · advice, not counted as waste</small>}
        </h3>
        <strong>
          <Usd usd={costUsd} from={finding} />
        </strong>
      </div>
      <p>
        {message}{' '}
        {call !== null && (
          <Link title="Show it in the timeline" onClick={() => onShow({ thread, call })}>
            Call {call + 1}
            {thread && ' of a subagent'}
          </Link>
        )}
      </p>
      {action.type === 'add-instruction' && <blockquote>{action.line}</blockquote>}
      <div class="row">
        <ActionButton finding={finding} />
        {hasText && (
          <Button icon={isOpen ? 'chevron-up' : 'chevron-down'} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? 'Hide the evidence' : 'Show the evidence'}
          </Button>
        )}
      </div>
      {hasText && isOpen && <EvidenceText evidence={evidence} />}
    </li>
  );
}

export function Findings({
  findings,
  requested,
  onShow,
}: { findings: readonly FindingView[] } & Pick<CardProps, 'requested' | 'onShow'>) {
  const { leading, others } = leadingFindings(findings);
  const [opened] = useState(requested?.id ?? leading[0]?.id);
  const [showsAll, setShowsAll] = useState(false);
  const more = others.filter(({ id }) => showsAll || id === requested?.id);
  return (
    <Section title="Findings">
      {findings.length === 0 && <p class="muted">No waste found in this session.</p>}
      <ul class="findings">
        {[...leading, ...more].map((finding) => (
          <FindingCard
            key={finding.id}
            finding={finding}
            requested={finding.id === requested?.id ? requested : undefined}
            startsOpen={finding.id === opened}
            onShow={onShow}
          />
        ))}
      </ul>
      {more.length < others.length && (
        <p>
          <Button onClick={() => setShowsAll(true)}>Show {plural(others.length - more.length, 'more finding')}</Button>
        </p>
      )}
    </Section>
  );
}
