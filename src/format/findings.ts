const KIND_LABELS: Record<string, string> = {
  'retry-loop': 'Retry loop',
  'failure-run': 'Run of failures',
  'compaction-loss': 'Compaction',
  'edit-revert': 'Reverted edit',
};

export const FINDING_KINDS = Object.keys(KIND_LABELS);

export const formatFindingKind = (kind: string): string => KIND_LABELS[kind] ?? kind;
