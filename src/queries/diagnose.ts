import { headlineOf } from '../analysis/headline';
import { healthOf } from '../analysis/quality/penalties';
import { hooksOf, skillsOf } from '../analysis/quality/skills-and-hooks';
import { timelineOf } from '../analysis/timeline';
import { allFindingsIn, findingViews, foldingIn } from './findings';
import type { History } from './history';
import { sessionSavings } from './savings/session';
import { findSession, viewOf } from './sessions';
import { totalsOf } from './totals';
import { foldedCounts, groupFindings } from './waste';

export type Diagnosis = Awaited<ReturnType<typeof diagnose>>;

/** `session` is a key, an id or a unique start of one. */
export async function diagnose(history: History, request: { session: string }) {
  const key = findSession(history, request.session);
  const session = await history.session(key);
  const selected = history.rollups.get(key)!;
  const { columns, at } = selected;
  const view = viewOf(history, selected);
  const receipt = columns.breakdown.receipt.at(at);
  const found = allFindingsIn(history, [selected]);
  const foldingOf = foldingIn(history);
  const findings = findingViews(history, found, foldingOf);
  const savings = sessionSavings(history, { session: key });
  return {
    session: view,
    headline: headlineOf(session, totalsOf([selected]), findings, receipt, savings.changes),
    /** How many subagents ran whose calls are in no log. */
    missingSubagents: columns.missingSubagents.at(at),
    savings,
    findings,
    /** The findings by cause, each with the ids of those that it lists. */
    causes: groupFindings(history, found, foldingOf, Infinity).map((group) => ({
      ...group,
      findings: group.findings.map(({ id }) => id),
    })),
    folded: foldedCounts(found, foldingOf),
    health: healthOf(session, findings, view, columns.quality.at(at)),
    receipt,
    /** The receipt's grouping by tool. */
    attribution: receipt.tool,
    turns: columns.turns.at(at),
    skills: skillsOf(session),
    hooks: hooksOf(session),
    context: columns.breakdown.context.at(at),
    timelines: session.threads.map((thread) => ({
      /** Empty for the main thread, which comes first. */
      thread: thread.id,
      role: thread.role,
      title: thread.title,
      calls: timelineOf(thread),
    })),
  };
}
