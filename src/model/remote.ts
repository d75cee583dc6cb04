// The address of a repository on its host, such as `github.com/acme/shop`.

/** A password may hold any character, so all up to the last `@` goes. */
const SCHEME_AND_CREDENTIALS = /^(?:[a-z][a-z+]*:\/\/)?(?:.*@)?/;
const HOST_AND_PATH = /^([a-z\d][\w.-]+|\[[\da-f:]+\])(?::\d+\/|:\/?|\/)([\p{L}\p{N}_~%+ ./-]+)$/u;

/** Hosts that serve one repository under several names and paths. */
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  // `github.com-work` is how people name a second account in their SSH configuration.
  [/^(?:www\.|ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?\//, '$1/'],
  [/^(?:ssh\.dev\.azure\.com|vs-ssh\.visualstudio\.com)\/v3\//, 'dev.azure.com/'],
  [/^([^./]+)\.visualstudio\.com\/(?:defaultcollection\/)?/, 'dev.azure.com/$1/'],
  [/^(dev\.azure\.com\/[^/]+)\/_git\/([^/]+)$/, '$1/$2/$2'],
  [/\/_git\//, '/'],
  // Bitbucket Data Center, over HTTPS.
  [/^([^/]+)\/scm(?=\/[^/]+\/[^/]+$)/, '$1'],
];

/**
 * The one spelling of a git remote's address: host and path in lower case, with no scheme, credentials, port or `.git`.
 * Null for what names no repository on a host, such as a folder. The store keeps hashes of it, so it must not change.
 */
export function canonicalRemote(address: string | null | undefined): string | null {
  const bare = address?.trim().toLowerCase().replace(SCHEME_AND_CREDENTIALS, '');
  const [, host, path] = HOST_AND_PATH.exec(bare?.replace(/(?:\.git)?\/*(?:[?#].*)?$/, '') ?? '') ?? [];
  if (host === undefined || path === undefined || path.split('/').some((part) => /^\.*$/.test(part))) return null;
  return SPELLINGS.reduce((spelling, [other, usual]) => spelling.replace(other, usual), `${host}/${path}`);
}
