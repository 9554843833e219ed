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

export function binding<Values extends Record<Name, string>, Name extends keyof Values>(
  { draft, onChange }: { draft: Values; onChange(draft: Values): void },
  name: Name,
): { value: string; onInput(event: { currentTarget: { value: string } }): void } {
  return { value: draft[name], onInput: ({ currentTarget }) => onChange({ ...draft, [name]: currentTarget.value }) };
}

const KINDS = {
  text: { type: 'text' },
  secret: { type: 'password', autocomplete: 'new-password' },
  /** Any number that is not negative. For a count of 1.024, the API's refusal says more than the browser's. */
  amount: { type: 'number', min: 0, step: 'any' },
} as const;

export function Input({ kind = 'text', ...props }: InputProps & { kind?: keyof typeof KINDS | 'lines' }): VNode {
  const { name, label, hint, placeholder, required } = props;
  const shared = { ...binding(props, name), placeholder, required, spellcheck: false, autocapitalize: 'off' } as const;
  return (
    <Field label={label} hint={hint}>
      {(control) =>
        kind === 'lines' ? (
          <textarea {...control} {...shared} rows={Math.min(12, Math.max(2, shared.value.split('\n').length))} />
        ) : (
          <input {...control} {...shared} {...KINDS[kind]} />
        )
      }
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
