import path from 'node:path';
import { expect, test } from 'vitest';
import { lanesOf } from '../../../src/ingest/read-jobs';

const jobOf = ([file, modifiedAt, bytes = 1, agent = 'claude-code']) => ({
  source: { path: path.normalize(file), modifiedAt, agent },
  bytes,
});

test("each agent's logs go large ones first, then newest first, with a session's subagents after it", () => {
  const jobs = [
    ['shop/a/subagents/1.jsonl', 9],
    ['shop/a.jsonl', 3],
    ['shop/ab.jsonl', 5],
    ['blog/c.jsonl', 4],
    ['blog/large.jsonl', 1, 500],
    ['rollout.jsonl', 2, 1, 'codex'],
  ].map(jobOf);
  expect(lanesOf(jobs, 505).map((lane) => lane.map(({ source }) => path.basename(source.path, '.jsonl')))).toEqual([
    ['large', 'ab', 'c', 'a', '1'],
    ['rollout'],
  ]);
});
