// Small facts that a message of any agent can hold.
import type { Span } from '../../io/json/span';
import type { Measured } from '../../io/measure';
import type { PieceKind, CallFact, ContentFact, FactSink, Id } from '../../model/facts';

const USAGE_LIMIT = /usage limit|limit reached|quota (?:exceeded|exhausted)|insufficient.(?:quota|credits|balance)/i;

/** The texts among a message's parts. */
export const textsIn = <T>(parts: readonly { readonly text: T | undefined }[] = []): T[] =>
  parts.map(({ text }) => text).filter((text) => text !== undefined);

export const joinTexts = (texts: readonly Span[]): string => texts.map((text) => text.text()).join('\n');

/** Text that the agent gives the model, such as a system prompt or a skill. */
export function addInstructions(
  facts: FactSink,
  id: Id,
  text: Partial<Measured> | undefined,
  part: ContentFact['part'],
  label?: string | null,
): void {
  facts.add('content', { id, kind: 'instructions', bytes: text?.bytes, hash: text?.hash, part, label });
}

export function addText(facts: FactSink, id: Id, kind: PieceKind, { bytes, hash }: Measured, call?: Id): void {
  if (bytes > 0) facts.add('content', { id, kind, bytes, hash, call });
}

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

/** Only a turn's last reply can give up. */
export function addReply(facts: FactSink, id: Id, text: string, call: Id | undefined, isLast: boolean): void {
  if (text.trim() === '') return;
  facts.add('content', {
    id,
    kind: 'assistant',
    bytes: Buffer.byteLength(text),
    call,
    givesUp: isLast && givesUp(text),
  });
}

/** Base64 holds three bytes in four characters. */
export function addImage(facts: FactSink, id: Id, base64Length = 0, toolCall?: Id): void {
  facts.add('content', { id, kind: 'image', bytes: Math.floor(base64Length * 0.75), toolCall });
}

export function addApiError(facts: FactSink, id: Id, message = ''): void {
  facts.add('mark', { id, kind: 'api-error', label: USAGE_LIMIT.test(message) ? 'limit' : null });
}

/** The mark for a call that ended its turn, if it did. */
export function addEnding(facts: FactSink, id: Id, stop: CallFact['stop'], error?: string): void {
  if (stop === 'error') addApiError(facts, id, error);
  else if (stop === 'aborted') facts.add('mark', { id, kind: 'interrupt' });
  else if (stop !== null && stop !== 'tool') facts.add('mark', { id, kind: 'turn-end' });
}
