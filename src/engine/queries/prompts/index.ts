export const PROMPTS = {};
