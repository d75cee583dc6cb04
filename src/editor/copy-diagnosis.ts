import { diagnosisMarkdown } from '../format/diagnosis';
import type { SessionKey } from '../model/session';
import type { Connection } from './connection';
import { SAMPLE_NOTE } from './figures';
import { copy } from './notices';

/** Copies a session's diagnosis as Markdown. Sample data keeps its label wherever it is pasted. */
export async function copyDiagnosis(connection: Connection, session: SessionKey): Promise<void> {
  const markdown = diagnosisMarkdown(await connection.ask('diagnose', { session }));
  await copy(connection.isSample ? `> ${SAMPLE_NOTE}\n\n${markdown}` : markdown);
}
