import { measureText } from '../../io/measure';
import type { Cue, FactSink, Id, PromptFact } from '../../model/facts';
import { nameHash } from '../../model/paths';
import { openingOf } from './titles';

const CUE_REACH = 200;
const MENTION_REACH = 4000;
const MOST_MENTIONS = 24;

const CUES: Record<Cue, string> = {
  debugging: 'fix|bug|broken|failing|crash|debug',
  refactoring: 'refactor|rename|extract|simplify|move',
  feature: 'add|implement|create|build',
  review: 'review|audit',
};
const CUE = new RegExp(
  `\\b(?:${Object.entries(CUES)
    .map(([cue, words]) => `(?<${cue}>${words})`)
    .join('|')})\\b`,
  'i',
);
const REFERS_BACK =
  /\b(?:this|that|these|those|it|them|above|earlier|previous(?:ly)?|again|continue|we|you(?:r|'ve| (?:just|said|did|made|wrote))|so far|conversation|session|discuss\w*)\b/i;
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`/g;
const FILE_NAME = /(?<![\w.-])[\w.-]{1,80}\.[a-z]\w{0,7}\b/gi;

interface LoggedPrompt {
  /** Unique among all sessions, but for a fork's copy. */
  readonly id: Id;
  readonly text: string;
  readonly origin: PromptFact['origin'];
  /** The slash command or skill that began the turn. */
  readonly command?: string;
  /** What the person wrote, where the agent wraps that in more. */
  readonly request?: string;
}

export function addPrompt(facts: FactSink, { id, text, origin, command, request = text }: LoggedPrompt): void {
  const { bytes, hash } = measureText(text);
  const start = request.slice(0, CUE_REACH);
  const prose = start.replace(CODE, ' ');
  const cues = CUE.exec(prose)?.groups ?? {};
  const names = request.slice(0, MENTION_REACH).match(FILE_NAME) ?? [];
  facts.add('prompt', {
    id,
    origin,
    bytes,
    hash,
    words: start.match(/\S+/g)?.length,
    cue: (Object.keys(cues) as Cue[]).find((cue) => cues[cue]),
    command,
    opening: origin === 'typed' ? null : openingOf(request),
    mentions: [...new Set(names.map(nameHash))].slice(0, MOST_MENTIONS),
    refersBack: REFERS_BACK.test(prose),
  });
}
