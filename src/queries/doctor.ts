import { plural } from '../format/units';
import { DAY_MS } from '../model/calendar';
import type { AgentProfile } from '../model/capabilities';
import type { Mismatch } from '../model/session';
import { READERS } from '../readers';
import type { Reader } from '../readers/reader';
import { faultsIn } from '../rollups';
import type { Discovery, Source } from '../ingest/discovery';
import { uncRefusalOf } from '../io/unc';
import type { History, TotalsHistory } from './history';
import { searchedHomes } from './homes';
import { select } from './selection';
import { rowsBy } from './groups';

export type AgentReport = Awaited<ReturnType<typeof examineAgent>>;
export type DoctorReport = Awaited<ReturnType<typeof examine>>;

const WARNING_DAYS = 7;

/** Says when logs are about to be deleted by their agent, and history doesn't hold them. */
function expiryAdvice(
  { store, unreadable, now }: History,
  { name, keepsLogsDays }: Reader,
  sources: readonly Source[],
): string[] {
  if (keepsLogsDays === undefined) return [];
  const isKept = ({ path }: Source) => store.folder !== null && store.saveProblem === null && !unreadable.has(path);
  const expiring = sources.filter(
    (source) => now() - source.modifiedAt > (keepsLogsDays - WARNING_DAYS) * DAY_MS && !isKept(source),
  );
  if (expiring.length === 0) return [];
  return [
    `${name} deletes logs after ${keepsLogsDays} days by default. ${plural(expiring.length, 'log is', 'logs are')} within ${WARNING_DAYS} days of that, and not in saved history.`,
  ];
}

/** Sessions whose agent logged another total than their calls come to, the largest difference first. */
function mismatchesOf(history: History, agent: string) {
  const sizeOf = ({ loggedTokens, countedTokens }: Mismatch) => Math.abs(loggedTokens - countedTokens);
  return [...history.rollups.values()]
    .flatMap(({ origin, columns: { row }, at }) => {
      const mismatch = origin.agent === agent && row.mismatch.at(at);
      return mismatch ? { id: row.id.at(at), log: row.log.at(at), ...mismatch } : [];
    })
    .sort((a, b) => sizeOf(b) - sizeOf(a));
}

/** How many subagents ran whose calls are in no log, and in how many sessions. */
function missingSubagentsOf(history: History, agent: string) {
  const counts = [...history.rollups.values()]
    .map(({ origin, columns, at }) => (origin.agent === agent ? columns.missingSubagents.at(at) : 0))
    .filter((count) => count > 0);
  return { subagents: counts.reduce((sum, count) => sum + count, 0), sessions: counts.length };
}

const folderOf = ({ path, found }: Discovery['roots'][number]) => ({
  path,
  found,
  ...(!found && uncRefusalOf(path) !== null && { blocked: true }),
});

async function examineAgent(history: History, reader: Reader, sessions: number) {
  const { found, homes, unreadable } = history;
  const { id, name, capabilities } = reader;
  const sources = [...found.sources.values()].filter(({ agent }) => agent === id);
  const checkpoints = sources.flatMap(({ path }) => history.store.checkpointOf(path) ?? []);
  const faults = faultsIn(history.store.rollupPacks).filter(({ key }) => key.startsWith(`${id}:`));
  const failures = [
    ...faults.map(({ source, message }) => ({
      source,
      message: `It was read, but could not be analysed: ${message}`,
    })),
    ...found.failures.filter(({ agent }) => agent === id).map(({ source, message }) => ({ source, message })),
    ...sources.flatMap(({ path }) => (unreadable.has(path) ? { source: path, message: unreadable.get(path)! } : [])),
  ];
  const unknown = new Map<string, number>();
  for (const [type, count] of checkpoints.flatMap((checkpoint) => Object.entries(checkpoint.unknown))) {
    unknown.set(type, (unknown.get(type) ?? 0) + count);
  }
  const roots = found.roots.filter((root) => root.agent === id && (root.found || !root.rare));
  const withSkipped = checkpoints.filter(({ skipped }) => skipped > 0);
  return {
    id,
    name,
    folders: [...new Map(roots.map((root) => [root.path, folderOf(root)])).values()],
    folderVariables: reader.folderVariables ?? [],
    sources: sources.length,
    sessions,
    /** Lines that are no JSON, or past a limit. */
    skippedLines: withSkipped.reduce((sum, { skipped }) => sum + skipped, 0),
    /** How often each type of record that the reader doesn't know was passed over. */
    unknownRecords: Object.fromEntries(unknown),
    failedSources: failures.length,
    problems: [
      ...failures,
      ...withSkipped.map(({ path, skipped }) => ({
        source: path,
        message: `${plural(skipped, 'malformed line')} skipped.`,
      })),
    ],
    mismatches: mismatchesOf(history, id),
    missingSubagents: missingSubagentsOf(history, id),
    capabilities,
    advice: [
      ...((await reader.load()).advise?.({ homes, sources, now: history.now() }) ?? []),
      ...expiryAdvice(history, reader, sources),
    ],
  };
}

async function examine(history: History) {
  const { store } = history;
  store.verify();
  const { sessions } = select(history);
  const sessionCounts = new Map(rowsBy(history, sessions, 'agent').map((row) => [row.key, row.sessions]));
  return {
    agents: await Promise.all(
      READERS.map((reader) => examineAgent(history, reader, sessionCounts.get(reader.id) ?? 0)),
    ),
    blockedHomes: searchedHomes(history).refusals,
    store: { folder: store.folder, bytes: store.bytes, problems: store.problems() },
    unpricedModels: rowsBy(history, sessions, 'model')
      .filter(({ unpricedCalls }) => unpricedCalls > 0)
      .map(({ key, unpricedCalls }) => ({ model: key, calls: unpricedCalls })),
  };
}

/** Any message can hold a path, and a model's id an account, so only counts and record types stay. */
const anonymised = ({ agents, blockedHomes, store, unpricedModels }: DoctorReport): DoctorReport => ({
  agents: agents.map((agent) => ({
    ...agent,
    folders: [],
    advice: [],
    problems: agent.problems.map(() => ({ source: '(hidden)', message: '(hidden)' })),
    mismatches: agent.mismatches.map((session) => ({ ...session, id: '(hidden)', log: null })),
  })),
  blockedHomes: blockedHomes.map(() => '(hidden)'),
  store: { ...store, folder: store.folder && '(hidden)', problems: store.problems.map(() => '(hidden)') },
  unpricedModels: unpricedModels.map(({ model, calls }) => ({
    model: /^[\w.-]+$/.test(model) ? model : '(hidden)',
    calls,
  })),
});

/** What was found, skipped and missed. */
export async function doctor(history: History, { anonymous }: { anonymous?: boolean }): Promise<DoctorReport> {
  const report = await examine(history);
  return anonymous ? anonymised(report) : report;
}

/** Every agent that Turnmeter knows. */
export const agents = (history: TotalsHistory): { agents: readonly AgentProfile[] } => ({ agents: history.agents });
