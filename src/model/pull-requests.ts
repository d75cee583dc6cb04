// How a pull request is named and linked to. Its address comes from a log or an import, and so is untrusted.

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
