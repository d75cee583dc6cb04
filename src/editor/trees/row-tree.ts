import * as vscode from 'vscode';
import type { SetAside } from '../../actions/settings';
import { plainLine, withMarksAttached } from '../../format/text';
import type { FindingView, InProject } from '../../queries/findings';
import type { Filter } from '../../queries/selection';
import type { SessionView } from '../../queries/sessions';
import { Refresher } from '../refresher';

const REST_MS = 500;
const REDRAW_MS = 100;

/** A row of any tree. The commands of its menu receive it, and act on its `session`, `finding` or `filter`. */
export interface Row {
  /** Unique among its siblings, and the same after a refresh, so that the row stays open and selected. */
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly icon?: vscode.ThemeIcon;
  readonly tooltip?: vscode.MarkdownString;
  /** What the `viewItem` clauses of package.json test. */
  readonly menu?: string;
  /** The command that a click runs, without `turnmeter.`. */
  readonly click?: string;
  /** What that command is given, in place of the row. */
  readonly argument?: object;
  readonly children?: () => Row[] | Promise<Row[]>;
  readonly startsOpen?: boolean;
  readonly session?: SessionView;
  readonly finding?: FindingView;
  /** On a row for a cause, whose `finding` is only the most expensive: the projects that it spans. */
  readonly projects?: readonly InProject[];
  /** What brings back the dismissed finding or the muted kind that it shows. */
  readonly restore?: SetAside;
  readonly filter?: Filter;
}

export interface TreeContent {
  readonly rows: Row[];
  /** Beside the view's name. */
  readonly description?: string;
  /** Above the rows. */
  readonly message?: string;
}

/** With ids that are unique in the whole tree. */
async function childrenOf(parent: Row): Promise<Row[]> {
  const children = (await parent.children?.()) ?? [];
  return children.map((row) => ({ ...row, id: `${parent.id}/${row.id}` }));
}

const failureRow = (parent: Row, error: Error): Row => ({
  id: `${parent.id}/failure`,
  label: `These rows could not be loaded. ${error.message}`,
  icon: new vscode.ThemeIcon('error'),
});

/** Shows rows in a view. They are replaced only once the new ones are there, and not loaded while it is hidden. */
export class RowTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view: vscode.TreeView<Row>;
  private readonly refresher = new Refresher(() => {
    this.loading = this.reload();
    return this.loading;
  }, REST_MS);
  private readonly listeners: vscode.Disposable;
  private rows: Row[] = [];
  private readonly openIds = new Set<string>();
  /** By their parent's id. Each refresh starts a new map. */
  private loadedChildren = new Map<string, Row[]>();
  private loading: Promise<void> | undefined;
  private clearings = 0;
  /** The editor changes a description at once, but rows only when it next asks for them. */
  private showsDroppedRows = false;

  constructor(
    name: string,
    private readonly load: () => Promise<TreeContent>,
  ) {
    this.view = vscode.window.createTreeView(`turnmeter.${name}`, { treeDataProvider: this });
    this.listeners = vscode.Disposable.from(
      this.view.onDidChangeVisibility(this.refresh),
      this.view.onDidCollapseElement(({ element }) => this.openIds.delete(element.id)),
    );
  }

  readonly refresh = (): void => {
    if (this.view.visible) void this.refresher.request();
  };

  /** Drops the rows, and any that are being loaded. The view's description and message go only after they have. */
  clear(): void {
    this.clearings++;
    this.showsDroppedRows ||= this.rows.length > 0;
    this.rows = [];
    this.loadedChildren = new Map();
    this.changed.fire();
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (!parent && this.showsDroppedRows) {
      this.showsDroppedRows = false;
      setTimeout(this.refresh, REDRAW_MS);
      return [];
    }
    // The editor waits a fifth of a second after a change, so the first rows go out as the answer to its question.
    if (!parent && this.rows.length === 0) await this.loading;
    if (!parent) return this.rows;
    this.openIds.add(parent.id);
    const loaded = this.loadedChildren;
    try {
      const children = loaded.get(parent.id) ?? (await childrenOf(parent));
      loaded.set(parent.id, children);
      return children;
    } catch (error) {
      // The editor would show a notification for each open row.
      return [failureRow(parent, error as Error)];
    }
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { Expanded, Collapsed, None } = vscode.TreeItemCollapsibleState;
    const label = plainLine(row.label);
    const description = row.description && plainLine(row.description);
    return {
      id: row.id,
      label,
      description,
      iconPath: row.icon,
      contextValue: row.menu,
      collapsibleState: !row.children ? None : row.startsOpen ? Expanded : Collapsed,
      command: row.click
        ? { command: `turnmeter.${row.click}`, title: 'Open', arguments: [row.argument ?? row] }
        : undefined,
      accessibilityInformation: { label: description ? `${label}, ${description}` : label },
    };
  }

  /** The editor parses a tooltip's Markdown as it gets it, so it gets only those that are pointed at. */
  resolveTreeItem(item: vscode.TreeItem, { tooltip }: Row): vscode.TreeItem {
    return { ...item, tooltip };
  }

  dispose(): void {
    vscode.Disposable.from(this.refresher, this.listeners, this.view, this.changed).dispose();
  }

  /**
   * While the editor waits for the children of open rows after a change, it closes any row that the user opens. So they
   * are loaded before it hears of the change.
   */
  private async loadOpenRows(rows: Row[], loaded: Map<string, Row[]>): Promise<void> {
    const open = rows.filter(({ id }) => this.openIds.has(id));
    await Promise.all(
      open.map(async (row) => {
        const children = await childrenOf(row);
        loaded.set(row.id, children);
        await this.loadOpenRows(children, loaded);
      }),
    );
  }

  private show({ rows, description, message }: TreeContent, children: Map<string, Row[]>): void {
    this.rows = rows;
    this.loadedChildren = children;
    this.view.description = description;
    this.view.message = message && withMarksAttached(message);
    this.changed.fire();
  }

  private async reload(): Promise<void> {
    const { clearings } = this;
    if (this.showsDroppedRows) return;
    try {
      const content = await this.load();
      const children = new Map<string, Row[]>();
      await this.loadOpenRows(content.rows, children);
      if (clearings === this.clearings) this.show(content, children);
    } catch (error) {
      this.view.message = `This view could not be refreshed. ${plainLine((error as Error).message)}`;
    }
  }
}
