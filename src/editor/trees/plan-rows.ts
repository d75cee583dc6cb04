// The rows that lead the Savings tree: the plan's changes, and those that were applied.
import * as vscode from 'vscode';
import { dotted } from '../../format/text';
import { formatPercent, formatUsd, plural } from '../../format/units';
import type { CheckedChange } from '../../queries/savings/applied';
import type { SavingsPlan, SuggestedChange } from '../../queries/savings/plan';
import { checkSentence, ESTIMATE_NOTE, formatSaving, noChangeSentence } from '../../reports/savings';
import { tooltipOf } from '../literal';
import type { Row } from './row-tree';

/** A sidebar cuts a sentence short, so the hover has all of it. */
const noteRow = (text: string, icon: string): Row => ({
  id: text,
  label: text,
  icon: new vscode.ThemeIcon(icon),
  tooltip: tooltipOf(text, []),
});

/** With a `reason`, it is a hint, and stays outside the plan's total. */
function changeRow(change: SuggestedChange, costUsd: number, reason?: string): Row {
  const { agent, agentName, lever, value, home, title, saving, givesUp, sessionCount } = change;
  const apply: Row = {
    id: 'apply',
    label: `Apply to ${agentName}…`,
    icon: new vscode.ThemeIcon('edit'),
    click: 'applySaving',
    argument: { agent, lever, value, home },
  };
  return {
    id: `plan ${agent} ${lever}`,
    label: dotted(`~${formatPercent(saving.usual / costUsd)}`, title),
    description: dotted(`~${formatUsd(saving.usual)}`, agentName, reason && 'outside the total'),
    icon: new vscode.ThemeIcon(reason ? 'question' : 'lightbulb'),
    tooltip: tooltipOf(
      `${agentName}: ${title}`,
      [],
      [
        `You would have paid ${formatSaving(saving, costUsd)} at API prices. It changes ${plural(sessionCount, 'session')}.`,
        reason ?? null,
        givesUp,
        ESTIMATE_NOTE,
      ],
    ),
    children: () => [apply, ...[reason ?? [], givesUp].flat().map((note) => noteRow(note, 'info'))],
  };
}

/** Of the hints, only those that have a figure and can be applied. The Savings tab has the others. */
export const planRows = ({ changes, hints, costUsd }: SavingsPlan): Row[] => [
  ...changes.map((change) => changeRow(change, costUsd!)),
  ...hints.flatMap(({ saving, ...hint }) =>
    saving && hint.setting?.targets.length ? changeRow({ ...hint, saving }, costUsd!, hint.reason) : [],
  ),
];

export const planMessage = ({ changes, hints, saving, costUsd }: SavingsPlan, span: string): string =>
  changes.length === 0
    ? noChangeSentence({ hints })
    : `With ${plural(changes.length, 'change')}, you would have paid ${formatSaving(saving, costUsd)} ${span} at API prices.`;

function briefCheck({ check, isLoss }: CheckedChange): string {
  if (!check?.saving || check.following === 0) return check?.ignoring ? 'Not followed' : 'Applied';
  return `${isLoss ? 'Lost' : 'Saved'} ~${formatUsd(Math.abs(check.saving.usual))}`;
}

export function appliedRow(change: CheckedChange): Row {
  const { id, agentName, title, path, warnings, check, isLoss } = change;
  const needsAttention = isLoss || (check !== null && check.ignoring > check.following);
  const undo: Row = {
    id: 'undo',
    label: 'Take this change back',
    icon: new vscode.ThemeIcon('discard'),
    click: 'undoSaving',
    argument: { id },
  };
  return {
    id: `applied ${id}`,
    label: dotted(briefCheck(change), title),
    description: agentName,
    icon: new vscode.ThemeIcon(needsAttention ? 'warning' : 'check'),
    tooltip: tooltipOf(`${agentName}: ${title}`, [], [checkSentence(change), `It is set in ${path}.`, ...warnings]),
    startsOpen: needsAttention,
    children: () => [
      noteRow(checkSentence(change), 'info'),
      ...warnings.map((warning) => noteRow(warning, 'warning')),
      undo,
    ],
  };
}
