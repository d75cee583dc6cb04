export const ASSISTANCE = {};
