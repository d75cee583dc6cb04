// A made-up team. Each person's history is copies of the given sessions, with ids and times of their own.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';

const ID_FIELDS = ['id', 'call', 'toolCall', 'wrapper', 'target', 'spawnedBy', 'checkpoint'];
const TIME_STEP_MS = 3_601_000;

/** The head of a JSON Lines export, and its sessions' facts. */
export function readSessions(file) {
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const sessions = lines.filter((line) => line.startsWith('{"table":"facts",')).map((line) => JSON.parse(line));
  return { head: lines[0], sessions };
}

function copyOf(session, person, copy) {
  const facts = session.facts.map((fact) => {
    const own = { ...fact, time: fact.time && fact.time - copy * TIME_STEP_MS };
    for (const name of ID_FIELDS) if (name in own) own[name] = Math.abs(own[name] - copy);
    if (own.parent) own.parent += `-${copy}`;
    return own;
  });
  return { ...session, id: `${session.id}-${copy}`, person, facts };
}

const callsIn = ({ facts }) => facts.filter(({ type, inherited }) => type === 'call' && !inherited).length;

/** Yields each person's sessions, which have at least `calls` calls. */
function* teamOf(sessions, people, calls) {
  // The first copy would have the same calls as the given sessions.
  let taken = sessions.length;
  for (let person = 1; person <= people; person++) {
    const copies = [];
    for (let own = 0; own < calls; taken++) {
      const session = sessions[taken % sessions.length];
      copies.push(copyOf(session, `person-${person}`, Math.floor(taken / sessions.length)));
      own += callsIn(session);
    }
    yield copies;
  }
}

function exportText(head, sessions) {
  const lines = [head, ...sessions.map((session) => JSON.stringify(session))];
  const checksum = lines.reduce((sum, line) => crc32(line, sum), 0);
  return [...lines, JSON.stringify({ table: 'end', lines: lines.length, checksum }), ''].join('\n');
}

/** Yields each person's export, as its text. */
export function* teamExports({ head, sessions }, people, calls) {
  for (const own of teamOf(sessions, people, calls)) yield exportText(head, own);
}

const monthOf = ({ facts }) => new Date(facts.find(({ time }) => time > 0)?.time ?? 0).toISOString().slice(0, 7);

/** Gives each person a machine in a shared folder. Its files hold only the facts, which is all that a round reads. */
export function writeSharedTeam(folder, { head, sessions }, people, calls) {
  for (const own of teamOf(sessions, people, calls)) {
    const machine = randomBytes(8).toString('hex');
    fs.mkdirSync(path.join(folder, 'machines', machine), { recursive: true });
    for (const month of new Set(own.map(monthOf))) {
      const shared = JSON.stringify({ ...JSON.parse(head), machine, month, person: own[0].person, number: 1 });
      const ofMonth = own.filter((session) => monthOf(session) === month);
      fs.writeFileSync(path.join(folder, 'machines', machine, `${month}.jsonl`), exportText(shared, ofMonth));
    }
  }
}
