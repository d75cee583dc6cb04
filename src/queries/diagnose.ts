import type { Receipt, ReceiptRow } from '../analysis/attribution/receipt';
import type { ContextRow } from '../analysis/context';
import type { HookUse, SkillUse } from '../analysis/quality/skills-and-hooks';
import type { Health } from '../analysis/quality/health';
import type { TurnRow } from '../analysis/quality/turn-row';
import type { TimelineCall } from '../analysis/timeline';
import type { History } from './history';
import { allFindingsIn, findingViews, type FindingView } from './findings';
import type { SessionSavings } from './savings/session';
import { findSession, viewOf, type SessionView } from './sessions';
import { totalsOf } from './totals';

export interface ThreadTimeline {
  /** Empty for the main thread, which comes first. */
  readonly thread: string;
  readonly role: string | null;
  readonly title: string | null;
  readonly calls: readonly TimelineCall[];
}

export interface Diagnosis {
  readonly session: SessionView;
  /** A few plain sentences on what it cost, what would have saved most, and why. */
  readonly headline: string;
  readonly savings: SessionSavings;
  /** Most expensive first. */
  readonly findings: readonly FindingView[];
  readonly health: Health;
  /** Where each dollar went. `attribution` is its grouping by tool. */
  readonly receipt: Receipt;
  readonly attribution: readonly ReceiptRow[];
  readonly turns: readonly TurnRow[];
  readonly skills: readonly SkillUse[];
  readonly hooks: readonly HookUse[];
  readonly context: readonly ContextRow[];
  readonly timelines: readonly ThreadTimeline[];
}

/** `session` is a key, an id or a unique start of one. */
export async function diagnose(history: History, request: { session: string }): Promise<Diagnosis> {
  const key = findSession(history, request.session);
  const [session, { headlineOf }, { timelineOf }, { healthOf }, { hooksOf, skillsOf }, { sessionSavings }] =
    await Promise.all([
      history.session(key),
      import('../analysis/headline'),
      import('../analysis/timeline'),
      import('../analysis/quality/health'),
      import('../analysis/quality/skills-and-hooks'),
      import('./savings/session'),
    ]);
  const selected = history.rollups.get(key)!;
  const { columns, at } = selected;
  const view = viewOf(history, selected);
  const receipt = columns.breakdown.receipt.at(at);
  const findings = findingViews(history, allFindingsIn(history, [selected]));
  const savings = sessionSavings(history, { session: key });
  return {
    session: view,
    headline: headlineOf(session, totalsOf([selected]), findings, receipt, savings.changes),
    savings,
    findings,
    health: healthOf(session, findings, view),
    receipt,
    attribution: receipt.tool,
    turns: columns.turns.at(at),
    skills: skillsOf(session),
    hooks: hooksOf(session),
    context: columns.breakdown.context.at(at),
    timelines: session.threads.map((thread) => ({
      thread: thread.id,
      role: thread.role,
      title: thread.title,
      calls: timelineOf(thread),
    })),
  };
}
