import type { Register } from '../../command';
import { sql } from './sql';
import { transfer } from './transfer';

export const portability: Register = (program, answering) => {
  sql(program, answering);
  transfer(program, answering);
};
