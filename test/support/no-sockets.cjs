// Ends its process, from any thread, at the first attempt to open a socket, look a host up or start a program.
const children = require('node:child_process');
const dgram = require('node:dgram');
const dns = require('node:dns');
const fs = require('node:fs');
const net = require('node:net');

function refuse() {
  fs.writeSync(2, 'Refused.');
  process.kill(process.pid, 'SIGKILL');
}

net.Socket.prototype.connect = net.Server.prototype.listen = refuse;
dgram.Socket.prototype.bind = dns.lookup = dns.promises.lookup = refuse;
children.ChildProcess.prototype.spawn = children.spawnSync = children.execSync = children.execFileSync = refuse;
