// What the lines of an instruction file or an MCP configuration have cost lately.
import { tokensIn } from '../../analysis/attribution/estimates';
import { SOURCES } from '../../analysis/attribution/receipt';
import { entryOf, groupBy } from '../../model/collections';
import { type Cost, derivedCost, noCost, sumOfCosts } from '../../model/cost';
import { oncePer } from '../../model/memo';
import { resolvePath } from '../../model/paths';
import { plus, sumOf } from '../../model/tokens';
import { spellingsOf } from '../../readers/repository';
import type { Rollups } from '../../rollups';
import { standingCosts, type StandingCost } from '../attribution/standing-costs';
import { filesOfFix, fixes } from '../fixes';
import type { History } from '../history';
import { select, type Selected } from '../selection';
import type { ServerEntry } from './outline';

export const RECENT = '30d';

type Costs = ReturnType<typeof standingCosts>;

const keptFor = oncePer<Rollups, Map<string, Costs>>(() => new Map());

/** Prices are asked for as the user types, and change only with history or the day. */
function recentCosts(history: History, folder?: string): Costs {
  const filter = { since: RECENT, folders: folder === undefined ? undefined : [folder] };
  const key = `${history.calendar.dayOf(history.now())} ${history.timeZone} ${folder}`;
  return entryOf(keptFor(history.rollups), key, () => standingCosts(history, { filter }));
}

export interface FileText {
  readonly file: string;
  /** As it is in the editor, saved or not. */
  readonly text: string;
}

export type InstructionPrices = Awaited<ReturnType<typeof instructionPrices>>;
export type SectionPrice = InstructionPrices['sections'][number];

/** Most agents send their instructions file without logging it. It is then a part of what every call starts with. */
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
function unloggedUsd(history: History, sessions: readonly Selected[], paths: string[], tokens: number): number | null {
  const fileOf = new Map(history.agents.map(({ id, instructionsFile }) => [id, instructionsFile]));
  const readers = sessions.filter(({ origin: { agent, checkout }, whole }) => {
    const file = fileOf.get(agent);
    return whole && file && checkout !== null && paths.includes(resolvePath(file, checkout));
  });
  const silent = [...groupBy(readers, ({ origin }) => origin.agent).values()].filter((ofAgent) =>
    ofAgent.every(({ columns, at }) => columns.breakdown.standing.file.rowsAt(at).length === 0),
  );
  return sumOf(silent.flat(), (session) => shareOfStart(session, tokens));
}

/** A smaller change of size hardly changes the price, and agents frame a file's text a little differently. */
const RESIZED_BY = 0.1;

/** The size that the logged cost is for, unless the file still has about that size. */
function formerSize(logged: StandingCost | undefined, tokens: number): number | null {
  const was = logged?.meanTokens;
  return was && Math.abs(tokens - was) > RESIZED_BY * was ? was : null;
}

export async function instructionPrices(history: History, { file, text }: FileText) {
  const { sectionsOf } = await import('./outline');
  const paths = spellingsOf(file);
  const logged = (await recentCosts(history)).files.find(({ name }) => paths.includes(resolvePath(name)));
  const whole = Buffer.byteLength(text);
  const lines = text.split('\n');
  const unlogged = unloggedUsd(history, select(history, { since: RECENT }).sessions, paths, tokensIn(whole));
  const loggedUsd = logged?.costUsd ?? null;
  const cost = derivedCost(logged ?? noCost(), plus(loggedUsd, unlogged));
  const sentTokens = formerSize(logged, tokensIn(whole));
  const growth = sentTokens === null ? 1 : tokensIn(whole) / sentTokens;
  const usdAtThisSize = plus(loggedUsd && loggedUsd * growth, unlogged);
  return {
    tokens: Math.round(tokensIn(whole)),
    /** The mean size that the logs show, if that is not its size now. */
    sentTokens,
    ...cost,
    /** Whether some of the cost is for agents that don't log the file, and so is worked out from its size now. */
    isEstimated: unlogged !== null,
    /** The recent sessions whose logs show that it was sent. */
    sessions: logged?.sessions ?? 0,
    // A section costs its share of the file, by size. A title over the whole file would only repeat the file's price.
    sections: sectionsOf(text)
      .filter(({ bytes }) => bytes < whole)
      .map(({ line, bytes }) => ({
        line,
        tokens: Math.round(tokensIn(bytes)),
        ...derivedCost(cost, usdAtThisSize === null ? null : (usdAtThisSize * bytes) / whole),
        /** The file was sent at another size, so this is what the section would have cost. */
        isAtThisSize: sentTokens !== null,
      })),
    fixes: fixes(history)
      .filter((effect) => filesOfFix(effect).some((path) => paths.includes(path)))
      .map((effect) => ({ effect, line: lines.findIndex((line) => line.includes(effect.line)) }))
      .filter(({ line }) => line >= 0),
  };
}

export interface ServerPrice extends ServerEntry {
  /** Null if no recent log shows the server. */
  readonly logged: (Cost & Pick<StandingCost, 'tokens' | 'uses' | 'usesUsd'>) | null;
}

/** Agents make a server's name fit into their tools' names, each in its own way. */
const bare = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** With a `folder`, the configuration is a project's, and only that project's sessions count. */
export async function serverPrices(
  history: History,
  { file, text, folder }: FileText & { folder?: string },
): Promise<ServerPrice[]> {
  const { serversInJson, serversInToml } = await import('./outline');
  const entries = file.endsWith('.toml') ? serversInToml(text) : serversInJson(text);
  const priceOf = async (entry: ServerEntry) => {
    const { servers } = await recentCosts(history, entry.project ?? folder);
    const costs = servers.filter(({ name }) => bare(name) === bare(entry.name));
    const sum = (field: 'uses' | 'usesUsd') => sumOf(costs, (cost) => cost[field]);
    const logged = costs[0] && {
      tokens: costs[0].tokens,
      ...sumOfCosts(costs),
      uses: sum('uses')!,
      usesUsd: sum('usesUsd'),
    };
    return { ...entry, logged: logged ?? null };
  };
  return Promise.all(entries.map(priceOf));
}
