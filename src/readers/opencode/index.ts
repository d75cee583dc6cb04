import type { Reader } from '../reader';

export const opencode: Reader[] = [];
