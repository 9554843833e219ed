// Labelled boxes that are bound to a draft.
import type { VNode } from 'preact';
import { Field, Options } from '../../ui/form.tsx';
import type { Draft } from './draft.ts';

export interface DraftProps {
  draft: Draft;
  onChange(draft: Draft): void;
}

type TextName = { [Name in keyof Draft]: Draft[Name] extends string ? Name : never }[keyof Draft];

interface InputProps extends DraftProps {
  name: TextName;
  label: string;
  hint?: string;
  placeholder?: string;
  required?: boolean;
}

export const binding = ({ draft, onChange }: DraftProps, name: TextName) => ({
  value: draft[name],
  onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
    onChange({ ...draft, [name]: currentTarget.value }),
});

/** `amount` takes any number that is not negative. */
export function Input({ kind = 'text', ...props }: InputProps & { kind?: 'text' | 'lines' | 'amount' }): VNode {
  const { name, label, hint, placeholder, required } = props;
  const shared = { ...binding(props, name), placeholder, required, spellcheck: false, autocapitalize: 'off' } as const;
  return (
    <Field label={label} hint={hint}>
      {(control) => {
        if (kind === 'lines')
          return (
            <textarea {...control} {...shared} rows={Math.min(12, Math.max(2, shared.value.split('\n').length))} />
          );
        if (kind === 'amount') return <input {...control} {...shared} type="number" min={0} step="any" />;
        return <input {...control} {...shared} type="text" />;
      }}
    </Field>
  );
}

export function Select({ labels, ...props }: InputProps & { labels: Record<string, string> }): VNode {
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <select {...control} {...binding(props, props.name)}>
          <Options labels={labels} />
        </select>
      )}
    </Field>
  );
}
