import * as vscode from 'vscode';
import type { Limits } from '../../queries/limits/limits';
import { gaugesOf, type Gauge } from '../../reports/limits';
import { dotted } from '../figures';
import { tooltipOf } from '../literal';
import type { Row } from '../trees/row-tree';

const ICONS = { limit: 'dashboard', budget: 'target', block: 'watch', plan: 'credit-card' };

/** The figure leads, as in the other trees, since a narrow sidebar cuts off a row's end. */
function gaugeRow({ kind, id, label, figure, details, notes, isWarning, days }: Gauge): Row {
  return {
    id: `${kind} ${id}`,
    label: dotted(figure, label),
    description: dotted(...details),
    icon: isWarning
      ? new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'))
      : new vscode.ThemeIcon(ICONS[kind]),
    tooltip: tooltipOf(`${label}: ${figure}`, [], [dotted(...details), ...notes]),
    ...(days && { filter: days, menu: 'usage' }),
  };
}

export function limitsRow(limits: Limits): Row {
  const offer: Row = { id: 'offer', label: 'Set a budget…', icon: new vscode.ThemeIcon('add'), click: 'setBudget' };
  const rows = [...gaugesOf(limits).map(gaugeRow), ...(limits.budgets.length === 0 ? [offer] : [])];
  return { id: 'limits', label: 'Limits and budgets', startsOpen: true, children: () => rows };
}
