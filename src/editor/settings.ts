import path from 'node:path';
import * as vscode from 'vscode';
import type { EngineOptions } from '../ingest/options';
import { isTimeZone } from '../model/calendar';
import { dataFolder } from '../settings/data-folder';
import { literal } from './literal';

const STATUS_PARTS = ['session', 'today', 'context', 'cache', 'next', 'limit', 'block', 'credits'] as const;
export type StatusPart = (typeof STATUS_PARTS)[number];

const isListOf = (value: unknown, test: (item: string) => boolean) =>
  Array.isArray(value) && value.every((item) => typeof item === 'string' && test(item));

const SWITCH = { accepts: (value: unknown) => typeof value === 'boolean', wanted: 'true or false' };

/** What each of the editor's own settings accepts. Those that shape figures are shared: src/settings. */
const RULES = {
  statusBar: {
    accepts: (value) => isListOf(value, (part) => STATUS_PARTS.includes(part as StatusPart)),
    wanted: `a list of ${STATUS_PARTS.join(', ')}`,
  },
  timeZone: {
    accepts: (value) => value === '' || (typeof value === 'string' && isTimeZone(value)),
    wanted: 'a time zone such as Europe/Berlin',
  },
  loopWarnings: SWITCH,
  codeLens: SWITCH,
  explorerBadges: SWITCH,
} satisfies Record<string, { accepts(value: unknown): boolean; wanted: string }>;

/** The one place that reads settings. A bad value gives one warning, and the default applies meanwhile. */
export class EditorSettings implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly warned = new Set<string>();
  private readonly listener = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration('turnmeter')) this.changed.fire();
  });

  constructor(private readonly context: vscode.ExtensionContext) {}

  get statusParts(): readonly StatusPart[] {
    return this.read('statusBar');
  }

  /** Null if there is none. Figures follow the shared setting, to which this one is copied: see time-zone.ts. */
  get timeZone(): string | null {
    return this.read<string>('timeZone') || null;
  }

  get engine(): EngineOptions {
    return {
      ownHome: true,
      homes: [],
      store: dataFolder(),
      editorUserFolder: path.resolve(this.context.globalStorageUri.fsPath, '..', '..'),
    };
  }

  isOn(name: 'loopWarnings' | 'codeLens' | 'explorerBadges'): boolean {
    return this.read(name);
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  private read<T>(name: keyof typeof RULES): T {
    const configuration = vscode.workspace.getConfiguration('turnmeter');
    const value = configuration.get(name);
    if (RULES[name].accepts(value)) return value as T;
    void this.warnOnce(name, `takes ${RULES[name].wanted}, not ${JSON.stringify(value)}`);
    return configuration.inspect<T>(name)!.defaultValue!;
  }

  private async warnOnce(name: string, problem: string): Promise<void> {
    const message = `The setting turnmeter.${name} ${problem}. Its default applies meanwhile.`;
    if (this.warned.has(message)) return;
    this.warned.add(message);
    if (await vscode.window.showWarningMessage(literal(message), 'Open Setting'))
      await vscode.commands.executeCommand('workbench.action.openSettings', `turnmeter.${name}`);
  }
}
