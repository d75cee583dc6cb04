import type { Setup } from '../analysis/openings';
import { compareText, entryOf, groupBy } from '../model/collections';
import type { Hash } from '../model/facts';
import { UNKNOWN_MODEL } from '../model/session';
import { digestOf } from './digest';
import type { Request } from './requests';

/** What a cluster's requests have in common. */
export interface Identity extends Pick<Setup, 'kind' | 'opening' | 'name'> {
  readonly fingerprint: string;
  readonly project: string | null;
  readonly person: string;
  readonly agent: string;
}

export interface Cluster {
  readonly identity: Identity;
  /** Oldest first. */
  readonly requests: readonly Request[];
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
const partsOf = ({ owner, setup }: Request) => [owner.project ?? '', owner.person, owner.agent, setup.opening];

export function clustersOf(all: readonly Request[]): Cluster[] {
  const work = all
    .filter(({ setup }) => setup.kind !== 'judge')
    .sort((a, b) => a.time - b.time || compareText(a.owner.session, b.owner.session) || a.index - b.index);
  return [...groupBy(work, (request) => partsOf(request).join('\0'))].map(([parts, requests]) => {
    const { owner, setup } = requests.at(-1)!;
    // Several types of subagent can open alike, and then no one file sets their model.
    const name = requests.every((request) => request.setup.name === setup.name) ? setup.name : null;
    const { project, person, agent } = owner;
    const { kind, opening } = setup;
    const identity = { fingerprint: digestOf(parts), project, person, agent, kind, opening, name };
    return { identity, requests: withPairs(requests) };
  });
}
