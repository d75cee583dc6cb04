import type { Day } from '../../model/calendar';
import { compareText, descending, groupBy } from '../../model/collections';
import { sumOfCosts, noCost } from '../../model/cost';
import type { Cluster, Identity } from '../clusters';
import { exemplarOf } from '../exemplar';
import { figuresOf, type Figures } from '../requests';
import type { Judgement } from '../verdict-table';
import type { History } from '../../queries/history';
import { oncePer } from '../../model/memo';
import { RequestError } from '../../model/request-error';
import { select, type Filter, type Selected, type Selection } from '../../queries/selection';
import { analysisOf } from './analysis';
import { damagedCopies, databaseFile } from './database';
import { selector } from './requests';
import { exclusionTest } from './settings';

const MOST_SESSIONS_LISTED = 10;

export interface ClusterView extends Identity, Figures {
  readonly agentName: string;
  readonly projectLabel: string;
  /** It is never sent to a judge. */
  readonly excluded: boolean;
  readonly judgement: Judgement | null;
}

/** The Prompts tab asks four queries of each selection. */
const partsIn = oncePer((selection: Selection) =>
  oncePer((clusters: readonly Cluster[]) => {
    const selected = selector(selection);
    return clusters
      .map((cluster) => ({ cluster, requests: selected(cluster.requests) }))
      .filter(({ requests }) => requests.length > 0)
      .map((part) => ({ ...part, figures: figuresOf(part.requests) }));
  }),
);

/** The selected part of each cluster, most expensive first. */
export async function selectClusters(history: History, filter: Filter | undefined) {
  const selection = select(history, filter);
  const analysis = await analysisOf(history);
  const isExcluded = exclusionTest(history);
  const viewsOf = (all: readonly Cluster[]) =>
    partsIn(selection)(all)
      .map(({ cluster, requests, figures }) => {
        const { identity } = cluster;
        const names = {
          agentName: history.agentName(identity.agent),
          projectLabel: history.projects.labelOf(identity.project),
        };
        const judgement = analysis.judgements.get(identity.fingerprint) ?? null;
        const view: ClusterView = { ...identity, ...figures, ...names, excluded: isExcluded(cluster), judgement };
        return { view, requests };
      })
      .sort(
        ({ view: a }, { view: b }) => descending(a.costUsd, b.costUsd) || compareText(a.fingerprint, b.fingerprint),
      );
  return { analysis, selection, clusters: viewsOf(analysis.clusters), former: viewsOf(analysis.former) };
}

/** What a listing should say of itself. */
export interface Caveats {
  /** Set if the selection reaches back before the retention. */
  readonly retainedSince: Day | null;
  /** Earlier databases that were set aside. */
  readonly damaged: readonly string[];
}

export async function promptClusters(history: History, { filter }: { filter?: Filter }) {
  const { analysis, selection, clusters, former } = await selectClusters(history, filter);
  const from = analysis.since === null ? 0 : history.calendar.startOf(analysis.since);
  const isCut = selection.sessions.some(({ columns, buckets }) => {
    const { time, calls } = columns.buckets.items;
    return buckets.some((bucket) => calls.at(bucket) > 0 && time.at(bucket) < from);
  });
  const caveats: Caveats = { retainedSince: isCut ? analysis.since : null, damaged: damagedCopies(history) };
  const views = clusters.map(({ view }) => view);
  const judged = views.filter(({ judgement }) => judgement);
  const outOfScope = sumOfCosts(
    judged.map((view) => (view.judgement!.inScope === 'no' ? view : { ...noCost(), costUsd: 0 })),
  );
  const totals = {
    requests: views.reduce((sum, { requests }) => sum + requests, 0),
    judged: judged.length,
    outOfScopeUsd: outOfScope.costUsd,
    outOfScope,
  };
  return { clusters: views, former: former.map(({ view }) => view), totals, ...caveats };
}

/** The one item whose id starts as given. */
export function byPrefix<T>(items: readonly T[], idOf: (item: T) => string, prefix: string, what: string): T {
  const [found, another] = items.filter((item) => idOf(item).startsWith(prefix.toLowerCase()));
  if (found === undefined) throw new RequestError(`No ${what} in this selection starts with "${prefix}".`);
  if (another !== undefined) throw new RequestError(`More than one ${what} starts with "${prefix}". Give more of it.`);
  return found;
}

export async function promptCluster(
  history: History,
  { filter, fingerprint }: { filter?: Filter; fingerprint: string },
) {
  const { analysis, clusters, former } = await selectClusters(history, filter);
  const { view, requests } = byPrefix(
    [...clusters, ...former],
    (each) => each.view.fingerprint,
    fingerprint,
    "cluster's fingerprint",
  );
  const titleOf = ({ columns, at }: Selected) => columns.row.title.at(at);
  const sessions = [...groupBy(requests, ({ owner }) => owner.session)]
    .map(([key, own]) => ({ key, title: titleOf(history.rollups.get(key)!), ...figuresOf(own) }))
    .sort((a, b) => descending(a.costUsd, b.costUsd));
  return {
    cluster: view,
    isFormer: former.some((each) => each.view === view),
    exemplar: exemplarOf(analysis.exemplars.get(view.fingerprint) ?? []),
    days: [...groupBy(requests, ({ time }) => history.calendar.dayOf(time))].map(([day, own]) => ({
      day,
      ...figuresOf(own),
    })),
    mostExpensiveSessions: sessions.slice(0, MOST_SESSIONS_LISTED),
  };
}

export async function promptBuild(history: History, { rebuild = false }: { rebuild?: boolean }) {
  const { clusters, since, built } = await analysisOf(history, { startsOver: rebuild, change: () => {} });
  const requests = clusters.reduce((sum, cluster) => sum + cluster.requests.length, 0);
  return {
    clusters: clusters.length,
    requests,
    since,
    ...built,
    file: databaseFile(history),
    damaged: damagedCopies(history),
  };
}
