export const ATTRIBUTION = {};
