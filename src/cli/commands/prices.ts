import type { Register } from '../command';

export const prices: Register = () => {};
