import type { Reader } from '../reader';

export const cline: Reader[] = [];
