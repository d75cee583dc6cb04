import { diagnosisMarkdown } from '../reports/diagnosis';
import type { SessionKey } from '../model/session';
import type { Connection } from './connection';
import { labelledMarkdown } from './figures';
import { copy } from './notices';

/** Copies a session's diagnosis as Markdown. */
export async function copyDiagnosis(connection: Connection, session: SessionKey): Promise<void> {
  const markdown = diagnosisMarkdown(await connection.ask('diagnose', { session }));
  await copy(labelledMarkdown(connection, markdown));
}
