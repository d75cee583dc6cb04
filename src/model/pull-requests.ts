// Pull requests, and the work that belongs to them. An address comes from a log or an import, and so is untrusted.
import type { Id } from './facts';

export interface PullRequestName {
  /** `owner/name`, as the log spells it. */
  readonly repository: string;
  readonly number: number;
}

/** The key of all cost that belongs to no pull request. */
export const NO_PULL_REQUEST = '(none)';

const REPOSITORY = /\w[\w.-]{0,99}(?:\/\.?[\w-][\w.-]{0,99}){1,5}?/.source;
const HOST = /[a-z\d][a-z\d.-]{0,200}(?::\d{1,5})?/.source;
/** GitHub's, GitLab's, Gitea's and Bitbucket's. */
const ADDRESS = new RegExp(
  `^https://${HOST}/(${REPOSITORY})/(?:pull|-/merge_requests|pulls|pull-requests)/([1-9]\\d{0,8})$`,
  'i',
);

/** Null unless the text is exactly the https address of a pull request, with no credentials, query or fragment. */
export function pullRequestAt(url: string | null | undefined): PullRequestName | null {
  const [, repository, number] = ADDRESS.exec(url ?? '') ?? [];
  return repository === undefined ? null : { repository, number: Number(number) };
}

export const isRepositoryName = (name: string): boolean => new RegExp(`^${REPOSITORY}$`).test(name);

export const pullRequestKey = ({ repository, number }: PullRequestName): string => `${repository}#${number}`;

/** Work lands on these for years, so none is a pull request's own, even if one was opened from it. */
export const isTrunk = (branch: string): boolean => /^(?:main|master|trunk|develop|dev|HEAD)$/.test(branch);

/** A pull request as one session names it. */
export interface NamedPullRequest {
  readonly key: string;
  readonly url: string | null;
  readonly time: number;
  /** The branch that it is from. Null if that is unknown, or a trunk. */
  readonly branch: string | null;
  /** The log shows it being opened, and not only a link to it. */
  readonly isOpened: boolean;
}

/** Calls of one session that worked towards the same thing, and so belong to the same pull request. */
export interface Segment {
  /** Unique in all of history. */
  readonly id: Id;
  /** When it began. */
  readonly time: number;
  /** The branches that it worked on, the likeliest first. None is a trunk. */
  readonly branches: readonly string[];
  /** The key of the next pull request that its session named. */
  readonly next: string | null;
  /** Its session made a commit in the same turn, or later. */
  readonly leadsToCommit: boolean;
}

/** For what belongs to no call, such as a prompt that got no answer. */
export const NO_SEGMENT: Id = 0;
