// What only several sessions together can tell is added to the stored findings when they are asked for.
import { READ_FIRST } from '../../analysis/detectors/blind-edit';
import { instructionAction } from '../../analysis/detectors/detector';
import { THRESHOLDS } from '../../analysis/thresholds';
import { formatTokens } from '../../format/units';
import { compareText, groupBy } from '../../model/collections';
import type { Finding } from '../../model/finding';
import type { History } from '../history';
import { memoized, oncePer } from '../../model/memo';
import type { Rollups, Selected } from '../../rollups';
import { unusedTools, type Start } from './unused-tools';

/** For each of these sessions, oldest first, the smallest standing context among those of the 30 days up to it. */
function smallestStarts(starts: readonly Start[]): Map<string, number> {
  const smallest = new Map<string, number>();
  const rising: { time: number; tokens: number }[] = [];
  let oldest = 0;
  for (const { session, time } of starts) {
    const tokens = session.columns.breakdown.standing.tokens.at(session.at);
    if (tokens === null) continue;
    while (rising.length > oldest && rising.at(-1)!.tokens >= tokens) rising.pop();
    rising.push({ time, tokens });
    while (time - rising[oldest]!.time > THRESHOLDS.systemPromptTax.comparedMs) oldest++;
    smallest.set(session.key, rising[oldest]!.tokens);
  }
  return smallest;
}

/** Whether the message of such a finding tells of other sessions too. */
export const isCompared = (kind: string): boolean => kind === 'system-prompt-tax';

function compared(tax: Finding, smallestTokens: number): Finding {
  const beside = `, where this agent's leanest start in 30 days had ${formatTokens(smallestTokens)}.`;
  return {
    ...tax,
    message: smallestTokens < tax.tokens! ? tax.message.slice(0, -1) + beside : tax.message,
    smallestTokens,
  };
}

const startsOf = (sessions: readonly Selected[]): Start[] =>
  sessions
    .map((session) => ({ session, time: session.columns.buckets.items.time.at(session.buckets[0]!) }))
    .sort((a, b) => a.time - b.time || compareText(a.session.key, b.session.key));

function isHabit(sessions: readonly Selected[]): boolean {
  let blindEdits = 0;
  for (const { columns, at } of sessions) {
    const { findings } = columns;
    for (const row of findings.rowsAt(at)) if (findings.items.kind.at(row) === 'blind-edit') blindEdits++;
    if (blindEdits >= THRESHOLDS.blindEdit.perProject) return true;
  }
  return false;
}

/** One agent's sessions. Each thing is worked out when it is first needed, as most queries need few of them. */
function peersAmong(sessions: readonly Selected[]) {
  const projects = groupBy(sessions, ({ usage }) => usage.project);
  let smallest: Map<string, number> | undefined;
  return {
    smallestStart: (key: string) => (smallest ??= smallestStarts(startsOf(sessions))).get(key)!,
    editsBlindly: memoized((project: string | null) => isHabit(projects.get(project) ?? [])),
    unusedIn: memoized((project: string) => unusedTools(startsOf(projects.get(project) ?? []))),
  };
}

const peersIn = oncePer((rollups: Rollups) =>
  memoized((agent: string) =>
    peersAmong([...rollups.values()].filter(({ usage, buckets }) => usage.agent === agent && buckets.length > 0)),
  ),
);

/** A stored finding, with what other sessions add to it. */
export function completed(history: History, { key, usage }: Selected, finding: Finding): Finding {
  const peers = () => peersIn(history.rollups)(usage.agent);
  if (isCompared(finding.kind)) return compared(finding, peers().smallestStart(key));
  if (finding.kind !== 'blind-edit' || !peers().editsBlindly(usage.project)) return finding;
  const agent = history.agents.find(({ id }) => id === usage.agent)!;
  return { ...finding, action: instructionAction({ agent }, READ_FIRST) };
}

const NONE: readonly Finding[] = [];

/** Gives the findings about a whole project, which go to an agent's latest session in it. */
export function projectFindings(history: History): (session: Selected) => readonly Finding[] {
  const peersOf = peersIn(history.rollups);
  return ({ key, usage: { agent, project } }) => {
    const unused = project === null ? null : peersOf(agent).unusedIn(project);
    return unused?.latest === key ? unused.findings : NONE;
  };
}
