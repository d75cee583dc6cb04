import fs from 'node:fs';
import path from 'node:path';
import { descending, groupBy } from '../model/collections';
import type { History } from './history';
import { realPathOf } from '../readers/repository';
import { costOfFindings, findingsIn, wasteIn } from './findings';
import { commitsIn, pullRequestRows } from './pull-requests/rows';
import { select } from './selection';
import { namesOf, rowsIn, splitBy } from './groups';
import { totalsIn } from './totals';

export interface Branch {
  readonly project: string;
  readonly branch: string;
}

/** Reads git's own files, as running git in an untrusted workspace could run that workspace's code. */
function checkedOutIn(folder: string): string | null {
  const marker = path.join(folder, '.git');
  if (!fs.existsSync(marker)) return folder === path.dirname(folder) ? null : checkedOutIn(path.dirname(folder));
  try {
    const linked = fs.statSync(marker).isFile() && /^gitdir: (.+)/.exec(fs.readFileSync(marker, 'utf8'))?.[1];
    const head = fs.readFileSync(path.resolve(folder, linked || '.git', 'HEAD'), 'utf8');
    return /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? null;
  } catch {
    return null;
  }
}

export type Branches = ReturnType<typeof branches>;

/** The branches that agents have worked on, the latest first. With no folders, every project's. */
export function branches(history: History, { folders }: { folders: readonly string[] }) {
  const [first] = folders;
  const { sessions, unreadable } = select(history, first === undefined ? {} : { folders });
  const found = [...groupBy(sessions, ({ origin }) => origin.project)].flatMap(([project, ofProject]) => {
    const byBranch = splitBy(history, ofProject, 'branch');
    const unbranched = byBranch.get('') ?? [];
    return [...byBranch].flatMap(([key, parts]) => {
      const { key: branch, projectLabel = '' } = namesOf(history, 'branch', key);
      const latest = parts.reduce(
        (time, { columns, buckets }) => Math.max(time, columns.buckets.items.time.at(buckets.at(-1)!)),
        0,
      );
      return project === null || branch === ''
        ? []
        : { project, projectLabel, branch, totals: totalsIn({ sessions: parts, unreadable, unbranched }), latest };
    });
  });
  // There is none outside a repository, or with a detached head.
  const project = first && history.projectOpenIn(first)?.key;
  const branch = project && checkedOutIn(realPathOf(first));
  return { branches: found.sort((a, b) => b.latest - a.latest), checkedOut: branch ? { project, branch } : null };
}

export type BranchCost = ReturnType<typeof branchCost>;

/** Only the calls that were made on the branch count, also of a session that moved between branches. */
export function branchCost(history: History, { project, branch }: Branch) {
  const selection = select(history, { project, branch });
  const totals = totalsIn(selection);
  const findings = findingsIn(history, selection).filter(({ category }) => category === 'waste');
  return {
    project,
    branch,
    totals,
    agents: rowsIn(history, selection, 'agent').map((row) => ({ ...row, key: history.agentName(row.key) })),
    models: rowsIn(history, selection, 'model').filter(({ calls, costUsd }) => calls > 0 || costUsd),
    commits: commitsIn(selection.sessions),
    /** Each with its whole cost, which can include work from before the branch was made. */
    pullRequests: history.pullRequests
      .from(project, branch)
      .flatMap(({ key }) => pullRequestRows(history, { pr: key })),
    waste: wasteIn(findings, totals),
    wasteByKind: [...groupBy(findings, ({ kind }) => kind)]
      .map(([kind, group]) => ({ kind, ...wasteIn(group, costOfFindings(group)) }))
      .sort((a, b) => descending(a.costUsd, b.costUsd)),
  };
}
