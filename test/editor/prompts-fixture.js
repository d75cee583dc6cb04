import fs from 'node:fs';
import path from 'node:path';

/** What the fixture's language models have been sent. */
export function modelRequests(home) {
  const file = path.join(home, 'model-requests.jsonl');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse) : [];
}
