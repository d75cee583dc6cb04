// Two machines save, forget and copy their stores to each other in any order, while their logs come and go.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { idOf } from '../../../src/io/hash';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';
import { changeReader, copyStore } from '../../support/stores';

afterEach(() => vi.restoreAllMocks());

const machine = fc.nat(1);
const slot = fc.nat(2);
const weighted = (weight, kind, fields) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
const step = fc.oneof(
  weighted(5, 'work', { machine, slot, saves: fc.constantFrom(1, 1, 2, 8) }),
  weighted(1, 'touch', { machine, slot }),
  weighted(1, 'trim', { machine, slot }),
  weighted(2, 'expire', { machine, slot }),
  weighted(2, 'forget', { machine, slot }),
  weighted(4, 'copy', { machine, picks: fc.array(fc.boolean(), { minLength: 7, maxLength: 7 }) }),
  weighted(2, 'rollBack', { machine, age: fc.nat(20) }),
  weighted(1, 'upgrade', {}),
);

/** Each call has an input of its own power of two, so a session's input says exactly which of them history holds. */
class World {
  homes = [scratchHome(), scratchHome()];
  manifests = [[], []];
  /** The session at work in each slot of each machine. */
  live = [[], []];
  sessions = [];
  upgrades = 0;
  now = Date.parse('2026-11-03T10:00:00Z');

  async look(machine) {
    const home = this.homes[machine];
    const engine = await home.engine({ now: this.now });
    const file = path.join(home.store, 'manifest.json');
    if (fs.existsSync(file)) this.manifests[machine].push(fs.readFileSync(file));
    return engine;
  }

  async work({ machine, slot, saves }) {
    if (!this.live[machine][slot] || this.live[machine][slot].made + saves > 30) {
      const log = new ClaudeLog(`s${this.sessions.length}`, { time: this.now });
      this.live[machine][slot] = { log, machine, made: 0, input: 0, words: `secret${this.sessions.length}x` };
      this.sessions.push(this.live[machine][slot]);
    }
    const session = this.live[machine][slot];
    for (let i = 0; i < saves; i++) {
      const input = 2 ** session.made++;
      session.log.time = this.now;
      session.log.prompt(session.made === 1 ? session.words : 'Go on').call({ input });
      this.homes[machine].append(session.log.file, session.log.records.slice(-2));
      this.now = session.log.time;
      session.input += input;
      await this.look(machine);
    }
  }

  async touch({ machine, slot }) {
    if (this.live[machine][slot]) this.homes[machine].append(this.live[machine][slot].log.file, '');
    await this.look(machine);
  }

  /** The agent rewrites a log with only its last turn. */
  async trim({ machine, slot }) {
    const log = this.live[machine][slot]?.log;
    if (log) this.homes[machine].write(log.file, log.records.slice(-2));
  }

  async expire({ machine, slot }) {
    if (this.live[machine][slot]) this.homes[machine].remove(this.live[machine][slot].log.file);
    this.live[machine][slot] = null;
  }

  /** Of either machine's sessions, also those that this store has only a part of. */
  async forget({ machine, slot }) {
    const engine = await this.look(machine);
    const held = this.sessions.filter(({ log }) => engine.history.rollups.has(log.key));
    const session = held[slot % held.length];
    if (!session) return;
    await engine.ask('forget', { sessions: [session.log.key] });
    Object.assign(session, { input: 0, isForgotten: true });
  }

  async copy({ machine, picks }) {
    let turn = 0;
    copyStore(this.homes[1 - machine], this.homes[machine], () => picks[turn++ % picks.length]);
    await this.expectNoneTooMany(machine);
  }

  async rollBack({ machine, age }) {
    const old = this.manifests[machine].at(-1 - (age % this.manifests[machine].length));
    if (old) fs.writeFileSync(path.join(this.homes[machine].store, 'manifest.json'), old);
    await this.expectNoneTooMany(machine);
  }

  /** Every call gets another id. */
  async upgrade() {
    const version = ++this.upgrades;
    await changeReader(version, (call) => ({ ...call, id: idOf(call.id, `version ${version}`) }));
  }

  async figuresAt(machine) {
    const { sessions } = await (await this.look(machine)).ask('sessions', {});
    return Object.fromEntries(
      sessions.map(({ key, metrics }) => [key, { input: metrics.inputTokens, calls: metrics.assistantMessages }]),
    );
  }

  /** A store may lack the other's calls for now, but never its own, and it has none twice. */
  async expectNoneTooMany(machine) {
    const figures = await this.figuresAt(machine);
    for (const { input, calls } of Object.values(figures)) expect(calls).toBe(callsIn(input));
    for (const { log, input } of this.sessions.filter((session) => session.machine === machine))
      expect((figures[log.key]?.input ?? 0) & input).toBe(input);
  }
}

const callsIn = (input) => input.toString(2).replaceAll('0', '').length;

test('no call is lost, doubled or brought back', { timeout: 120_000 }, async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 24 }), async (steps) => {
      vi.restoreAllMocks();
      const world = new World();
      for (const one of steps) await world[one.kind](one);

      const kept = world.sessions.filter(({ input }) => input > 0);
      const expected = Object.fromEntries(kept.map(({ log, input }) => [log.key, { input, calls: callsIn(input) }]));
      for (const machine of [0, 1]) {
        const home = world.homes[machine];
        copyStore(world.homes[1 - machine], home);
        expect(await world.figuresAt(machine)).toEqual(expected);
        expect((await home.ask('doctor')).store.problems).toEqual([]);
        const text = world.sessions.length > 0 ? storeText(home) : '';
        expect(world.sessions.filter(({ isForgotten, words }) => isForgotten && text.includes(words))).toEqual([]);
      }
    }),
    { numRuns: 12 },
  );
});
