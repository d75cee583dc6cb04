import type { Register } from '../command';

export const mcp: Register = () => {};
