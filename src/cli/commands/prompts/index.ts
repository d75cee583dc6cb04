import type { Register } from '../../command';
import { clusters } from './clusters';
import { judge } from './judge';
import { lists } from './lists';
import { repeated } from './repeated';
import { report } from './report';
import { tiers } from './tiers';
import { verdicts } from './verdicts';

export const promptsCommand: Register = (program) => {
  const group = program
    .command('prompts')
    .description('what kinds of work go to which model, and where a cheaper one would do');
  for (const register of [report, clusters, repeated, judge, verdicts, tiers, lists]) register(group);
};
