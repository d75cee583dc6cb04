import * as vscode from 'vscode';
import { version } from '../../../package.json';
import type { AgentToolName } from '../../engine/agent-tools';
import type { Connection } from '../connection';
import { formatProgress, SAMPLE_NOTE } from '../figures';
import type { WindowStatus } from '../window-status';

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

/** The server runs on the editor's own Node, in the first folder of the workspace. */
export function registerMcpServer(context: vscode.ExtensionContext): vscode.Disposable {
  function definition(): vscode.McpStdioServerDefinition {
    const args = [context.asAbsolutePath('dist/cli.js'), 'mcp'];
    const env = { ELECTRON_RUN_AS_NODE: '1' };
    const server = new vscode.McpStdioServerDefinition('Turnmeter', process.execPath, args, env, version);
    server.cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri;
    return server;
  }
  return vscode.lm.registerMcpServerDefinitionProvider('turnmeter', {
    provideMcpServerDefinitions: () => [definition()],
  });
}
