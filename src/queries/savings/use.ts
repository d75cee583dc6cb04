// Gathers what levers need to know of each agent's use: its traces, its settings and the prices.
import { recordedThread, tariffsIn, type Prices, type ReplayThread } from '../../analysis/savings/calls';
import type { AgentUse } from '../../analysis/savings/lever';
import { figuresFrom } from '../../analysis/savings/measurements';
import { unusedOffers } from '../../analysis/savings/offers';
import { bytesPerToken } from '../../analysis/savings/tokenizers';
import { descending, distinct, groupBy } from '../../model/collections';
import { vendorsModels } from '../../pricing/price-lists';
import { readerOf } from '../../readers';
import type { Home } from '../../readers/reader';
import type { History } from '../history';
import { memoized, oncePer } from '../../model/memo';
import { RequestError } from '../../model/request-error';
import { priceBookFor } from '../../settings/price-book';
import type { Selected } from '../../rollups';
import { select, type Filter, type Selection } from '../selection';
import { totalsOf } from '../totals';
import { openFiles, type OpenFile } from './agent-files';
import { changesInProjects } from './in-projects';

/** These show how the user works now. */
const LATEST_SESSIONS = 10;

export interface Scope {
  readonly filter?: Filter;
  /** For a selection of one project: its folder, so that its own settings files count too. Never from a log. */
  readonly folder?: string;
  /** The home whose settings count. By default, the one in which the selection cost most. */
  readonly home?: string;
}

export interface Use extends AgentUse {
  readonly home: Home | undefined;
  /** In the order of `files`. */
  readonly openFiles: readonly OpenFile[];
}

export const pricesOf = (history: History): Prices => ({
  tariffOf: tariffsIn(priceBookFor(history.prices), history.now()),
  models: vendorsModels(),
});

const tracesOf = oncePer(({ columns, at }: Selected) => columns.trace.threads.at(at));

/** Other prices make other rollups, so a thread that is priced once stays right. */
const pricedThreads = new WeakMap<Selected, ReplayThread[]>();

function threadsOf(history: History, session: Selected, prices: Prices, { includes }: Selection): ReplayThread[] {
  const threads =
    pricedThreads.get(session) ??
    tracesOf(history.rollups.get(session.key)!).map((trace) =>
      recordedThread(session.key, trace, prices, session.whole ? undefined : includes),
    );
  pricedThreads.set(session, threads);
  return threads;
}

export const startOf = ({ columns, at }: Selected): number => columns.startedAt.at(at);

const newestFirst = (sessions: readonly Selected[]) =>
  sessions.filter(({ columns, at }) => columns.row.cost.costUsd.has(at)).sort((a, b) => startOf(b) - startOf(a));

/** The figures that a compaction is replayed with: from all of the user's history with this agent. */
export function compactionFigures(history: History, agent: string): AgentUse['figures'] {
  const rule = readerOf(agent)?.settings?.compaction;
  const { sessions } = select(history, { agent, own: true });
  return rule
    ? figuresFrom(
        rule,
        sessions.flatMap(({ columns, at }) => columns.trace.compactions.at(at)),
      )
    : null;
}

function unusedBy(sessions: readonly Selected[]) {
  return unusedOffers(
    sessions.map((session) => {
      const { threads, used } = session.columns.trace;
      const offers = threads.items.offers.at(threads.start(session.at));
      return { startedAt: startOf(session), offers, used: used.at(session.at) };
    }),
  );
}

/** Of the homes on this machine, the one in which these sessions cost most. */
function mainHomeOf({ homes }: History, sessions: readonly Selected[]): Home | undefined {
  const byHome = groupBy(sessions, ({ origin }) => origin.home);
  const usdIn = ({ path }: Home) => totalsOf(byHome.get(path)!).costUsd;
  return homes.filter(({ path }) => byHome.has(path)).sort((a, b) => descending(usdIn(a), usdIn(b)))[0];
}

function homeAt({ homes }: History, path: string): Home {
  const home = homes.find((one) => one.path === path);
  if (!home) throw new RequestError(`${path} is not among the home folders that are read.`);
  return home;
}

/** `selection` may hold other agents' sessions too. */
export function useOf(history: History, agent: string, selection: Selection, scope: Scope): Use {
  const { filter = {}, folder } = scope;
  const prices = pricesOf(history);
  const settings = readerOf(agent)?.settings ?? {};
  const { person, own } = filter;
  const uncut = { since: undefined, until: undefined, model: undefined, branch: undefined, pr: undefined };
  const atAnyTime = select(history, { ...filter, ...uncut, agent });
  const selected = selection.sessions.filter(({ origin }) => origin.agent === agent);
  const usedHome =
    scope.home === undefined
      ? (mainHomeOf(history, selected) ?? mainHomeOf(history, atAnyTime.sessions))
      : homeAt(history, scope.home);
  const inHome = atAnyTime.sessions.filter(({ origin }) => !usedHome || origin.home === usedHome.path);
  const latest = newestFirst(inHome).slice(0, LATEST_SESSIONS);
  const home = usedHome ?? (person === undefined ? history.homes[0] : undefined);
  const files = openFiles(settings, home, folder ?? null);
  // What is turned off in the user's file is off in every project, so use in any of them counts.
  const everywhere = newestFirst(select(history, { agent, person, own }).sessions);
  const textSizes = everywhere.flatMap(({ columns, at }) => columns.trace.textSizes.at(at));
  const usedModels = latest.flatMap(({ columns, at }) => columns.row.models.at(at));
  return {
    id: agent,
    settings,
    home,
    openFiles: files,
    files: files.map(({ lookup }) => lookup),
    variables: home?.env ?? {},
    projectChanges: () => changesInProjects(history, { id: agent, settings, home }, selected),
    threads: selected.flatMap((session) => threadsOf(history, session, prices, selection)),
    latest: latest.flatMap((session) => threadsOf(history, session, prices, atAnyTime)),
    prices: { ...prices, models: distinct([...prices.models, ...usedModels]) },
    figures: compactionFigures(history, agent),
    unused: unusedBy(everywhere),
    bytesPerToken: memoized((model: string) => bytesPerToken(textSizes, model)),
  };
}

/** One for each agent in the selection. */
export const usesIn = (history: History, selection: Selection, scope: Scope): Use[] =>
  [...groupBy(selection.sessions, ({ origin }) => origin.agent).keys()]
    .sort()
    .map((agent) => useOf(history, agent, selection, scope));
