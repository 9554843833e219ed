/** Made by src/dashboard/bundle.js when the Worker is bundled. */
declare module '*/generated/dashboard.js' {
  const files: Record<string, { type: string; text: string }>;
  export default files;
}
