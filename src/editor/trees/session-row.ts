import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import { dotted } from '../../format/text';
import { costCaveat, formatCost, formatTitle, plural, UNKNOWN } from '../../format/units';
import type { SessionView } from '../../queries/sessions';
import { formatSubagent } from '../../reports/diagnosis-tables';
import { formatCredits, formatWaste, METRICS } from '../../reports/metrics';
import { formatGrade, formatOneShot, formatSessionOutcome, outcomeReason } from '../../reports/quality';
import { formatOrigin } from '../figures';
import { tooltipOf, type TooltipRow } from '../literal';
import { causeRow, foldedRows } from './finding-row';
import type { Row } from './row-tree';

const HOVER_METRICS = ['costUsd', 'startedAt', 'durationMs', 'userMessages', 'toolCalls', 'totalTokens'] as const;

function iconOf({ live, logGone }: SessionView, isPinned: boolean): vscode.ThemeIcon {
  const color = live ? new vscode.ThemeColor('charts.green') : undefined;
  return new vscode.ThemeIcon(isPinned ? 'pinned' : live ? 'pulse' : logGone ? 'archive' : 'comment-discussion', color);
}

const tooltipFor = (session: SessionView) =>
  tooltipOf(
    formatTitle(session),
    [
      ...HOVER_METRICS.map((name): TooltipRow => [METRICS[name].label, METRICS[name].show(session)]),
      ['Waste', formatWaste(session)],
      ['Outcome', formatSessionOutcome(session)],
      ['Grade', formatGrade(session)],
      ['One-shot', formatOneShot(session)],
      [session.agentName, session.models.join(', ') || UNKNOWN],
      ['Project', dotted(session.projectLabel, session.branch)],
    ],
    [
      outcomeReason(session),
      session.cost.creditsUsd !== null && `Billed as ${formatCredits(session.cost)}.`,
      costCaveat(session.cost),
      session.logGone && 'Its log is gone. These figures come from your history.',
    ],
  );

const subagentRows = (session: SessionView): Row[] =>
  session.subagents.map(({ thread, role, title, calls, ...cost }) => ({
    id: `thread ${thread}`,
    label: dotted(formatCost(cost), formatSubagent({ role, title })),
    description: plural(calls, 'call'),
    icon: new vscode.ThemeIcon('type-hierarchy-sub'),
    session,
    click: 'diagnoseSession',
  }));

export function sessionRow(ask: Ask, session: SessionView, isPinned: boolean): Row {
  const hasFindings = Object.keys(session.findingCounts).length > 0;
  async function children(): Promise<Row[]> {
    if (!hasFindings) return subagentRows(session);
    const request = { session: session.key };
    const { groups, folded } = await ask('findingGroups', request);
    const causes = groups.map((group) => ({ ...causeRow(group, groups), click: 'diagnoseSession' }));
    return [...causes, ...foldedRows(ask, request, folded), ...subagentRows(session)];
  }
  return {
    id: session.key,
    // The cost and the grade lead, as a long title would push them out of the sidebar.
    label: dotted(formatCost(session.cost), session.grade, formatTitle(session)),
    description: dotted(session.live && 'live', formatOrigin(session)),
    icon: iconOf(session, isPinned),
    tooltip: tooltipFor(session),
    session,
    menu: isPinned ? 'session.pinned' : 'session',
    click: 'diagnoseSession',
    children: hasFindings || session.subagents.length > 0 ? children : undefined,
  };
}
