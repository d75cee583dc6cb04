import type { ComponentChildren } from 'preact';
import type { PromptMessage } from '../../src/editor/prompts/messages';
import { UNKNOWN } from '../../src/format/units';
import type { ClusterView } from '../../src/prompts/queries/clusters';
import type { Question } from '../../src/prompts/verdict';
import { formatAnswer, formatWork, SPLIT_NOTE } from '../../src/reports/prompts';
import { Button, Icon, Link } from '../components/controls';
import { Figure } from '../components/figures';
import type { Column } from '../components/table';
import { send } from '../host';
import { place } from '../navigation';
import { signal } from '../state';

/** The fingerprint of the cluster whose details show. */
export const opened = signal<string | null>(null);

interface HostButtonProps extends Pick<PromptMessage, 'action' | 'id'> {
  icon?: string;
  title?: string;
  disabled?: boolean;
  children?: ComponentChildren;
}

const act = (action: PromptMessage['action'], id?: string) =>
  send({ type: 'promptAction', action, id, filter: place.value.filter });

/** A button for something that the host does. */
export const HostButton = ({ action, id, ...button }: HostButtonProps) => (
  <Button {...button} onClick={() => act(action, id)} />
);

/** The same, in a table's row. */
export const HostLink = ({ action, id, icon, title, children }: HostButtonProps) => (
  <Link title={title} onClick={() => act(action, id)}>
    {icon && <Icon name={icon} />} {children}
  </Link>
);

export const PROJECT_COLUMN: Column<Pick<ClusterView, 'project' | 'projectLabel'>> = {
  id: 'project',
  label: 'Project',
  value: ({ projectLabel }) => projectLabel,
  show: ({ project, projectLabel }) => <span title={project ?? ''}>{projectLabel}</span>,
};

export const WORK_COLUMN: Column<ClusterView> = {
  id: 'work',
  label: 'Work',
  type: 'title',
  value: formatWork,
  show: (cluster) => (
    <>
      {cluster.excluded && <span class="muted">Excluded: </span>}
      <Link title={formatWork(cluster)} onClick={() => opened.set(cluster.fingerprint)}>
        {formatWork(cluster)}
      </Link>
    </>
  ),
};

export const answerColumn = (question: Question, label: string): Column<ClusterView> => ({
  id: question,
  label,
  value: ({ judgement }) => judgement && formatAnswer(judgement, question),
  show: ({ judgement }) =>
    judgement ? (
      <Figure
        text={formatAnswer(judgement, question)}
        caveat={judgement.split.includes(question) ? SPLIT_NOTE : null}
      />
    ) : (
      <Figure text={UNKNOWN} caveat="Not judged yet." />
    ),
});
