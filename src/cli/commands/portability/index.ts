import type { Register } from '../../command';

export const portability: Register = () => {};
