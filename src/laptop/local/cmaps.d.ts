export function bundleCmaps(): string;
