import * as vscode from 'vscode';
import type { FindingView } from '../../engine/queries/waste';
import { formatFinding } from '../../format/diagnosis';
import { formatFindingKind } from '../../format/findings';
import { formatProject, formatTokens, formatUsd } from '../../format/units';
import { dotted } from '../figures';
import { tooltipOf } from '../literal';
import type { Row } from './row-tree';

type Kind = Pick<FindingView, 'kind' | 'category' | 'costUsd'>;

/** The cost leads, as a narrow sidebar cuts off the end of a row. */
export const findingLabel = ({ kind, category, costUsd }: Kind): string =>
  dotted(formatUsd(costUsd), formatFinding({ kind, category }));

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
      ['Cost', formatUsd(finding.costUsd)],
      ['Tokens', formatTokens(finding.tokens)],
      ['Project', formatProject(finding.project)],
    ],
    [finding.message, `What to do: ${finding.action.label}`],
  ),
});
