import { DAY_MS } from '../../model/calendar';
import type { FoundLogs, Parser } from '../reader';
import { operationLog, sessionDocument } from './chat-formats';
import { debugLog } from './debug-log';
import { refine } from './refine';
import { traces } from './traces';

const SERVER_FOLDER = /[\\/]\.[^\\/]+-(?:server|remote)(?:-[^\\/]+)?[\\/]data[\\/]/;

const LOWER_BOUND =
  'Saved chats hold the input of only the last call of each turn, and no cached tokens, so their figures are a lower bound unless credits are logged. To count every call from now on, turn on the setting github.copilot.chat.otel.dbSpanExporter.enabled, or github.copilot.chat.agentDebugLog.fileLogging.enabled, and reload the window.';
const REMOTE =
  "This is the remote side, where Copilot writes its traces and debug logs. The editor saves the chats themselves, with their titles and credits, on your local machine, out of this window's reach: open a local window to see those.";

function advise({ homes, sources }: FoundLogs): string[] {
  const newest = (...formats: string[]) =>
    sources.reduce((time, { format, modifiedAt }) => (formats.includes(format) ? Math.max(time, modifiedAt) : time), 0);
  const chats = newest('session', 'operations');
  const detailed = newest('debug', 'traces');
  const isRemote = [
    ...homes.map(({ editorUserFolder = '' }) => editorUserFolder),
    ...sources.map(({ path }) => path),
  ].some((path) => SERVER_FOLDER.test(path));
  // Old traces beside new chats mean that the setting was turned off again.
  const isOff = detailed === 0 ? chats > 0 || isRemote : chats - detailed > DAY_MS;
  return [...(isRemote ? [REMOTE] : []), ...(isOff ? [LOWER_BOUND] : [])];
}

export const parser: Parser = {
  formats: { session: sessionDocument, operations: operationLog, debug: debugLog, traces },
  refine,
  advise,
};
