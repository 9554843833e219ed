/** The body does not follow its Content-Encoding. Fetching it again is unlikely to help. */
export class UndecodableError extends Error {
  override name = 'UndecodableError';
}
