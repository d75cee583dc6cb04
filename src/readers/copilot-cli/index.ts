import type { Reader } from '../reader';

export const copilotCli: Reader[] = [];
