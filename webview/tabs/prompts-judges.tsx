import { plural } from '../../src/format/units';
import type { PlannedJudge } from '../../src/prompts/queries/plan';
import type { Filter } from '../../src/queries/selection';
import { planSummary } from '../../src/reports/prompts';
import { Icon } from '../components/controls';
import { Pending, Section } from '../components/layout';
import { useQuery } from '../queries';
import { HostButton } from './prompts-shared';

const NO_JUDGE =
  'A judge is a model that reads a sample of each cluster, and says which tier of model that work needs. ' +
  'It can be one on this machine. Nothing is sent until you say so.';

const JudgeRow = ({
  judge: { model, endpoint, destination, fingerprints, untrustedHost },
}: {
  judge: PlannedJudge;
}) => (
  <li class="row">
    <strong>{model}</strong>
    <span class="muted">
      {fingerprints.length > 0 ? `${plural(fingerprints.length, 'call')} to` : 'at'} {destination}
    </span>
    {untrustedHost && (
      <HostButton action="trustHost" id={model} icon="shield">
        Trust {untrustedHost}…
      </HostButton>
    )}
    {endpoint && <HostButton action="setKey" id={model} icon="key" title={`Set the key of ${model}`} />}
    <HostButton action="removeJudge" id={model} icon="close" title={`Remove ${model}`} />
  </li>
);

/** The dry run, and the way from it to a real one. */
export function Judges({ filter }: { filter: Filter }) {
  const { answer: plan, error } = useQuery('judgePlan', { filter, inEditor: true });
  if (!plan) return <Pending error={error} />;
  const { judges, calls, problems } = plan;
  return (
    <Section
      title="Judges"
      tools={<HostButton action="openSettings" icon="settings-gear" title="Open the settings for judges" />}
    >
      <p role="status">{judges.length === 0 ? NO_JUDGE : planSummary(plan)}</p>
      <ul>
        {judges.map((judge) => (
          <JudgeRow key={judge.model} judge={judge} />
        ))}
      </ul>
      {problems.map((problem) => (
        <p key={problem} class="warning" role="alert">
          <Icon name="warning" /> {problem}
        </p>
      ))}
      <p class="row">
        {calls > 0 && (
          <>
            <HostButton action="send" icon="send" disabled={problems.length > 0}>
              Send {plural(calls, 'request')}
            </HostButton>
            <HostButton action="preview" icon="eye">
              Show what would be sent
            </HostButton>
          </>
        )}
        <HostButton action="addJudge" icon="add">
          Add a judge…
        </HostButton>
      </p>
    </Section>
  );
}
