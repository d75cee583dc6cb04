const KIND_LABELS: Record<string, string> = {
  'retry-loop': 'Retry loop',
  'failure-run': 'Run of failures',
  'compaction-loss': 'Compaction',
  'edit-revert': 'Reverted edit',
  'cache-expired': 'Expired cache',
  'cache-bust': 'Lost cache',
  'repeat-read': 'Repeated read',
  'oversized-output': 'Oversized output',
  'poll-loop': 'Polling',
  'blind-edit': 'Edit before reading',
  'skill-reload': 'Reloaded skill',
  'skill-pinned': 'Pinned skill',
  'system-prompt-tax': 'Large starting context',
  'heavy-instructions': 'Long instructions',
  'unused-tools': 'Unused tools',
  'context-pressure': 'Full context',
  'stale-context': 'Stale context',
};

export const FINDING_KINDS = Object.keys(KIND_LABELS);

export const formatFindingKind = (kind: string): string => KIND_LABELS[kind] ?? kind;
