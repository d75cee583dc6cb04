// Kills its process at the DIE_AT-th file operation after it has first opened a log under DIE_IN. A write is left half done.
const fs = require('node:fs');

let left = Infinity;
// With DIE_COUNT, a run that ends says how many there were.
if (process.env.DIE_COUNT) process.on('exit', () => fs.writeSync(2, `\n${process.env.DIE_AT - left}`));
for (const name of [
  'openSync',
  'readSync',
  'writeSync',
  'writeFileSync',
  'fsyncSync',
  'renameSync',
  'copyFileSync',
  'unlinkSync',
  'mkdirSync',
  'rmdir',
]) {
  const original = fs[name];
  fs[name] = (target, ...rest) => {
    const isOurs = typeof target !== 'string' || target.startsWith(process.env.DIE_IN);
    if (left === Infinity && isOurs && String(target).endsWith('.jsonl')) left = Number(process.env.DIE_AT);
    if (isOurs && --left === 0) {
      if (name === 'writeFileSync') original(target, rest[0].slice(0, rest[0].length >> 1));
      process.kill(process.pid, 'SIGKILL');
    }
    return original(target, ...rest);
  };
}
