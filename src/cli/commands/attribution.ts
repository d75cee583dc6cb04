import type { Register } from '../command';

export const attribution: Register = () => {};
