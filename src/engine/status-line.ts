// What an agent's own status line shows. The agent runs it after every message, so it must never pile up.
import { keepReadings } from '../actions/status-line-readings';
import { sessionKey } from '../model/session';
import { READERS } from '../readers';
import type { StatusLineInput } from '../readers/reader';
import type { Engine } from './engine';
import { RequestError } from '../model/request-error';
import { select } from '../queries/selection';
import { totalsIn } from '../queries/totals';
import { limits, type StatusLine } from '../queries/limits/limits';

/** The agent ends a run that the next one overtakes, so a long read is kept in steps, newest logs first. */
const FIRST_BATCH_BYTES = 16 << 20;

/** Reads what is new. While another run is doing so, it takes what is stored. */
async function refreshAlone(engine: Engine): Promise<void> {
  const { store } = engine.history.options;
  let isRead = false;
  function read(): Promise<void> {
    isRead = true;
    return engine.refresh({ firstBatchBytes: FIRST_BATCH_BYTES });
  }
  if (store === null) return read();
  const { whileLocked } = await import('../io/private-files');
  await whileLocked(store, 'statusline', read, { waits: false }).catch((error: NodeJS.ErrnoException) => {
    if (isRead) throw error;
    // A store that can't be written has no lock to take, and the logs can still be read.
    return error.code === 'ELOCKED' ? void engine.history.sync() : read();
  });
}

function parsed(text: string, now: number): StatusLineInput & { agent: string } {
  for (const reader of READERS) {
    const input = reader.parseStatusLine?.(text, now);
    if (input) return { ...input, agent: reader.id };
  }
  throw new RequestError('statusline takes the JSON that an agent hands to its status line, on standard input.');
}

/** `input` is what the agent passed. Its limits are in no log, so they are recorded. */
export async function statusLine(engine: Engine, input: string): Promise<StatusLine> {
  const { history } = engine;
  const { agent, session, contextPercent, readings } = parsed(input, history.now());
  const home = history.homes[0]!.path;
  // A line is wanted even where nothing can be saved.
  await keepReadings(history, { agent, home }, readings).catch(() => {});
  await refreshAlone(engine);
  const key = sessionKey(agent, session);
  // Not through `ask`, which would first make any missing rollups: that is the work of the run with the lock.
  const all = await limits(history, { session: key, agent });
  const current = history.rollups.get(key);
  return {
    ...all,
    limits: all.limits.filter((limit) => limit.home === home),
    blocks: all.blocks.filter((block) => block.home === home),
    session: current?.columns.row.cost.at(current.at) ?? null,
    today: history.rollups.size > 0 ? totalsIn(select(history, { since: '1d', until: '1d', own: true })) : null,
    contextPercent,
  };
}
