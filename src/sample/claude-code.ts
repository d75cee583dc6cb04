import type { Beat, Logs, SampleSession } from './meter';
import type { Random } from './random';
import type { Tool } from './story';

const SUBAGENT_MODEL = 'claude-haiku-4-5-20251001';

function toolUse(tool: Tool, root: string): { name: string; input: object } {
  switch (tool.type) {
    case 'read':
      return { name: 'Read', input: { file_path: `${root}/${tool.file}` } };
    case 'search':
      return { name: 'Grep', input: { pattern: tool.pattern, output_mode: 'content' } };
    case 'run':
      return { name: 'Bash', input: { command: tool.command } };
    case 'edit':
      return { name: 'Edit', input: { file_path: `${root}/${tool.file}`, old_string: tool.from, new_string: tool.to } };
    case 'delegate':
      return { name: 'Agent', input: { description: tool.task, prompt: tool.task, subagent_type: 'Explore' } };
  }
}

function toolResult(tool: Tool): { content: string; is_error?: true } {
  if (tool.type === 'edit') return { content: `${tool.file} has been updated.` };
  const failed = tool.type === 'run' && tool.exitCode !== 0;
  return failed ? { content: `Exit code ${tool.exitCode}\n${tool.output}`, is_error: true } : { content: tool.output };
}

/** Each branch but `main` has a pull request. */
function linksOf({ project, branch }: SampleSession, sessionId: string): object[] {
  const prRepository = project.root.slice(1);
  const prNumber = 101 + project.work.findIndex(([name]) => name === branch);
  const prUrl = `https://git.example.com/${prRepository}/pull/${prNumber}`;
  return branch === 'main' ? [] : [{ type: 'pr-link', sessionId, prNumber, prUrl, prRepository }];
}

export function claudeCodeLogs(random: Random, session: SampleSession): Logs {
  const { root } = session.project;
  const sessionId = random.uuid();
  const base = `.claude/projects/${root.replaceAll('/', '-')}/${sessionId}`;
  const logs: Logs = {};

  function thread(beats: readonly Beat[], model: string, agentId?: string): object[] {
    const lines: object[] = [];
    let parentUuid: string | null = null;
    function write(at: number, type: string, fields: object): void {
      const [uuid, timestamp] = [random.uuid(), new Date(session.startedAt + at).toISOString()];
      const place = { cwd: root, sessionId, version: '2.1.358', gitBranch: session.branch };
      lines.push({ parentUuid, isSidechain: !!agentId, agentId, type, ...fields, uuid, timestamp, ...place });
      parentUuid = uuid;
    }
    const user = (at: number, content: unknown, more = {}) =>
      write(at, 'user', { message: { role: 'user', content }, ...more });

    for (const { step, at, until, usage, inner } of beats) {
      if (step.type === 'prompt') user(at, step.text);
      if (step.type === 'compaction') {
        const compactMetadata = { trigger: 'manual', preTokens: usage.cached + usage.fresh };
        write(at, 'system', { subtype: 'compact_boundary', content: 'Conversation compacted', compactMetadata });
        user(until, step.text, { isCompactSummary: true });
      }
      if (step.type !== 'call') continue;
      const { text, tool } = step;
      const id = `toolu_${random.hex(24)}`;
      const message = {
        model,
        id: `msg_${random.hex(24)}`,
        type: 'message',
        role: 'assistant',
        content: [{ type: 'text', text }, ...(tool ? [{ type: 'tool_use', id, ...toolUse(tool, root) }] : [])],
        stop_reason: tool ? 'tool_use' : 'end_turn',
        usage: {
          input_tokens: 3,
          cache_creation_input_tokens: usage.fresh,
          cache_read_input_tokens: usage.cached,
          output_tokens: usage.output,
        },
      };
      write(at, 'assistant', { message, requestId: `req_${random.hex(24)}` });
      if (tool) user(until, [{ tool_use_id: id, type: 'tool_result', ...toolResult(tool) }]);
      if (tool?.type === 'delegate') {
        const subagent = `a${random.hex(16)}`;
        const log = `${base}/subagents/agent-${subagent}`;
        logs[`${log}.jsonl`] = thread(inner, SUBAGENT_MODEL, subagent);
        logs[`${log}.meta.json`] = [{ agentType: 'Explore', description: tool.task, toolUseId: id }];
      }
    }
    return lines;
  }

  const title = { type: 'ai-title', aiTitle: session.title, sessionId };
  logs[`${base}.jsonl`] = [...thread(session.beats, session.model), title, ...linksOf(session, sessionId)];
  return logs;
}
