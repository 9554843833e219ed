import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

export type Values = Record<string, string | undefined>;

export const valuesOf = (form: HTMLFormElement): Values => Object.fromEntries(new FormData(form)) as Values;

interface FormProps {
  class?: string;
  onSubmit(values: Values): void;
  children: ComponentChildren;
}

export function Form({ onSubmit, ...rest }: FormProps): VNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(valuesOf(event.currentTarget));
      }}
    />
  );
}

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  children(control: { id: string; 'aria-describedby': string | undefined }): VNode;
}

export function Field({ label, hint, children }: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} class="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Options({ labels }: { labels: Record<string, string> }): VNode {
  return (
    <>
      {Object.entries(labels).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </>
  );
}

/** A box that follows a parameter of the address, and keeps what is being typed when the view is drawn again. */
export function QueryInput({ name, label, value = '' }: { name: string; label: string; value?: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <input
      ref={input}
      type="text"
      name={name}
      aria-label={label}
      placeholder={label}
      spellcheck={false}
      autocapitalize="off"
    />
  );
}

interface QueryFormProps {
  label: string;
  value: string | undefined;
  verb: string;
  onAsk(text: string | undefined): void;
}

/** One box and its button. */
export function QueryForm({ label, value, verb, onAsk }: QueryFormProps): VNode {
  return (
    <Form class="toolbar" onSubmit={({ text }) => onAsk(text?.trim())}>
      <QueryInput name="text" label={label} value={value} />
      <button type="submit" class="button primary">
        {verb}
      </button>
    </Form>
  );
}
