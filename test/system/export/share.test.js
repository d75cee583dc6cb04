// Each of three machines has its own copy of the folder, and a sync tool that does its worst carries files between them.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leaveFolder, writeRound } from '../../../src/engine/sharing';
import { scratchFolder } from '../../support/home.js';
import { like } from '../../support/portability.js';
import { machineOn, monthFilesIn, sessionLog } from '../../support/sharing.js';

const PEOPLE = ['Ann', 'Ann', 'Bob'];
const KINDS = 'work work work resume write read sync catchUp catchUp half half old conflict forget toggle'.split(' ');

const steps = fc.array(fc.record({ kind: fc.constantFrom(...KINDS), who: fc.nat(2), pick: fc.nat(999) }), {
  minLength: 40,
  maxLength: 60,
});

function put(file, bytes) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, bytes);
}

class Team {
  /** Every version of every file that was ever written. */
  versions = [];
  /** The sessions that have been forgotten, or whose machine has stopped sharing at some time. */
  mayShrink = new Set();
  made = 0;

  machines = PEOPLE.map((person) => {
    const folder = scratchFolder();
    return { ...machineOn(folder, person), folder, logs: [], calls: new Map(), isOn: true };
  });

  async start() {
    for (const machine of this.machines) {
      await machine.join();
      machine.id = fs.readdirSync(path.join(machine.folder, 'machines'))[0];
    }
  }

  filesOf = ({ folder, id }) =>
    monthFilesIn(folder).flatMap((name) =>
      name.includes(id) ? { name, bytes: fs.readFileSync(path.join(folder, name)) } : [],
    );

  addCall(machine, log) {
    log.saveIn(machine);
    machine.calls.set(log.id, (machine.calls.get(log.id) ?? 0) + 1);
  }

  work(machine, pick) {
    machine.logs.push(sessionLog(`s${this.made++}`, { monthsAgo: pick % 2 }));
    this.addCall(machine, machine.logs.at(-1));
  }

  resume(machine, pick) {
    const log = machine.logs[pick % machine.logs.length];
    if (log) this.addCall(machine, log.prompt('Go on.').call({ output: pick }));
  }

  async forget(machine, pick) {
    const [log] = machine.logs.splice(pick % machine.logs.length, 1);
    if (!log) return;
    await machine.forget(log.id);
    machine.calls.delete(log.id);
    this.mayShrink.add(log.id);
  }

  async toggle(machine) {
    if (machine.isOn) await leaveFolder((await machine.engine()).ask);
    else await machine.join();
    machine.isOn = !machine.isOn;
    for (const { id } of machine.logs) this.mayShrink.add(id);
  }

  async write(machine) {
    await writeRound((await machine.engine()).ask);
    const isNew = ({ bytes }) => !this.versions.some((version) => version.bytes.equals(bytes));
    this.versions.push(...this.filesOf(machine).filter(isNew));
  }

  /** Only what its own machine withdrew may leave a history, or lose calls. */
  async read(machine) {
    const callsBySession = async () =>
      new Map((await machine.ask('sessions')).sessions.map(({ id, metrics }) => [id, metrics.assistantMessages]));
    const before = await callsBySession();
    await machine.round({ writes: false });
    const after = await callsBySession();
    for (const [id, calls] of before) if (!this.mayShrink.has(id)) expect(after.get(id)).toBeGreaterThanOrEqual(calls);
  }

  sync(machine) {
    for (const other of this.machines.filter((one) => one !== machine))
      for (const { name, bytes } of this.filesOf(other)) put(path.join(machine.folder, name), bytes);
  }

  async catchUp(machine) {
    for (const other of this.machines) await this.write(other);
    this.sync(machine);
    await this.read(machine);
  }

  /** Also over the machine's own files. It reads before the sync tool can put that right. */
  async deliver(machine, pick, change) {
    const version = this.versions[pick % this.versions.length];
    if (!version) return;
    const { name, bytes } = { ...version, ...change(version) };
    put(path.join(machine.folder, name), bytes);
    await this.read(machine);
  }

  half = (machine, pick) => this.deliver(machine, pick, ({ bytes }) => ({ bytes: bytes.subarray(0, pick * 3) }));
  /** A backup of the folder is restored in part, after the machine has read the latest files. */
  async old(machine, pick) {
    await this.catchUp(machine);
    for (const { name, bytes } of this.versions.filter((_, i) => (pick + i) % 3 === 0).reverse())
      put(path.join(machine.folder, name), bytes);
    await this.read(machine);
  }

  conflict = (machine, pick) => this.deliver(machine, pick, ({ name }) => ({ name: name.replace('.', ' (1).') }));

  async settle() {
    for (const machine of this.machines) await (machine.isOn ? this.write(machine) : this.toggle(machine));
    for (const machine of this.machines) this.sync(machine);
    for (const machine of this.machines) await this.read(machine);
  }
}

test('three stores end with equal totals, after any order of writes, reads, forgets and half-copied files', async () => {
  const property = fc.asyncProperty(steps, async (script) => {
    const team = new Team();
    await team.start();
    for (const { kind, who, pick } of script) await team[kind](team.machines[who], pick);
    await team.settle();

    const calls = team.machines.flatMap((machine) => [...machine.calls.values()]);
    const [first, ...others] = await Promise.all(team.machines.map((machine) => machine.totals()));
    expect(first).toMatchObject({ sessions: calls.length, calls: calls.reduce((sum, count) => sum + count, 0) });
    expect(others).toEqual([like(first), like(first)]);
    for (const { folder } of team.machines) expect(fs.readdirSync(path.join(folder, 'machines'))).toHaveLength(3);
  });
  await fc.assert(property, { seed: 22, numRuns: 8, unbiased: true, endOnFailure: true });
}, 120_000);
