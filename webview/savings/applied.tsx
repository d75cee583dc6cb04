import type { CheckedChange } from '../../src/queries/savings/applied';
import { checkSentence } from '../../src/reports/savings';
import { Button, Icon } from '../components/controls';
import { Section } from '../components/layout';
import { send } from '../host';
import { useQuery } from '../queries';

function AppliedCard({ change }: { change: CheckedChange }) {
  const { id, title, agentName, path, warnings, check, isLoss } = change;
  const needsAttention = isLoss || !!check?.ignoring;
  return (
    <li class="card">
      <div class="row heading">
        <h3 class={needsAttention ? 'warning' : undefined}>
          <Icon name={needsAttention ? 'warning' : 'check'} /> {title} <span class="muted aside">in {agentName}</span>
        </h3>
        <Button
          isPrimary={isLoss}
          title="Opens the file without this change, for you to save"
          onClick={() => send({ type: 'undoSaving', id })}
        >
          Take back…<span class="unseen"> {`${agentName}: ${title}`}</span>
        </Button>
      </div>
      <p>{[checkSentence(change), ...warnings].join(' ')}</p>
      <p class="muted">
        <small>Set in {path}</small>
      </p>
    </li>
  );
}

/** Each check covers the sessions since its change, whatever the filters select. */
export function AppliedChanges() {
  const { answer } = useQuery('appliedChanges', {});
  if (!answer?.length) return null;
  return (
    <Section title="Changes you applied">
      <ul class="changes">
        {answer.map((change) => (
          <AppliedCard key={change.id} change={change} />
        ))}
      </ul>
    </Section>
  );
}
