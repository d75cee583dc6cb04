// Instruction lines that were proposed, and what calls have cost before and after.
import fs from 'node:fs';
import path from 'node:path';
import type { FindingKind } from '../../analysis/detectors';
import { wasteOf } from '../../analysis/findings';
import { DAY_MS } from '../../model/calendar';
import { proposes } from '../../model/finding';
import { resolvePath } from '../../model/paths';
import type { History } from '../history';
import { allFindingsIn } from '../findings';
import { select, type Selected } from '../selection';
import { totalsOf } from '../totals';
import { type Gaps, costOf } from '../../model/cost';

const FIXES_FILE = 'fixes.json';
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

interface Recorded extends Fix {
  /** When the line was saved. Until then, when it was proposed. */
  readonly time: number;
  readonly isUnsaved?: boolean;
}

export interface Stretch extends Gaps {
  /** Those with a price. */
  readonly calls: number;
  readonly usdPerCall: number | null;
  /** By the findings that propose the fix's line. */
  readonly wasteUsd: number | null;
}

export interface FixEffect extends Recorded {
  readonly before: Stretch;
  readonly after: Stretch;
}

const isRecorded = (fix: Partial<Recorded> | null): fix is Recorded =>
  typeof fix?.time === 'number' &&
  [fix.project, fix.root, fix.file, fix.line, fix.kind].every((text) => typeof text === 'string');

function recorded({ options: { store } }: History): Recorded[] {
  try {
    const text = store === null ? '[]' : fs.readFileSync(path.join(store, FIXES_FILE), 'utf8');
    return (JSON.parse(text) as Partial<Recorded>[]).filter(isRecorded);
  } catch {
    return [];
  }
}

/** A line that was added in a worktree reaches the project when it is merged. */
export const filesOf = ({ project, root, file }: Fix): string[] => [root, project].map((at) => resolvePath(file, at));

/** The file that has the line now. An edit that was undone, or never saved, fixed nothing. */
const fileWith = (fix: Fix): string | undefined =>
  filesOf(fix).find((file) => {
    try {
      return fs.readFileSync(file, 'utf8').includes(fix.line);
    } catch {
      return false;
    }
  });

async function changeFixes(history: History, change: (fixes: Recorded[]) => Recorded[]): Promise<void> {
  const { store } = history.options;
  if (store === null) return;
  const { whileLocked, writePrivately } = await import('../../io/private-files');
  await whileLocked(store, FIXES_FILE, () => {
    const file = path.join(store, FIXES_FILE);
    const changed = change(recorded(history));
    if (changed.length === 0) fs.rmSync(file, { force: true });
    else writePrivately(file, JSON.stringify(changed));
  });
}

/** A line is proposed as an unsaved edit, and so has no effect yet. */
export const recordFix = (history: History, { project, root, file, line, kind }: Fix): Promise<void> =>
  changeFixes(history, (fixes) => [
    ...fixes.filter((fix) => fix.project !== project || fix.file !== file || fix.line !== line),
    { project, root, file, line, kind, time: history.now(), isUnsaved: true },
  ]);

/** Dates the proposed lines that have reached their files, which the editor asks for at each save. */
export async function noteSavedFixes(history: History): Promise<{ isChanged: boolean }> {
  const savedIn = (fix: Recorded) => (fix.isUnsaved ? fileWith(fix) : undefined);
  function dated(fix: Recorded): Recorded {
    const file = savedIn(fix);
    return file === undefined ? fix : { ...fix, time: fs.statSync(file).mtimeMs, isUnsaved: undefined };
  }
  const isChanged = recorded(history).some(savedIn);
  if (isChanged) await changeFixes(history, (fixes) => fixes.map(dated));
  return { isChanged };
}

/** Removes every path and line that was recorded for projects that are gone. */
export async function forgetFixes(history: History, isGone: (project: string) => boolean): Promise<void> {
  if (recorded(history).some(({ project }) => isGone(project)))
    await changeFixes(history, (fixes) => fixes.filter(({ project }) => !isGone(project)));
}

function stretchOf(history: History, sessions: readonly Selected[], fix: Fix): Stretch {
  const totals = totalsOf(sessions);
  const { costUsd, ...gaps } = costOf(totals);
  const findings = allFindingsIn(history, sessions);
  const priced = totals.calls - totals.unpricedCalls;
  return {
    ...gaps,
    calls: priced,
    usdPerCall: costUsd !== null && priced > 0 ? costUsd / priced : null,
    wasteUsd: wasteOf(
      findings.filter((finding) => finding.kind === fix.kind && proposes(finding.whole(history), fix)),
      costUsd,
    ),
  };
}

/** Agents read their instructions as a session starts, so a session lies wholly before a fix or after it. */
function effectOf(history: History, fix: Recorded): FixEffect {
  const agents = history.agents.filter(({ instructionsFile }) => instructionsFile === fix.file).map(({ id }) => id);
  const { sessions } = select(history, { project: fix.project });
  const startedIn = (from: number, to: number) =>
    sessions.filter(({ usage, columns, at }) => {
      const start = columns.startedAt.at(at);
      return agents.includes(usage.agent) && start >= from && start < to;
    });
  return {
    ...fix,
    before: stretchOf(history, startedIn(fix.time - BEFORE_MS, fix.time), fix),
    after: stretchOf(history, startedIn(fix.time, Infinity), fix),
  };
}

/** Each proposed line that was saved, and is still in its file. */
export const fixes = (history: History): FixEffect[] =>
  recorded(history)
    .filter((fix) => !fix.isUnsaved && fileWith(fix) !== undefined)
    .map((fix) => effectOf(history, fix));
