// The parts of a finding and of a cause that the Overview, the Savings tab and a session's page share.
import type { ComponentChildren } from 'preact';
import type { PageMessage } from '../../src/editor/panel/protocol';
import type { FindingView } from '../../src/queries/findings';
import type { FindingGroup } from '../../src/queries/waste';
import { actionText, FOLDED_AS, formatCause, formatMuting, formatTimes, restoring } from '../../src/reports/findings';
import { send } from '../host';
import { Button, Icon } from './controls';
import { Usd } from './figures';

const ICONS = { 'open-file': 'go-to-file', copy: 'copy', 'add-instruction': 'diff-added' };

type Incident = Pick<FindingView, 'id' | 'kind' | 'project' | 'projectLabel' | 'folded'>;

export const setAside = (request: Extract<PageMessage, { type: 'setAside' }>['request']): void =>
  send({ type: 'setAside', request });

/** Says why a finding is folded, if it is. */
export const FoldedMark = ({ folded }: Pick<Incident, 'folded'>) =>
  folded && <small class="folded-mark">{FOLDED_AS[folded]}</small>;

/** Dismisses a finding, or brings it back. */
export function DismissButton({ finding }: { finding: Incident }) {
  const restore = restoring(finding);
  if (!restore)
    return <Button icon="eye-closed" title="Dismiss this finding" onClick={() => setAside({ dismiss: finding.id })} />;
  const title = restore.unmute ? `Unmute ${formatMuting(restore.unmute)}` : 'Bring this finding back';
  return <Button icon="eye" title={title} onClick={() => setAside(restore)} />;
}

/** What a cause proposes, and the way to hear no more of it. */
export function CauseButtons({ group, children }: { group: FindingGroup; children?: ComponentChildren }) {
  const { kind, projects, findings } = group;
  const { id, sessionKey, action, folded } = findings[0]!;
  const run = () => send({ type: 'runAction', session: sessionKey, finding: id, isForCause: projects.length > 1 });
  return (
    <div class="row">
      {folded !== 'no-action' && (
        <Button icon={ICONS[action.type]} title={actionText(action)} onClick={run}>
          {action.label}
        </Button>
      )}
      {children}
      {projects.length > 0 && (
        <Button
          icon="bell-slash"
          title={`Mute ${formatMuting({ kind, projects })}`}
          onClick={() => setAside({ mute: { kind, projects } })}
        />
      )}
    </div>
  );
}

export function CauseHeading({ group }: { group: FindingGroup }) {
  const isWarning = group.category === 'waste' && group.listed > 0;
  return (
    <div class="row heading">
      <h3 class={isWarning ? 'warning' : undefined}>
        <Icon name={group.category === 'waste' ? 'warning' : 'lightbulb'} /> {formatCause(group)}
      </h3>
      <span class="muted">{formatTimes(group)}</span>
      <strong>
        <Usd usd={group.costUsd} from={group} />
      </strong>
    </div>
  );
}

/** The line that a cause's action would add, if it adds one. */
export const ProposedLine = ({ finding: { action, folded } }: { finding: FindingView }) =>
  action.type === 'add-instruction' && folded !== 'no-action' ? <blockquote>{action.line}</blockquote> : null;
