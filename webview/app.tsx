import type { FunctionComponent } from 'preact';
import { API_PRICES_NOTE, formatPercent } from '../src/format/units';
import type { Filter } from '../src/queries/selection';
import type { Focus } from '../src/queries/session-page';
import { Button, Icon } from './components/controls';
import { FilterBar } from './filter-bar';
import { backStack, go, goBack, place, type TabName } from './navigation';
import { engine } from './queries';
import { SessionPage } from './session/page';
import { useSignal } from './state';
import { ContextTab } from './tabs/context';
import { ModelsTab } from './tabs/models';
import { OverviewTab } from './tabs/overview';
import { PromptsTab } from './tabs/prompts';
import { PullRequestsTab } from './tabs/pull-requests';
import { SavingsTab } from './tabs/savings';
import { SessionsTab } from './tabs/sessions';

const TABS = {
  overview: { title: 'Overview', View: OverviewTab },
  sessions: { title: 'Sessions', View: SessionsTab },
  pullRequests: { title: 'Pull requests', View: PullRequestsTab },
  savings: { title: 'Savings', View: SavingsTab },
  context: { title: 'Context', View: ContextTab },
  models: { title: 'Models', View: ModelsTab },
  prompts: { title: 'Prompts', View: PromptsTab },
} satisfies Record<TabName, { title: string; View: FunctionComponent<{ filter: Filter; focus?: Focus }> }>;

function Notices() {
  const { isSample, progress } = useSignal(engine);
  return (
    <div class="notices">
      {progress && (
        <span class="muted">
          <Icon name="sync" /> Reading logs, {formatPercent(progress.bytesRead / Math.max(1, progress.bytesTotal))}
        </span>
      )}
      {isSample && (
        <span class="badge" title="These sessions are made up, and are kept apart from your history.">
          Sample data
        </span>
      )}
    </div>
  );
}

export function App() {
  const { tab, filter, focus, session, finding, turn, sought } = useSignal(place);
  const canGoBack = useSignal(backStack).length > 0;
  const { isSample, remoteNote } = useSignal(engine);
  const { View } = TABS[tab];
  return (
    <>
      <header class="top">
        <nav aria-label="Report">
          <Button icon="arrow-left" title="Back" disabled={!canGoBack} onClick={goBack} />
          {Object.entries(TABS).map(([name, { title }]) => (
            <button
              key={name}
              class="tab"
              aria-current={!session && name === tab ? 'page' : undefined}
              onClick={() => go({ tab: name as TabName })}
            >
              {title}
            </button>
          ))}
        </nav>
        <Notices />
      </header>
      {/* Views keep their last answers, which must not outlast the switch to or from sample data. */}
      <main key={String(isSample)} tabIndex={-1}>
        {session ? (
          <SessionPage key={session} session={session} finding={finding} turn={turn} sought={sought} />
        ) : (
          <>
            <h1 class="unseen">{TABS[tab].title}</h1>
            <FilterBar filter={filter} />
            {remoteNote && tab === 'overview' && <p class="muted">{remoteNote}</p>}
            <View filter={filter} focus={focus} />
          </>
        )}
      </main>
      <footer class="muted">{API_PRICES_NOTE}</footer>
    </>
  );
}
