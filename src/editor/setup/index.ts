import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { AgentToolName } from '../../engine/agent-tools';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { formatProgress, SAMPLE_NOTE } from '../figures';
import type { WindowStatus } from '../window-status';
import { keepLauncherCurrent, setUpCommandLine } from './command-line';

const NAMES: readonly AgentToolName[] = ['usage', 'diagnose', 'waste', 'savings'];

/** The editor doesn't check a tool's input against its schema, so each tool does. */
export function registerAgentTools(connection: Connection, status: WindowStatus): vscode.Disposable {
  async function answer(name: AgentToolName, input: unknown): Promise<vscode.LanguageModelToolResult> {
    const { AGENT_TOOLS } = await import('../../engine/agent-tools');
    const { ask, isSample, progress } = connection;
    const text = await AGENT_TOOLS[name].answer({ ask, folders: await status.folders() }, input);
    const lines = [isSample && SAMPLE_NOTE, progress && formatProgress(progress), text];
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(lines.filter(Boolean).join('\n'))]);
  }
  return vscode.Disposable.from(
    ...NAMES.map((name) => vscode.lm.registerTool(`turnmeter_${name}`, { invoke: ({ input }) => answer(name, input) })),
  );
}

/** What VS Code 1.101 added. The types are those of the oldest editor that `engines` allows, and so lack it. */
interface McpApi {
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
  lm: {
    registerMcpServerDefinitionProvider(
      id: string,
      provider: { provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

/** The server runs on the editor's own Node, in the first folder of the workspace. */
export function registerMcpServer(context: vscode.ExtensionContext): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as unknown as McpApi;
  function definition() {
    const args = [context.asAbsolutePath('dist/cli.js'), 'mcp'];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    const server = new McpStdioServerDefinition('Turnmeter', process.execPath, args, env, version);
    server.cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri;
    return server;
  }
  return lm.registerMcpServerDefinitionProvider('turnmeter', { provideMcpServerDefinitions: () => [definition()] });
}

/** Connects Turnmeter to terminals. */
export function registerSetup(context: vscode.ExtensionContext): vscode.Disposable {
  void keepLauncherCurrent(context);
  return registerCommands({ setUpCommandLine: () => setUpCommandLine(context) });
}
