const COLUMNS = { work: 'Work', must: 'Must', aim: 'Aim', measured: 'Measured', met: 'Met', rivals: 'Rivals' };

const digits = (value, count = 3) => `${Number(value.toPrecision(count))}`;

export const time = (ms) => (ms < 1000 ? `${digits(ms, ms < 100 ? 2 : 3)} ms` : `${digits(ms / 1000)} s`);
export const size = (bytes) => `${digits(bytes / 1e6)} MB`;
export const percent = (share) => `${digits(share * 100, 2)}%`;
export const times = (ratio) => `${digits(ratio, ratio < 10 ? 2 : 3)}×`;

const verdict = (meets, must, aim) => (aim !== undefined && meets(aim) ? 'aim' : meets(must) ? 'must' : 'no');

/** A row whose figure may be `must` at most. */
export const atMost = (work, value, unit, { must, aim }, more) => ({
  work,
  must: unit(must),
  aim: aim && unit(aim),
  measured: unit(value),
  met: verdict((limit) => value <= limit, must, aim),
  ...more,
});

/** A row that has to be `must` times as fast as a rival, which has no `ms` if it can't do the work. */
export const against = (work, ms, rival, { must, aim }, more) => ({
  work,
  must: `${times(must)} ${rival.name}`,
  aim: times(aim),
  measured: rival.ms ? `${time(ms)}, ${times(rival.ms / ms)}` : time(ms),
  met: rival.ms ? verdict((ratio) => rival.ms / ms >= ratio, must, aim) : 'not compared',
  ...more,
});

export function tableOf(rows) {
  const cells = [COLUMNS, ...rows].map((row) => Object.keys(COLUMNS).map((name) => row[name] ?? ''));
  const widths = cells[0].map((_, i) => Math.max(...cells.map((row) => row[i].length)));
  return cells
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`)
    .join('\n');
}
