import * as vscode from 'vscode';
import type { CurrentSession, Status } from '../engine/queries/status';
import { formatFindingKind } from '../format/findings';
import {
  API_PRICES_NOTE,
  costCaveat,
  formatCost,
  formatPercent,
  formatTitle,
  formatTokens,
  formatUsd,
  plural,
  UNKNOWN,
} from '../format/units';
import type { Connection } from './connection';
import { dotted, formatProgress, formatSpent, SAMPLE_NOTE } from './figures';
import { tooltipOf, type Figure } from './literal';
import type { Settings, StatusPart } from './settings';
import type { WindowStatus } from './window-status';

const contextFill = ({ contextTokens, contextWindow }: CurrentSession) =>
  contextTokens === null || contextWindow === null ? null : formatPercent(contextTokens / contextWindow);

const PARTS: Record<StatusPart, (status: Status) => string | null> = {
  session: ({ current }) => current && formatCost(current.session.cost),
  context: ({ current }) => current && `${contextFill(current) ?? formatTokens(current.contextTokens)} context`,
  today: ({ today }) => `${formatSpent(today)} today`,
};

function sessionFigures(current: CurrentSession): Figure[] {
  const { session, model, contextTokens, contextWindow } = current;
  const fill = contextFill(current);
  return [
    [current.pinned ? 'Pinned session' : 'This session', formatCost(session.cost)],
    [session.agentName, model ?? UNKNOWN],
    ['Tokens', formatTokens(session.metrics.totalTokens)],
    ['Context', formatTokens(contextTokens) + (fill ? ` of ${formatTokens(contextWindow)} (${fill})` : '')],
  ];
}

function tooltipFor({ current, today }: Status, notes: (string | null | false)[]): vscode.MarkdownString {
  const finding = current?.topFinding;
  const sessionCaveat = current && costCaveat(current.session.cost);
  const todayCaveat = today.calls > 0 && costCaveat(today);
  return tooltipOf(
    current ? formatTitle(current.session) : 'No session in this workspace yet',
    [...(current ? sessionFigures(current) : []), [`Today, ${plural(today.sessions, 'session')}`, formatSpent(today)]],
    [
      finding ? `${formatFindingKind(finding.kind)}, ${formatUsd(finding.costUsd)}: ${finding.message}` : null,
      sessionCaveat && `This session: ${sessionCaveat}`,
      todayCaveat && `Today: ${todayCaveat}`,
      ...notes,
    ],
  );
}

/** Only these commands can run from the hover, whatever else it holds. */
function withLinks(tooltip: vscode.MarkdownString, links: Record<string, string>): vscode.MarkdownString {
  tooltip.isTrusted = { enabledCommands: Object.values(links) };
  const line = dotted(...Object.entries(links).map(([label, command]) => `[${label}](command:${command})`));
  return tooltip.appendMarkdown(`\n\n---\n\n${line}`);
}

interface Face {
  readonly icon: string;
  readonly text: string;
  readonly tooltip: vscode.MarkdownString;
  readonly command: string;
}

function faceOf(
  { isSample, progress }: Connection,
  { phase, latest, failure }: WindowStatus,
  settings: Settings,
): Face {
  const idle = { text: 'Turnmeter', command: 'workbench.view.extension.turnmeter' };
  if (phase === 'failed')
    return { ...idle, icon: 'warning', tooltip: tooltipOf('Turnmeter cannot show figures', [], [failure]) };
  if (phase === 'empty') return { ...idle, icon: 'pulse', tooltip: tooltipOf('No agent logs found yet', []) };
  if (phase === 'starting' || !latest) {
    const tooltip = tooltipOf('Looking for agent logs', [], [progress && formatProgress(progress)]);
    return { ...idle, icon: 'loading~spin', tooltip };
  }
  const figures = dotted(...settings.statusParts.map((part) => PARTS[part](latest))) || idle.text;
  const notes = [
    isSample && SAMPLE_NOTE,
    progress && formatProgress(progress),
    API_PRICES_NOTE,
    settings.remoteZoneNote,
  ];
  return {
    icon: progress ? 'loading~spin' : isSample ? 'beaker' : latest.current?.pinned ? 'pinned' : 'pulse',
    text: isSample ? `Sample: ${figures}` : figures,
    command: 'turnmeter.diagnoseCurrent',
    tooltip: withLinks(tooltipFor(latest, notes), {
      Diagnose: 'turnmeter.diagnoseCurrent',
      'Open Report': 'turnmeter.openReport',
      ...(latest.current?.pinned && { Unpin: 'turnmeter.unpinSession' }),
      ...(isSample && { 'Leave Sample Data': 'turnmeter.leaveSample' }),
      Settings: 'turnmeter.openSettings',
    }),
  };
}

export function registerStatusBar(connection: Connection, status: WindowStatus, settings: Settings): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('cost', vscode.StatusBarAlignment.Left);
  item.name = 'Turnmeter';

  function draw(): void {
    if (settings.statusParts.length === 0) return item.hide();
    const { icon, text, tooltip, command } = faceOf(connection, status, settings);
    item.text = `$(${icon}) ${text}`;
    item.tooltip = tooltip;
    item.command = command;
    item.accessibilityInformation = { label: text === item.name ? text : `Turnmeter: ${text}`, role: 'button' };
    item.show();
  }

  return vscode.Disposable.from(item, status.onDidChange(draw), settings.onDidChange(draw));
}
