import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import { formatCost, formatCount } from '../../format/units';
import { proposes } from '../../model/finding';
import type { FixEffect } from '../../queries/fixes';
import type { FindingGroup } from '../../queries/waste';
import { fixDetail, fixTag } from '../../reports/price-tags';
import { tooltipOf } from '../literal';
import { causeRow, dismissalRows, foldedRows } from './finding-row';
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

function groupRow(group: FindingGroup, all: readonly FindingGroup[], fixes: readonly FixEffect[]): Row {
  const { findings, projects } = group;
  const mostExpensive = findings[0]!;
  const action: Row = {
    id: 'action',
    label: mostExpensive.action.label,
    icon: new vscode.ThemeIcon('lightbulb'),
    finding: mostExpensive,
    projects,
    click: 'runAction',
  };
  const applied = fixes.filter(
    (fix) =>
      projects.some(({ project }) => project === fix.project) && findings.some((finding) => proposes(finding, fix)),
  );
  return causeRow(group, all, [action, ...applied.map(fixRow)]);
}

/** The last 30 days, since older habits may be mended already. After a longer break, all time. */
export async function savingsContent(ask: Ask): Promise<TreeContent> {
  const recent = { since: '30d' };
  const isRecent = (await ask('sessions', { filter: recent, limit: 0 })).total > 0;
  const plan = await ask('savingsPlan', { filter: isRecent ? recent : { until: '1d' } });
  const applied = await ask('appliedChanges', {});
  const filter = isRecent ? recent : {};
  const { groups, total, folded, waste } = await ask('findingGroups', { filter, limit: MOST_GROUPS });
  const fixes = await ask('fixes', {});
  const span = isRecent ? 'in 30 days' : 'over your whole history';
  const sentences = [
    plan.costUsd !== null && planMessage(plan, span),
    total === 0 && !waste.costUsd ? `No waste found ${span}.` : `${formatCost(waste)} wasted ${span}.`,
    total > groups.length && `These are the most expensive ${groups.length} of ${formatCount(total)} causes.`,
  ];
  return {
    rows: [
      ...planRows(plan),
      ...applied.map(appliedRow),
      ...groups.map((group) => groupRow(group, groups, fixes)),
      ...foldedRows(ask, { filter }, folded),
      ...(await dismissalRows(ask)),
    ],
    message: sentences.filter(Boolean).join(' '),
  };
}
