const REACH = 300;

const CODE_OR_QUOTATION = /```[^]*?(?:```|(?![^]))|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^>.*/gm;

const GIVE_UP = new RegExp(
  `\\b(?:${[
    "I(?: am|'m| was) unable to",
    "I (?:cannot|can not|can't) (?:proceed|continue|access)",
    "I (?:could not|couldn't) complete",
    "I (?:do not|don't) have access",
    'unable to verify',
    "(?:does not|doesn't) appear to exist",
  ]
    .join('|')
    .replaceAll("'", "['’‘ʼ]")})\\b`,
  'i',
);

const givesUpAtAnEnd = (text: string) =>
  GIVE_UP.test(text.length > 2 * REACH ? `${text.slice(0, REACH)}\n${text.slice(-REACH)}` : text);

/** Whether a reply says, near its start or end and in its own words, that the model can't do the work. English only. */
export const givesUp = (reply: string): boolean =>
  givesUpAtAnEnd(reply) && givesUpAtAnEnd(reply.replace(CODE_OR_QUOTATION, (hidden) => ' '.repeat(hidden.length)));
