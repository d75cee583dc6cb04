import type { FunctionComponent } from 'preact';
import type { Focus } from '../../src/queries/session-page';
import type { Filter } from '../../src/queries/selection';
import type { TabName } from '../navigation';
import { ContextTab } from './context';
import { ModelsTab } from './models';
import { OverviewTab } from './overview';
import { PromptsTab } from './prompts';
import { SavingsTab } from './savings';
import { SessionsTab } from './sessions';

export const TABS = {
  overview: { title: 'Overview', View: OverviewTab },
  sessions: { title: 'Sessions', View: SessionsTab },
  savings: { title: 'Savings', View: SavingsTab },
  context: { title: 'Context', View: ContextTab },
  models: { title: 'Models', View: ModelsTab },
  prompts: { title: 'Prompts', View: PromptsTab },
} satisfies Record<TabName, { title: string; View: FunctionComponent<{ filter: Filter; focus?: Focus }> }>;
