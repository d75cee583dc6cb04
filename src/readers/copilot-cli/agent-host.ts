// VS Code's `agentSessionData/<chat>/session.db`: the title, the folder and each turn's totals of a CLI session.
import fs from 'node:fs';
import path from 'node:path';
import { unescape as unescapePath } from 'node:querystring';
import { idOf } from '../../io/hash';
import { withDatabase, type Database } from '../../io/sqlite';
import type { FactSink } from '../../model/facts';
import type { Format } from '../reader';
import { parseIfJson } from '../shared/json-values';
import { addTitle, TitleRank } from '../shared/titles';
import { listIn } from './otel/content';
import { addAlias, IMPORTED, threadOn } from './surfaces';
import { copilotUsageOf } from './usage';

interface TurnRow {
  readonly turn: string;
  readonly event: string | null;
  readonly usage: string | null;
}

interface ModelTotal {
  readonly model?: string;
  readonly inputTokens?: number;
  readonly cachedTokens?: number;
  readonly outputTokens?: number;
}

/** Its other counts are of the turn's last call only. */
interface TurnUsage {
  readonly _meta?: { turnTokenTotals?: unknown; copilotUsage?: { totalNanoAiu?: number } };
}

/** A session's first chat is described under one key, and any later chat under the other. */
const PROVIDER_KEYS = ['defaultChatProviderData', 'agentHost.chatProviderData'];
/** Its value is keyed by the turns that were copied from a Copilot Chat chat. */
const IMPORTED_KEY = 'agentHost.importedTurnDurations';
const KEYS = ['customTitle', 'copilot.workingDirectory', IMPORTED_KEY, ...PROVIDER_KEYS]
  .map((key) => `'${key}'`)
  .join();

function rowsOf(db: Database) {
  const has = (table: string, column: string) => db.columns(table).includes(column);
  const event = has('turns', 'event_id') ? '(SELECT event_id FROM turns WHERE id = turn_id)' : 'NULL';
  const metadataSql = `SELECT key, CASE WHEN key IN (${KEYS}) THEN value END AS value FROM session_metadata`;
  const turnsSql = `SELECT turn_id AS turn, ${event} AS event, usage FROM turn_usage ORDER BY rowid`;
  return {
    metadata: has('session_metadata', 'key') ? db.all<{ key: string; value: string | null }>(metadataSql) : [],
    turns: has('turn_usage', 'usage') ? db.all<TurnRow>(turnsSql) : [],
  };
}

/** The host runs other agents too, whose own readers count them. */
function sessionOf(metadata: ReadonlyMap<string, string | null>, file: string): string | undefined {
  const hasKeyOf = (agent: string) => [...metadata.keys()].some((key) => key.startsWith(`${agent}.`));
  const providers = PROVIDER_KEYS.map((key) => parseIfJson(metadata.get(key)) as { sdkSessionId?: unknown } | null);
  const named = providers.map((provider) => provider?.sdkSessionId).find((id) => typeof id === 'string');
  if (hasKeyOf('copilot')) return named ?? path.basename(path.dirname(file));
  return hasKeyOf('claude') || hasKeyOf('codex') ? undefined : named;
}

function folderOf(location: string | null | undefined): string | null | undefined {
  if (!location?.includes('://') || !URL.canParse(location)) return location;
  return unescapePath(new URL(location).pathname).replace(/^\/(?=[a-z]:)/i, '');
}

/** Whether the row could be read. A turn's checkpoint is the id of its prompt among the events. */
function addTurn({ turn, event, usage }: TurnRow, facts: FactSink): boolean {
  const parsed = parseIfJson(usage);
  if (typeof parsed !== 'object') return false;
  const meta = (parsed as TurnUsage | null)?._meta;
  const checkpoint = idOf(String(event ?? turn));
  const id = idOf('host', String(turn));
  // The prompt leads to the events of a chat that names no session, and the turn's own id to a saved copy of it.
  facts.link(checkpoint);
  facts.link(idOf(String(turn)));
  addAlias(facts, checkpoint, idOf(String(turn)));
  listIn<ModelTotal>(meta?.turnTokenTotals).forEach((total, i) => {
    const counts = copilotUsageOf({
      input: total?.inputTokens,
      cacheRead: total?.cachedTokens,
      output: total?.outputTokens,
    });
    facts.add('total', { id: idOf(id, i), checkpoint, model: total?.model, ...counts });
  });
  const nanoAiu = meta?.copilotUsage?.totalNanoAiu;
  if (nanoAiu) facts.add('total', { id, checkpoint, ...copilotUsageOf({ nanoAiu }) });
  return true;
}

export const agentHost: Format = {
  async read(file, _, facts) {
    const rows = await withDatabase(file, rowsOf);
    const metadata = new Map(rows.metadata.map(({ key, value }) => [key, value]));
    const session = sessionOf(metadata, file);
    let skipped = 0;
    if (session !== undefined) {
      Object.assign(facts, { session, thread: threadOn('host') });
      // History can hold these turns under the folder's name, from when they named no session.
      facts.link(path.basename(path.dirname(file)));
      facts.add('about', { id: idOf('host'), cwd: folderOf(metadata.get('copilot.workingDirectory')) });
      addTitle(facts, metadata.get('customTitle'), TitleRank.Agent);
      // Turns have no time here. Where the events are at hand, theirs is used.
      facts.time = Math.floor(fs.statSync(file).mtimeMs);
      const imported = Object.keys(parseIfJson(metadata.get(IMPORTED_KEY)) ?? {});
      for (const turn of imported)
        facts.add('mark', { id: idOf(turn, IMPORTED), kind: 'activity', label: IMPORTED, target: idOf(turn) });
      for (const turn of rows.turns) if (!imported.includes(turn.turn) && !addTurn(turn, facts)) skipped++;
    }
    return { cursor: null, fromStart: true, skipped, unknown: {} };
  },
};
