// Most agents send their instructions file without logging it. It is then a part of what every call starts with.
import { SOURCES } from '../../analysis/attribution/receipt';
import { groupBy } from '../../model/collections';
import { resolvePath } from '../../model/paths';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import type { Selected } from '../selection';

const STANDING: readonly string[] = [
  SOURCES.baseline,
  SOURCES.systemPrompt,
  SOURCES.toolDefinitions,
  SOURCES.instructions,
];

function shareOfStart({ columns: { breakdown }, at }: Selected, tokens: number): number | null {
  const start = breakdown.standing.tokens.at(at);
  const rows = breakdown.receipt.tool.at(at);
  const usd = sumOf(rows, ({ source, costUsd }) => (STANDING.includes(source) ? costUsd : null));
  return start && usd !== null ? usd * Math.min(1, tokens / start) : null;
}

/** What a file of this size would have cost in the sessions of agents that read it and log no instructions. */
export function unloggedUsd(
  history: History,
  sessions: readonly Selected[],
  path: string,
  tokens: number,
): number | null {
  const fileOf = new Map(history.agents.map(({ id, instructionsFile }) => [id, instructionsFile]));
  const readers = sessions.filter(({ usage: { agent, project }, whole }) => {
    const file = fileOf.get(agent);
    return whole && file && project !== null && resolvePath(file, project) === path;
  });
  const silent = [...groupBy(readers, ({ usage }) => usage.agent).values()].filter((ofAgent) =>
    ofAgent.every(({ columns, at }) => columns.breakdown.standing.file.rowsAt(at).length === 0),
  );
  return sumOf(silent.flat(), (session) => shareOfStart(session, tokens));
}
