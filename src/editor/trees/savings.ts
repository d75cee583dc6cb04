import * as vscode from 'vscode';
import { formatFindingKind } from '../../analysis/detectors';
import type { Ask } from '../../engine/requests';
import { dotted } from '../../format/text';
import { formatCost, formatCount, gapsCaveat, plural } from '../../format/units';
import { proposes } from '../../model/finding';
import type { FixEffect } from '../../queries/fixes';
import type { FindingGroup } from '../../queries/waste';
import { fixDetail, fixTag } from '../../reports/price-tags';
import { tooltipOf } from '../literal';
import { findingIcon, findingLabel, findingRow } from './finding-row';
import { appliedRow, planMessage, planRows } from './plan-rows';
import type { Row, TreeContent } from './row-tree';

const MOST_GROUPS = 100;

const fixRow = (fix: FixEffect): Row => ({
  id: `fix ${fix.project} ${fix.file} ${fix.line}`,
  label: fixTag(fix),
  description: fix.projectLabel,
  icon: new vscode.ThemeIcon('check'),
  tooltip: tooltipOf(fixTag(fix), [], [`In ${fix.file}: ${fix.line}`, fixDetail(fix)]),
});

function groupRow(group: FindingGroup, fixes: readonly FixEffect[]): Row {
  const { kind, subject, count, findings } = group;
  const mostExpensive = findings[0]!;
  const action: Row = {
    id: 'action',
    label: mostExpensive.action.label,
    icon: new vscode.ThemeIcon('lightbulb'),
    finding: mostExpensive,
    click: 'runAction',
  };
  const applied = fixes.filter((fix) =>
    findings.some((finding) => finding.project === fix.project && proposes(finding, fix)),
  );
  const occurrenceRow = (finding: FindingGroup['findings'][number]) => ({
    ...findingRow(finding),
    label: dotted(formatCost(finding), finding.projectLabel),
    description: finding.message,
    icon: new vscode.ThemeIcon('comment-discussion'),
  });
  return {
    id: `${kind} ${group.category} ${subject}`,
    label: findingLabel(group),
    description: dotted(subject, count > 1 && plural(count, 'time')),
    icon: findingIcon(group),
    tooltip: tooltipOf(
      `${formatFindingKind(kind)}: ${subject}`,
      [
        ['Cost', formatCost(group)],
        ['Times', formatCount(count)],
      ],
      [mostExpensive.message, gapsCaveat(group), `What to do: ${mostExpensive.action.label}`],
    ),
    finding: mostExpensive,
    menu: 'saving',
    children: () => [action, ...applied.map(fixRow), ...findings.map(occurrenceRow)],
  };
}

/** The last 30 days, since older habits may be mended already. After a longer break, the findings of all time. */
export async function savingsContent(ask: Ask): Promise<TreeContent> {
  const recent = { since: '30d' };
  const isRecent = (await ask('sessions', { filter: recent, limit: 0 })).total > 0;
  const plan = await ask('savingsPlan', {});
  const applied = await ask('appliedChanges', {});
  const { groups, total, waste } = await ask('findingGroups', { filter: isRecent ? recent : {}, limit: MOST_GROUPS });
  const fixes = await ask('fixes', {});
  const span = isRecent ? 'in 30 days' : 'in all time';
  const sentences = [
    plan.costUsd !== null && planMessage(plan),
    total === 0 && !waste.costUsd ? `No waste found ${span}.` : `${formatCost(waste)} wasted ${span}.`,
    total > groups.length && `These are the most expensive ${groups.length} of ${formatCount(total)} causes.`,
  ];
  return {
    rows: [...planRows(plan), ...applied.map(appliedRow), ...groups.map((group) => groupRow(group, fixes))],
    message: sentences.filter(Boolean).join(' '),
  };
}
