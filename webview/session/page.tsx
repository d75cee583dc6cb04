import type { SessionView } from '../../src/engine/queries/sessions';
import { formatSubagent, sessionFacts } from '../../src/format/diagnosis';
import { METRICS } from '../../src/format/metrics';
import { METRIC_NAMES, SESSION_VALUES } from '../../src/format/tables';
import { formatDuration, formatPercent, formatTitle, formatTokens, formatUsd, plural } from '../../src/format/units';
import type { SessionKey } from '../../src/model/session';
import { ContextTable } from '../components/context-table';
import { Button, Link } from '../components/controls';
import { NO_PRICE, Tile, Tiles, Usd } from '../components/figures';
import { Pending, scrollToSection, Section } from '../components/layout';
import { Table } from '../components/table';
import { send } from '../host';
import { useQuery } from '../queries';
import { savedCell, useCell } from '../state';
import { Metric } from '../tabs/session-columns';
import { Findings } from './findings';
import { Timeline, type Spot } from './timeline';

const selection = savedCell<Spot & { session?: SessionKey }>('call', { thread: '', call: null });

function Header({ session }: { session: SessionView }) {
  const { key, log, live, logGone } = session;
  return (
    <>
      <div class="row heading">
        <h1>{formatTitle(session)}</h1>
        <Button icon="markdown" onClick={() => send({ type: 'copyDiagnosis', session: key })}>
          Copy as Markdown
        </Button>
        {log !== null && !logGone && (
          <Button
            icon="go-to-file"
            title="Open the log"
            onClick={() => send({ type: 'openLog', place: { source: log, position: null } })}
          />
        )}
      </div>
      <p class="muted">
        {live && <span class="live-dot" />}
        {[live && 'Live', ...sessionFacts(session), logGone && 'The agent has deleted its log']
          .filter(Boolean)
          .join(' · ')}
      </p>
    </>
  );
}

function Figures({ session, findings }: { session: SessionView; findings: number }) {
  const { metrics, wasteUsd } = session;
  const hitRate = SESSION_VALUES.cacheHitRate(session);
  const prompts = `${plural(metrics.userMessages, 'prompt')}, ${plural(metrics.assistantMessages, 'call')}`;
  return (
    <Tiles>
      <Tile label="Cost" value={METRICS.costUsd.show(session)} notes={[prompts, METRICS.costUsd.caveat(session)]} />
      <Tile
        label="Waste"
        value={formatUsd(wasteUsd)}
        notes={[plural(findings, 'finding'), wasteUsd === null ? NO_PRICE : null]}
      />
      <Tile
        label="Duration"
        value={formatDuration(metrics.durationMs)}
        notes={[`${formatDuration(metrics.activeMs)} active`]}
      />
      <Tile
        label="Tokens"
        value={formatTokens(metrics.totalTokens)}
        notes={[hitRate === null ? METRICS.totalTokens.caveat(session) : `${formatPercent(hitRate)} cache hit rate`]}
      />
    </Tiles>
  );
}

const Subagents = ({ session, onShow }: { session: SessionView; onShow: (spot: Spot) => void }) => (
  <Table
    name="subagents"
    title="Subagents"
    rows={session.subagents}
    keyOf={({ thread }) => thread}
    columns={[
      {
        id: 'subagent',
        label: 'Subagent',
        type: 'main',
        value: formatSubagent,
        show: (row) => (
          <Link title="Show its timeline" onClick={() => onShow({ thread: row.thread, call: null })}>
            {formatSubagent(row)}
          </Link>
        ),
      },
      { id: 'calls', label: 'Calls', type: 'figure', value: ({ calls }) => calls },
      {
        id: 'costUsd',
        label: 'Cost',
        type: 'figure',
        value: (row) => row.costUsd,
        show: (row) => <Usd usd={row.costUsd} />,
      },
    ]}
  />
);

const Metrics = ({ session }: { session: SessionView }) => (
  <Section title="Metrics">
    <dl class="metrics">
      {METRIC_NAMES.map((name) => (
        <div key={name}>
          <dt class="muted">{METRICS[name].label}</dt>
          <dd>
            <Metric name={name} session={session} />
          </dd>
        </div>
      ))}
    </dl>
  </Section>
);

export function SessionPage({ session: key, finding }: { session: SessionKey; finding?: string }) {
  const selected = useCell(selection);
  const { answer, error } = useQuery('diagnose', { session: key });
  if (!answer) return <Pending error={error} />;
  const { session, headline, findings, context } = answer;
  const select = (spot: Spot) => selection.set({ ...spot, session: key });

  function show(spot: Spot): void {
    select(spot);
    scrollToSection('Timeline');
    document.querySelector<HTMLElement>('.timeline')?.focus({ preventScroll: true });
  }

  return (
    <>
      <Header session={session} />
      <p class="headline">{headline}</p>
      <Figures session={session} findings={findings.length} />
      <Timeline
        diagnosis={answer}
        spot={selected.session === key ? selected : { thread: '', call: null }}
        onSelect={select}
      />
      <Findings findings={findings} sought={finding} onShow={show} />
      {session.subagents.length > 0 && <Subagents session={session} onShow={show} />}
      <ContextTable title="Context" rows={context} />
      <Metrics session={session} />
    </>
  );
}
