interface RobotsDirectives {
  noindex: boolean;
  nofollow: boolean;
}

/** Directives that take a value after a colon, and so look like an agent's name. */
const VALUED = new Set(['unavailable_after', 'max-snippet', 'max-image-preview', 'max-video-preview']);

/** Reads the content of a robots meta tag. */
export function readRobotsMeta(content: string): RobotsDirectives {
  // Values go first: `max-image-preview: none` is not the directive `none`.
  const words = content
    .toLowerCase()
    .replace(/:\s*[^\s,;]*/g, ' ')
    .split(/[\s,;]+/);
  const none = words.includes('none');
  return { noindex: none || words.includes('noindex'), nofollow: none || words.includes('nofollow') };
}

/**
 * Reads X-Robots-Tag. `otherbot:` governs the directives after it, up to the next agent's name:
 * once repeated headers are joined by commas, nothing shows where one of them ended.
 */
export function readRobotsHeader(xRobotsTag: string | null, agentToken: string): RobotsDirectives {
  if (!xRobotsTag) return { noindex: false, nofollow: false };
  const ours: string[] = [];
  let applies = true;
  for (const part of xRobotsTag.toLowerCase().split(',')) {
    const [prefix = '', name] = /^\s*([a-z*][\w.*-]*)\s*:/.exec(part) ?? [];
    const namesAgent = name !== undefined && !VALUED.has(name);
    if (namesAgent) applies = name === agentToken.toLowerCase() || name === '*' || name === 'robots';
    if (applies) ours.push(namesAgent ? part.slice(prefix.length) : part);
  }
  return readRobotsMeta(ours.join(','));
}
