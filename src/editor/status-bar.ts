import * as vscode from 'vscode';
import { dotted } from '../format/text';
import { API_PRICES_NOTE, costCaveat, formatCost, formatTitle, plural } from '../format/units';
import type { FindingView } from '../queries/findings';
import { formatCause } from '../reports/findings';
import type { Status } from '../queries/status';
import { briefAllowance, briefBlock, briefGauge, nearestLimit, sessionShareNote } from '../reports/brief-limits';
import { formatSpent, gaugesOf } from '../reports/limits';
import type { Connection } from './connection';
import { formatProgress, SAMPLE_NOTE } from './figures';
import { briefCache, briefContext, briefNextPrompt, sessionFigures } from './limits/session-figures';
import { tooltipOf, type TooltipRow } from './literal';
import { localChatsNote } from './remote';
import type { EditorSettings, StatusPart } from './settings';
import { remoteZoneNote } from './time-zone';
import type { WindowStatus } from './window-status';

const todayPart = ({ today }: Pick<Status, 'today'>) => `${formatSpent(today)} today`;

const PARTS: Record<StatusPart, (status: Status) => string | null | undefined> = {
  session: ({ current }) => current && formatCost(current.session.cost),
  today: todayPart,
  context: ({ current }) => current && briefContext(current),
  cache: ({ current, time }) => current && briefCache(current, time),
  next: ({ current, time }) => current && briefNextPrompt(current, time),
  limit: nearestLimit,
  credits: ({ allowance }) => allowance && briefAllowance(allowance),
  block({ blocks, current }) {
    const block = blocks.find(({ agent }) => agent === current?.session.agent) ?? blocks[0];
    return block && `${block.label} ${briefBlock(block)}`;
  },
};

function tooltipFor(
  status: Status,
  finding: FindingView | null,
  notes: (string | null | false)[],
): vscode.MarkdownString {
  const { current, today, time } = status;
  const sessionCaveat = current && costCaveat(current.session.cost);
  const todayCaveat = today.calls > 0 && costCaveat(today);
  // A limit that has reset since it was read has nothing to say here.
  const gauges = gaugesOf({ ...status, limits: status.limits.filter(({ usedPercent }) => usedPercent !== null) });
  return tooltipOf(
    current ? formatTitle(current.session) : 'No session in this workspace yet',
    [
      ...(current ? sessionFigures(current, time) : []),
      [`Today, ${plural(today.sessions, 'session')}`, formatSpent(today)],
      ...gauges.map((gauge): TooltipRow => [gauge.label, briefGauge(gauge)]),
    ],
    [
      finding ? `${formatCause(finding)}, ${formatCost(finding)}: ${finding.message}` : null,
      sessionShareNote(status),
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

function appearanceOf(
  connection: Connection,
  { phase, latest, topFinding, failure }: WindowStatus,
  settings: EditorSettings,
) {
  const { isSample, progress, storedToday } = connection;
  const idle = { text: 'Turnmeter', command: 'workbench.view.extension.turnmeter' };
  if (phase === 'failed')
    return { ...idle, icon: 'warning', tooltip: tooltipOf('Turnmeter cannot show figures', [], [failure]) };
  if (phase === 'empty') return { ...idle, icon: 'pulse', tooltip: tooltipOf('No agent logs found yet', []) };
  if (phase === 'starting' || !latest) {
    const tooltip = tooltipOf('Looking for agent logs', [], [progress && formatProgress(progress)]);
    const text = storedToday && settings.statusParts.includes('today') ? todayPart({ today: storedToday }) : idle.text;
    return { ...idle, icon: 'loading~spin', text, tooltip };
  }
  const figures = dotted(...settings.statusParts.map((part) => PARTS[part](latest))) || idle.text;
  const isAtRisk = latest.storeWarnings.length > 0;
  const notes = [
    ...latest.storeWarnings,
    isSample && SAMPLE_NOTE,
    progress && formatProgress(progress),
    API_PRICES_NOTE,
    localChatsNote(connection),
    remoteZoneNote(latest.timeZone),
  ];
  const restingIcon = isSample ? 'beaker' : latest.current?.pinned ? 'pinned' : 'pulse';
  return {
    icon: isAtRisk ? 'warning' : progress ? 'loading~spin' : restingIcon,
    text: isSample ? `Sample: ${figures}` : dotted(figures, isAtRisk && 'History at risk'),
    command: 'turnmeter.diagnoseCurrent',
    tooltip: withLinks(tooltipFor(latest, topFinding, notes), {
      Diagnose: 'turnmeter.diagnoseCurrent',
      'Open Report': 'turnmeter.openReport',
      ...(topFinding && {
        'Dismiss Finding': 'turnmeter.dismissFinding',
        'Mute Such Findings in This Project': 'turnmeter.muteFindings',
      }),
      ...(latest.current?.pinned && { Unpin: 'turnmeter.unpinSession' }),
      ...(isSample && { 'Leave Sample Data': 'turnmeter.leaveSample' }),
      Settings: 'turnmeter.openSettings',
    }),
  };
}

export function registerStatusBar(
  connection: Connection,
  status: WindowStatus,
  settings: EditorSettings,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('cost', vscode.StatusBarAlignment.Left);
  item.name = 'Turnmeter';

  function draw(): void {
    if (settings.statusParts.length === 0) return item.hide();
    const { icon, text, tooltip, command } = appearanceOf(connection, status, settings);
    item.text = `$(${icon}) ${text}`;
    // A new tooltip makes an open hover flicker.
    if ((item.tooltip as vscode.MarkdownString | undefined)?.value !== tooltip.value) item.tooltip = tooltip;
    item.command = command;
    item.accessibilityInformation = { label: text === item.name ? text : `Turnmeter: ${text}`, role: 'button' };
    item.show();
  }

  draw();
  return vscode.Disposable.from(
    item,
    status.onDidChange(draw),
    settings.onDidChange(draw),
    connection.onDidChange(() => status.phase === 'starting' && draw()),
  );
}
