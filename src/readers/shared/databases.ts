/** For `Root.companions`: a database's newest rows are in its `-wal`. JSON logs under the same root have none. */
export const walCompanions = (path: string): string[] => (/\.jsonl?$/.test(path) ? [] : [`${path}-wal`]);
