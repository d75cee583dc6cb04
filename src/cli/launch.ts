#!/usr/bin/env node
// A quarter of a repeat query is compiling the command, so the build leaves its bytecode beside it, and that of its threads.
import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { isMainThread } from 'node:worker_threads';

const name = isMainThread ? 'command' : 'worker';
const filename = path.join(__dirname, `${name}.js`);
// Bytecode serves only the V8 that made it. Any other compiles the source as usual.
const bytecode = path.join(__dirname, `${name}-${process.versions.v8}.bytecode`);

const script = new Script(Module.wrap(fs.readFileSync(filename, 'utf8')), {
  filename,
  cachedData: fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined,
});
(script.runInThisContext() as (...scope: unknown[]) => void)({}, require, {}, filename, __dirname);
