import type { ContextRow } from '../../analysis/context';
import { headlineOf } from '../../analysis/headline';
import { timelineOf, type TimelineCall } from '../../analysis/timeline';
import { unpackBucket } from '../../model/totals';
import type { SessionKey } from '../../model/session';
import type { History } from '../history';
import type { Selected } from './selection';
import { findSession, viewOf, type SessionView } from './sessions';
import { totalsOf } from './summary';
import { dearestFirst, type FindingView } from './waste';

export interface ThreadTimeline {
  /** Empty for the main thread, which comes first. */
  readonly thread: string;
  readonly role: string | null;
  readonly title: string | null;
  readonly calls: readonly TimelineCall[];
}

export interface Diagnosis {
  readonly session: SessionView;
  /** One or two plain sentences on what it cost, and why. */
  readonly headline: string;
  /** Dearest first. */
  readonly findings: readonly FindingView[];
  readonly context: readonly ContextRow[];
  readonly timelines: readonly ThreadTimeline[];
}

export function wholeSession(history: History, key: SessionKey): Selected {
  const usage = history.rollups('usage').get(key)!;
  return { key, usage, buckets: usage.buckets.map(unpackBucket), whole: true };
}

export function findingsOfSession(history: History, { key, usage }: Selected): FindingView[] {
  const findings = history.rollups('findings').get(key)!;
  return findings.map((finding) => ({ ...finding, sessionKey: key, project: usage.project })).sort(dearestFirst);
}

/** `session` is a key, an id or a unique start of one. */
export async function diagnose(history: History, request: { session: string }): Promise<Diagnosis> {
  const selected = wholeSession(history, findSession(history, request.session));
  const session = await history.session(selected.key);
  const findings = findingsOfSession(history, selected);
  return {
    session: viewOf(history, selected),
    headline: headlineOf(session, totalsOf([selected]), findings),
    findings,
    context: history.rollups('context').get(selected.key)!,
    timelines: session.threads.map((thread) => ({
      thread: thread.id,
      role: thread.role,
      title: thread.title,
      calls: timelineOf(thread),
    })),
  };
}
