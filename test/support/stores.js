import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { claudeCode } from '../../src/readers/claude-code';
import { ClaudeLog } from './claude-log';
import { scratchHome } from './home';
import { filesIn } from './store-files';

/** Copies a store's files, or those that `isCopied`, over another's, as a file manager or a sync tool would. */
export function copyStore(from, to, isCopied = () => true) {
  for (const file of fs.existsSync(from.store) ? filesIn(from.store) : []) {
    const name = path.relative(from.store, file);
    if (isCopied(name)) fs.cpSync(file, path.join(to.store, name));
  }
}

/** Saves a session of one call, and then deletes its log, as its agent would some day. */
export async function saveSession(home, id, input, fields) {
  const log = new ClaudeLog(id, fields).prompt(`Work on ${id}`).call({ input }).saveIn(home);
  await home.engine();
  home.remove(log.file);
  return log;
}

/** A stored history of 1,000 input tokens whose log is gone, and 20 whose log is there. */
export async function withHistory() {
  const home = scratchHome();
  const old = new ClaudeLog('old').prompt().call({ input: 1000 }).saveIn(home);
  const live = new ClaudeLog('live').prompt().call({ input: 20 }).saveIn(home);
  await home.engine();
  home.remove(old.file);
  return { home, grow: () => home.append(live.file, live.call({ input: 3 }).records.slice(-1)) };
}

export async function forget(home, target) {
  const engine = await home.engine();
  const { sessions } = await engine.ask('planForget', target);
  return engine.ask('forget', { sessions: sessions.map(({ key }) => key) });
}

export const inputOf = async (home) => (await home.totals()).tokens.input;

/** Until mocks are restored, Claude Code's reader is `steps` versions further, and `alter` changes each call that it tells. */
export async function changeReader(steps, alter = (call) => call) {
  vi.restoreAllMocks();
  const { version } = claudeCode;
  const parser = await claudeCode.load();
  const { session } = parser.formats;
  const read = (file, cursor, facts) => {
    const add = facts.add.bind(facts);
    facts.add = (type, fields) => {
      const told = type === 'call' ? alter(fields) : fields;
      if (told) add(type, told);
    };
    return session.read(file, cursor, facts);
  };
  vi.spyOn(claudeCode, 'version', 'get').mockReturnValue(version + steps);
  const formats = { ...parser.formats, session: { ...session, read } };
  vi.spyOn(claudeCode, 'load').mockResolvedValue({ ...parser, formats });
}
