// A throwaway Trino cluster on this machine, for the tests and the benchmark: a coordinator and two workers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { installFromCondaForge, ROOT } from './programs.mjs';

const TRINO_VERSION = '434';
const PREFIX = path.join(ROOT, '.cache/trino');
const SERVER = path.join(PREFIX, 'opt/trino-server');
const WAREHOUSE = path.join(ROOT, 'warehouse');
const LOOPBACK = '127.0.0.1';
const NODES = ['coordinator', 'worker-1', 'worker-2'];
/** The second has `to_char`. Trino's others would only slow the start. */
const PLUGINS = ['hive', 'teradata-functions'];
const MOST_START_MS = 600_000;

/** Paths from warehouse/. */
export const TEAM_QUERIES = ['queries', 'trino/queries'].flatMap((folder) =>
  fs.readdirSync(path.join(WAREHOUSE, folder)).map((name) => `${folder}/${name}`),
);

const warehouseFile = (name) => fs.readFileSync(path.join(WAREHOUSE, name), 'utf8');

export function installTrino() {
  if (!fs.existsSync(SERVER)) installFromCondaForge(`trino-server=${TRINO_VERSION}`, PREFIX, '1.4 GB');
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const properties = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** Trino's own launcher needs Python, so this starts Java itself. */
function startNode(folder, name, { port, coordinator, heapMb }) {
  const home = path.join(folder, name);
  const isCoordinator = name === 'coordinator';
  fs.mkdirSync(path.join(home, 'etc/catalog'), { recursive: true });
  fs.writeFileSync(
    path.join(home, 'etc/config.properties'),
    properties({
      coordinator: isCoordinator,
      'discovery.uri': coordinator,
      'http-server.http.port': port,
      'node.environment': 'test',
      'node.id': name,
      'node.internal-address': LOOPBACK,
      'node.bind-ip': LOOPBACK,
      'plugin.dir': path.join(folder, 'plugins'),
      'query.max-memory-per-node': `${heapMb * 0.65}MB`,
      ...(isCoordinator && { 'node-scheduler.include-coordinator': false }),
    }),
  );
  fs.writeFileSync(
    path.join(home, 'etc/catalog/hive.properties'),
    warehouseFile('trino/hive.properties').replace('METASTORE', pathToFileURL(path.join(folder, 'metastore')).href),
  );
  const log = fs.openSync(path.join(home, 'log'), 'w');
  const options = [
    `-Xmx${heapMb}m`,
    '-Dfile.encoding=UTF-8',
    '-Djdk.attach.allowAttachSelf=true',
    '-Dconfig=etc/config.properties',
  ];
  const main = ['-cp', path.join(SERVER, 'lib/*'), 'io.trino.server.TrinoServer'];
  // With no variable of the user's, such as a cloud's keys or a proxy.
  const node = spawn(path.join(PREFIX, 'bin/java'), [...options, ...main], {
    cwd: home,
    env: { LANG: 'C.UTF-8' },
    stdio: ['ignore', log, log],
  });
  fs.closeSync(log);
  return node;
}

export class Cluster {
  constructor(address) {
    this.address = address;
  }

  /** One statement's rows. It throws with the server's message. */
  async ask(sql) {
    const headers = { 'X-Trino-User': 'turnmeter', 'X-Trino-Catalog': 'hive', 'X-Trino-Schema': 'turnmeter' };
    const rows = [];
    let response = await fetch(`${this.address}/v1/statement`, { method: 'POST', headers, body: sql });
    for (;;) {
      const { error, data = [], nextUri } = await response.json();
      if (error) throw new Error(error.message);
      for (const row of data) rows.push(row);
      if (!nextUri) return rows;
      response = await fetch(nextUri, { headers });
    }
  }

  /** Runs a file of warehouse/, and returns the rows of its last statement. `folder` is the shared folder. */
  async run(name, folder = '') {
    const script = warehouseFile(name).replaceAll('FOLDER', () => `file://${folder}`);
    let rows;
    for (const statement of script.split(/;$/m).filter((text) => text.trim())) rows = await this.ask(statement);
    return rows;
  }

  async isReady() {
    const active = await this.ask("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'").catch(() => []);
    return active.length === NODES.length;
  }
}

/** Resolves to `{ cluster, stop }` once all nodes are ready. They listen on this machine's loopback address alone. */
export async function startTrino({ heapMb = 1500 } = {}) {
  installTrino();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-trino-'));
  fs.mkdirSync(path.join(folder, 'plugins'));
  for (const name of PLUGINS) fs.symlinkSync(path.join(SERVER, 'plugin', name), path.join(folder, 'plugins', name));
  const ports = await freePorts(NODES.length);
  const coordinator = `http://${LOOPBACK}:${ports[0]}`;
  const nodes = NODES.map((name, i) => startNode(folder, name, { port: ports[i], coordinator, heapMb }));
  const ended = Promise.allSettled(nodes.map((node) => once(node, 'exit')));
  const kill = () => nodes.forEach((node) => node.kill('SIGKILL'));
  process.once('exit', kill);

  async function stop() {
    kill();
    await ended;
    fs.rmSync(folder, { recursive: true });
  }

  const cluster = new Cluster(coordinator);
  const deadline = Date.now() + MOST_START_MS;
  while (!(await cluster.isReady())) {
    const failed = NODES.find((_, i) => nodes[i].exitCode !== null || nodes[i].signalCode !== null);
    if (failed || Date.now() > deadline) {
      const log = fs.readFileSync(path.join(folder, failed ?? 'coordinator', 'log'), 'utf8');
      await stop();
      throw new Error(`Trino did not start. Its log ends:\n${log.slice(-4000)}`);
    }
    await sleep(1000);
  }
  return { cluster, stop };
}
