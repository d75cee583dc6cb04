import type { EffortCost } from '../../src/analysis/savings/effort';
import { formatUsd } from '../../src/format/units';
import type { AgentEffort } from '../../src/queries/savings/plan';
import { figureColumn } from '../components/columns';
import { Figure } from '../components/figures';
import { Expander } from '../components/layout';
import { Table, type Column } from '../components/table';
import { ApplyButton } from './change';

const levelOf = ({ level }: EffortCost) => level ?? '(not logged)';

const COLUMNS: Column<EffortCost>[] = [
  { id: 'effort', label: 'Effort', type: 'main', value: levelOf },
  figureColumn('calls', 'Calls'),
  figureColumn('costUsd', 'Cost', formatUsd),
  {
    id: 'reasoningUsd',
    label: 'Of it, reasoning',
    type: 'figure',
    value: ({ reasoningUsd }) => reasoningUsd,
    show: ({ reasoningUsd }) => (
      <Figure text={formatUsd(reasoningUsd)} caveat={reasoningUsd === null ? 'The log does not say.' : null} />
    ),
  },
];

function Lowering({ agent, agentName, home, lower }: AgentEffort) {
  if (!lower) return null;
  const title = `Lower it to ${lower.value}`;
  return (
    <span class="row">
      {title} {lower.setting.hint}
      <ApplyButton change={{ agent, agentName, home, lever: 'effort', title, ...lower }} />
    </span>
  );
}

export const Effort = ({ agents }: { agents: readonly AgentEffort[] }) => (
  <Expander summary="What reasoning cost at each level of effort">
    <p class="muted">Effort changes what a model does, so it can't be replayed, and has no saving here.</p>
    <div class="pair">
      {agents.map((effort) => (
        <Table
          key={effort.agent}
          name={`effort-of-${effort.agent}`}
          title={`Effort in ${effort.agentName}`}
          tools={<Lowering {...effort} />}
          columns={COLUMNS}
          rows={effort.levels}
          keyOf={levelOf}
        />
      ))}
    </div>
  </Expander>
);
