// Instruction lines that were proposed, and what calls have cost before and after.
import fs from 'node:fs';
import { isFindingKind, type FindingKind } from '../analysis/detectors';
import { wasteOf } from '../analysis/findings';
import { DAY_MS } from '../model/calendar';
import { proposes } from '../model/finding';
import { resolvePath } from '../model/paths';
import { readList } from '../settings/side-files';
import type { History } from './history';
import { allFindingsIn } from './findings';
import { select, type Selected } from './selection';
import { totalsOf } from './totals';
import { costOf } from '../model/cost';

export const FIXES_FILE = 'fixes.json';
const BEFORE_MS = 30 * DAY_MS;

export interface Fix {
  readonly project: string;
  /** Where the edit was made: the project, or a worktree of it. */
  readonly root: string;
  /** The instructions file, relative to either. */
  readonly file: string;
  readonly line: string;
  /** The kind of finding that it answers. */
  readonly kind: FindingKind;
}

export interface RecordedFix extends Fix {
  /** When the line was saved. Until then, when it was proposed. */
  readonly time: number;
  readonly isUnsaved?: boolean;
}

export type FixPeriod = ReturnType<typeof periodOf>;
export type FixEffect = ReturnType<typeof effectOf>;

const isRecorded = (fix: Partial<RecordedFix> | null) =>
  typeof fix?.time === 'number' &&
  [fix.project, fix.root, fix.file, fix.line].every((text) => typeof text === 'string') &&
  isFindingKind(String(fix.kind));

export const recordedFixes = ({ options }: History): RecordedFix[] => readList(options.store, FIXES_FILE, isRecorded);

/** A line that was added in a worktree reaches the project when it is merged. */
export const filesOfFix = ({ project, root, file }: Fix): string[] =>
  [root, project].map((at) => resolvePath(file, at));

/** The file that has the line now. An edit that was undone, or never saved, fixed nothing. */
export const fileWith = (fix: Fix): string | undefined =>
  filesOfFix(fix).find((file) => {
    try {
      return fs.readFileSync(file, 'utf8').includes(fix.line);
    } catch {
      return false;
    }
  });

function periodOf(history: History, sessions: readonly Selected[], fix: Fix) {
  const totals = totalsOf(sessions);
  const { costUsd, ...gaps } = costOf(totals);
  const proposing = allFindingsIn(history, sessions).filter(
    (finding) => finding.kind === fix.kind && proposes(finding.whole(history), fix),
  );
  const priced = totals.calls - totals.unpricedCalls;
  return {
    ...gaps,
    /** Those with a price. */
    calls: priced,
    usdPerCall: costUsd !== null && priced > 0 ? costUsd / priced : null,
    wasteUsd: wasteOf(proposing, costUsd),
  };
}

/** Agents read their instructions as a session starts, so a session lies wholly before a fix or after it. */
function effectOf(history: History, fix: RecordedFix) {
  const project = history.projects.keyNow(fix.project)!;
  const agents = history.agents.filter(({ instructionsFile }) => instructionsFile === fix.file).map(({ id }) => id);
  const { sessions } = select(history, { project, own: true });
  const startedIn = (from: number, to: number) =>
    sessions.filter(({ origin, columns, at }) => {
      const start = columns.startedAt.at(at);
      return agents.includes(origin.agent) && start >= from && start < to;
    });
  return {
    ...fix,
    project,
    projectLabel: history.projects.labelOf(project),
    before: periodOf(history, startedIn(fix.time - BEFORE_MS, fix.time), fix),
    after: periodOf(history, startedIn(fix.time, Infinity), fix),
  };
}

/** Each proposed line that was saved, and is still in its file. */
export const fixes = (history: History): FixEffect[] =>
  recordedFixes(history)
    .filter((fix) => !fix.isUnsaved && fileWith(fix) !== undefined)
    .map((fix) => effectOf(history, fix));
