import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { NewToken, Token } from '../../client/index.ts';
import { useAction } from '../state/action.ts';
import { useQuery } from '../state/query.ts';
import { ask } from '../state/question.ts';
import { useTitle } from '../state/route.ts';
import { api } from '../state/session.ts';
import { useUnsaved } from '../state/unsaved.ts';
import { Field, Form, Options } from '../ui/form.tsx';
import { Card, Time } from '../ui/parts.tsx';
import { Empty, Loaded, Notice, Refusal } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { useCrawlNames } from './crawl-names.ts';
import { linesOf } from './start/draft.ts';
import { binding } from './start/inputs.tsx';
import { inFormWords } from './start/labels.ts';

const ACCESS: Record<Token['access'], string> = { read: 'Read only', write: 'Read and change' };
const BLANK = { name: '', access: 'read' as Token['access'], crawls: '' };

function Made({ made: { name, token }, onDone }: { made: NewToken; onDone(): void }): VNode {
  return (
    <Notice tone="info">
      <b>Copy the token for {name} now.</b> It is never shown again.
      <div class="row actions">
        <input
          type="text"
          aria-label="New token"
          readOnly
          value={token}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <button type="button" class="button" onClick={onDone}>
          Done
        </button>
      </div>
    </Notice>
  );
}

function TokenForm({ onMade }: { onMade(): void }): VNode {
  const [draft, setDraft] = useState(BLANK);
  const [made, setMade] = useState<NewToken[]>([]);
  const { run, isBusy, error } = useAction();
  useUnsaved(draft.name !== '' || draft.crawls !== '');
  const form = { draft, onChange: (next: typeof BLANK) => setDraft(next) };

  async function make(): Promise<void> {
    const crawls = linesOf(draft.crawls);
    const request = { name: draft.name.trim(), access: draft.access, crawls: crawls.length > 0 ? crawls : null };
    setMade([...made, await api().createToken(request)]);
    setDraft(BLANK);
    onMade();
  }

  return (
    <>
      <Form onSubmit={() => run(make)}>
        <Card title="Make a token" hint="For a colleague, a script or an agent. It signs in here too.">
          <div class="fields">
            <Field label="Name" hint="Whose it is.">
              {(control) => <input {...control} {...binding(form, 'name')} type="text" required maxLength={100} />}
            </Field>
            <Field label="Access">
              {(control) => (
                <select {...control} {...binding(form, 'access')}>
                  <Options labels={ACCESS} />
                </select>
              )}
            </Field>
            <div class="stack whole">
              <Field
                label="Only these crawls"
                hint="A name or an id on each line. Leave it empty for all crawls, later ones too."
              >
                {(control) => <textarea {...control} {...binding(form, 'crawls')} rows={2} spellcheck={false} />}
              </Field>
              <Refusal error={inFormWords(error)} />
              <div class="buttons">
                <button type="submit" class="button primary" aria-busy={isBusy}>
                  Make the token
                </button>
              </div>
            </div>
          </div>
        </Card>
      </Form>
      {made.map((each) => (
        <Made key={each.id} made={each} onDone={() => setMade(made.filter((other) => other !== each))} />
      ))}
    </>
  );
}

function TokenTable({ tokens, onRevoked }: { tokens: Token[]; onRevoked(): void }): VNode {
  const { run, error } = useAction();
  const nameById = useCrawlNames(tokens.flatMap(({ crawls }) => crawls ?? []));

  async function revoke({ id, name }: Token): Promise<void> {
    const text = 'Whatever uses it is refused from the next request on. This cannot be undone.';
    if (await ask({ title: `Revoke the token of ${name}?`, text, verb: 'Revoke the token' }))
      await api().revokeToken(id).finally(onRevoked);
  }

  const columns: Column<Token>[] = [
    { name: 'Name', kind: 'main', cell: ({ name }) => <b>{name}</b> },
    { name: 'Crawls', kind: 'wide', cell: ({ crawls }) => crawls?.map(nameById).join(', ') ?? 'All crawls' },
    { name: 'Access', cell: ({ access }) => ACCESS[access] },
    { name: 'Made', cell: ({ createdAt }) => <Time at={createdAt} /> },
    {
      name: '',
      cell: (token) => (
        <button type="button" class="link" aria-label={`Revoke ${token.name}`} onClick={() => run(() => revoke(token))}>
          Revoke
        </button>
      ),
    },
  ];
  return (
    <>
      <Refusal error={error} />
      <Table rows={tokens} columns={columns} keyOf={({ id }) => id} />
    </>
  );
}

export function Tokens(): VNode {
  useTitle('Tokens');
  const tokens = useQuery('tokens', () => api().tokens());
  return (
    <div class="stack narrow">
      <h1>Tokens</h1>
      <TokenForm onMade={tokens.reload} />
      <Card title="In use">
        <Loaded query={tokens}>
          {(all) =>
            all.length === 0 ? <Empty title="No tokens yet" /> : <TokenTable tokens={all} onRevoked={tokens.reload} />
          }
        </Loaded>
      </Card>
    </div>
  );
}
