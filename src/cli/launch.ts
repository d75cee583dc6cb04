#!/usr/bin/env node
// A quarter of a repeat query is compiling the command, so the build leaves bytecode beside the scripts most in use.
import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';
import { entryOf } from '../model/collections';
import { lacksAddresses, restartWithoutTrapHandler } from './restart';

const fromSource = Module.createRequire(__filename);
const loaded = new Map<string, object>();

function fromBytecode(filename: string, bytecode: string): object {
  const source = Module.wrap(fs.readFileSync(filename, 'utf8'));
  const script = new Script(source, { filename, cachedData: fs.readFileSync(bytecode) });
  const module = { exports: {} };
  (script.runInThisContext() as (...scope: unknown[]) => void)(module.exports, load, module, filename, __dirname);
  return module.exports;
}

/** Bytecode serves only the V8 that made it. Any other compiles the source as usual. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return fromSource(name);
  const filename = path.join(__dirname, name);
  const bytecode = filename.replace(/\.js$/, `-${process.versions.v8}.bytecode`);
  return fs.existsSync(bytecode) ? entryOf(loaded, name, () => fromBytecode(filename, bytecode)) : fromSource(name);
}

if (lacksAddresses()) void restartWithoutTrapHandler();
else load('./command.js');
