import path from 'node:path';
import { idOf } from '../../io/hash';
import type { Parser } from '../reader';
import { documentFormat } from '../shared/formats';
import { isVendorId } from '../shared/ids';
import { addTitle, TitleRank } from '../shared/titles';
import { refine } from './refine';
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
      spawnedBy: isVendorId(meta.toolUseId) ? idOf(meta.toolUseId) : null,
    });
    addTitle(facts, meta.description, TitleRank.Agent);
  },
});

export const parser: Parser = { formats: { session: sessionLog, subagent: subagentMeta }, refine };
