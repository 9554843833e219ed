import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useAction } from '../state/action.ts';
import { useTitle } from '../state/route.ts';
import { signIn } from '../state/session.ts';
import { Field, Form } from '../ui/form.tsx';
import { Refusal } from '../ui/states.tsx';

export function SignIn({ refusal }: { refusal: string | null }): VNode {
  const { run, isBusy, error } = useAction();
  const input = useRef<HTMLInputElement>(null);
  useTitle('Sign in');
  useEffect(() => input.current?.focus(), []);
  const hint = (
    <>
      The Worker’s <code>EDGECRAWL_TOKEN</code> secret, or a token that you were given. Locally, open the link that{' '}
      <code>edgecrawl serve</code> prints.
    </>
  );
  return (
    <Form
      class="card padded stack sign-in"
      onSubmit={({ token = '', stays }) => run(() => signIn(token.trim(), !!stays))}
    >
      <h1>Sign in</h1>
      <Refusal error={error ?? (refusal && !isBusy ? new Error(refusal) : undefined)} />
      <Field label="Token" hint={hint}>
        {(control) => (
          <input {...control} ref={input} type="password" name="token" autocomplete="current-password" required />
        )}
      </Field>
      <label class="check">
        <input type="checkbox" name="stays" /> Stay signed in on this device
      </label>
      <button type="submit" class="button primary" aria-busy={isBusy}>
        Sign in
      </button>
    </Form>
  );
}
