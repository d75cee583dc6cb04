import { RequestError } from '../model/request-error';
import { PackError } from './pack';

/** For `catch`: says first what a failure means for the user. A damaged pack is left for the engine to mend. */
export const rethrowWithOutcome =
  (outcome: string) =>
  (error: Error): never => {
    if (error instanceof PackError || error instanceof RequestError) throw error;
    throw new Error(`${outcome} ${error.message}`, { cause: error });
  };
