// The sessions layout of Cline's newer engine: a file of messages for each thread, and a manifest.
import path from 'node:path';
import { idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { FactSink } from '../../model/facts';
import { documentFormat } from '../shared/formats';
import { asNumber, asText, objectsIn } from '../shared/json-values';
import { addInstructions } from '../shared/messages';
import { addTitle, openingOf, TitleRank } from '../shared/titles';
import { eachRecord, readOptionalJson } from './documents';
import type { Compaction, Message, Messages, SessionManifest } from './messages';
import { sessionFiles } from './places';
import { quoteMessage } from './quote';
import { ThreadReader, unwrapped } from './session-thread';

function addAbout(
  { cwd, workspace_root: root, interactive, metadata }: SessionManifest,
  agent: unknown,
  facts: FactSink,
): void {
  const role = facts.thread === '' ? null : asText(agent);
  facts.add('about', {
    id: idOf('place', facts.thread),
    cwd: asText(cwd),
    root: asText(root),
    role,
    scripted: interactive === false,
  });
  if (facts.thread !== '') return;
  facts.add('about', { id: idOf('parent'), parent: metadata?.fork?.forkedFromSessionId });
  addTitle(facts, unwrapped(asText(metadata?.title) ?? ''), TitleRank.Agent);
}

function addSystemPrompt(text: string | undefined, facts: FactSink): void {
  if (!text) return;

  // A thread has one, whatever its text: it is rewritten when the mode changes, and a fork has its parent's.
  addInstructions(facts, idOf('system', facts.thread), measureText(text), 'system', openingOf(text));
}

function read(document: Messages | null, file: string, facts: FactSink): number {
  const files = sessionFiles(file);
  const manifest = readOptionalJson<SessionManifest>(files.manifest) ?? {};
  const compaction = readOptionalJson<Compaction>(files.compaction);
  const name = path.basename(file, '.messages.json');
  facts.session = path.basename(path.dirname(file));
  facts.thread = name === facts.session ? '' : name;
  addAbout(manifest, document?.agent, facts);
  addSystemPrompt(asText(document?.system_prompt), facts);

  const messages = objectsIn<Message>(document?.messages);
  const firstPaid = messages.find(({ metrics }) => metrics);
  const { legacyTask, migratedFromLegacyTask, fork, importedFrom } = manifest.metadata ?? {};
  const mayBeConverted = facts.thread === '' && (legacyTask || migratedFromLegacyTask || (fork && !firstPaid?.ts));
  let isConverted = Boolean(mayBeConverted && firstPaid);
  const importedAt = Date.parse(importedFrom?.importedAt ?? '');
  const reader = new ThreadReader(manifest, facts);
  facts.inherited = true;
  facts.time = Date.parse(manifest.started_at ?? '') || 0;

  return eachRecord<Message>(document?.messages, (message, index) => {
    facts.position = index;
    facts.time = asNumber(message.ts) ?? facts.time;
    // An imported session begins with another agent's messages, which that agent was billed for.
    facts.inherited &&= facts.time <= importedAt;
    if (isConverted) reader.readConverted(message);
    else reader.read(message);
    isConverted &&= message !== firstPaid;
    if (index + 1 !== compaction?.source_message_count) return;
    // The compacted view repeats the messages that it kept. Only its summary is new.
    const summary = objectsIn<Message>(compaction.messages).find(
      ({ metadata }) => metadata?.kind === 'compaction_summary',
    );
    facts.position = null;
    if (summary) reader.read(summary);
    else facts.add('mark', { id: idOf(message.id ?? facts.time, 'compacted'), kind: 'compaction' });
  });
}

export const sessionLog = documentFormat({ read, quote: quoteMessage });
