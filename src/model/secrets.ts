export const MASK = '[secret]';

const SECRETS = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/,
    // Tokens with a vendor's prefix.
    /\b(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|gsk_|whsec_|pypi-|AIza|ya29\.)(?=[a-z_-]{0,60}[A-Z\d])[\w-]{12,}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{12,}/,
    /\bSG\.[\w-]{16,}\.[\w-]{16,}/,
    /\bhooks\.slack\.com\/services\/[\w/]+/,
    /\beyJ[\w-]{8,}\.[\w.-]{8,}/,
    // Long runs of both cases and digits, which no word or path is.
    /(?<![A-Za-z\d])(?=[A-Za-z\d+]{32})(?=[\w+-]{0,40}\d)(?=[\w+-]{0,40}[a-z])(?=[\w+-]{0,40}[A-Z])[A-Za-z\d+]{32,}={0,2}/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const URL_PASSWORD = /(:\/\/[^\s/:@]{0,64}:)[^\s/@]+(?=@)/g;

/** As in `curl -u name:password`, but not `docker run -u 1000:1000`. */
const USER_PASSWORD = /(\s(?:-u|--user) ["']?[a-z][\w.@-]{0,64}:)[^\s"']+/gi;

/** A value that its name gives away: `API_KEY=…`, `"password": "…"`, `--token …`, `Bearer …`, `my password is …`. */
const NAMED_SECRETS =
  /((?:secret|token|passw(?:or)?d|passphrase|(?:api|access|private|secret)[_ -]?key|_(?:key|pass|pwd)|credentials?)(?:_\w{1,20})?["']?\s{0,3}[=:]\s{0,3}|--(?:token|password|secret|api-key) |\b(?:password|passphrase) is |\b(?:bearer|basic|key is|token is) (?=\S{0,40}[\d=]))(?:"[^"\n]{4,}"|'[^'\n]{4,}'|[^\s"',;&]{6,})/gi;

/** Every title, opening and exemplar passes through here before it is stored or sent. */
export const maskSecrets = (text: string): string =>
  text
    .replace(SECRETS, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(USER_PASSWORD, `$1${MASK}`)
    .replace(NAMED_SECRETS, `$1${MASK}`);
