// What a tool call does, in terms that hold for every agent. For shell commands, see shell-intent.ts.
import type { ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';

const MCP = 'mcp__';
const NONE: readonly string[] = [];

export const intentOf = (known: Partial<ToolIntent>): ToolIntent => ({
  role: known.role ?? 'other',
  action: known.action ?? 'other',
  verb: null,
  subject: known.subject ?? null,
  reads: known.reads ?? NONE,
  writes: known.writes ?? NONE,
  runs: known.runs ?? NONE,
  searched: known.searched ?? NONE,
  searches: known.searches ?? false,
  yields: known.yields ?? null,
  answersWithStatus: false,
  statusLost: false,
  commits: false,
  waitMs: known.waitMs ?? null,
});

export const pathsOf = (path: string | undefined, cwd: string | null) => (path ? [resolvePath(path, cwd)] : NONE);

const NAME = /^(?=.{1,100}$)\S+(?: \S+){0,2}$/;

/** A model sometimes writes its request where a name belongs. */
const onlyName = (text: string | undefined) => (NAME.test(text ?? '') ? text : undefined);

export const intents = {
  other: () => intentOf({}),
  read: (path: string | undefined, cwd: string | null) =>
    intentOf({ role: 'read', action: 'look', reads: pathsOf(path, cwd) }),
  list: () => intentOf({ role: 'read', action: 'look' }),
  search: (yields: ToolIntent['yields'], path?: string, cwd: string | null = null) =>
    intentOf({ role: 'search', action: 'look', searches: true, yields, searched: pathsOf(path, cwd) }),
  /** The paths are resolved already. */
  edit: (writes: readonly string[]) => intentOf({ role: 'edit', action: 'edit', writes }),
  fetch: () => intentOf({ role: 'fetch', action: 'look' }),
  skill: (subject: string | undefined) => intentOf({ role: 'skill', subject: onlyName(subject) }),
  subagent: (subject: string | undefined) => intentOf({ role: 'subagent', subject: onlyName(subject) }),
  wait: (waitMs?: number) => intentOf({ role: 'wait', waitMs }),
  mcp: (subject: string | undefined) => intentOf({ role: 'mcp', subject, yields: 'rows' }),
};

/** The server in a name such as `mcp__tickets__get_ticket`. */
export function mcpServerOf(name: string): string | undefined {
  if (!name.startsWith(MCP)) return undefined;
  const end = name.indexOf('__', MCP.length);
  return name.slice(MCP.length, end < 0 ? undefined : end);
}

/** For a tool that is not among an agent's own. */
export function mcpOrOther(name: string): ToolIntent {
  const server = mcpServerOf(name);
  return server === undefined ? intents.other() : intents.mcp(server);
}
