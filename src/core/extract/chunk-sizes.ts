export const DEFAULT_CHUNK_CHARS = 2000;
export const MIN_CHUNK_CHARS = 100;
export const MAX_CHUNK_CHARS = 100_000;
