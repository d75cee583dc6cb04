import { object, string } from '../../io/json/shape';
import type { Id, ToolResultFact } from '../../model/facts';
import type { Parser, SessionFacts } from '../reader';
import { lineFormat } from '../shared/formats';
import { separateReusedIds } from '../shared/reused-ids';
import { addTitle, TitleRank } from '../shared/titles';
import { followSwitches } from './branches';
import { settleMaybeCopies } from './copies';
import { rollout } from './rollout';
import { PROCESS } from './tools';

/** `session_index.jsonl` holds the names that users give their threads. */
const index = lineFormat({
  shape: object({ id: string, thread_name: string }),
  start: () => null,
  read({ id, thread_name: name }, _, facts) {
    if (id === undefined) return '(no id)';
    facts.session = id;
    return void addTitle(facts, name, TitleRank.User);
  },
});

/** Moves a subagent's own subagents into its session, where their logs name only their parent. */
function withNestedSubagents(family: SessionFacts[]): SessionFacts[] {
  if (family.length === 1) return family;
  const holders = new Map<string, SessionFacts>();
  for (const session of family)
    session.facts.forEach(({ thread, type }) => thread !== '' && type === 'about' && holders.set(thread, session));
  const moved = new Map<SessionFacts, SessionFacts>();
  return family.filter((session) => {
    let holder = holders.get(session.id);
    while (holder && moved.has(holder)) holder = moved.get(holder);
    if (!holder || holder === session) return true;
    holder.facts = holder.facts.concat(session.facts.filter(({ thread }) => thread !== ''));
    moved.set(session, holder);
    return false;
  });
}

/**
 * A long command's exit code shows only when the agent later polls its process, and a direct MCP call's failure in an
 * event.
 */
function settleLateStatuses({ facts }: SessionFacts): void {
  const commands = new Map<string, ToolResultFact>();
  const polls = new Map<Id, string>();
  const failed = new Set<Id | null>();
  facts.forEach((fact) => {
    if (fact.type === 'toolCall' && fact.subject?.startsWith(PROCESS)) polls.set(fact.id, fact.subject);
    else if (fact.type === 'mark' && fact.label === 'failed') failed.add(fact.target);
    else if (fact.type === 'toolResult') {
      const process = polls.size > 0 ? polls.get(fact.id) : undefined;
      const command = process === undefined ? undefined : commands.get(fact.thread + process);
      if (failed.size > 0 && failed.has(fact.id)) fact.status = 'error';
      if (process === undefined && fact.running && fact.spawned) commands.set(fact.thread + fact.spawned, fact);
      if (command && fact.exitCode !== null) {
        Object.assign(command, { status: fact.status, exitCode: fact.exitCode, verdict: fact.verdict, running: false });
        fact.status = 'ok';
      }
    }
  });
}

export const parser: Parser = {
  formats: { rollout, index },
  refine(family, forgotten) {
    separateReusedIds(family);
    settleMaybeCopies(family, forgotten);
    const sessions = withNestedSubagents(family);
    sessions.forEach(settleLateStatuses);
    sessions.forEach(followSwitches);
    return sessions;
  },
};
