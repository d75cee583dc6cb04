export const PORTABILITY = {};
