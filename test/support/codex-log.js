import { START } from './claude-log';

/** Ids sort by time, as Codex's do. */
export const codexId = (order) =>
  `019f${String(order).padStart(4, '0')}-0000-7000-8000-${String(order).padStart(12, '0')}`;

/** Builds a Codex rollout. With `records: false` it has only `token_count` lines, as older versions do. */
export class CodexLog {
  records = [];
  total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };

  constructor(order = 100, { time = START, model = 'gpt-5.4', usageRecords = true, ...meta } = {}) {
    const id = codexId(order);
    Object.assign(this, { order, id, time, model, usageRecords, key: `codex:${id}` });
    this.file = `.codex/sessions/2026/11/03/rollout-2026-11-03T10-00-00-${id}.jsonl`;
    this.line('session_meta', {
      id,
      cwd: '/work/shop',
      cli_version: '0.177.4',
      source: 'cli',
      model_provider: 'openai',
      ...meta,
    });
  }

  line(type, payload) {
    this.records.push({ timestamp: new Date((this.time += 1000)).toISOString(), type, payload });
    return this;
  }

  event = (type, fields) => this.line('event_msg', { type, ...fields });
  item = (type, fields) => this.line('response_item', { type, ...fields });

  prompt(message = 'Have a look.', turn = { turn_id: codexId(++this.order) }) {
    this.event('task_started', turn);
    this.line('turn_context', { model: this.model, cwd: '/work/shop' });
    this.item('message', { role: 'user', content: [{ type: 'input_text', text: message }] });
    return this.event('user_message', { message });
  }

  /** `input` includes `cached`. */
  usage({ input = 1000, cached = 0, output = 100 } = {}) {
    const usage = { input_tokens: input, cached_input_tokens: cached, output_tokens: output };
    this.total = Object.fromEntries(Object.entries(usage).map(([name, count]) => [name, this.total[name] + count]));
    if (this.usageRecords)
      this.line('token_usage_record', {
        response_id: `resp_${this.id}_${this.records.length}`,
        model: this.model,
        usage,
      });
    return this.event('token_count', { info: { total_token_usage: this.total, last_token_usage: usage } });
  }

  reply(usage) {
    return this.item('message', { role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }).usage(usage);
  }

  tool(name, args, output) {
    const call = { call_id: `call_${this.id}_${this.records.length}` };
    return this.item('function_call', { name, arguments: JSON.stringify(args), ...call })
      .usage()
      .item('function_call_output', { output, ...call });
  }

  command(cmd, exit = 0, output = '') {
    return this.tool(
      'exec_command',
      { cmd },
      `Chunk ID: ${this.records.length}\nProcess exited with code ${exit}\nOutput:\n${output}`,
    );
  }

  /** A script, the events logged while it ran, and what it printed. */
  script(input, { events = [], status = 'completed', printed = [] } = {}) {
    const call = { call_id: `call_${this.id}_${this.records.length}` };
    this.item('custom_tool_call', { name: 'exec', input, ...call }).usage();
    for (const item of events) this.event('item_completed', { item: { id: `exec-${this.records.length}`, ...item } });
    const output = [`Script ${status}\nOutput:\n`, ...printed].map((text) => ({ type: 'input_text', text }));
    return this.item('custom_tool_call_output', { output, ...call });
  }

  /** Starts with a copy of another log's lines, under new times, and goes on from its total. */
  copy(parent) {
    for (const { type, payload } of parent.records) this.line(type, payload);
    return Object.assign(this, { total: parent.total });
  }

  saveIn(home) {
    home.write(this.file, this.records);
    return this;
  }
}
