import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { filesUnder } from './inputs/files.mjs';

const HISTORY_FOLDERS = ['.claude/projects', '.codex/sessions'];
const LOG_FOLDERS = [...HISTORY_FOLDERS, '.local/share/opencode', '.config/Code'];

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

export const scratchFolder = () => fs.mkdtempSync(path.join(scratch, path.sep));

/** The logs that are read of the given home. */
export const givenLogs = (home) => ({ home, folders: HISTORY_FOLDERS });

export const foldersIn = ({ home, folders = LOG_FOLDERS }) =>
  folders.filter((folder) => fs.existsSync(path.join(home, folder)));

export const logsIn = (input) => foldersIn(input).flatMap((folder) => filesUnder(path.join(input.home, folder)));

/** A home with links to an input's logs, and nothing else: no cache of an earlier run, and none left for a later one. */
export function linkedHome(input, home = scratchFolder()) {
  for (const folder of foldersIn(input)) {
    fs.mkdirSync(path.dirname(path.join(home, folder)), { recursive: true });
    fs.symlinkSync(path.join(input.home, folder), path.join(home, folder));
  }
  return home;
}

/**
 * Brings an input into the system's file cache, so that whoever reads it first doesn't pay for the disk. It reads each
 * log twice, as Linux soonest drops what was read only once.
 */
export function warm(input) {
  const block = Buffer.allocUnsafe(1 << 20);
  const logs = logsIn(input);
  for (const log of [...logs, ...logs]) {
    const file = fs.openSync(log);
    while (fs.readSync(file, block) > 0);
    fs.closeSync(file);
  }
}
