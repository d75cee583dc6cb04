export const START = Date.parse('2026-11-03T10:00:00Z');

/**
 * Builds a Claude Code log. On the default model a million tokens cost $3 as input, $3.75 written to the cache, $0.30
 * read from it and $15 as output.
 */
export class ClaudeLog {
  records = [];

  constructor(id = 'session', { time = START, model = 'claude-sonnet-4-6', ...common } = {}) {
    Object.assign(this, { id, time, model, key: `claude-code:${id}` });
    this.common = {
      cwd: '/work/shop',
      gitBranch: 'main',
      version: '2.1.358',
      entrypoint: 'cli',
      isSidechain: false,
      ...common,
    };
    this.name = common.agentId ? `${id}/subagents/agent-${common.agentId}` : id;
    this.file = `.claude/projects/-work-shop/${this.name}.jsonl`;
  }

  line(type, fields) {
    const uuid = `${this.name}-${this.records.length}`;
    this.records.push({
      ...this.common,
      type,
      uuid,
      timestamp: new Date((this.time += 1000)).toISOString(),
      sessionId: this.id,
      ...fields,
    });
    return this;
  }

  wait(ms) {
    this.time += ms;
    return this;
  }

  prompt(text = 'Have a look.', fields) {
    return this.line('user', { message: { role: 'user', content: text }, ...fields });
  }

  call({
    input = 1000,
    cacheRead = 0,
    cacheWrite = 0,
    output = 100,
    model = this.model,
    text = 'Done.',
    content,
    usage,
    ...fields
  } = {}) {
    const message = {
      id: `msg_${this.name}_${this.records.length}`,
      model,
      content: content ?? [{ type: 'text', text }],
      stop_reason: content?.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
      usage: {
        input_tokens: input,
        cache_read_input_tokens: cacheRead,
        cache_creation_input_tokens: cacheWrite,
        output_tokens: output,
        ...usage,
      },
    };
    return this.line('assistant', { message, ...fields });
  }

  /** A call that uses one tool, and the result. `error` is the text of a failure. */
  tool(name, input, { result = 'ok', error, toolUseResult, ...call } = {}) {
    const id = `toolu_${this.name}_${this.records.length}`;
    this.call({ ...call, content: [{ type: 'tool_use', id, name, input }] });
    const content = [{ type: 'tool_result', tool_use_id: id, content: error ?? result, is_error: error !== undefined }];
    return this.line('user', { message: { role: 'user', content }, toolUseResult });
  }

  bash(command, { exit = 0, ...options } = {}) {
    return this.tool('Bash', { command }, exit === 0 ? options : { error: `Exit code ${exit}`, ...options });
  }

  edit(file, before, after, options) {
    return this.tool('Edit', { file_path: file, old_string: before, new_string: after }, options);
  }

  compact(trigger = 'manual') {
    this.line('system', { subtype: 'compact_boundary', compactMetadata: { trigger } });
    return this.prompt('A summary.', { isCompactSummary: true });
  }

  /** The agent's running total: `{ model: { input, output, usd, … } }`. */
  total(models, fields) {
    const usage = Object.entries(models).map(
      ([model, { input = 0, cacheRead = 0, cacheWrite = 0, output = 0, usd }]) => [
        model,
        {
          inputTokens: input,
          cacheReadInputTokens: cacheRead,
          cacheCreationInputTokens: cacheWrite,
          outputTokens: output,
          costUSD: usd,
        },
      ],
    );
    this.records.push({ type: 'cost-state', sessionId: this.id, modelUsage: Object.fromEntries(usage), ...fields });
    return this;
  }

  /** A new session that starts with a copy of this one. Older versions don't mark the copies. */
  fork(id, { marked = true } = {}) {
    const fork = new ClaudeLog(id, { time: this.time, model: this.model, ...this.common });
    fork.records = this.records
      .filter(({ uuid }) => uuid)
      .map((record) => ({
        ...(marked && record.type === 'assistant' ? { requestSessionId: this.id } : {}),
        ...record,
        sessionId: id,
      }));
    return fork;
  }

  saveIn(home) {
    home.write(this.file, this.records);
    return this;
  }
}
