import type { Logs, SampleSession } from './meter';
import type { Random } from './random';
import type { Tool } from './story';

const CONTEXT_WINDOW = 258_400;

const marked = (mark: string, text: string) => text.replace(/^(?=.)/gm, mark);

function commandOf(tool: Exclude<Tool, { type: 'edit' }>): string {
  if (tool.type === 'read') return `sed -n 1,400p ${tool.file}`;
  return tool.type === 'run' ? tool.command : `rg -n '${tool.type === 'search' ? tool.pattern : tool.task}' src`;
}

/** A tool call and its output. */
function toolItems(tool: Tool, call_id: string, workdir: string): [object, object] {
  if (tool.type === 'edit') {
    const hunk = marked('-', tool.from) + marked('+', tool.to);
    const input = `*** Begin Patch\n*** Update File: ${tool.file}\n@@\n${hunk}*** End Patch\n`;
    const output = `Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM ${tool.file}\n`;
    return [
      { type: 'custom_tool_call', status: 'completed', call_id, name: 'apply_patch', input },
      { type: 'custom_tool_call_output', call_id, output },
    ];
  }
  const output = `Wall time: 0.3 seconds\nProcess exited with code ${tool.type === 'run' ? tool.exitCode : 0}\nOutput:\n${tool.output}`;
  return [
    {
      type: 'function_call',
      name: 'exec_command',
      arguments: JSON.stringify({ cmd: commandOf(tool), workdir }),
      call_id,
    },
    { type: 'function_call_output', call_id, output },
  ];
}

export function codexLogs(random: Random, { project, branch, title, model, startedAt, beats }: SampleSession): Logs {
  const cwd = project.root;
  const id = random.uuid(startedAt);
  const started = new Date(startedAt).toISOString();
  const lines: object[] = [];
  const write = (at: number, type: string, payload: object) =>
    lines.push({ timestamp: new Date(startedAt + at).toISOString(), type, payload });
  const say = (at: number, role: string, type: string, text: string) =>
    write(at, 'response_item', { type: 'message', role, content: [{ type, text }] });
  const usageOf = (input: number, cached: number, output: number) => ({
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    reasoning_output_tokens: Math.round(output / 3),
    total_tokens: input + output,
  });
  const total = { input: 0, cached: 0, output: 0 };
  let turn_id = '';

  write(0, 'session_meta', {
    id,
    timestamp: started,
    cwd,
    cli_version: '0.139.0',
    source: 'cli',
    model_provider: 'openai',
    git: { branch },
  });
  for (const { step, at, until, usage } of beats) {
    if (step.type === 'prompt') {
      turn_id = random.uuid(startedAt + at);
      write(at, 'event_msg', { type: 'task_started', turn_id, model_context_window: CONTEXT_WINDOW });
      write(at, 'turn_context', { turn_id, cwd, model });
      say(at, 'user', 'input_text', step.text);
      write(at, 'event_msg', { type: 'user_message', message: step.text });
    }
    if (step.type === 'compaction') write(at, 'compacted', { message: step.text });
    if (step.type !== 'call') continue;
    say(at, 'assistant', 'output_text', step.text);
    if (step.tool) {
      const [request, output] = toolItems(step.tool, `call_${random.hex(24)}`, cwd);
      write(at, 'response_item', request);
      write(until, 'response_item', output);
    }
    const input = usage.cached + usage.fresh;
    total.input += input;
    total.cached += usage.cached;
    total.output += usage.output;
    const info = {
      total_token_usage: usageOf(total.input, total.cached, total.output),
      last_token_usage: usageOf(input, usage.cached, usage.output),
      model_context_window: CONTEXT_WINDOW,
    };
    write(until, 'event_msg', { type: 'token_count', info });
    if (!step.tool) write(until, 'event_msg', { type: 'task_complete', turn_id, last_agent_message: step.text });
  }

  const folder = `.codex/sessions/${started.slice(0, 10).replaceAll('-', '/')}`;
  return {
    [`${folder}/rollout-${started.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`]: lines,
    '.codex/session_index.jsonl': [{ id, thread_name: title, updated_at: started }],
  };
}
