import * as vscode from 'vscode';
import { formatFindingKind } from '../../analysis/detectors';
import { dotted } from '../../format/text';
import { formatCost, formatTokens, gapsCaveat } from '../../format/units';
import type { Cost } from '../../model/cost';
import type { FindingView } from '../../queries/findings';
import { formatFinding } from '../../reports/diagnosis';
import { tooltipOf } from '../literal';
import type { Row } from './row-tree';

type Kind = Cost & Pick<FindingView, 'kind' | 'category'>;

/** The cost leads, as a narrow sidebar cuts off the end of a row. */
export const findingLabel = (finding: Kind): string => dotted(formatCost(finding), formatFinding(finding));

export const findingIcon = ({ category }: Kind): vscode.ThemeIcon =>
  category === 'waste'
    ? new vscode.ThemeIcon('flame', new vscode.ThemeColor('list.warningForeground'))
    : new vscode.ThemeIcon('info');

export const findingRow = (finding: FindingView): Row => ({
  id: `${finding.sessionKey} ${finding.id}`,
  label: findingLabel(finding),
  description: finding.subject,
  icon: findingIcon(finding),
  finding,
  menu: 'finding',
  click: 'diagnoseSession',
  tooltip: tooltipOf(
    formatFindingKind(finding.kind),
    [
      ['Cost', formatCost(finding)],
      ['Tokens', formatTokens(finding.tokens)],
      ['Project', finding.projectLabel],
    ],
    [finding.message, gapsCaveat(finding), `What to do: ${finding.action.label}`],
  ),
});
