import type { Register } from '../../command';

export const prompts: Register = () => {};
