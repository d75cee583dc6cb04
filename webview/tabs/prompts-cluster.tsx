import { useEffect } from 'preact/hooks';
import { dotted } from '../../src/format/text';
import { formatCost, formatTitle, plural } from '../../src/format/units';
import type { JudgeVerdict } from '../../src/prompts/verdict-table';
import type { Filter } from '../../src/queries/selection';
import { formatCluster, formatModels, QUESTIONS } from '../../src/reports/prompts';
import { costColumn, figureColumn } from '../components/columns';
import { Button, Link } from '../components/controls';
import { Pending, scrollToSection, Section } from '../components/layout';
import { Table, type Column } from '../components/table';
import { go } from '../navigation';
import { useQuery } from '../queries';
import { HostButton, opened } from './prompts-shared';

const TITLE = 'Cluster';

const VERDICT_COLUMNS: Column<JudgeVerdict>[] = [
  { id: 'judge', label: 'Judge', value: ({ judge }) => judge },
  ...QUESTIONS.map(([id, label]) => ({ id, label, value: (verdict: JudgeVerdict) => verdict[id] })),
  { id: 'reason', label: 'Reason', type: 'prose', value: ({ reason }) => reason },
];

const Quote = ({ title, text }: { title: string; text: string }) => (
  <div class="passage">
    <p class="muted">{title}</p>
    <pre tabIndex={0}>{text}</pre>
  </div>
);

export function ClusterDetails({ filter, fingerprint }: { filter: Filter; fingerprint: string }) {
  const { answer, error } = useQuery('promptCluster', { filter, fingerprint });
  useEffect(() => scrollToSection(TITLE), [answer?.cluster.fingerprint]);
  if (!answer) return <Pending error={error} />;
  const { cluster, exemplar, mostExpensiveSessions } = answer;
  const { project, person, agentName, requests, excluded, judgement } = cluster;
  return (
    <Section title={TITLE} tools={<Button icon="close" title="Close this cluster" onClick={() => opened.set(null)} />}>
      <div class="card">
        <h3>{formatCluster(cluster)}</h3>
        <p class="muted">
          {dotted(
            fingerprint,
            person,
            agentName,
            plural(requests, 'request'),
            formatCost(cluster),
            formatModels(cluster),
          )}
        </p>
        <p class="row">
          {excluded && 'It is never sent to a judge.'}
          <HostButton action={excluded ? 'include' : 'exclude'} id={fingerprint}>
            {excluded ? 'Allow judging' : 'Never send this cluster'}
          </HostButton>
          {!excluded && project !== null && (
            <HostButton action="exclude" id={project}>
              Never send this project
            </HostButton>
          )}
        </p>
        {exemplar.instructions !== null && <Quote title="Instructions" text={exemplar.instructions} />}
        {exemplar.prompts.map((text, i) => (
          <Quote key={i} title={`Prompt ${i + 1}`} text={text} />
        ))}
        {judgement && (
          <Table
            name="verdicts"
            title="Verdicts"
            rows={judgement.verdicts}
            keyOf={({ judge }) => judge}
            columns={VERDICT_COLUMNS}
          />
        )}
        <Table
          name="cluster-sessions"
          title="Its most expensive sessions"
          rows={mostExpensiveSessions}
          keyOf={({ key }) => key}
          columns={[
            {
              id: 'title',
              label: 'Session',
              type: 'title',
              value: ({ title }) => title,
              show: (row) => <Link onClick={() => go({ session: row.key })}>{formatTitle(row)}</Link>,
            },
            figureColumn('requests', 'Requests'),
            costColumn(),
          ]}
        />
      </div>
    </Section>
  );
}
