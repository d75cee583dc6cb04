import { useState } from 'preact/hooks';
import { formatTitle, plural } from '../../src/format/units';
import type { SessionKey } from '../../src/model/session';
import type { Focus } from '../../src/queries/session-page';
import type { Filter } from '../../src/queries/selection';
import type { SessionView } from '../../src/queries/sessions';
import { formatOutcome } from '../../src/reports/quality';
import { CostAgainstTime } from '../charts/cost-against-time';
import { Button, Chip } from '../components/controls';
import { NoMatch, NoSessions } from '../components/empty';
import { CostFigure } from '../components/figures';
import { Pending } from '../components/layout';
import { pagingOf, sortTable, Table } from '../components/table';
import { ask } from '../host';
import { filterWith, go } from '../navigation';
import { useQuery } from '../queries';
import { savedSignal, useSignal, type Signal } from '../state';
import { SideBySide } from './comparison';
import { SearchResults } from './search-results';
import { isFilterColumn, SESSION_COLUMNS, SessionLink, type ColumnName } from './session-columns';

const paging = pagingOf('sessions', { column: 'startedAt', descending: true });
const searched = savedSignal('search', '');
const ticked = savedSignal<readonly SessionKey[]>('compared', []);
const chosen = savedSignal<readonly string[]>('columns', [
  'costUsd',
  'wasteUsd',
  'outcome',
  'score',
  'startedAt',
  'agent',
  'project',
  'activeMs',
  'userMessages',
]);

interface ListOptions {
  readonly column?: ColumnName;
  readonly descending?: boolean;
  readonly focus?: Focus;
}

/** The sessions behind a figure, in the order of their part in it. */
export function showSessions(
  by: Filter,
  { column = 'selectedCostUsd', descending = true, focus }: ListOptions = {},
): void {
  searched.set('');
  ticked.set([]);
  sortTable('sessions', { column, descending });
  go({ tab: 'sessions', filter: filterWith(by), focus });
}

function toggle<T>(list: Signal<readonly T[]>, item: T, most = Infinity): void {
  list.set(
    list.value.includes(item) ? list.value.filter((other) => other !== item) : [...list.value, item].slice(-most),
  );
}

const ColumnChooser = () => (
  <fieldset class="chooser" aria-label="Columns">
    {Object.values(SESSION_COLUMNS)
      .filter(({ id }) => id !== 'title' && !isFilterColumn(id))
      .map(({ id, label }) => (
        <label key={id}>
          <input type="checkbox" checked={chosen.value.includes(id)} onChange={() => toggle(chosen, id)} /> {label}
        </label>
      ))}
  </fieldset>
);

const TickAndTitle = (session: SessionView) => (
  <>
    <input
      type="checkbox"
      aria-label={`Compare ${formatTitle(session)}`}
      title="Tick two sessions to compare them"
      checked={ticked.value.includes(session.key)}
      onChange={() => toggle(ticked, session.key, 2)}
    />
    <SessionLink session={session} />
  </>
);

export function SessionsTab({ filter, focus }: { filter: Filter; focus?: Focus }) {
  const [search, compare, picked, { sort, limit }] = [
    useSignal(searched),
    useSignal(ticked),
    useSignal(chosen),
    useSignal(paging),
  ];
  const [isChoosing, setIsChoosing] = useState(false);
  const { answer, error } = useQuery('sessionPage', { filter, focus, search, compare, sort, limit });
  if (!answer) return <Pending error={error} />;
  const {
    totals,
    rowCost,
    isPartial,
    points,
    compared: [first, second],
  } = answer;
  // While a search is being cleared, the answer is still the search's.
  if (totals.sessions === 0 && !focus && search === '' && document.activeElement?.id !== 'search')
    return <NoSessions filter={filter} />;

  const focused = focus && {
    label: 'source' in focus ? focus.source : formatOutcome(focus.outcome),
    remove: () => go({}),
  };
  const sought = search !== '' && { label: `Search: ${search}`, remove: () => searched.set('') };
  const text = search.trim();
  const title = { ...SESSION_COLUMNS.title, show: TickAndTitle };
  const isShown = (id: string) => id === sort?.column || picked.includes(id);
  const columns = Object.values(SESSION_COLUMNS).flatMap((column) => {
    if (column.id === 'title') return [title];
    if (column.id === 'selectedCostUsd' && focus && 'source' in focus) return [{ ...column, label: 'Cost of this' }];
    if (isFilterColumn(column.id)) return isPartial ? [column] : [];
    return isShown(column.id) ? [column] : [];
  });

  return (
    <>
      {first && second && <SideBySide first={first} second={second} onClose={() => ticked.set([])} />}
      <Table
        name="sessions"
        title="Sessions"
        tools={
          <>
            {focused && <Chip label={focused.label} onRemove={focused.remove} />}
            <input
              id="search"
              type="search"
              aria-label="Search prompts, replies, commands, titles, projects and branches"
              placeholder="Search"
              value={search}
              onInput={(event) => searched.set(event.currentTarget.value)}
            />
            <Button icon={isChoosing ? 'chevron-up' : 'chevron-down'} onClick={() => setIsChoosing(!isChoosing)}>
              Columns
            </Button>
          </>
        }
        columns={columns}
        csvColumns={[{ id: 'id', value: ({ id }) => id }]}
        rows={answer.sessions}
        keyOf={({ key }) => key}
        whole={{
          total: totals.sessions,
          fetch: async () => (await ask('sessionPage', { filter, focus, search, sort })).sessions,
        }}
        empty={
          <NoMatch
            of={text === '' ? 'sessions' : 'titles, projects or branches'}
            filter={filter}
            narrowings={[sought, focused]}
          />
        }
      >
        {isChoosing && <ColumnChooser />}
        {text !== '' && <SearchResults key={JSON.stringify([text, filter])} text={text} filter={filter} />}
        {points.length > 2 && <CostAgainstTime points={points} of={totals.sessions} />}
        {totals.sessions > 0 && (
          <p class="muted" role="status">
            {plural(totals.sessions, 'session')},{' '}
            {rowCost && (
              <>
                <CostFigure cost={rowCost} /> for this, of{' '}
              </>
            )}
            <CostFigure cost={totals} />.{' '}
            {isPartial && 'Some sessions match the filter only in part. The other columns describe whole sessions. '}
            {first && !second ? 'Tick one more to compare.' : 'Tick two to compare them.'}
          </p>
        )}
      </Table>
    </>
  );
}
