import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65534;

function program(name) {
  const newest = fs.existsSync(DEBIAN) && fs.readdirSync(DEBIAN).sort((a, b) => b - a)[0];
  return newest ? path.join(DEBIAN, newest, 'bin', name) : name;
}

/** Starts a throwaway PostgreSQL that listens only on a socket in its own folder. */
export function startCluster() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-pg-'));
  const data = path.join(folder, 'data');
  // No variable of the user's, such as PGHOST, may lead to another server.
  const env = { PATH: process.env.PATH, HOME: folder, PGHOST: folder, PGUSER: 'turnmeter', PGDATABASE: 'postgres' };
  // PostgreSQL refuses to run as root.
  const owner = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) fs.chownSync(folder, owner.uid, owner.gid);
  const run = (name, ...args) => execFileSync(program(name), ['-D', data, ...args], { ...owner, env, cwd: folder });

  run('initdb', '--username=turnmeter', '--auth=trust', '--encoding=UTF8', '--no-sync');
  fs.appendFileSync(
    path.join(data, 'postgresql.conf'),
    `listen_addresses = ''\nunix_socket_directories = '${folder}'\nfsync = off\n`,
  );
  run('pg_ctl', '--wait', '--log', path.join(folder, 'log'), 'start');

  return {
    /** Returns the rows that it printed, and throws with the server's message. */
    psql(args, input) {
      const options = ['--no-psqlrc', '--quiet', '--no-align', '--tuples-only', '--set=ON_ERROR_STOP=1'];
      const result = spawnSync(program('psql'), [...options, ...args], { env, input, encoding: 'utf8' });
      if (result.status !== 0) throw new Error(result.stderr);
      return result.stdout.split('\n').flatMap((line) => (line ? [line.split('|')] : []));
    },
    stop() {
      run('pg_ctl', '--wait', '--mode=immediate', 'stop');
      fs.rmSync(folder, { recursive: true });
    },
  };
}
