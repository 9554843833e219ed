// Readable text as the index's tokenizer splits and folds it, before it stems.
import { toIndexed } from './indexed-text.ts';

export const TOKEN = /[\p{L}\p{N}\p{M}\p{Co}]+/gu;

const unaccented = (token: string): string =>
  token
    .normalize('NFD')
    .replace(/([a-z])[\u0300-\u036f]+/g, '$1')
    .replaceAll('ς', 'σ');

export const tokensOf = (text: string): string[] => (toIndexed(text).toLowerCase().match(TOKEN) ?? []).map(unaccented);
