import * as vscode from 'vscode';
import { formatFindingKind } from '../../analysis/detectors';
import type { Ask } from '../../engine/requests';
import { capitalised, dotted } from '../../format/text';
import { formatCost, formatCount, formatTokens, gapsCaveat, plural } from '../../format/units';
import { causeKey } from '../../model/finding';
import type { FindingView } from '../../queries/findings';
import type { Cause, FindingGroup, FoldedCounts, WasteRequest } from '../../queries/waste';
import {
  FOLDED_AS,
  formatCause,
  formatCauseAmong,
  formatFolded,
  formatProjects,
  formatTimes,
  isPartlyMuted,
  restoring,
} from '../../reports/findings';
import { tooltipOf } from '../literal';
import type { Row } from './row-tree';

function iconOf(group: FindingGroup): vscode.ThemeIcon {
  if (isPartlyMuted(group)) return new vscode.ThemeIcon('bell-slash');
  return group.category === 'waste'
    ? new vscode.ThemeIcon('flame', new vscode.ThemeColor('list.warningForeground'))
    : new vscode.ThemeIcon('info');
}

/** One incident. Its cost leads, as a narrow sidebar cuts off the end of a row. */
export function findingRow(finding: FindingView): Row {
  const { folded, message } = finding;
  const restore = restoring(finding);
  return {
    id: finding.id,
    label: dotted(formatCost(finding), folded && FOLDED_AS[folded], finding.projectLabel),
    description: message,
    icon: new vscode.ThemeIcon(restore ? 'eye-closed' : 'comment-discussion'),
    finding,
    restore,
    menu: restore ? 'finding.aside' : 'finding',
    click: 'diagnoseSession',
    tooltip: tooltipOf(
      formatCause(finding),
      [
        ['Cost of this one', formatCost(finding)],
        ['Tokens', formatTokens(finding.tokens)],
        ['Project', finding.projectLabel],
      ],
      [message, gapsCaveat(finding), folded !== 'no-action' && `What to do: ${finding.action.label}`],
    ),
  };
}

/** One cause of `all`, with `before` and then its incidents beneath it. */
export function causeRow(group: FindingGroup, all: readonly Cause[], before: readonly Row[] = []): Row {
  const { cause, subject, count, listed, projects, findings } = group;
  const mostExpensive = findings[0]!;
  return {
    id: causeKey(group),
    label: dotted(formatCost(group), isPartlyMuted(group) && 'partly muted', formatCauseAmong(group, all)),
    description: dotted(!cause && subject, formatTimes(group)),
    icon: iconOf(group),
    tooltip: tooltipOf(
      formatCause(group),
      [
        ['Cost', formatCost(group)],
        ['Times', formatCount(count)],
        ['Of them not listed', formatCount(count - listed)],
      ],
      [
        isPartlyMuted(group) &&
          `It is listed for ${formatProjects(projects)}. Muted findings still count in its figures.`,
        mostExpensive.message,
        gapsCaveat(group),
        `What to do: ${mostExpensive.action.label}`,
      ],
    ),
    finding: mostExpensive,
    projects,
    // With one incident, the row is that finding, and has all its commands.
    menu: listed === 1 ? 'finding' : 'saving',
    children: () => [...before, ...findings.map(findingRow)],
  };
}

/** No row if nothing is folded. */
export function foldedRows(ask: Ask, request: WasteRequest, folded: FoldedCounts): Row[] {
  const label = formatFolded(folded);
  if (label === null) return [];
  const children = async () => (await ask('foldedFindings', request)).map(findingRow);
  return [{ id: 'folded', label: capitalised(label), icon: new vscode.ThemeIcon('fold'), children }];
}

/** No row if nothing is dismissed or muted. */
export async function dismissalRows(ask: Ask): Promise<Row[]> {
  const { dismissed, muted } = await ask('dismissals', {});
  const mutedRows = muted.map(({ kind, project, projectLabel, count }): Row => ({
    id: `${kind} ${project}`,
    label: dotted(formatFindingKind(kind), `muted in ${projectLabel}`),
    description: plural(count, 'finding'),
    icon: new vscode.ThemeIcon('bell-slash'),
    restore: { unmute: { kind, projects: [{ project, projectLabel }] } },
    menu: 'muted',
  }));
  const rows = [...mutedRows, ...dismissed.map((finding) => findingRow({ ...finding, folded: 'dismissed' }))];
  const description = dotted(`${formatCount(dismissed.length)} dismissed`, `${formatCount(muted.length)} muted`);
  const icon = new vscode.ThemeIcon('eye-closed');
  return rows.length === 0 ? [] : [{ id: 'aside', label: 'Set aside', description, icon, children: () => rows }];
}
