// The pull requests of all history, and the one that each segment of a session belongs to.
import { compareText, distinct, entryOf, groupBy } from '../../model/collections';
import type { Id } from '../../model/facts';
import { oncePer } from '../../model/memo';
import { NO_PULL_REQUEST, NO_SEGMENT, pullRequestAt, pullRequestKey } from '../../model/pull-requests';
import type { NamedPullRequest, Segment } from '../../model/pull-requests';
import type { Rollups, SelectedTotals } from '../../rollups';

interface Mention extends NamedPullRequest {
  readonly session: SelectedTotals;
}

/** It is as the first session that opened it tells, else as the first that links to it. */
export interface PullRequest extends Mention {
  readonly mentions: readonly Mention[];
}

/** An import can hold any text, so an address stands only if it is of the pull request that the key names. */
function checkedUrl({ key, url }: Mention): string | null {
  const named = pullRequestAt(url);
  return named && pullRequestKey(named) === key ? url : null;
}

function pullRequestOf(mentions: readonly Mention[]): PullRequest {
  const first = mentions.find(({ isOpened }) => isOpened) ?? mentions[0]!;
  return { ...first, url: mentions.map(checkedUrl).find((url) => url !== null) ?? null, mentions };
}

const branchKey = (project: string | null, branch: string) => JSON.stringify([project, branch]);

export class PullRequests {
  /** By key in lower case, as hosts ignore case. Oldest first. */
  private readonly byKey: Map<string, PullRequest>;
  private readonly byBranch = new Map<string, PullRequest[]>();
  /** Null where it belongs to none. */
  private readonly bySegment = new Map<Id, PullRequest | null>([[NO_SEGMENT, null]]);
  private readonly committed = new Set<Id>();

  constructor(rollups: Rollups<SelectedTotals>) {
    const sessions = [...rollups.values()];
    const mentions = sessions
      .flatMap((session) => session.columns.pullRequests.at(session.at).map((named) => ({ ...named, session })))
      .sort((a, b) => a.time - b.time || compareText(a.key, b.key));
    const all = [...groupBy(mentions, ({ key }) => key.toLowerCase()).values()].map(pullRequestOf);
    this.byKey = new Map(all.sort((a, b) => a.time - b.time).map((one) => [one.key.toLowerCase(), one]));
    for (const one of all)
      if (one.branch !== null)
        entryOf(this.byBranch, branchKey(one.session.origin.project, one.branch), () => []).push(one);
    for (const session of sessions) {
      for (const segment of session.columns.segments.at(session.at)) {
        const owner = this.ownerOf(segment, session);
        this.bySegment.set(segment.id, owner ?? null);
        if (owner ?? segment.leadsToCommit) this.committed.add(segment.id);
      }
    }
  }

  get all(): PullRequest[] {
    return [...this.byKey.values()];
  }

  get(key: string): PullRequest | undefined {
    return this.byKey.get(key.toLowerCase());
  }

  /** Those from a project's branch, oldest first. A session also links to others' pull requests. */
  from(project: string | null, branch: string): PullRequest[] {
    const all = this.byBranch.get(branchKey(project, branch)) ?? [];
    return all.some(({ isOpened }) => isOpened) ? all.filter(({ isOpened }) => isOpened) : all;
  }

  of(segment: Id): PullRequest | null {
    return this.bySegment.get(segment) ?? null;
  }

  keyOf(segment: Id): string {
    return this.of(segment)?.key ?? NO_PULL_REQUEST;
  }

  segmentsOf(keys: readonly string[]): Id[] {
    return [...this.bySegment.keys()].filter((segment) => keys.includes(this.keyOf(segment)));
  }

  /** Whether a segment's work led to a commit or a pull request. */
  isCommitted(segment: Id): boolean {
    return this.committed.has(segment);
  }

  /** A branch's name can be used again, so its work goes to the next pull request from it, else to the last. */
  private ownerOf({ time, branches, next }: Segment, session: SelectedTotals): PullRequest | undefined {
    const ofBranch = branches
      .map((branch) => this.from(session.origin.project, branch))
      .find(({ length }) => length > 0);
    if (ofBranch) return ofBranch.find((one) => one.time >= time) ?? ofBranch.at(-1);
    return next === null ? undefined : this.get(next);
  }
}

export const pullRequestsIn = oncePer((rollups: Rollups<SelectedTotals>) => new PullRequests(rollups));

/** The keys that typed text stands for: an address, a key, or the end of a key such as `shop#12`, `#12` or `12`. */
export function keysMeant(pullRequests: PullRequests, typed: string): string[] {
  if (/^(?:\(none\)|none)$/i.test(typed)) return [NO_PULL_REQUEST];
  const named = pullRequestAt(
    /^https:[^?#]*?\/\d+(?=\/?$|\/(?:files|commits|checks|diffs|changes)\b|[?#])/.exec(typed)?.[0],
  );
  const wanted = (named ? pullRequestKey(named) : typed).toLowerCase();
  const ending = /^#?\d+$/.test(wanted) ? wanted.replace(/^#?/, '#') : `/${wanted}`;
  const exact = pullRequests.get(wanted);
  const keys = pullRequests.all.map(({ key }) => key);
  return exact ? [exact.key] : keys.filter((key) => key.toLowerCase().endsWith(ending));
}

export const keysNamedIn = (pullRequests: PullRequests, sessions: readonly SelectedTotals[]): string[] =>
  distinct(
    sessions.flatMap(({ columns, at }) => columns.pullRequests.at(at).map(({ key }) => pullRequests.get(key)!.key)),
  );
