import type { Reader } from '../reader';

export const geminiCli: Reader[] = [];
