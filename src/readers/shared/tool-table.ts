// A reader lists its agent's tools in a table, which says what each does and which argument names its file or subject.

import type { ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import type { Arguments } from './arguments';
import { intents, mcpOrOther, pathsOf } from './intents';
import { shellIntent } from './shell-intent';

/** Tells what a call of one tool does, from its arguments. */
type ToolRule = (args: Arguments, cwd: string | null) => ToolIntent;

/** Rules for the usual kinds of tool. Where an argument has several names, the first that is present counts. */
export const tools = {
  /** The command is in `command`, and `folder` says where it runs. */
  shell:
    (...folder: string[]) =>
    (args, cwd) => {
      const where = args.firstText(folder);
      return shellIntent(args.text('command') ?? '', where ? resolvePath(where, cwd) : cwd);
    },
  read:
    (...path: string[]) =>
    (args, cwd) =>
      intents.read(args.firstText(path), cwd),
  edit:
    (...path: string[]) =>
    (args, cwd) =>
      intents.edit(pathsOf(args.firstText(path), cwd)),
  search:
    (yields: ToolIntent['yields'], ...path: string[]) =>
    (args, cwd) =>
      intents.search(yields, args.firstText(path), cwd),
  skill:
    (...name: string[]) =>
    (args) =>
      intents.skill(args.firstText(name)),
  subagent:
    (...type: string[]) =>
    (args) =>
      intents.subagent(args.firstText(type)),
} satisfies Record<string, (...names: never[]) => ToolRule>;

/** A key may name several tools, with spaces between. `otherwise` gets the name of a tool that is not listed. */
export function toolTable(rules: Record<string, ToolRule>, otherwise: (name: string) => ToolIntent = mcpOrOther) {
  const byName = new Map<string, ToolRule>();
  for (const [names, rule] of Object.entries(rules)) for (const name of names.split(' ')) byName.set(name, rule);
  return (name: string, args: Arguments, cwd: string | null): ToolIntent =>
    byName.get(name)?.(args, cwd) ?? otherwise(name);
}
