import path from 'node:path';
import { FactIndex } from '../../model/fact-index';
import type { FoundLogs, Parser, SessionFacts } from '../reader';
import { ifReadable } from '../shared/side-files';
import { chatDocument, chatLines } from './chat';
import { geminiFolders } from './places';

const startOf = ({ facts }: SessionFacts) => facts.find(({ type }) => type === 'about')?.time ?? 0;

/** An imported session repeats another's messages, ids and usage included. They belong to the one that began first. */
function markImports(family: SessionFacts[]): SessionFacts[] {
  if (family.length === 1) return family;
  const made = new FactIndex();
  for (const { facts } of family.toSorted((a, b) => startOf(a) - startOf(b))) {
    for (const fact of facts.filter(({ type }) => type !== 'about')) {
      if (made.get(fact)) fact.inherited = true;
      else made.add(fact);
    }
  }
  return family;
}

const keepsSessions = (settings: string) =>
  ifReadable(settings, (text) => /"sessionRetention"\s*:\s*\{[^}]*"enabled"\s*:\s*false/.test(text));

function advise({ homes, sources }: FoundLogs): string[] {
  if (sources.length === 0) return [];
  const deleting = homes
    .flatMap(geminiFolders)
    .filter((folder) => sources.some((source) => source.path.startsWith(folder + path.sep)))
    .map((folder) => path.join(folder, 'settings.json'))
    .filter((settings) => !keepsSessions(settings));
  return [
    'Gemini CLI logs no usage for model routing, compression, titles or replies that it retries, so its totals are a lower bound.',
    ...deleting.map(
      (settings) =>
        `Gemini CLI deletes sessions after 30 days by default. Their figures stay here; to keep their text too, set general.sessionRetention.enabled to false in ${settings}.`,
    ),
  ];
}

export const parser: Parser = { formats: { lines: chatLines, document: chatDocument }, refine: markImports, advise };
