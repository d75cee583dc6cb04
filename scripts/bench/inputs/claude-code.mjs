import fs from 'node:fs';
import path from 'node:path';
import { appendLines } from './files.mjs';
import { claudeCodeLogs, pastTime, Random, story, stretches, Totals } from './stories.mjs';

/** Claude Code logs each tool's result twice: for the model, and for its own display. */
function withDisplay(record) {
  const result = record.message?.content?.[0];
  return result?.type === 'tool_result' ? { ...record, toolUseResult: { stdout: result.content } } : record;
}

/** Sessions of one prompt and up to five calls, in 200 project folders. */
export function smallSessions(home, count) {
  const random = new Random(1);
  const totals = new Totals();
  for (let i = 0; i < count; i++) {
    const session = story(random, { incidents: [null], startedAt: pastTime(i / count), steps: random.between(2, 6) });
    const project = { ...session.project, root: `${session.project.root}-${i % 67}` };
    totals.add(session.beats);
    for (const [name, records] of Object.entries(claudeCodeLogs(random, { ...session, project })))
      appendLines(path.join(home, name), records.map(withDisplay));
  }
  return totals;
}

/** One session, compacted whenever its context is full, that goes on until it has so many `bytes` or `calls`. */
export function longSession(home, { bytes = Infinity, calls = Infinity, seed = 1, root }) {
  const random = new Random(seed);
  const totals = new Totals();
  const sessionId = random.uuid();
  for (const stretch of stretches(random, pastTime(0), ['compaction', 'subagent'])) {
    const project = { ...stretch.project, ...(root && { root }) };
    const log = `.claude/projects/${project.root.replaceAll('/', '-')}/${sessionId}.jsonl`;
    const endedAt = new Date(stretch.startedAt + stretch.beats.at(-1).until);
    let size = 0;
    totals.add(stretch.beats);
    for (const [name, records] of Object.entries(claudeCodeLogs(random, { ...stretch, project }))) {
      const file = path.join(home, name.replace(/[\da-f-]{36}(?=\.jsonl$|\/subagents)/, sessionId));
      const own = records.map((record) => (record.sessionId ? { ...withDisplay(record), sessionId } : record));
      size = Math.max(size, appendLines(file, own));
      fs.utimesSync(file, endedAt, endedAt);
    }
    if (size >= bytes || totals.calls >= calls) return { ...totals, sessionId, log };
  }
}

export const NEW_CALL_USD = 15;

/** A call made now, which costs so much that no rounding hides it. */
export function newCall(sessionId, cwd) {
  const id = crypto.randomUUID();
  const usage = { input_tokens: 0, output_tokens: 1e6 };
  const message = { id, model: 'claude-sonnet-4-6', content: [{ type: 'text', text: 'Done.' }], usage };
  return { type: 'assistant', uuid: id, sessionId, cwd, timestamp: new Date(), message };
}
