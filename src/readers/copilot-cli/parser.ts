import type { FoundLogs, Parser } from '../reader';
import { agentHost } from './agent-host';
import { events } from './events';
import { otel } from './otel';
import { refine } from './refine';
import { sessionStore } from './session-store';
import { workspace } from './workspace';

const SURFACES = [
  {
    format: 'events',
    name: 'session events',
    adds: 'Its session-state/<session>/events.jsonl files would add tool arguments and results, edits, compactions and the size of the context.',
  },
  {
    format: 'store',
    name: 'the session store',
    adds: 'Its session-store.db would add each call’s tokens and credits where the events have only a session’s total, as in Copilot CLI 1.0.80.',
  },
  {
    format: 'otel',
    name: 'OpenTelemetry files',
    adds: 'They would add each call’s tokens for versions as old as 1.0.48; current ones are exact without them. To write them, set COPILOT_OTEL_FILE_EXPORTER_PATH to a .jsonl file in ~/.copilot/otel.',
  },
  { format: 'host', name: 'VS Code’s Agent Host sessions' },
];

function advise({ sources }: FoundLogs): string[] {
  const formats = new Set(sources.map(({ format }) => format));
  const found = SURFACES.filter(({ format }) => formats.has(format)).map(({ name }) => name);
  if (found.length === 0) return [];
  const missing = SURFACES.filter(({ format, adds }) => adds && !formats.has(format));
  return [
    `Found ${new Intl.ListFormat('en').format(found)}.`,
    ...missing.map(({ name, adds }) => `Not found: ${name}. ${adds}`),
  ];
}

export const parser: Parser = {
  formats: { events, otel, workspace, store: sessionStore, host: agentHost },
  refine,
  advise,
};
