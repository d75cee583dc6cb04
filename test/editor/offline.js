// Through the whole suite, the extension host connects only where a test has told the extension to.
import assert from 'node:assert/strict';
import net from 'node:net';

const { connect } = net.Socket.prototype;
const reached = new Set();
const expected = new Set();

export const expectConnectionTo = (url) => expected.add(new URL(url).host);

net.Socket.prototype.connect = function (...args) {
  const { host, port, path } = args.flat()[0];
  reached.add(path ?? `${host}:${port}`);
  return connect.apply(this, args);
};

after('no other socket was opened', () => assert.deepEqual(reached, expected));
