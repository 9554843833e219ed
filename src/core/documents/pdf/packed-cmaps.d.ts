/** Made by src/laptop/local/cmaps.js when the Worker is bundled. */
declare module '*/generated/cmaps.js' {
  /** All the files end to end, in Brotli and Base64. */
  export const packed: string;
  export const spans: Record<string, [start: number, end: number]>;
}
