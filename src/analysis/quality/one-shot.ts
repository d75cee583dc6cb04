import { groupBy } from '../../model/collections';
import { relativeTo } from '../../model/paths';
import type { Session, ToolCall } from '../../model/session';
import { isTestFile } from './file-kinds';
import { afterLastEdit, endsFailing, isEdit, pathsEdited, type Step, type Work } from './work';

/** How an edit turn went. */
export interface Editing {
  readonly retries: number;
  readonly oneShot: boolean;
  /** A check passed after the last edit. */
  readonly verified: boolean;
}

/** The files that a step edits, from the project's root on: a repository may well lie in a folder named `test`. */
export const filesOf = ({ toolCall }: Step, { cwd, project }: Session): string[] =>
  pathsEdited(toolCall).map((path) => relativeTo(path, project ?? cwd));

/** The steps from the first edit of anything but tests on. Until then, a failing check is a test written first. */
function fromFirstRealEdit(steps: readonly Step[], session: Session): Step[] {
  const first = steps.findIndex((step) => {
    if (!isEdit(step)) return false;
    const files = filesOf(step, session);
    return files.length === 0 || !files.every(isTestFile);
  });
  return first < 0 ? [] : steps.slice(first);
}

function retriesIn(steps: readonly Step[], session: Session, reverting: ReadonlySet<ToolCall>): number {
  const [firstReal] = fromFirstRealEdit(steps, session);
  let isPastTests = false;
  let failedChecks = 0;
  let retries = 0;
  for (const step of steps) {
    isPastTests ||= step === firstReal;
    if (step.kind === 'check' && step.passed === false && isPastTests) failedChecks++;
    if (!isEdit(step)) continue;
    retries += failedChecks + Number(step.passed === false);
    if (failedChecks === 0 && reverting.has(step.toolCall)) retries++;
    failedChecks = 0;
  }
  return retries;
}

/** Null for a turn that attempted no edit. `reverting` holds the edits that undid an earlier one. */
export function editingOf({ steps }: Work, session: Session, reverting: ReadonlySet<ToolCall>): Editing | null {
  if (!steps.some(isEdit)) return null;
  let retries = 0;
  for (const own of groupBy(steps, ({ thread }) => thread).values()) retries += retriesIn(own, session, reverting);
  const known = afterLastEdit(steps).filter(({ kind, passed }) => kind === 'check' && passed !== null);
  return {
    retries,
    oneShot: retries === 0 && !endsFailing(fromFirstRealEdit(steps, session)),
    verified: known.at(-1)?.passed === true,
  };
}
