import type { Reader } from '../reader';

export const pi: Reader[] = [];
