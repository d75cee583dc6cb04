// One change to a setting, as the plan, the Overview and the levers show it.
import type { Range } from '../../src/analysis/savings/replay';
import { formatTitle, formatUsd, plural } from '../../src/format/units';
import type { SettingView } from '../../src/queries/savings/apply';
import type { SuggestedChange, SuggestedHint } from '../../src/queries/savings/plan';
import { formatUsdRange, savingParts, settingLines } from '../../src/reports/savings';
import type { Color } from '../charts/theme';
import { Button, Icon, Link } from '../components/controls';
import { Expander } from '../components/layout';
import { send } from '../host';
import { go } from '../navigation';

type Applicable = Pick<SuggestedChange, 'agent' | 'agentName' | 'lever' | 'value' | 'home' | 'title'> & {
  readonly setting: SettingView | null;
};

export function ApplyButton({ change, isPrimary }: { change: Applicable; isPrimary?: boolean }) {
  const { agent, agentName, lever, value, home, title, setting } = change;
  const [usersFile] = setting?.targets ?? [];
  if (!usersFile) return null;
  if (usersFile.isSet)
    return (
      <span class="muted" title={usersFile.path}>
        <Icon name="check" /> Already set
      </span>
    );
  return (
    <Button
      isPrimary={isPrimary}
      title={`Opens the settings of ${agentName} with this change, for you to save`}
      onClick={() => send({ type: 'applySaving', agent, lever, value, home })}
    >
      Apply…<span class="unseen"> {`${agentName}: ${title}`}</span>
    </Button>
  );
}

/** The share first, since a subscriber doesn't pay the dollars. */
export function SavingFigure({ saving, costUsd }: { saving: Range | null; costUsd: number | null }) {
  if (!saving || !costUsd) return <div class="saving muted">No figure</div>;
  const parts = savingParts(saving, costUsd);
  if (!parts) return <div class="saving muted">No difference</div>;
  return (
    <div class="saving" title={`Estimated saving: ${formatUsdRange(saving)}`}>
      <strong>
        ~{parts.share} {parts.direction}
      </strong>
      <small class="muted">{[parts.range, parts.usd].filter(Boolean).join(' · ')}</small>
    </div>
  );
}

function SessionsBehind({ sessions, sessionCount }: Pick<SuggestedChange, 'sessions' | 'sessionCount'>) {
  return (
    <Expander summary={`The ${plural(sessionCount, 'session')} behind it`}>
      <ul class="behind">
        {sessions.map((session) => (
          <li key={session.key}>
            <span>~{formatUsd(session.savingUsd)}</span>
            <Link onClick={() => go({ session: session.key })}>{formatTitle(session)}</Link>
          </li>
        ))}
      </ul>
      {sessions.length < sessionCount && <small class="muted">These {sessions.length} save most.</small>}
    </Expander>
  );
}

interface CardProps {
  change: SuggestedChange | SuggestedHint;
  costUsd: number | null;
  /** Of its part of the plan's bar. A hint has none. */
  color?: Color;
}

export function ChangeCard({ change, costUsd, color }: CardProps) {
  const { title, agentName, saving, givesUp, sessions, setting } = change;
  const lines = settingLines(setting);
  return (
    <li
      class={color ? 'card change' : 'card change hint'}
      style={color && { borderLeftColor: `var(--chart-${color})` }}
    >
      <SavingFigure saving={saving} costUsd={costUsd} />
      <div>
        <h3>
          {title} <span class="muted aside">in {agentName}</span>
        </h3>
        <p>
          <span class="muted">The catch:</span> {givesUp}
        </p>
        {'reason' in change && <p class="muted">{change.reason}</p>}
        {setting?.targets[0]?.warnings.map((warning) => (
          <p key={warning} class="warning">
            <Icon name="warning" /> {warning}
          </p>
        ))}
        <div class="disclosures">
          {sessions.length > 0 && <SessionsBehind {...change} />}
          {lines.length > 0 && (
            <Expander summary="The setting">
              <pre class="setting">{lines.join('\n')}</pre>
            </Expander>
          )}
        </div>
      </div>
      <ApplyButton change={change} isPrimary={!!color} />
    </li>
  );
}
