import { useEffect } from 'preact/hooks';
import { formatRowName } from '../src/format/projects';
import { capitalised } from '../src/format/text';
import { formatProject } from '../src/format/units';
import { distinct } from '../src/model/collections';
import type { Choices, Stacking } from '../src/queries/overview';
import type { Filter } from '../src/queries/selection';
import { Button, Chip, Select, type SelectOption } from './components/controls';
import { filterWith, followMerge, go } from './navigation';
import { useQuery } from './queries';

type Span = Pick<Filter, 'since' | 'until'>;

const span = (label: string, since?: string, until?: string): SelectOption<Span> => ({
  label,
  value: { since, until },
});

const SPANS = [
  span('Today', '1d'),
  span('Yesterday', '2d', '2d'),
  span('Last 7 days', '7d'),
  span('Last 30 days', '30d'),
  span('Last 90 days', '90d'),
  span('All time'),
];

export const formatSpan = ({ since, until }: Span): string =>
  since === until ? (since ?? '') : `${since ?? 'The start'} to ${until ?? 'today'}`;

export const STACKINGS: readonly Stacking[] = ['agent', 'model', 'project', 'person'];

const narrow = (by: Filter) => go({ filter: filterWith(by) });

/** No button where the span is all time already. */
export const AllTimeButton = ({ filter }: { filter: Filter }) =>
  (filter.since ?? filter.until) === undefined ? null : (
    <Button onClick={() => narrow({ since: undefined, until: undefined })}>Show all time</Button>
  );

function spanOption({ since, until }: Span): SelectOption<Span> {
  // A span that ends today is the same as one with no end.
  const value = { since, until: until === '1d' ? undefined : until };
  const known = SPANS.find((option) => option.value.since === value.since && option.value.until === value.until);
  return known ?? { label: formatSpan(value), value };
}

function SpanSelect(span: Span) {
  const chosen = spanOption(span);
  return <Select label="Span" options={distinct([...SPANS, chosen])} value={chosen.value} onChange={narrow} />;
}

/** A branch belongs to its project, so choosing one chooses both. */
function BranchSelect({ filter: { project, branch }, branches }: { filter: Filter; branches: Choices['branch'] }) {
  const offered = branches.filter((choice) => project === undefined || choice.project === project);
  const options: SelectOption<Filter>[] = [
    { label: 'All branches', value: { project, branch: undefined } },
    ...offered.map((choice) => ({
      label: project === undefined ? formatRowName(choice) : choice.key,
      value: { project: choice.project, branch: choice.key },
    })),
  ];
  const known = options.find(({ value }) => value.project === project && value.branch === branch);
  const chosen = known ?? { label: branch || '(no branch)', value: { project, branch } };
  return <Select label="Branch" options={distinct([...options, chosen])} value={chosen.value} onChange={narrow} />;
}

const nameOf = (by: Stacking, key: string, choices?: Choices) =>
  choices?.[by].find((choice) => choice.key === key)?.name ?? (by === 'project' ? formatProject(key || null) : key);

/** One of the things that narrow a list. */
export interface Narrowing {
  readonly label: string;
  readonly remove: () => void;
}

export function narrowingsOf(filter: Filter, choices?: Choices): Narrowing[] {
  const { value: days, label: span } = spanOption(filter);
  const narrowing = (label: string, without: Filter) => [{ label, remove: () => narrow(without) }];
  return [
    ...((days.since ?? days.until) ? narrowing(span, { since: undefined, until: undefined }) : []),
    ...STACKINGS.flatMap((by) => {
      const key = filter[by];
      return key === undefined ? [] : narrowing(`${capitalised(by)}: ${nameOf(by, key, choices)}`, { [by]: undefined });
    }),
    ...(filter.branch === undefined ? [] : narrowing(`Branch: ${filter.branch || 'none'}`, { branch: undefined })),
    ...(filter.pr === undefined ? [] : narrowing(`Pull request: ${filter.pr}`, { pr: undefined })),
    ...(filter.folders ? narrowing('This workspace', { folders: undefined }) : []),
  ];
}

export function FilterBar({ filter }: { filter: Filter }) {
  const choices = useQuery('choices', {}).answer;
  const { since, until, ...others } = filter;
  useEffect(() => followMerge(choices?.project ?? []), [choices, filter.project]);

  const hasPeople = filter.person !== undefined || (choices?.person.length ?? 0) > 1;
  const offered = STACKINGS.filter((by) => by !== 'person' || hasPeople);

  function optionsOf(by: Stacking): SelectOption<string | undefined>[] {
    const options = (choices?.[by] ?? []).map(({ key, name }) => ({ value: key, label: name }));
    const chosen = filter[by];
    if (chosen !== undefined && !options.some(({ value }) => value === chosen))
      options.push({ value: chosen, label: nameOf(by, chosen) });
    return [{ value: undefined, label: by === 'person' ? 'Everyone' : `All ${by}s` }, ...options];
  }

  return (
    <div class="row filters" role="group" aria-label="Filters">
      <SpanSelect since={since} until={until} />
      {offered.map((by) => (
        <Select
          key={by}
          label={capitalised(by)}
          options={optionsOf(by)}
          value={filter[by]}
          onChange={(value) => narrow({ [by]: value, ...(by === 'project' && { branch: undefined }) })}
        />
      ))}
      <BranchSelect filter={filter} branches={choices?.branch ?? []} />
      {filter.pr !== undefined && (
        <Chip label={`Pull request: ${filter.pr}`} onRemove={() => narrow({ pr: undefined })} />
      )}
      {filter.folders && <Chip label="This workspace" onRemove={() => narrow({ folders: undefined })} />}
      {Object.values(others).some((value) => value !== undefined) && (
        <Button icon="clear-all" title="Clear the filters" onClick={() => go({ filter: { since, until } })} />
      )}
    </div>
  );
}
