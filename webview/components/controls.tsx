import type { ComponentChildren } from 'preact';

export const Icon = ({ name }: { name: string }) => <span class={`codicon codicon-${name}`} aria-hidden="true" />;

interface ButtonProps {
  icon?: string;
  /** Names a button that has only an icon. */
  title?: string;
  disabled?: boolean;
  isPrimary?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

export const Button = ({ icon, title, isPrimary, children, ...rest }: ButtonProps) => (
  <button
    class={children ? (isPrimary ? 'button primary' : 'button') : 'icon-button'}
    title={title}
    aria-label={children ? undefined : title}
    {...rest}
  >
    {icon && <Icon name={icon} />}
    {children}
  </button>
);

export const Link = (props: Pick<ButtonProps, 'title' | 'onClick' | 'children'>) => <button class="link" {...props} />;

export const Chip = ({ label, onRemove }: { label: string; onRemove: () => void }) => (
  <button class="badge" aria-label={`${label}. Remove this filter`} title="Remove this filter" onClick={onRemove}>
    {label} <Icon name="close" />
  </button>
);

export interface SelectOption<T> {
  readonly value: T;
  readonly label: string;
}

interface SelectProps<T> {
  label: string;
  options: readonly SelectOption<T>[];
  value: T;
  onChange: (value: T) => void;
}

export const Select = <T,>({ label, options, value, onChange }: SelectProps<T>) => (
  <select
    aria-label={label}
    value={options.findIndex((option) => option.value === value)}
    onChange={(event) => onChange(options[event.currentTarget.selectedIndex]!.value)}
  >
    {options.map((option, index) => (
      <option key={index} value={index}>
        {option.label}
      </option>
    ))}
  </select>
);
