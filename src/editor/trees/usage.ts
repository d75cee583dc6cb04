import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import type { Sharing } from '../../export/share/status';
import { formatRowName, formatSuggestedMerge } from '../../format/projects';
import { dotted } from '../../format/text';
import { API_PRICES_NOTE, costCaveat, formatCount, formatTokens, plural } from '../../format/units';
import { totalTokens } from '../../model/tokens';
import type { Totals } from '../../model/totals';
import type { SummaryRow } from '../../queries/groups';
import type { Limits } from '../../queries/limits/limits';
import type { Filter } from '../../queries/selection';
import { formatSpent, gaugesOf, type Gauge } from '../../reports/limits';
import { formatUpdate } from '../../reports/sharing';
import { tooltipOf } from '../literal';
import type { Row, TreeContent } from './row-tree';

const PERIODS: [label: string, filter: Filter][] = [
  ['Today', { since: '1d', until: '1d' }],
  ['7 days', { since: '7d' }],
  ['30 days', { since: '30d' }],
  ['All time', {}],
];

const BREAKDOWNS = [
  { by: 'agent', label: 'Agents', icon: 'hubot' },
  { by: 'model', label: 'Models', icon: 'chip' },
  { by: 'project', label: 'Projects', icon: 'repo' },
  { by: 'person', label: 'People', icon: 'person' },
] as const;

function totalsRow(label: string, title: string, totals: Totals, filter: Filter): Omit<Row, 'id'> {
  const { tokens, calls, sessions } = totals;
  if (sessions === 0) return { label, description: formatSpent(totals) };
  return {
    label,
    description: dotted(formatSpent(totals), `${formatTokens(totalTokens(tokens))} tokens`),
    filter,
    menu: 'usage',
    tooltip: tooltipOf(
      title,
      [
        ['Cost', formatSpent(totals)],
        [`Calls in ${plural(sessions, 'session')}`, formatCount(calls)],
        ['Uncached input', formatCount(tokens.input)],
        ['Cache read', formatCount(tokens.cacheRead)],
        ['Cache write', formatCount(tokens.cacheWrite)],
        ['Output', formatCount(tokens.output)],
      ],
      [costCaveat(totals), API_PRICES_NOTE],
    ),
  };
}

async function suggestionRows(ask: Ask, filter: Filter): Promise<Row[]> {
  const { suggestions } = await ask('projects', { filter });
  return suggestions.map((suggestion) => ({
    id: `merge ${suggestion.name}`,
    label: formatSuggestedMerge(suggestion),
    icon: new vscode.ThemeIcon('lightbulb'),
    filter: { project: suggestion.projects[0] },
    click: 'mergeProjects',
  }));
}

/**
 * Says when each teammate last wrote, in place of their tokens, as a narrow sidebar has no room for both. One with
 * nothing in this period shows too, since that may be for want of an update.
 */
function withUpdates(rows: readonly Row[], totals: readonly SummaryRow[], people: Sharing['people']): Row[] {
  const byPerson = new Map(rows.map((row) => [row.id, row]));
  for (const { person, updatedAt } of people.filter(({ isOwn }) => !isOwn)) {
    const row = byPerson.get(person) ?? { id: person, label: person, icon: new vscode.ThemeIcon('person') };
    const own = totals.find(({ key }) => key === person);
    const description = dotted(own ? formatSpent(own) : 'no sessions', formatUpdate(Date.now() - updatedAt));
    byPerson.set(person, { ...row, description });
  }
  return [...byPerson.values()];
}

async function breakdownRows(ask: Ask, filter: Filter, { by, icon }: (typeof BREAKDOWNS)[number]): Promise<Row[]> {
  const [{ rows }, { agents }] = await Promise.all([ask('summary', { filter, by }), ask('agents', {})]);
  const nameOf = (row: SummaryRow) =>
    (by === 'agent' && agents.find(({ id }) => id === row.key)?.name) || formatRowName(row);
  const totalsRows = rows.map((row) => ({
    id: row.key,
    ...totalsRow(nameOf(row), (by === 'project' && row.key) || nameOf(row), row, { ...filter, [by]: row.key }),
    ...(by === 'project' && row.key !== '' && { menu: 'usage.project' }),
    icon: new vscode.ThemeIcon(icon),
    click: 'showInReport',
  }));
  if (by === 'person') return withUpdates(totalsRows, rows, (await ask('sharing', {})).people);
  return by === 'project' ? [...totalsRows, ...(await suggestionRows(ask, filter))] : totalsRows;
}

async function periodRow(ask: Ask, label: string, filter: Filter): Promise<Row> {
  const { totals, rows: people } = await ask('summary', { filter, by: 'person' });
  const hasTeam = people.length > 1 || (await ask('sharing', {})).people.some(({ isOwn }) => !isOwn);
  const breakdowns = BREAKDOWNS.filter(({ by }) => by !== 'person' || hasTeam).map((breakdown) => ({
    id: breakdown.by,
    label: breakdown.label,
    startsOpen: breakdown.by === 'agent',
    children: () => breakdownRows(ask, filter, breakdown),
  }));
  return {
    id: label,
    ...totalsRow(label, label, totals, filter),
    children: totals.sessions > 0 ? () => breakdowns : undefined,
  };
}

const ICONS = { limit: 'dashboard', budget: 'target', block: 'watch', plan: 'credit-card', allowance: 'dashboard' };

/** What is left leads, or else the figure, since a narrow sidebar cuts off a row's end. */
function gaugeRow({ kind, id, label, figure, left, details, notes, isWarning, days }: Gauge): Row {
  return {
    id: `${kind} ${id}`,
    label: left ?? dotted(figure, label),
    description: dotted(left && label, ...details),
    icon: isWarning
      ? new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'))
      : new vscode.ThemeIcon(ICONS[kind]),
    tooltip: tooltipOf(dotted(left ?? figure, label), [], [dotted(...details), ...notes]),
    ...(days && { filter: days, menu: 'usage' }),
  };
}

const offerRow = (label: string, click: string): Row => ({
  id: click,
  label,
  icon: new vscode.ThemeIcon('add'),
  click,
});

function limitsRow(limits: Limits): Row {
  const lacksAllowance = !limits.allowance && limits.plans.some(({ totals }) => totals.creditsUsd !== null);
  const rows = [
    ...gaugesOf(limits).map(gaugeRow),
    ...(limits.budgets.length === 0 ? [offerRow('Set a budget…', 'setBudget')] : []),
    ...(lacksAllowance ? [offerRow('Set monthly credits…', 'setAllowance')] : []),
  ];
  return { id: 'limits', label: 'Limits and budgets', startsOpen: true, children: () => rows };
}

export const usageContent = async (ask: Ask): Promise<TreeContent> => ({
  rows: await Promise.all([
    ...PERIODS.map(([label, filter]) => periodRow(ask, label, filter)),
    ask('limits', {}).then(limitsRow),
  ]),
});
