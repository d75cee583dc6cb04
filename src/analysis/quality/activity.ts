import { distinct, joined } from '../../model/collections';
import type { Cue } from '../../model/facts';
import type { Session } from '../../model/session';
import { isOperationsFile, isProseFile, isTestFile } from './file-kinds';
import { filesOf } from './one-shot';
import { THRESHOLDS } from './thresholds';
import { isEdit, type Work } from './work';

export type Activity = Cue | 'docs' | 'testing' | 'operations' | 'exploration' | 'conversation';

function activityOf({ turn, attempts, toolCalls }: Work, cue: Cue | null, session: Session): Activity {
  const edits = attempts.filter(isEdit);
  if (edits.length > 0) {
    const files = distinct(joined(edits, (edit) => filesOf(edit, session)));
    const only = (test: (path: string) => boolean) => files.length > 0 && files.every(test);
    if (only(isProseFile)) return 'docs';
    if (only(isTestFile)) return 'testing';
    if (only(isOperationsFile)) return 'operations';
    if (cue !== null && cue !== 'review') return cue;
    const before = attempts.slice(0, attempts.indexOf(edits[0]!));
    return before.some(({ kind, passed }) => kind === 'check' && passed === false) ? 'debugging' : 'feature';
  }
  if (toolCalls.length === 0) return 'conversation';
  // "Commit it" takes no cue from the turn before.
  const onlyCommits = !turn.prompt?.cue && attempts.some(({ kind }) => kind === 'commit');
  if ((cue === 'review' || cue === 'debugging') && !onlyCommits) return cue;
  if (attempts.some(({ kind }) => kind === 'check')) return 'testing';
  return toolCalls.some(({ fact }) => fact.role === 'shell' && fact.action === 'other') ? 'operations' : 'exploration';
}

/** One label for each turn. Null where the agent logs no tool calls, so that edits and talk look alike. */
export function activitiesOf(work: readonly Work[], session: Session): (Activity | null)[] {
  const logsTools = session.agent.capabilities.edits || work.some(({ toolCalls }) => toolCalls.length > 0);
  let cue: Cue | null = null;
  return work.map((done) => {
    const { prompt } = done.turn;
    if (prompt && (prompt.cue !== null || prompt.words >= THRESHOLDS.ownCueWords)) cue = prompt.cue;
    return logsTools ? activityOf(done, cue, session) : null;
  });
}
