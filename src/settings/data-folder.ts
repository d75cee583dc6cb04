import envPaths from 'env-paths';

/** Where history lives by default: shared by every window, every editor and the command line. */
export const dataFolder = (): string => envPaths('turnmeter', { suffix: '' }).data;
