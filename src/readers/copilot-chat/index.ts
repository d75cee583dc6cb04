import type { Reader } from '../reader';

export const copilotChat: Reader[] = [];
