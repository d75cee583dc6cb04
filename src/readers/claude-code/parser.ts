import path from 'node:path';
import { idOf } from '../../io/hash';
import type { Fact } from '../../model/facts';
import { interleave } from '../assemble/interleave';
import type { Parser, SessionFacts } from '../reader';
import { documentFormat } from '../shared/formats';
import { addTitle, TitleRank } from '../shared/titles';
import { sessionLog } from './session-log';

/** `<session>/subagents/agent-<id>.meta.json` */
const subagentMeta = documentFormat({
  read(meta: { agentType?: string; description?: string; toolUseId?: string }, file, facts) {
    const steps = file.split(path.sep);
    facts.session = steps[steps.lastIndexOf('subagents') - 1]!;
    facts.thread = path.basename(file, '.meta.json').replace(/^agent-/, '');
    facts.add('about', {
      id: idOf('meta', facts.thread),
      role: meta.agentType,
      spawnedBy: meta.toolUseId ? idOf(meta.toolUseId) : null,
    });
    addTitle(facts, meta.description, TitleRank.Agent);
  },
});

/** Compactions are logged as if by subagents: `acompact-…` in early 2.1, `model-calls` later. */
const isSideThread = ({ thread }: Fact) => thread === 'model-calls' || thread.startsWith('acompact');

function withSideCallsInMainThread(session: SessionFacts): SessionFacts {
  if (!session.facts.some(isSideThread)) return session;
  const calls = session.facts.filter((fact) => fact.type === 'call').filter(isSideThread);
  const others = session.facts.filter((fact) => !isSideThread(fact));
  for (const call of calls) Object.assign(call, { thread: '', purpose: call.purpose ?? 'compaction' });
  return { ...session, facts: interleave(others, calls) };
}

export const parser: Parser = {
  formats: { session: sessionLog, subagent: subagentMeta },
  refine: (family) => family.map(withSideCallsInMainThread),
};
