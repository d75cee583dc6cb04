import type { Register } from '../../command';
import { blocksCommand } from './blocks';
import { limitsCommand } from './limits';
import { statusLineCommand } from './status-line';

export const limits: Register = (program, answering) => {
  for (const register of [blocksCommand, limitsCommand, statusLineCommand]) register(program, answering);
};
