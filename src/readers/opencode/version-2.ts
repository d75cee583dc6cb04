// Version 2 keeps a whole message in one row. This puts it in the terms of version 1.
import { asText } from '../shared/json-values';
import type { Info, Part, ToolState, Usage } from './records';

interface Failure {
  type?: unknown;
  message?: unknown;
}

interface Item {
  type?: string;
  id?: unknown;
  name?: unknown;
  text?: unknown;
  mime?: unknown;
  uri?: unknown;
  time?: { completed?: unknown; pruned?: unknown };
  state?: Omit<ToolState, 'error'> & { content?: Item[]; error?: Failure };
}

export interface Version2Message extends Usage, Pick<Info, 'time' | 'finish' | 'outcome'> {
  model?: { id?: unknown; providerID?: unknown; variant?: unknown };
  text?: unknown;
  files?: Item[];
  content?: Item[];
  error?: Failure;
  summary?: unknown;
  reason?: unknown;
  status?: unknown;
}

const fileOf = ({ mime, uri }: Item): Part => ({ type: 'file', mime, url: uri });

function partOf({ type, text, id, name, state, time }: Item): Part {
  if (type !== 'tool') return { type, text };
  const content = state?.content ?? [];
  return {
    type,
    tool: name,
    callID: id,
    state: {
      ...state,
      output: content.flatMap((item) => asText(item.text) ?? []).join('\n'),
      attachments: content.filter((item) => item.type === 'file').map(fileOf),
      error: state?.error?.message,
      time: { end: time?.completed, compacted: time?.pruned },
    },
  };
}

function partsOf(type: string, row: Version2Message): Part[] {
  switch (type) {
    case 'user':
      return [{ type: 'text', text: row.text }, ...(row.files ?? []).map(fileOf)];
    case 'system':
    case 'synthetic':
      return [{ type: 'text', text: row.text, synthetic: true }];
    case 'compaction':
      if (row.status !== undefined && row.status !== 'completed') return [];
      return [
        { type: 'compaction', auto: row.reason === 'auto' },
        { type: 'text', text: row.summary },
      ];
    default:
      return (row.content ?? []).map(partOf);
  }
}

export function fromVersion2(type: string, row: Version2Message): { info: Info; parts: Part[] } {
  const { time, tokens, cost, finish, outcome, model, error } = row;
  const info: Info = {
    role: type === 'compaction' ? 'assistant' : type === 'system' || type === 'synthetic' ? 'user' : type,
    summary: type === 'compaction',
    time,
    tokens,
    cost,
    finish,
    outcome,
    modelID: model?.id,
    providerID: model?.providerID,
    variant: model?.variant,
    error: error && { name: error.type, data: error },
    reasoningApart: true,
  };
  return { info, parts: partsOf(type, row) };
}
