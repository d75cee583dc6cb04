import { useEffect, useState } from 'preact/hooks';
import { formatTitle } from '../../src/format/units';
import { patternOf } from '../../src/model/phrase';
import type { Match, SearchRequest } from '../../src/queries/search';
import { formatMatchPlace, formatSearchCount, formatSearchGaps, isFinished, searching } from '../../src/reports/search';
import type { SearchState } from '../../src/reports/search';
import { Button, Link } from '../components/controls';
import { Highlighted, Pending } from '../components/layout';
import { ask } from '../host';
import { go } from '../navigation';
import { useQuery, type Result } from '../queries';

/** The logs are read only once the typing pauses. */
const PAUSE_MS = 250;
const FIRST_MATCHES = 10;
const MORE_MATCHES = 100;

/** It starts over when sessions are added or forgotten, but not at each write to a log. */
function useSearch(request: SearchRequest, isCancelled: boolean): Result<SearchState> {
  const sessions = useQuery('searchPlan', request).answer?.sessions;
  const [result, setResult] = useState<Result<SearchState>>({});
  useEffect(() => {
    if (isCancelled) return;
    let isCurrent = true;
    async function search(): Promise<void> {
      for await (const answer of searching(ask, request)) {
        if (!isCurrent) return;
        setResult({ answer });
      }
    }
    const fail = (error: Error) => isCurrent && setResult({ error: error.message });
    const pause = setTimeout(() => void search().catch(fail), PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(pause);
    };
  }, [sessions, isCancelled]);
  return result;
}

function MatchItem({ match, text }: { match: Match; text: string }) {
  const open = () => go({ session: match.sessionKey, turn: match.turn ?? undefined, sought: text });
  return (
    <li>
      <Link onClick={open}>{formatTitle(match)}</Link> <small class="muted">{formatMatchPlace(match)}</small>
      <div>
        <Highlighted text={match.excerpt} pattern={patternOf(text)} />
      </div>
    </li>
  );
}

/** Of one request. Give it a new `key` for another. */
export function SearchResults(request: SearchRequest) {
  const [isCancelled, setIsCancelled] = useState(false);
  const [limit, setLimit] = useState(FIRST_MATCHES);
  const { answer: state, error } = useSearch(request, isCancelled);
  const isRunning = !isCancelled && error === undefined && !(state && isFinished(state));
  const matches = state?.matches ?? [];
  return (
    <div class="card matches" role="group" aria-label="Matches">
      <div class="row heading">
        <h3>In prompts, replies and commands</h3>
        {isRunning && <Button onClick={() => setIsCancelled(true)}>Cancel</Button>}
        {isCancelled && <Button onClick={() => setIsCancelled(false)}>Search again</Button>}
      </div>
      {error !== undefined && <Pending error={error} />}
      <p class="muted" aria-live="polite" aria-busy={isRunning}>
        {isRunning && 'Searching… '}
        {isCancelled && 'Cancelled. '}
        {state && `${formatSearchCount(state)} ${formatSearchGaps(state)}`}
      </p>
      <ol>
        {matches.slice(0, limit).map((match) => (
          <MatchItem key={`${match.sessionKey} ${match.turn}`} match={match} text={request.text} />
        ))}
      </ol>
      {matches.length > limit && <Button onClick={() => setLimit(limit + MORE_MATCHES)}>Show more matches</Button>}
    </div>
  );
}
