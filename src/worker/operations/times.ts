// Times as the API shows them.

export const isoOf = (ms: number): string => new Date(ms).toISOString();

export const timeOf = (ms: number | null | undefined): string | null => (typeof ms === 'number' ? isoOf(ms) : null);
