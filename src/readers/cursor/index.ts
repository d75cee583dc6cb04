import type { Reader } from '../reader';

export const cursor: Reader[] = [];
