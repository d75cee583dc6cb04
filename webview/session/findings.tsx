import { useEffect, useRef, useState } from 'preact/hooks';
import type { FindingView } from '../../src/engine/queries/waste';
import { formatFindingKind } from '../../src/format/findings';
import { ActionButton } from '../components/action-button';
import { Button, Icon, Link } from '../components/controls';
import { Usd } from '../components/figures';
import { Section } from '../components/layout';
import { EvidenceText } from './excerpts';
import type { Spot } from './timeline';

interface CardProps {
  finding: FindingView;
  /** The user came to the page for this one. */
  isSought: boolean;
  startsOpen: boolean;
  onShow: (spot: Spot) => void;
}

function FindingCard({ finding, isSought, startsOpen, onShow }: CardProps) {
  const { kind, category, message, costUsd, thread, call, evidence, action } = finding;
  const [isOpen, setIsOpen] = useState(startsOpen);
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => void (isSought && card.current?.scrollIntoView()), [isSought]);

  return (
    <li ref={card} class={isSought ? 'card sought' : 'card'}>
      <div class="row heading">
        <h3 class={category === 'waste' ? 'warning' : undefined}>
          <Icon name={category === 'waste' ? 'warning' : 'lightbulb'} /> {formatFindingKind(kind)}
        </h3>
        <strong>
          <Usd usd={costUsd} />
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
        {evidence.length > 0 && (
          <Button icon={isOpen ? 'chevron-up' : 'chevron-down'} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? 'Hide the evidence' : 'Show the evidence'}
          </Button>
        )}
      </div>
      {isOpen && <EvidenceText evidence={evidence} />}
    </li>
  );
}

export function Findings({
  findings,
  sought,
  onShow,
}: {
  findings: readonly FindingView[];
  sought?: string;
  onShow: CardProps['onShow'];
}) {
  const [opened] = useState(sought ?? findings[0]?.id);
  return (
    <Section title="Findings">
      {findings.length === 0 && <p class="muted">No waste found in this session.</p>}
      <ul class="findings">
        {findings.map((finding) => (
          <FindingCard
            key={finding.id}
            finding={finding}
            isSought={finding.id === sought}
            startsOpen={finding.id === opened}
            onShow={onShow}
          />
        ))}
      </ul>
    </Section>
  );
}
