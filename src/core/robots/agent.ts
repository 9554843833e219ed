/** The name by which robots.txt and meta tags address a crawler: `FooBot/1.2 (+info)` gives `foobot`. */
export const agentTokenOf = (userAgent: string): string =>
  /^(?:[\w-]+|\*(?!\S))/.exec(userAgent.trim())?.[0].toLowerCase() ?? '';
