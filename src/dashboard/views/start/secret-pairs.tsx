import type { VNode } from 'preact';
import { Icon } from '../../ui/icon.tsx';
import type { SecretPair } from './draft.ts';

interface SecretPairsProps {
  /** What one is called. */
  noun: string;
  hint: string;
  example: string;
  pairs: SecretPair[];
  onChange(pairs: SecretPair[]): void;
}

/** Names with values that the API never shows again. A stored value is kept for as long as its box is empty. */
export function SecretPairs({ noun, hint, example, pairs, onChange }: SecretPairsProps): VNode {
  const edit = (place: number, change: Partial<SecretPair>): void =>
    onChange(pairs.map((pair, at) => (at === place ? { ...pair, ...change } : pair)));
  return (
    <fieldset class="field whole">
      <legend>{noun}s</legend>
      {pairs.map(({ name, value, isStored }, place) => (
        <div class="row" key={place}>
          <input
            type="text"
            aria-label={`${noun} ${place + 1}: name`}
            placeholder={example}
            value={name}
            required={value !== ''}
            readOnly={isStored}
            spellcheck={false}
            autocapitalize="off"
            autocomplete="off"
            onInput={({ currentTarget }) => edit(place, { name: currentTarget.value })}
          />
          <input
            type="password"
            aria-label={`${noun} ${place + 1}: value`}
            placeholder={isStored ? 'Unchanged' : 'Value'}
            value={value}
            autocomplete="new-password"
            onInput={({ currentTarget }) => edit(place, { value: currentTarget.value })}
          />
          <button
            type="button"
            class="button quiet"
            aria-label={`Remove ${noun.toLowerCase()} ${place + 1}`}
            onClick={() => onChange(pairs.filter((_, at) => at !== place))}
          >
            <Icon name="bin" />
          </button>
        </div>
      ))}
      <p class="muted small">{hint}</p>
      <div class="buttons">
        <button
          type="button"
          class="button"
          onClick={() => onChange([...pairs, { name: '', value: '', isStored: false }])}
        >
          <Icon name="plus" /> Add a {noun.toLowerCase()}
        </button>
      </div>
    </fieldset>
  );
}
