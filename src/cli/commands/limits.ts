import type { Register } from '../command';

export const limits: Register = () => {};
