import fs from 'node:fs';
import path from 'node:path';

export const DAY_MS = 24 * 60 * 60_000;

/** Holds everything that the editor could mistake for an icon, a link or markup. */
export const ODD_TITLE = '$(zap) [run](command:turnmeter.doctor) <b>bold</b> **x** https://example.com';

function append(file, records) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

const DATA_FOLDERS = { darwin: 'Library/Application Support/turnmeter', win32: 'AppData/Local/turnmeter/Data' };

export const storeIn = (home) => path.join(home, DATA_FOLDERS[process.platform] ?? '.local/share/turnmeter');

/** Writes the settings that the editor shares with the command line. */
export function shareSettings(home, settings) {
  fs.mkdirSync(storeIn(home), { recursive: true });
  fs.writeFileSync(path.join(storeIn(home), 'turnmeter.json'), JSON.stringify(settings, null, 2));
}

/** A Claude Code session that can grow. Each call costs $0.45: 100,000 tokens at $3 a million, and 10,000 at $15. */
export function claudeSession(home, { id, cwd, title, ago = 60_000, model = 'claude-sonnet-4-6' }) {
  const file = path.join(home, '.claude/projects/project', `${id}.jsonl`);
  let count = 0;
  function write(type, message) {
    const timestamp = new Date(Date.now() - ago + ++count).toISOString();
    append(file, [{ type, message, uuid: `${id}-${count}`, timestamp, cwd, sessionId: id, version: '2.1.358' }]);
  }
  function call(content = { type: 'text', text: 'Done.' }, tokens = {}) {
    const usage = {
      input_tokens: 100_000,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 10_000,
      ...tokens,
    };
    write('assistant', {
      id: `msg_${id}_${count}`,
      role: 'assistant',
      model,
      content: [content],
      usage,
    });
  }
  function failingCall() {
    const tool = `toolu_${id}_${count}`;
    call({ type: 'tool_use', id: tool, name: 'Bash', input: { command: 'npm test' } });
    write('user', {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: tool, is_error: true, content: 'Exit code 1' }],
    });
  }
  write('user', { role: 'user', content: 'Please have a look.' });
  append(file, [{ type: 'ai-title', aiTitle: title, sessionId: id }]);
  return { file, call, failingCall };
}

/** One call for $0.40: 100,000 tokens at $2.50 a million, and 10,000 at $15. */
function codexSession(home, { id, cwd, title, ago }) {
  const timestamp = new Date(Date.now() - ago).toISOString();
  const usage = { input_tokens: 100_000, cached_input_tokens: 0, output_tokens: 10_000, total_tokens: 110_000 };
  append(
    path.join(home, `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`),
    [
      ['session_meta', { id, timestamp, cwd, cli_version: '0.139.0', source: 'cli', model_provider: 'openai' }],
      ['turn_context', { cwd, model: 'gpt-5.4' }],
      ['event_msg', { type: 'user_message', message: title }],
      ['event_msg', { type: 'token_count', info: { total_token_usage: usage, last_token_usage: usage } }],
    ].map(([type, payload]) => ({ timestamp, type, payload })),
  );
}

/** Today in the workspace, $1.80 with a retry loop of $1.35. Elsewhere, $0.45 three days ago and $0.40 ten days ago. */
export function writeLogs({ home, workspace }) {
  const current = claudeSession(home, { id: 'checkout', cwd: workspace, title: 'Fix the checkout' });
  for (let attempt = 0; attempt < 3; attempt++) current.failingCall();
  current.call();

  const cwd = path.join(home, 'blog');
  claudeSession(home, { id: 'odd', cwd, title: ODD_TITLE, ago: 3 * DAY_MS }).call();
  codexSession(home, { id: '019a0000-0000-7000-8000-000000000001', cwd, title: 'Add a feed', ago: 10 * DAY_MS });
  return current;
}
