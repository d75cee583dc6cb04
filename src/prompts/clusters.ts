import { UNNAMED, type Setup } from '../analysis/openings';
import type { Activity } from '../analysis/quality/activity';
import { compareText, distinct, entryOf, groupBy } from '../model/collections';
import type { Hash } from '../model/facts';
import { UNKNOWN_MODEL } from '../model/session';
import { digestOf } from './digest';
import type { Request } from './requests';

const WORK_NAMES: Record<Activity, string> = {
  feature: 'Feature work',
  debugging: 'Debugging',
  refactoring: 'Refactoring',
  review: 'Code review',
  testing: 'Testing',
  docs: 'Documentation',
  operations: 'Git and operations',
  exploration: 'Exploring the code',
  conversation: 'Discussion',
};

/** What a cluster's requests have in common. Typed work has its activity for a name, and at its opening's start. */
export interface Identity extends Pick<Setup, 'kind' | 'opening' | 'name'> {
  readonly fingerprint: string;
  readonly project: string | null;
  readonly person: string;
  readonly agent: string;
}

interface Group {
  readonly identity: Identity;
  /** Oldest first. */
  readonly requests: readonly Request[];
}

export interface Cluster extends Group {
  /** Verdicts and exclusions can still name these, from before a split by activity or a merge of projects. */
  readonly predecessors: readonly Group[];
}

function withPairs(requests: readonly Request[]): Request[] {
  const models = new Map<Hash, Set<string>>();
  for (const { prompt, model } of requests)
    if (prompt && prompt.role !== 'reply' && model !== UNKNOWN_MODEL)
      entryOf(models, prompt.hash, () => new Set<string>()).add(model);
  return requests.map((request) =>
    request.prompt && (models.get(request.prompt.hash)?.size ?? 0) > 1 ? { ...request, isPaired: true } : request,
  );
}

/** The model is no part of a fingerprint: trying another on the same work must not split the cluster. */
const keyOf = ({ owner, setup }: Request, project = owner.project) =>
  [project ?? '', owner.person, owner.agent, setup.opening].join('\0');

/** Of requests with one key, as they go by `project` and `activity`. */
function identityOf(requests: readonly Request[], project: string | null, activity: Activity | null): Identity {
  const last = requests.at(-1)!;
  const { owner, setup } = last;
  const { kind, opening } = setup;
  const fingerprint = digestOf(keyOf(last, project), ...(activity ? [activity] : []));
  const whose = { fingerprint, project, person: owner.person, agent: owner.agent, kind };
  if (activity === null) {
    // Several types of subagent can open alike, and then no one file sets their model.
    const name = requests.every((request) => request.setup.name === setup.name) ? setup.name : null;
    return { ...whose, opening, name };
  }
  const name = WORK_NAMES[activity];
  if (kind === 'subagent') return { ...whose, opening: `${name} by a subagent`, name: null };
  return { ...whose, opening: opening === UNNAMED.interactive ? name : `${name}: ${opening}`, name };
}

/** What a cluster's requests may have been part of: all typed work, or the same work in one clone of the project. */
function predecessorsOf(identity: Identity, requests: readonly Request[]): Group[] {
  const { activity } = requests[0]!;
  const byProject = groupBy(requests, ({ owner }) => owner.folder).set(identity.project, [...requests]);
  return [...byProject]
    .flatMap(([project, own]) =>
      distinct([null, activity]).map((each) => ({ identity: identityOf(own, project, each), requests: own })),
    )
    .filter((group) => group.identity.fingerprint !== identity.fingerprint);
}

const oldestFirst = (a: Request, b: Request) =>
  a.time - b.time || compareText(a.owner.session, b.owner.session) || a.index - b.index;

export function clustersOf(all: readonly Request[]): Cluster[] {
  const work = all.filter(({ setup }) => setup.kind !== 'judge').sort(oldestFirst);
  return [...groupBy(work, (request) => keyOf(request)).values()].flatMap((alike) =>
    // Two models can go about one prompt differently, so pairs are found before the split.
    [...groupBy(withPairs(alike), ({ activity }) => activity)].map(([activity, requests]) => {
      const identity = identityOf(requests, requests[0]!.owner.project, activity);
      return { identity, requests, predecessors: predecessorsOf(identity, requests) };
    }),
  );
}

/** The clusters' predecessors that pass, each whole again. */
export function formerClusters(clusters: readonly Cluster[], passes: (fingerprint: string) => boolean): Cluster[] {
  const parts = clusters
    .flatMap(({ predecessors }) => predecessors)
    .filter(({ identity }) => passes(identity.fingerprint));
  // Where some turns have no activity, their cluster goes on under the fingerprint that all had.
  const present = new Set(clusters.map(({ identity }) => identity.fingerprint));
  return [...groupBy(parts, ({ identity }) => identity.fingerprint)]
    .filter(([fingerprint]) => !present.has(fingerprint))
    .map(([, own]) => ({
      identity: own[0]!.identity,
      requests: own.flatMap(({ requests }) => requests).sort(oldestFirst),
      predecessors: [],
    }));
}
