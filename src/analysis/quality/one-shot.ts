import { groupBy } from '../../model/collections';
import { relativeTo } from '../../model/paths';
import type { Session, ToolCall } from '../../model/session';
import { isTestFile } from './file-kinds';
import { afterLastEdit, endsFailing, isEdit, pathsEdited, type Attempt, type Work } from './work';

/** How an edit turn went. */
export interface Editing {
  readonly retries: number;
  readonly oneShot: boolean;
  /** A check passed after the last edit. */
  readonly verified: boolean;
}

/** The files that an attempt edits, from the project's root on: a repository may well lie in a folder named `test`. */
export const filesOf = ({ toolCall }: Attempt, { cwd, project }: Session): string[] =>
  pathsEdited(toolCall).map((path) => relativeTo(path, project ?? cwd));

/** The attempts from the first edit of anything but tests on. Until then, a failing check is a test written first. */
function fromFirstRealEdit(attempts: readonly Attempt[], session: Session): Attempt[] {
  const first = attempts.findIndex((attempt) => {
    if (!isEdit(attempt)) return false;
    const files = filesOf(attempt, session);
    return files.length === 0 || !files.every(isTestFile);
  });
  return first < 0 ? [] : attempts.slice(first);
}

function retriesIn(attempts: readonly Attempt[], session: Session, reverting: ReadonlySet<ToolCall>): number {
  const [firstReal] = fromFirstRealEdit(attempts, session);
  let isPastTests = false;
  let failedChecks = 0;
  let retries = 0;
  for (const attempt of attempts) {
    isPastTests ||= attempt === firstReal;
    if (attempt.kind === 'check' && attempt.passed === false && isPastTests) failedChecks++;
    if (!isEdit(attempt)) continue;
    retries += failedChecks + Number(attempt.passed === false);
    if (failedChecks === 0 && reverting.has(attempt.toolCall)) retries++;
    failedChecks = 0;
  }
  return retries;
}

/** Null for a turn that attempted no edit. `reverting` holds the edits that undid an earlier one. */
export function editingOf({ attempts }: Work, session: Session, reverting: ReadonlySet<ToolCall>): Editing | null {
  if (!attempts.some(isEdit)) return null;
  let retries = 0;
  for (const own of groupBy(attempts, ({ thread }) => thread).values()) retries += retriesIn(own, session, reverting);
  const known = afterLastEdit(attempts).filter(({ kind, passed }) => kind === 'check' && passed !== null);
  return {
    retries,
    oneShot: retries === 0 && !endsFailing(fromFirstRealEdit(attempts, session)),
    verified: known.at(-1)?.passed === true,
  };
}
