import { once } from 'node:events';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { version } from '../../../package.json';
import { AGENT_TOOLS } from '../../engine/agent-tools';
import type { Context } from '../command';

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

/** Serves until the client hangs up. Logs are read only when it asks, so an idle server costs nothing. */
export async function serve({ engine, ask, filter }: Context): Promise<void> {
  const server = new McpServer({ name: 'turnmeter', title: 'Turnmeter', version });
  const asker = { ask, filter, folders: [process.cwd()] };
  let reading = Promise.resolve();
  const refresh = () => engine.refresh();

  for (const [name, { title, description, input, answer }] of Object.entries(AGENT_TOOLS)) {
    server.registerTool(name, { title, description, inputSchema: input, annotations: READ_ONLY }, async (request) => {
      reading = reading.then(refresh, refresh);
      await reading;
      return { content: [{ type: 'text', text: await answer(asker, request) }] };
    });
  }
  await server.connect(new StdioServerTransport());
  // This comes once the input has ended and the last answer is out.
  await once(process, 'beforeExit');
}
