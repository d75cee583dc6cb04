// The few words of a cluster that are kept, to be shown and judged.
import type { Passage } from '../model/passage';
import { maskSecrets } from '../model/secrets';
import { placeOf, type LogPosition, type SessionKey } from '../model/session';
import { digestOf } from './digest';
import { lowerMedian, type Request } from './requests';

const PART_LENGTH = 1024;
const MOST_PROMPTS = 3;
/** A log can be there and no longer have the place, so a few more are tried. */
const MOST_TRIES = 8;
/** Secrets are masked before the cut, which could leave one too short to recognise. */
const MASK_REACH = 64 * PART_LENGTH;

export interface Origin extends LogPosition {
  readonly kind: 'instructions' | 'prompt';
  readonly session: SessionKey;
  readonly time: number;
}

export interface ExemplarPart extends Origin {
  readonly text: string;
}

export interface Logs {
  isPresent(source: string): boolean;
  quote(place: LogPosition): Promise<Passage[] | null>;
}

/** Null where the log no longer has it. */
export async function textAt(logs: Logs, place: LogPosition, kind: Origin['kind']): Promise<string | null> {
  const passages = (await logs.quote(place)) ?? [];
  const texts = passages.filter((passage) => passage.kind === kind).map(({ text }) => text);
  return maskSecrets(texts.join('\n').trim().slice(0, MASK_REACH)) || null;
}

async function readParts(logs: Logs, origins: readonly Origin[], most: number): Promise<ExemplarPart[]> {
  const parts: ExemplarPart[] = [];
  for (const origin of origins.slice(0, MOST_TRIES)) {
    if (parts.length === most) break;
    const text = await textAt(logs, origin, origin.kind);
    // SQLite's text ends at a NUL.
    if (text !== null)
      parts.push({
        ...origin,
        text: text
          .slice(0, PART_LENGTH)
          .replace(/[\ud800-\udbff]$/, '')
          .replaceAll('\0', ' '),
      });
  }
  return parts;
}

const originOf = (kind: Origin['kind'], { owner, time }: Request, place: LogPosition): Origin => ({
  kind,
  session: owner.session,
  time,
  ...placeOf(place),
});

/** The latest instructions, and the different prompts that are nearest the median length. */
export async function pickExemplar(logs: Logs, requests: readonly Request[]): Promise<ExemplarPart[]> {
  const middle = lowerMedian(requests.flatMap(({ prompt }) => prompt?.bytes ?? [])) ?? 0;
  const latestOfEach = new Map(
    requests.filter(({ prompt }) => prompt && logs.isPresent(prompt.source)).map((r) => [r.prompt!.hash, r]),
  );
  const distance = ({ prompt }: Request) => Math.abs(prompt!.bytes - middle);
  const prompts = [...latestOfEach.values()]
    .sort((a, b) => distance(a) - distance(b) || b.time - a.time)
    .map((request) => originOf('prompt', request, request.prompt!));
  const instructed = requests.findLast(({ setup }) => setup.instructions && logs.isPresent(setup.instructions.source));
  const instructions = instructed ? [originOf('instructions', instructed, instructed.setup.instructions!)] : [];
  return [...(await readParts(logs, instructions, 1)), ...(await readParts(logs, prompts, MOST_PROMPTS))];
}

/** The same places again, as the logs have them now. It stays as it is if any of them is gone. */
export async function rereadExemplar(logs: Logs, parts: readonly ExemplarPart[]): Promise<readonly ExemplarPart[]> {
  const again = await readParts(logs, parts, parts.length);
  return again.length === parts.length ? again : parts;
}

export const exemplarHash = (parts: readonly ExemplarPart[]): string =>
  digestOf(...parts.flatMap(({ kind, text }) => [kind, text]));

export interface Exemplar {
  readonly instructions: string | null;
  readonly prompts: readonly string[];
}

/** Masked by today's rules, so that what is shown is what a judge would get. */
export function exemplarOf(parts: readonly ExemplarPart[]): Exemplar {
  const textsOf = (kind: Origin['kind']) =>
    parts.filter((part) => part.kind === kind).map(({ text }) => maskSecrets(text));
  return { instructions: textsOf('instructions')[0] ?? null, prompts: textsOf('prompt') };
}
