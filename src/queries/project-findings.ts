// What only several sessions together can tell is added to the stored findings when they are asked for.
import type { Finding, FindingKind } from '../analysis/detectors';
import { READ_FIRST, FEWEST_FOR_A_HABIT } from '../analysis/detectors/blind-edit';
import { mootExpiries } from '../analysis/detectors/cache-expired';
import { FEWEST_TOKENS_TO_TRIM, instructionAction } from '../analysis/detectors/detector';
import { smallestStarts, withSmallestStart } from '../analysis/detectors/instructions';
import { compareText, groupBy } from '../model/collections';
import { relativeTo } from '../model/paths';
import type { SessionKey } from '../model/session';
import type { History } from './history';
import { lazy, memoized, oncePer } from '../model/memo';
import type { Rollups, Selected } from '../rollups';
import { unusedToolsIn, type ProjectSession } from '../analysis/detectors/unused-tools';

/** Whether the message of such a finding tells of other sessions too. */
export const isCompared = (kind: FindingKind): boolean => kind === 'system-prompt-tax';

/** Oldest first. */
const startsOf = (sessions: readonly Selected[]) =>
  sessions
    .map((session) => ({ session, time: session.columns.buckets.items.time.at(session.buckets[0]!) }))
    .sort((a, b) => a.time - b.time || compareText(a.session.key, b.session.key));

function isHabit(sessions: readonly Selected[]): boolean {
  let blindEdits = 0;
  for (const { columns, at } of sessions) {
    const { findings } = columns;
    for (const row of findings.rowsAt(at)) if (findings.items.kind.at(row) === 'blind-edit') blindEdits++;
    if (blindEdits >= FEWEST_FOR_A_HABIT) return true;
  }
  return false;
}

const smallestStartsIn = oncePer((sessions: readonly Selected[]) =>
  smallestStarts(
    startsOf(sessions).map(({ session: { key, columns, at }, time }) => ({
      key,
      time,
      tokens: columns.breakdown.standing.tokens.at(at),
    })),
  ),
);

function unusedAmong(sessions: readonly Selected[]): [latest: SessionKey, findings: Finding[]] {
  const starts = startsOf(sessions);
  const offers = starts.map(({ session: { columns, at }, time }): ProjectSession => ({
    time,
    offered: (kind) => columns.breakdown.standing[kind].at(at),
  }));
  const { key, origin, columns, at } = starts.at(-1)!.session;
  const { id, log, models } = columns.row;
  const latest = { key, agent: origin.agent, id: id.at(at), log: log.at(at), models: models.at(at) };
  return [key, unusedToolsIn(offers, latest)];
}

const cacheUsesOf = (sessions: readonly Selected[]) =>
  startsOf(sessions).map(({ session: { columns, at } }) => ({
    ...columns.cacheUse.at(at),
    costUsd: columns.row.cost.costUsd.at(at),
  }));

/** Names a file alike in all of a project's clones. */
const inCheckout = (path: string, { origin }: Selected) => relativeTo(path, origin.checkout);

/** Each instruction file's size in the latest of these sessions that had it. */
function latestFileTokens(sessions: readonly Selected[]): Map<string, number | null> {
  const sizes = new Map<string, number | null>();
  for (const { session } of startsOf(sessions))
    for (const { name, tokens } of session.columns.breakdown.standing.file.at(session.at))
      sizes.set(inCheckout(name, session), tokens);
  return sizes;
}

/** One person's settings hold for all of these sessions. */
const setupOf = ({ origin }: Selected) => `${origin.home}\n${origin.project}`;

/** One agent's sessions. Each thing is worked out when it is first needed, as most queries need few of them. */
function peersAmong(sessions: readonly Selected[]) {
  const projects = groupBy(sessions, ({ origin }) => origin.project);
  const setups = lazy(() => groupBy(sessions, setupOf));
  return {
    mootExpiriesIn: memoized((setup: string) => mootExpiries(cacheUsesOf(setups().get(setup) ?? []))),
    fileTokensIn: memoized((setup: string) => latestFileTokens(setups().get(setup) ?? [])),
    smallestStart: (key: SessionKey) => smallestStartsIn(sessions).get(key)!,
    editsBlindly: memoized((project: string | null) => isHabit(projects.get(project) ?? [])),
    /** Each home has its own tools, so a teammate's use of one says nothing of the user's. */
    unusedIn: memoized((project: string) => {
      const homes = groupBy(projects.get(project) ?? [], ({ origin }) => origin.home);
      return new Map([...homes.values()].map(unusedAmong));
    }),
  };
}

const peersIn = oncePer((rollups: Rollups) =>
  memoized((agent: string) =>
    peersAmong([...rollups.values()].filter(({ origin, buckets }) => origin.agent === agent && buckets.length > 0)),
  ),
);

/** A stored finding, with what other sessions add to it. */
export function completed(history: History, { key, origin }: Selected, finding: Finding): Finding {
  const peers = () => peersIn(history.rollups)(origin.agent);
  if (isCompared(finding.kind)) return withSmallestStart(finding, peers().smallestStart(key));
  if (finding.kind !== 'blind-edit' || !peers().editsBlindly(origin.project)) return finding;
  const agent = history.agents.find(({ id }) => id === origin.agent)!;
  return { ...finding, action: instructionAction({ agent }, READ_FIRST) };
}

type MootTest = (peers: ReturnType<typeof peersAmong>, session: Selected, finding: Finding) => boolean;

const MOOT_TESTS: Partial<Record<FindingKind, MootTest>> = {
  'cache-expired': (peers, session, finding) => peers.mootExpiriesIn(setupOf(session))(finding),
  'blind-edit': (peers, { origin }) => !peers.editsBlindly(origin.project),
  'heavy-instructions': (peers, session, { file }) => {
    const tokensNow = peers.fileTokensIn(setupOf(session)).get(inCheckout(file as string, session));
    return (tokensNow ?? Infinity) < FEWEST_TOKENS_TO_TRIM;
  },
};

export const mayBeMoot = (kind: FindingKind): boolean => kind in MOOT_TESTS;

/** Whether the user's other sessions show that a finding's action is already taken, or would not pay. */
export const isMoot = (rollups: Rollups, session: Selected, finding: Finding): boolean =>
  MOOT_TESTS[finding.kind]?.(peersIn(rollups)(session.origin.agent), session, finding) ?? false;

/** Gives the findings about a whole project, which go to an agent's latest session in it. */
export function projectFindings(history: History): (session: Selected) => readonly Finding[] {
  const peersOf = peersIn(history.rollups);
  return ({ key, origin: { agent, project } }) => (project !== null && peersOf(agent).unusedIn(project).get(key)) || [];
}
