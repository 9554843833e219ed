// The settings that most crawls do without.
import type { ComponentChildren, VNode } from 'preact';
import { FoldedCard } from '../../ui/folded-card.tsx';
import { type Draft, EMPTY_DRAFT, isSame } from './draft.ts';
import { type DraftProps, Input, Select } from './inputs.tsx';
import { SecretPairs } from './secret-pairs.tsx';

const RENDERING = { auto: 'Pages that need it', always: 'Every page', never: 'No page' };
const META_ROBOTS = { obey: 'Obey them', ignore: 'Ignore them: the site is my own' };
const ENGINES = { '': 'None', opensearch: 'OpenSearch', elasticsearch: 'Elasticsearch', meilisearch: 'Meilisearch' };
const UNITS = { page: 'A page', chunk: 'A chunk of a page' };
const PRESETS = {
  auto: 'Recognise the application',
  none: 'None',
  mediawiki: 'MediaWiki',
  gitea: 'Gitea',
  wordpress: 'WordPress',
  redmine: 'Redmine',
};

const isSet = (draft: Draft, ...names: (keyof Draft)[]): boolean =>
  names.some((name) => !isSame(draft[name], EMPTY_DRAFT[name]));

function Login(form: DraftProps): VNode {
  const { draft, onChange } = form;
  return (
    <FoldedCard
      title="Login"
      hint="For pages behind a sign-in form, a cookie or a key."
      isInUse={isSet(draft, 'loginUrl', 'headers')}
    >
      <div class="fields">
        <div class="whole">
          <Input
            {...form}
            name="loginUrl"
            label="Sign-in page"
            hint="On a seed’s host. Use an account that may only read."
            placeholder="https://example.com/login"
            required={draft.loginFields.length > 0}
          />
        </div>
        <SecretPairs
          noun="Form field"
          example="username"
          hint="What to type, by the names of the form’s fields. Values are never shown again."
          pairs={draft.loginFields}
          onChange={(loginFields) => onChange({ ...draft, loginFields })}
        />
        <SecretPairs
          noun="Request header"
          example="Cookie"
          hint="Sent to the seeds’ own origins only."
          pairs={draft.headers}
          onChange={(headers) => onChange({ ...draft, headers })}
        />
      </div>
    </FoldedCard>
  );
}

function Rendering(form: DraftProps): VNode {
  return (
    <FoldedCard
      title="Rendering"
      hint="A browser runs the JavaScript of pages that are empty without it."
      isInUse={isSet(form.draft, 'render', 'browserMinutes')}
    >
      <div class="fields">
        <Select {...form} name="render" label="Render in a browser" labels={RENDERING} />
        <Input
          {...form}
          kind="amount"
          name="browserMinutes"
          label="Browser time"
          hint="Minutes for a round."
          required
        />
      </div>
    </FoldedCard>
  );
}

function Application(form: DraftProps): VNode {
  const { preset } = form.draft;
  const presets = Object.hasOwn(PRESETS, preset) ? PRESETS : { ...PRESETS, [preset]: 'Your own' };
  return (
    <FoldedCard
      title="Kind of site"
      hint="Which of its pages are content."
      isInUse={isSet(form.draft, 'preset', 'metaRobots')}
    >
      <div class="fields">
        <Select
          {...form}
          name="preset"
          label="Preset"
          hint="Leaves out edit forms, histories and the like."
          labels={presets}
        />
        <Select
          {...form}
          name="metaRobots"
          label="noindex and nofollow"
          hint="robots.txt always holds."
          labels={META_ROBOTS}
        />
      </div>
    </FoldedCard>
  );
}

function Reading({ children, ...form }: DraftProps & { children: ComponentChildren }): VNode {
  return (
    <FoldedCard
      title="Content and fields"
      hint="CSS selectors, one on each line, for what to read from a page."
      isInUse={isSet(form.draft, 'only', 'without', 'fields')}
    >
      <div class="fields">
        <Input
          {...form}
          kind="lines"
          name="only"
          label="Main content is"
          hint="By default it is picked for you."
          placeholder="article"
        />
        <Input
          {...form}
          kind="lines"
          name="without"
          label="Leave out"
          hint="Such as a counter that always changes."
          placeholder=".visitors"
        />
        <div class="whole">
          <Input
            {...form}
            kind="lines"
            name="fields"
            label="Fields to read"
            hint="name = selector, or JSON for attributes, lists and nested fields."
            placeholder="price = .price"
          />
        </div>
        {children}
      </div>
    </FoldedCard>
  );
}

function Destination(form: DraftProps): VNode {
  const { draft, onChange } = form;
  return (
    <FoldedCard
      title="Destination"
      hint="A search engine’s index, kept equal to the crawl’s pages."
      isInUse={isSet(draft, 'engine')}
    >
      <div class="fields">
        <Select {...form} name="engine" label="Engine" labels={ENGINES} />
        {draft.engine && (
          <>
            <Input {...form} name="engineUrl" label="Its address" placeholder="https://search.example.com" required />
            <Input {...form} name="index" label="Index name" placeholder="pages" required />
            <Select {...form} name="unit" label="Each document is" labels={UNITS} />
            <SecretPairs
              noun="Destination header"
              example="Authorization"
              hint="Such as Authorization, with the value Bearer KEY. Values are never shown again."
              pairs={draft.engineHeaders}
              onChange={(engineHeaders) => onChange({ ...draft, engineHeaders })}
            />
          </>
        )}
      </div>
    </FoldedCard>
  );
}

function Webhook(form: DraftProps): VNode {
  const { webhookUrl, webhookSecret, hasStoredWebhook } = form.draft;
  return (
    <FoldedCard
      title="Webhook"
      hint="Tells a server of yours when pages change, and when a round ends."
      isInUse={isSet(form.draft, 'webhookUrl')}
    >
      <div class="fields">
        <Input
          {...form}
          name="webhookUrl"
          label="Post events to"
          hint="Leave it empty for no webhook."
          placeholder="https://example.com/hook"
          required={webhookSecret !== ''}
        />
        <Input
          {...form}
          kind="secret"
          name="webhookSecret"
          label="Signing secret"
          hint="whsec_ and then 24 or more random bytes in base64. It is never shown again."
          placeholder={hasStoredWebhook ? 'Unchanged' : 'whsec_…'}
          required={webhookUrl.trim() !== '' && !hasStoredWebhook}
        />
      </div>
    </FoldedCard>
  );
}

export function FoldedFields({ preview, ...form }: DraftProps & { preview?: ComponentChildren }): VNode {
  return (
    <>
      <Login {...form} />
      <Rendering {...form} />
      <Application {...form} />
      <Reading {...form}>{preview}</Reading>
      <Destination {...form} />
      <Webhook {...form} />
    </>
  );
}
