export const PRICES = {};
