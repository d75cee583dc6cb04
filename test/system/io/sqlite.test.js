import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inBatches, withDatabase } from '../../../src/io/sqlite';
import { scratchFolder } from '../../support/home';
import { insert, runSql } from '../../support/sqlite';

const WAL = { wal: true };
const NOTES = 'CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);';
const newFile = () => path.join(scratchFolder(), 'agent.db');
const select = (file, sql, params) => withDatabase(file, (db) => [...db.rows(sql, params)]);
const texts = async (file) => (await select(file, 'SELECT text FROM notes')).map(({ text }) => text);

describe('reading a database', () => {
  test('gives rows by column, and the columns of a table', async () => {
    const file = newFile();
    runSql(file, NOTES + insert('notes', { id: 1, text: "it's é" }, { id: 2, text: null }));
    expect(await select(file, 'SELECT * FROM notes WHERE id >= ?', [1])).toEqual([
      { id: 1, text: "it's é" },
      { id: 2, text: null },
    ]);
    expect(await withDatabase(file, (db) => [db.columns('notes'), db.columns('other')])).toEqual([['id', 'text'], []]);
  });

  test.each([512, 4096, 65536])('sees rows that are only in the -wal, with pages of %i bytes', async (size) => {
    const file = newFile();
    const long = 'long '.repeat(30_000);
    runSql(file, `PRAGMA page_size = ${size}; ${NOTES}` + insert('notes', { id: 1, text: 'old' }));
    runSql(file, insert('notes', { id: 1, text: 'new' }, { id: 2, text: long }), WAL);
    expect(await texts(file)).toEqual(['new', long]);
    fs.rmSync(`${file}-wal`);
    expect(await texts(file)).toEqual(['old']);
  });

  test('can run a query inside itself, and again after leaving it early', async () => {
    const file = newFile();
    runSql(file, NOTES + insert('notes', { id: 1 }, { id: 2 }, { id: 3 }));
    const seen = await withDatabase(file, (db) => {
      const after = (id) => db.rows('SELECT id FROM notes WHERE id > ?', [id]);
      return Array.from(after(0), ({ id }) => {
        const [next] = after(id);
        return next?.id;
      });
    });
    expect(seen).toEqual([2, 3, undefined]);
  });

  test('touches no file, and refuses to write', async () => {
    const file = newFile();
    runSql(file, NOTES + insert('notes', { text: 'kept' }), WAL);
    fs.rmSync(`${file}-shm`);
    const folder = path.dirname(file);
    const state = () => fs.readdirSync(folder).map((name) => [name, fs.statSync(path.join(folder, name)).ctimeMs]);
    const before = state();
    await expect(select(file, 'DELETE FROM notes')).rejects.toThrow(/readonly/);
    expect(await texts(file)).toEqual(['kept']);
    expect(state()).toEqual(before);
  });

  test('takes an empty file for an empty database, and says what is wrong with others', async () => {
    const file = newFile();
    await expect(texts(file)).rejects.toThrow(/ENOENT/);
    fs.writeFileSync(file, '');
    expect(await withDatabase(file, (db) => db.columns('notes'))).toEqual([]);
    fs.writeFileSync(file, 'plain text '.repeat(500));
    await expect(texts(file)).rejects.toThrow(/not a database/);
  });

  test('does not read a database whose rollback journal is live', async () => {
    const file = newFile();
    runSql(file, NOTES);
    fs.writeFileSync(`${file}-journal`, Buffer.from('d9d505f920a163d7', 'hex'));
    await expect(texts(file)).rejects.toThrow(/being written/);
  });
});

describe('while another process writes', () => {
  const PAIR = 'CREATE TABLE a (n); CREATE TABLE b (n); INSERT INTO a VALUES (0); INSERT INTO b VALUES (0);';
  const STEP = 'BEGIN; UPDATE a SET n = n + 1; UPDATE b SET n = n + 1; COMMIT;';

  /** Reads one table, lets the writer run `sql` once, then reads the other. */
  async function readAcross(sql) {
    const file = newFile();
    runSql(file, PAIR + NOTES);
    runSql(file, insert('notes', { text: 'starts the log' }), WAL);
    let runs = 0;
    const seen = await withDatabase(file, (db) => {
      const [a] = db.rows('SELECT n FROM a');
      if (runs++ === 0) runSql(file, sql, WAL);
      const [b] = db.rows('SELECT n FROM b');
      return [a.n, b.n];
    });
    return { seen, runs };
  }

  test('a commit does not disturb the read', async () => {
    expect(await readAcross(STEP)).toEqual({ seen: [0, 0], runs: 1 });
  });

  test('nor does a checkpoint of other pages', async () => {
    const sql = `${insert('notes', { text: 'more' })} PRAGMA wal_checkpoint(PASSIVE);`;
    expect(await readAcross(sql)).toEqual({ seen: [0, 0], runs: 1 });
  });

  test.each(['PASSIVE', 'RESTART', 'TRUNCATE'])('a %s checkpoint of its pages makes it read again', async (mode) => {
    const sql = `${STEP} PRAGMA wal_checkpoint(${mode}); ${insert('notes', { text: 'after' })}`;
    expect(await readAcross(sql)).toEqual({ seen: [1, 1], runs: 2 });
  });

  test('a checkpoint costs only the batch that it falls into, however often', async () => {
    const file = newFile();
    const rows = Array.from({ length: 24 }, (_, id) => ({ id, text: 'old'.padEnd(5000) }));
    runSql(file, NOTES + insert('notes', ...rows), WAL);
    const [gathered, taken] = [[], []];
    await inBatches(file, {
      gather(db) {
        const id = taken.length;
        const [{ text }] = db.rows('SELECT text FROM notes WHERE id = ?', [id]);
        if (id % 2 === 1 && !gathered.includes(id))
          runSql(file, `UPDATE notes SET text = 'new' WHERE id = ${id}; PRAGMA wal_checkpoint(TRUNCATE);`, WAL);
        gathered.push(id);
        return text.trim();
      },
      take: (text) => taken.push(text) < rows.length,
    });
    expect(taken).toEqual(rows.map(({ id }) => (id % 2 === 1 ? 'new' : 'old')));
    expect(gathered).toEqual(rows.flatMap(({ id }) => (id % 2 === 1 ? [id, id] : id)));
  });

  test('every read sees one whole commit', async () => {
    const file = newFile();
    const rows = Array.from({ length: 300 }, (_, id) => ({ id, text: '0'.padStart(900) }));
    runSql(file, NOTES + insert('notes', ...rows), WAL);
    const writer = spawn('sqlite3', ['-batch', '-init', '/dev/null', file], { stdio: ['pipe', 'ignore', 'inherit'] });
    onTestFinished(() => writer.kill());
    const seen = [];
    for (let step = 1; step <= 60; step++) {
      const mode = ['PASSIVE', 'RESTART', 'TRUNCATE'][step % 3];
      writer.stdin.write(`UPDATE notes SET text = printf('%900d', ${step}); PRAGMA wal_checkpoint(${mode});\n`);
      seen.push(new Set(await texts(file)));
    }
    writer.stdin.end();
    await once(writer, 'exit');
    expect(seen.filter((values) => values.size !== 1)).toEqual([]);
    expect(Number((await texts(file))[0])).toBe(60);
  });
});

test('a damaged -wal gives exactly the transactions before the damage', async () => {
  const file = newFile();
  runSql(file, `PRAGMA page_size = 512; ${NOTES}`);
  const notes = Array.from({ length: 8 }, (_, index) => String(index).repeat(1 + index * 300));
  const ends = notes.map((text) => {
    runSql(file, insert('notes', { text }), WAL);
    return fs.statSync(`${file}-wal`).size;
  });
  const whole = fs.readFileSync(`${file}-wal`);
  const damage = fc.record({
    at: fc.oneof(fc.nat(60), fc.nat(whole.length - 1), fc.constantFrom(...ends.slice(0, -1))),
    flip: fc.integer({ min: 1, max: 255 }),
    cut: fc.boolean(),
    tail: fc.uint8Array({ maxLength: 1200, size: 'max' }),
  });
  await fc.assert(
    fc.asyncProperty(damage, async ({ at, flip, cut, tail }) => {
      const bytes = Buffer.from(whole);
      bytes[at] ^= flip;
      fs.writeFileSync(`${file}-wal`, cut ? bytes.subarray(0, at) : Buffer.concat([bytes, tail]));
      expect(await texts(file)).toEqual(notes.filter((_, index) => ends[index] <= at));
    }),
    { seed: 7, numRuns: 300 },
  );
});
