// Copilot CLI's `session-store.db`, without the sessions' event logs. Most of it is the tools' output.
import path from 'node:path';
import { insert } from '../../../test/support/sqlite.js';
import { CHAT_MODEL } from './copilot-chat.mjs';
import { fillDatabase } from './files.mjs';
import { inputOf, outputOf, turnsOf, UNCACHED } from './stories.mjs';

const ROW = 'id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, turn_index INTEGER';
const SCHEMA = `
  CREATE TABLE sessions (id TEXT PRIMARY KEY, cwd TEXT, repository TEXT, host_type TEXT, branch TEXT, summary TEXT,
    created_at TEXT, updated_at TEXT);
  CREATE TABLE turns (${ROW}, user_message TEXT, assistant_response TEXT, timestamp TEXT, UNIQUE(session_id, turn_index));
  CREATE TABLE forge_trajectory_events (${ROW}, event_type TEXT NOT NULL, command TEXT, output TEXT, created_at TEXT);
  CREATE TABLE assistant_usage_events (${ROW}, agent_id TEXT, parent_tool_call_id TEXT, model TEXT NOT NULL,
    input_tokens INTEGER, output_tokens INTEGER, cache_read_tokens INTEGER, cache_write_tokens INTEGER,
    reasoning_tokens INTEGER, total_nano_aiu INTEGER, request_multiplier REAL, duration_ms INTEGER, initiator TEXT,
    reasoning_effort TEXT, finish_reason TEXT, token_details_json TEXT, created_at TEXT);
  CREATE INDEX idx_assistant_usage_events_session ON assistant_usage_events(session_id, id);`;

/** Billionths of a credit for each token. */
const RATES = { input: 300_000, cache_read: 30_000, cache_write: 375_000, output: 1_500_000 };

function usageColumns(usage) {
  const counts = { input: UNCACHED, cache_read: usage.cached, cache_write: usage.fresh, output: usage.output };
  const details = Object.entries(counts).map(([tokenType, tokenCount]) => ({
    batchSize: 1e6,
    costPerBatch: RATES[tokenType] * 1e6,
    tokenCount,
    tokenType,
  }));
  return {
    model: CHAT_MODEL,
    input_tokens: inputOf(usage),
    output_tokens: usage.output,
    cache_read_tokens: usage.cached,
    cache_write_tokens: usage.fresh,
    reasoning_tokens: 0,
    total_nano_aiu: details.reduce((sum, { tokenType, tokenCount }) => sum + RATES[tokenType] * tokenCount, 0),
    reasoning_effort: 'medium',
    token_details_json: details,
  };
}

function sqlOf(random, { project, branch, title, startedAt, beats }) {
  const id = random.uuid();
  const iso = (at) => new Date(startedAt + at).toISOString();
  const turns = turnsOf(beats).flatMap(({ prompt, calls }, turn_index) => {
    const place = { session_id: id, turn_index };
    const rows = calls.map(({ step: { tool }, at, usage }, i) => {
      const row = { ...place, created_at: iso(at) };
      const how = { initiator: i === 0 ? 'user' : 'agent', finish_reason: tool ? 'tool_calls' : 'stop' };
      const events = tool ? [{ ...row, event_type: tool.type, command: tool.command, output: outputOf(tool) }] : [];
      return (
        insert('assistant_usage_events', { ...row, ...how, ...usageColumns(usage) }) +
        insert('forge_trajectory_events', ...events)
      );
    });
    const texts = { user_message: prompt.step.text, assistant_response: calls.at(-1).step.text };
    return [...rows, insert('turns', { ...place, ...texts, timestamp: iso(calls.at(-1).until) })];
  });
  const times = { created_at: iso(0), updated_at: iso(beats.at(-1).until) };
  return insert('sessions', { id, cwd: project.root, branch, summary: title, ...times }) + turns.join('');
}

export const copilotStore = (home, bytes) =>
  fillDatabase(path.join(home, '.copilot/session-store.db'), bytes, SCHEMA, sqlOf);
