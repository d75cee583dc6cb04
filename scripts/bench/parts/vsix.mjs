import fs from 'node:fs';
import path from 'node:path';
import { npm, ROOT } from '../../programs.mjs';
import { atMost, size } from '../table.mjs';

let packaged;

export function vsixFile() {
  packaged ??= npm(['run', '--silent', 'package'], { stdio: ['ignore', 'pipe', 'inherit'] });
  return path.join(ROOT, 'turnmeter.vsix');
}

export const vsix = () => [atMost('The .vsix', fs.statSync(vsixFile()).size, size, { must: 2e6, aim: 1e6 })];
