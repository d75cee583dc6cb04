import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';

/**
 * Options for `useEditor` that imitate another editor. `preludes` has code to run first, by the name of a script in
 * `dist`. Each extension has its own copy of the API, so only code inside Turnmeter can take parts of it away.
 */
export function imitating(preludes) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter.turnmeter-'));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  for (const name of ['package.json', 'dist', 'media'])
    fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
  for (const [name, code] of Object.entries(preludes)) {
    const file = path.join(folder, 'dist', name);
    fs.writeFileSync(file, `'use strict'; { ${code} }\n${fs.readFileSync(file, 'utf8')}`);
  }
  return { vsix: undefined, extensions: [folder] };
}
