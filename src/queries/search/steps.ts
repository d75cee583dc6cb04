// A search reads the logs anew, in steps of a few sessions, so that other queries get their turn and it can stop anywhere.
import { turnPlacesOf } from '../../analysis/turn-places';
import type { Source } from '../../ingest/discovery';
import type { Hits, TurnHits } from '../../ingest/place-hits';
import { familyFactsOf } from '../../ingest/rolling-up';
import type { Hit, SearchJob } from '../../ingest/search-log';
import { distinct, entryOf, groupBy } from '../../model/collections';
import { excerptOf, patternOf } from '../../model/phrase';
import { RequestError } from '../../model/request-error';
import type { SessionKey } from '../../model/session';
import { endOf } from '../../rollups';
import type { TotalsHistory } from '../history';
import { select, type Filter, type SelectedTotals, type Selection } from '../selection';
import { briefOf } from '../sessions';

/** Of stored facts, which are some 3% of the logs. The first step is small, so that the newest matches show at once. */
const STEP_BYTES = { first: 1 << 18, most: 1 << 22 };
const MOST_CHARACTERS = 1000;

export interface SearchRequest {
  readonly text: string;
  readonly filter?: Filter;
}

export interface Match {
  readonly sessionId: string;
  readonly sessionKey: SessionKey;
  readonly agent: string;
  readonly agentName: string;
  readonly project: string | null;
  readonly projectLabel: string;
  readonly title: string | null;
  /** Its index in the main thread. Null where no turn matches, but a fork's copied history or the title does. */
  readonly turn: number | null;
  readonly foundIn: Hit['kind'] | 'copy' | 'title';
  readonly excerpt: string;
  /** When the turn began or, with none, when the session ended. */
  readonly time: number;
  readonly wallClock: number;
}

const chunksOf = (history: TotalsHistory, key: SessionKey) => history.store.chunks().get(key) ?? [];

const factBytesOf = (history: TotalsHistory, { key }: SelectedTotals) =>
  chunksOf(history, key).reduce((sum, { extent }) => sum + extent[1], 0);

/** Those that still exist. A session that is known only from a fork's copies has no chunks, and lies in the fork's log. */
function logsOf(history: TotalsHistory, { key, columns, at }: SelectedTotals): Source[] {
  const paths = [columns.row.log.at(at) ?? '', ...chunksOf(history, key).map(({ source }) => source)];
  return distinct(paths).flatMap((path) => history.found.sources.get(path) ?? []);
}

/** The selected sessions in steps, the latest to end first. */
export function searchPlan(history: TotalsHistory, { text, filter }: SearchRequest) {
  if (text.trim() === '') throw new RequestError('There is no text to search for.');
  if (text.length > MOST_CHARACTERS) throw new RequestError(`A search takes up to ${MOST_CHARACTERS} characters.`);
  const sessions = select(history, filter).sessions.toSorted((a, b) => endOf(b) - endOf(a));
  const steps: { sessions: SessionKey[]; endedAt: number }[] = [];
  let room = 0;
  for (const session of sessions) {
    if (room <= 0) {
      room = Math.min(STEP_BYTES.first * 4 ** steps.length, STEP_BYTES.most);
      steps.push({ sessions: [], endedAt: endOf(session) });
    }
    steps.at(-1)!.sessions.push(session.key);
    room -= factBytesOf(history, session);
  }
  const withoutLog = sessions.filter(({ columns, at }) => !history.isPresent(columns.row.log.at(at) ?? ''));
  return { steps, sessions: sessions.length, sessionsWithoutLog: withoutLog.length };
}

/** A log is sifted whole where its format can do that. In any other, such as a database, a session's facts say where to look. */
async function jobsFor(history: TotalsHistory, sessions: readonly SelectedTotals[], text: string) {
  const sifted = new Set<Source>();
  const quoted = new Map<SessionKey, Source[]>();
  for (const session of sessions) {
    for (const source of logsOf(history, session)) {
      if ((await history.formatOf(source)).sift) sifted.add(source);
      else entryOf(quoted, session.key, () => []).push(source);
    }
  }
  const jobs: SearchJob[] = [];
  for await (const session of history.sessions([...quoted.keys()])) {
    const places = groupBy(turnPlacesOf(session), ({ source }) => source);
    for (const source of quoted.get(session.key)!) {
      const positions = places
        .get(source.path)
        ?.filter(({ isFirst }) => isFirst)
        .map(({ position }) => position);
      if (positions) jobs.push({ source, text, positions });
    }
  }
  for (const source of sifted) jobs.push({ source, text, positions: null });
  // The largest first, so that the threads finish together.
  return jobs.sort((a, b) => b.source.size - a.source.size);
}

async function searchLogs(history: TotalsHistory, jobs: readonly SearchJob[], isLarge: boolean) {
  const results = await (await history.threads()).map('search', jobs, { isLarge });
  const bySource = groupBy(jobs.keys(), (i) => jobs[i]!.source.path);
  const hits = new Map<string, Map<number, Hit[]>>();
  for (const [source, indexes] of bySource) {
    const found = indexes.flatMap((i) => results[i] ?? []);
    if (found.length > 0)
      hits.set(
        source,
        groupBy(found, ({ position }) => position),
      );
  }
  return { hits, unreadableLogs: jobs.filter((_, i) => results[i] === null).map(({ source }) => source.path) };
}

/** Only the sessions whose logs have a hit are assembled. */
async function placed(history: TotalsHistory, sessions: readonly SelectedTotals[], hits: Hits, isLarge: boolean) {
  const withHits = sessions.filter((session) => logsOf(history, session).some(({ path }) => hits.has(path)));
  if (withHits.length === 0) return [];
  const jobs = familyFactsOf(
    history,
    withHits.map(({ key }) => key),
  ).map((family) => ({
    family,
    hits: new Map(family.chunks.map(({ source }) => [source, hits.get(source) ?? new Map<number, Hit[]>()])),
  }));
  return (await (await history.threads()).map('placeHits', jobs, { isLarge: isLarge && jobs.length > 1 })).flat();
}

type Found = Pick<Match, 'turn' | 'foundIn' | 'excerpt' | 'time'>;

/** The first hit of each turn that the filter lets through. */
function foundInTurns(turns: readonly TurnHits[], { includes }: Selection<SelectedTotals>): Found[] {
  return turns.flatMap(({ turn, startedAt, uses, hits }) => {
    const hit = hits.find(({ time }) =>
      uses.some(({ model, branch, segment }) => includes(time, model, branch, segment)),
    );
    return hit ? { turn, foundIn: hit.kind, excerpt: hit.excerpt, time: startedAt } : [];
  });
}

function foundOutsideTurns(session: SelectedTotals, copies: readonly Hit[], pattern: RegExp): Found[] {
  const [copy] = copies;
  const excerpt = copy?.excerpt ?? excerptOf(session.columns.row.title.at(session.at) ?? '', pattern);
  return excerpt === null ? [] : [{ turn: null, foundIn: copy ? 'copy' : 'title', excerpt, time: endOf(session) }];
}

/** The matches in one step's sessions, in no order. */
export async function searchStep(history: TotalsHistory, request: SearchRequest & { sessions: readonly SessionKey[] }) {
  const wanted = new Set(request.sessions);
  const selection = select(history, request.filter);
  const sessions = selection.sessions.filter(({ key }) => wanted.has(key));
  const isLarge = sessions.reduce((sum, session) => sum + factBytesOf(history, session), 0) >= STEP_BYTES.first;
  const { hits, unreadableLogs } = await searchLogs(history, await jobsFor(history, sessions, request.text), isLarge);
  const bySession = new Map((await placed(history, sessions, hits, isLarge)).map((one) => [one.key, one]));

  const pattern = patternOf(request.text);
  const matches = sessions.flatMap((session) => {
    const { turns = [], copies = [] } = bySession.get(session.key) ?? {};
    const inTurns = foundInTurns(turns, selection);
    const found = inTurns.length > 0 ? inTurns : foundOutsideTurns(session, copies, pattern);
    if (found.length === 0) return [];
    const { id, key, agent, agentName, project, projectLabel, title } = briefOf(history, session);
    const names = { sessionId: id, sessionKey: key, agent, agentName, project, projectLabel, title };
    return found.map((match): Match => ({ ...names, ...match, wallClock: history.calendar.wallClock(match.time) }));
  });
  return { matches, unreadableLogs };
}
