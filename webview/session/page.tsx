import { useEffect, useState } from 'preact/hooks';
import { METRIC_NAMES } from '../../src/analysis/metrics';
import { dotted, withMarksAttached } from '../../src/format/text';
import { formatTitle } from '../../src/format/units';
import type { SessionKey } from '../../src/model/session';
import type { Diagnosis } from '../../src/queries/diagnose';
import type { SessionView } from '../../src/queries/sessions';
import { sessionFacts } from '../../src/reports/diagnosis';
import { METRICS } from '../../src/reports/metrics';
import { ContextTable } from '../components/context-table';
import { Button, Link } from '../components/controls';
import { Pending, scrollToSection, Section } from '../components/layout';
import { receiptGrouping, ReceiptTable } from '../components/receipt';
import { send } from '../host';
import { go, type Place } from '../navigation';
import { useQuery } from '../queries';
import { savedSignal, useSignal } from '../state';
import { Metric } from '../tabs/session-columns';
import { Penalties, SessionTiles } from './figures';
import { Findings } from './findings';
import { Hooks, Skills, Subagents, Turns } from './tables';
import { Timeline, type TimelinePosition } from './timeline';
import { TurnText } from './turn';

const selection = savedSignal<TimelinePosition & { session?: SessionKey }>('call', { thread: '', call: null });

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
        {dotted(live && 'Live', ...sessionFacts(session), logGone && 'The agent has deleted its log')}
      </p>
    </>
  );
}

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

type Target = Pick<Place, 'finding' | 'turn' | 'sought'>;

function Diagnosed({ diagnosis, finding, turn, sought }: Target & { diagnosis: Diagnosis }) {
  const { session, headline, savings, health, receipt, turns, skills, hooks, context, timelines } = diagnosis;
  const [selected, by] = [useSignal(selection), useSignal(receiptGrouping)];
  const [requested, setRequested] = useState(finding === undefined ? undefined : { id: finding });
  const [openTurn, setOpenTurn] = useState(turn);
  const select = (spot: TimelinePosition) => selection.set({ ...spot, session: session.key });

  function show(spot: TimelinePosition): void {
    select(spot);
    scrollToSection('Timeline');
    document.querySelector<HTMLElement>('.timeline')?.focus({ preventScroll: true });
  }

  function showTurn(wanted: number): void {
    const { thread = '', calls = [] } = timelines.find((timeline) => timeline.calls.length > 0) ?? {};
    show({ thread, call: calls.find((call) => call.turn === wanted)?.call ?? null });
  }

  useEffect(() => void (finding !== undefined && setRequested({ id: finding })), [finding]);
  useEffect(() => setOpenTurn(turn), [turn, sought]);

  return (
    <>
      <Header session={session} />
      <p class="headline">{withMarksAttached(headline)}</p>
      {savings.changes.length > 0 && (
        <p>
          <Link onClick={() => go({ tab: 'savings' })}>Open the savings plan</Link>
        </p>
      )}
      <SessionTiles {...diagnosis} />
      <Penalties health={health} onSeek={(id) => setRequested({ id })} />
      <Timeline
        diagnosis={diagnosis}
        spot={selected.session === session.key ? selected : { thread: '', call: null }}
        onSelect={select}
      />
      <Findings diagnosis={diagnosis} requested={requested} onShow={show} />
      <ReceiptTable title="Receipt" by={by} rows={receipt[by]} total={session.cost} />
      {turns.length > 0 && <Turns session={session} turns={turns} onOpen={setOpenTurn} />}
      {openTurn !== undefined && (
        <TurnText
          key={openTurn}
          session={session.key}
          turn={openTurn}
          sought={sought}
          onOpen={setOpenTurn}
          onShowOnTimeline={() => showTurn(openTurn)}
        />
      )}
      {session.subagents.length > 0 && <Subagents session={session} onShow={show} />}
      <div class="pair">
        {skills.length > 0 && <Skills skills={skills} />}
        {hooks.length > 0 && <Hooks hooks={hooks} />}
      </div>
      <ContextTable title="Context" rows={context} />
      <Metrics session={session} />
    </>
  );
}

export function SessionPage({ session, ...requested }: Target & { session: SessionKey }) {
  const { answer, error } = useQuery('diagnose', { session });
  return answer ? <Diagnosed diagnosis={answer} {...requested} /> : <Pending error={error} />;
}
