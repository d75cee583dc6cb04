// A made-up team. Each person's history is copies of the given sessions, with ids and times of their own.
import fs from 'node:fs';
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

/** Yields each person's export, as its text. Each has at least `calls` calls. */
export function* teamExports({ head, sessions }, people, calls) {
  let taken = 0;
  for (let person = 1; person <= people; person++) {
    const lines = [head];
    for (let own = 0; own < calls; taken++) {
      const session = sessions[taken % sessions.length];
      lines.push(JSON.stringify(copyOf(session, `person-${person}`, Math.floor(taken / sessions.length))));
      own += callsIn(session);
    }
    const checksum = lines.reduce((sum, line) => crc32(line, sum), 0);
    yield [...lines, JSON.stringify({ table: 'end', lines: lines.length, checksum }), ''].join('\n');
  }
}
