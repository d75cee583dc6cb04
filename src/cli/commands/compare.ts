import type { Register } from '../command';

export const compare: Register = () => {};
