import type { Reader } from '../reader';

export const qwenCode: Reader[] = [];
