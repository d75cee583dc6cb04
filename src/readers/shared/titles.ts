import { idOf } from '../../io/hash';
import type { FactSink } from '../../model/facts';
import { maskSecrets } from '../../model/secrets';

const TITLE_LENGTH = 80;
const OPENING_LENGTH = 160;

export const enum TitleRank {
  Prompt = 1,
  Summary,
  Agent,
  User,
}

/** Secrets are masked before the cut, which could leave one too short to recognise. */
function oneLine(text: string, length: number): string | null {
  const line = maskSecrets(text.slice(0, length + 400))
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= length) return line || null;
  const lastSpace = line.lastIndexOf(' ', length - 1);
  return `${line.slice(0, lastSpace > length / 2 ? lastSpace : length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The first sentence or line. */
export const openingOf = (text: string): string | null =>
  oneLine(/^.*?(?:[.!?](?=\s)|$)/m.exec(text.slice(0, 2000).trimStart())?.[0] ?? '', OPENING_LENGTH);

/** A later title of the same rank replaces an earlier one. Give only the first prompt's: that one stands. */
export function addTitle(facts: FactSink, text: string | null | undefined, rank: TitleRank): void {
  const title = text ? oneLine(text, TITLE_LENGTH) : null;
  if (title)
    facts.add('about', {
      id: idOf('title', facts.thread, rank, rank === TitleRank.Prompt ? title : ''),
      title,
      titleRank: rank,
    });
}
