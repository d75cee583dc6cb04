#!/usr/bin/env node
// A quarter of a repeat query is compiling the command, so the build leaves its bytecode beside it.
import fs from 'node:fs';
import Module from 'node:module';
import path from 'node:path';
import { Script } from 'node:vm';

const filename = path.join(__dirname, 'command.js');
// Bytecode serves only the V8 that made it. Any other compiles the source as usual.
const bytecode = path.join(__dirname, `command-${process.versions.v8}.bytecode`);

const script = new Script(Module.wrap(fs.readFileSync(filename, 'utf8')), {
  filename,
  cachedData: fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined,
});
(script.runInThisContext() as (...scope: unknown[]) => void)({}, require, {}, filename, __dirname);
