// Finds secrets in three ways: by a known shape, by the words before them, and by looking random.
// Scanners' rule sets are made for source files: they know vendors' tokens, but not a password as people type it.
export const MASK = '[secret]';

const anyOf = (patterns: RegExp[], flags: string) => new RegExp(patterns.map(({ source }) => source).join('|'), flags);

const KNOWN_SHAPES = anyOf(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z ]{0,40}-----|$)/,
    // A vendor's prefix, before something that is no string of words such as `pk_orders_2024`.
    /(?<![A-Za-z\d])(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|npm_|hf_|gsk_|whsec_|pypi-|AIza|ya29\.|GOCSPX-|shp(?:at|ca|pa|ss)_|do[opr]_v1_|sbp_|lin_api_|hv[sb]\.|dckr_pat_)(?=[\w-]{0,60}?(?=[a-z]{0,9}[A-Z\d])[A-Za-z\d]{10})[\w-]{12,}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{12,}/,
    /\bSG\.[\w-]{16,}\.[\w-]{16,}/,
    /\bhooks\.slack\.com\/services\/[\w/]+/,
    /\beyJ[\w-]{8,}\.[\w.-]{8,}/,
  ],
  'g',
);

const QUOTED = /"[^"\n]{4,200}"|'[^'\n]{4,200}'|`[^`\n]{4,200}`/;
const VALUE = anyOf([QUOTED, /["'`]?[^\s"'`,;&]{6,}/], '');
/** After an option that surely takes a secret, the value may be short or hold any character. */
const ARGUMENT = anyOf([QUOTED, /(?!-)["'`]?[^\s"'`]{3,}/], '');
/** After a word that is common in sentences, such as "password", only a value that doesn't look like a word. */
const NO_WORD = /(?=["'`]?[^\s"'`]{0,40}(?:\d|[!@#$%^&*+][a-z]))["'`]?[^\s"'`]{6,}["'`]?/;
const LONG_CODE = /(?=["'`]?[\w+/=-]{0,40}\d)["'`]?[\w+=][\w+/=-]{15,}(?![\w+/=-]|\.\w)["'`]?/;

/** What a person calls a secret, with Markdown's emphasis. */
const SECRET_NAME =
  /(?<![a-z])(?:passw(?:or)?d|passphrase|passcode|secret|token|(?:api|access|private|secret|license)[_ -]?key)[*_`]{0,3}/;
/** As in "for the staging database" and "I use". */
const WHICH_ONE = /(?: (?:for|of|on|to|in|at|from|that|i|we|you)(?: [^\s:=]{1,40}){1,6}?| \([^()\n]{1,40}\))?/;
const IS = /(?: (?:is|was)(?: now)?(?: ?[:=])?| ?[:=]| (?:[-–—→]|[-=]>))[*_]{0,3}\s{1,3}[*_]{0,3}/;
/** Letters with digits or a password's signs, but no path, file, address, call, or quantity such as `128k` or `3600s`. */
const CODE =
  /(?!["'`]?(?:[\d.,-]+[a-z]{0,7}\b(?![@#$%^&+])|[^\s"'`]{0,60}(?:[/(]|\.[a-z]{1,4}\b)))(?=[^\s"'`]{0,40}(?:\d|[!@#$%^&+][a-z]))["'`]?[^\s"'`*]{8,}["'`]?/;

/** What comes before a secret, and what the secret then looks like. */
const AFTER_KEYWORD = (
  [
    // The password of an address may hold a slash or an at sign, but a port is none.
    [/:\/\/[^\s/:@]{0,64}:(?!\d+[/?])/, /[^\s"'<>]{1,200}(?=@[\w[])/],
    [/:\/\//, /[\w%+=-]{16,200}(?=@)/],
    [/[?&](?:key|sig|signature|auth|code|sas)=/, /[^\s"'&]{8,}/],
    [/\b(?:authorization["']?:\s{0,3}["']?(?:bearer|basic|token|bot|key|apikey) |cookie: (?=[\w.-]+=))/, VALUE],
    // As in `curl -u name:password`, but not `docker run -u 1000:1000`.
    [/\s(?:-u ?|--user[ =])["']?[a-z][\w.@-]{0,64}:/, /[^\s"']+/],
    [/\b(?:mysql\w{0,8}|mariadb|7za?) (?:[^\n|;&]{0,200} )?-p/, ARGUMENT],
    [
      /\b(?:sshpass|(?:docker|podman|registry|az|oc|cf) login|mongo\w{0,8}|sqlcmd) (?:[^\n|;&]{0,200}? )??-p ?/,
      ARGUMENT,
    ],
    [/\b(?:un)?zip (?:-\w{1,8} )?-p /, ARGUMENT],
    [/\b(?:redis-cli (?:[^\n|;&]{0,200} )?-a|ldap\w{1,8} (?:[^\n|;&]{0,200} )?-w) /, ARGUMENT],
    [/\becho /, /\S{4,200}(?= ?\| ?(?:sudo -S|[^\n|]{0,100}--password-stdin))/],
    [/--(?:[a-z-]{0,20}-)?(?:token|pass|passw(?:or)?d|passphrase|secret|(?:api|access|secret)-?key) (?!-)/, VALUE],
    [/\b(?:identified by|password|passphrase) /, QUOTED],
    [/(?:passw(?:or)?d|passphrase|\bpwd|\bpass|\bpsk)=(?![/$])/, /[^\s"'`;&]{3,}/],
    [/<(?:password|secret|token|api-?key)>/, /[^\s<]{3,200}(?=<\/)/],
    [
      /(?:secret|token(?!: [a-z]{1,12} )|passw(?:or)?d|passphrase|(?:api|access|private|secret|account)[_ -]?key|_(?:key|pass|pwd|pw|auth)|credentials?)(?:_\w{1,20})?(?:["']|\*\*)?\s{0,3}(?:=>|:=|[=:])(?:\*\*(?=\s))?\s{0,3}/,
      VALUE,
    ],
    [/\b(?:password|passphrase) is:? (?![a-z]+(?:ed|ing) |(?:in)?(?:valid|correct|visible)\b)/, VALUE],
    [/\b(?:pass(?: is |: ?)|cred(?:ential)?s (?:are )?[\w.@-]{1,64}:)|_(?:key|secret|token|password) /, NO_WORD],
    [/\b(?:passw(?:or)?d|passphrase|passcode|pwd?)(?: (?:for|of) \S{1,40})?(?: is| was| to)?:? /, NO_WORD],
    [/\b(?:bearer|basic|key is|token is|secret is) (?=\S{0,40}[\d=])/, VALUE],
    [new RegExp(SECRET_NAME.source + WHICH_ONE.source + IS.source), CODE],
    [/\b(?:log ?in|sign ?in|account|user|auth)(?: with| as| is|:)? [a-z][\w.@-]{0,64}(?::| \/ )/, CODE],
    [/(?:\bpat|secret|token|key)["']?(?: ?[=:] ?| )/, LONG_CODE],
  ] as const
).map(([lead, secret]) => new RegExp(`(${lead.source})(?:${secret.source})`, 'gi'));

/** Few texts have any, and one search costs far less than a replacement for each. */
const ANY_AFTER_KEYWORD = anyOf(AFTER_KEYWORD, 'i');

/** A shorter word can't be told from a name by its looks. */
const SHORTEST_KEY = 20;
/** Base64 has signs that would cut a key into short runs. */
const LONG_TOKEN = new RegExp(`[\\w+/-]{${SHORTEST_KEY},}={0,2}`, 'g');
const LONG_RUN = new RegExp(`[A-Za-z\\d]{${SHORTEST_KEY},}`, 'g');
/** As in the branch `claude/fix-login-011CUe8kq3XoPq7ZyLh2mN4v`. */
const LEADING_WORDS = /^(?:[a-z]{3,12}[/_-])*/;
const COMMIT = /^[\da-f]{40}$/;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
/** It has a vowel, and no more consonants in a row than a word has. */
const WORD = /^(?=.{3})(?=.*[aeiouy])(?!.*[^aeiouy]{5})/i;

const countOf = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** The share of its letters and digits that spell words, as those of `parseHttp2Headers` do. */
function shareInWords(text: string): number {
  const words = (text.match(PIECE) ?? []).filter((piece) => WORD.test(piece));
  return words.join('').length / countOf(text, /[a-z\d]/gi);
}

/** Names and paths change case once in a word, and a key does so all the time. */
const hasRandomCase = (text: string) =>
  countOf(text, /[a-z][\d+/_-]*[A-Z]/g) >= text.length / 10 && shareInWords(text) < 0.6;

/** Names have a number or two, and a key has digits all over. */
function hasRandomDigits(run: string): boolean {
  const changes = countOf(run, /[a-z]\d|\d[a-z]/gi);
  return !COMMIT.test(run) && (changes >= 5 || (changes >= 3 && shareInWords(run) < 0.7));
}

function withoutRandomWords(token: string): string {
  const words = LEADING_WORDS.exec(token)![0];
  const rest = token.slice(words.length);
  if (hasRandomCase(rest.length < SHORTEST_KEY ? token : rest)) return words + MASK;
  return token.replace(LONG_RUN, (run) => (hasRandomCase(run) || hasRandomDigits(run) ? MASK : run));
}

/**
 * Every title, opening and exemplar passes through here before it is stored. Whatever leaves the machine does so again,
 * since stored text was masked by the rules of an earlier version, which may have missed a secret.
 */
export function maskSecrets(text: string): string {
  let masked = text.replace(KNOWN_SHAPES, MASK);
  if (ANY_AFTER_KEYWORD.test(masked))
    for (const pattern of AFTER_KEYWORD) masked = masked.replace(pattern, `$1${MASK}`);
  return masked.replace(LONG_TOKEN, withoutRandomWords);
}
