import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { api } from '../api.ts';
import { useAction } from '../hooks.ts';
import { ROOT, setKey } from '../session.ts';
import { Button, Field } from '../ui/controls.tsx';
import { Heading } from '../ui/states.tsx';

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src={new URL('icon.svg', ROOT).href} alt="" width={26} height={26} />
      Gossamer
    </span>
  );
}

export function SignIn(): VNode {
  const [typed, setTyped] = useState('');
  const { busy, error, run } = useAction();
  function submit(event: Event): void {
    event.preventDefault();
    const key = typed.trim();
    run(async () => {
      // No header could carry it, and the failure would look like one of the network.
      if (/[^ -~]/.test(key)) throw new Error('A key has only ASCII characters: copy it again.');
      await api('/crawls', { query: { limit: 1 }, key });
      setKey(key);
    });
  }
  return (
    <main class="sign-in stack">
      <Brand />
      <form class="card stack" onSubmit={submit}>
        <Heading title="Sign in" />
        <Field
          label="API key"
          hint="gossamer serve prints a link that signs you in. On AWS, the stack's outputs have a command that prints the key."
          error={error}
        >
          {(control) => (
            <input
              {...control}
              type="password"
              required
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
          )}
        </Field>
        <Button kind="primary" type="submit" busy={busy}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
