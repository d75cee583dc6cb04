// The made-up homes. Each is written once, and kept beside what is known of it.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../programs.mjs';
import { longSession, smallSessions } from './claude-code.mjs';
import { copilotChat } from './copilot-chat.mjs';
import { openCodeDatabase } from './opencode.mjs';

const GENERATORS = {
  'many-sessions': (home, scale) => smallSessions(home, 20_000 * scale),
  'single-log': (home, scale) => longSession(home, { bytes: 2e9 * scale }),
  opencode: (home, scale) => openCodeDatabase(home, 2e9 * scale),
  'copilot-chat': (home, scale) => copilotChat(home, 16e6 * scale),
};

/** `{ home, ...known }`, where `known` is what `write(home)` returned. Without that file, a home is half written. */
export function kept(name, write) {
  const home = path.join(ROOT, '.cache/bench', name);
  if (!fs.existsSync(`${home}.json`)) {
    console.error(`Writing ${path.relative(ROOT, home)}…`);
    fs.rmSync(home, { recursive: true, force: true });
    fs.writeFileSync(`${home}.json`, JSON.stringify(write(home) ?? {}));
  }
  return { home, ...JSON.parse(fs.readFileSync(`${home}.json`, 'utf8')) };
}

export const input = (name, scale) =>
  kept(scale === 1 ? name : `${name}-${scale}`, (home) => GENERATORS[name](home, scale));

export const INPUT_NAMES = Object.keys(GENERATORS);
