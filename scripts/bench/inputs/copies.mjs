import fs from 'node:fs';
import path from 'node:path';
import { filesUnder } from './files.mjs';

/** The end of a UUID, or an id that a provider gave. */
const ID = /-[\da-f]{4}-[\da-f]{12}|(?:msg|req|toolu|call|resp)_\w{12,}/g;
const TIME = /20\d\d-[01]\d-[0-3]\dT[0-2]\d:[0-5]\d:[0-5]\d/g;
/** So large that the ids of no two copies meet. */
const ID_STEP = 0x19_99_97;
/** Some tools take two calls with the same time and counts for one. */
const TIME_STEP_MS = 3_601_000;

function nextId(id) {
  const tail = id.slice(-6);
  const number = /^[\da-f]+$/.test(tail) ? parseInt(tail, 16) : Buffer.from(tail).reduce((a, b) => a * 131 + b);
  return id.slice(0, -6) + ((number + ID_STEP) % 2 ** 24).toString(16).padStart(6, '0');
}

const earlier = (time) => new Date(Date.parse(`${time}Z`) - TIME_STEP_MS).toJSON()?.slice(0, 19) ?? time;

/** Returns a function that turns the bytes into their next copy, in place. */
function copier(bytes) {
  const text = bytes.toString('latin1');
  const changes = (pattern, change) =>
    Array.from(text.matchAll(pattern), ({ 0: now, index }) => ({ now, index, change }));
  const all = [...changes(ID, nextId), ...changes(TIME, earlier)];
  return () => {
    for (const one of all) bytes.write((one.now = one.change(one.now)), one.index, 'latin1');
    return bytes;
  };
}

/** Writes copies of the logs in the `folders` of a home, each with ids and times of its own. */
export function copyLogs(from, folders, home, copies) {
  for (const file of folders.flatMap((folder) => filesUnder(path.join(from, folder)))) {
    const nextName = copier(Buffer.from(path.relative(from, file)));
    const nextLog = copier(fs.readFileSync(file));
    const { mtime } = fs.statSync(file);
    for (let copy = 0; copy < copies; copy++) {
      const target = path.join(home, `${nextName()}`.replace(/^\.claude\/projects\/[^/]+/, `$&-copy${copy}`));
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, nextLog());
      fs.utimesSync(target, mtime, mtime);
    }
  }
}
