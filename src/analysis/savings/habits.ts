// How the user works now, which is what the plan measures from.
import type { AgentUse, Lever, ProjectChange, Rewrite } from './lever';
import { leverNamed, LEVERS } from './levers';
import { Replay, type Applied } from './replay';

function inProject({ lever: name, value, sessions }: ProjectChange, use: AgentUse): Applied[] {
  const lever = leverNamed(name);
  const everywhere = lever?.rewrite(value, use);
  if (!lever || !everywhere) return [];
  const apply: Rewrite['apply'] = (thread) =>
    sessions.has(thread.session) ? everywhere.apply(thread, 'usual') : thread;
  return [{ lever, rewrite: { apply, isExact: true }, isInProject: true }];
}

function habitOf(lever: Lever, use: AgentUse): Applied[] {
  const rewrite = lever.current?.(use);
  return rewrite ? [{ lever, rewrite }] : [];
}

/**
 * Measures from how the user works now. A habit that would have cost more is left out: it would swell every saving,
 * even beyond what was paid.
 */
export function replayFromNow(use: AgentUse): Replay {
  const replay = new Replay(use.threads);
  const habits: Applied[] = [];
  const all = [
    ...use.projectChanges().flatMap((change) => inProject(change, use)),
    ...LEVERS.flatMap((lever) => habitOf(lever, use)),
  ];
  for (const habit of all)
    if (replay.savedIn('usual', [...habits, habit]) >= replay.savedIn('usual', habits)) habits.push(habit);
  return replay.measuredFrom(habits);
}
