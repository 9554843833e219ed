import { agentTokenOf } from './agent.ts';
import type { Line } from './lines.ts';

/** Everything in a robots.txt that addresses one crawler. */
interface Group {
  rules: Line[];
  delays: Line[];
  signals: Line[];
}

/** RFC 9309: a group is a run of User-agent lines and what follows. Only Allow and Disallow end the run. */
function splitGroups(lines: Line[]): Line[][] {
  const groups: Line[][] = [];
  let hasRules = true;
  for (const line of lines) {
    if (line.field === 'user-agent' && hasRules) {
      groups.push([]);
      hasRules = false;
    }
    if (line.field === 'allow' || line.field === 'disallow') hasRules = true;
    groups.at(-1)?.push(line);
  }
  return groups;
}

function names(line: Line, token: string): boolean {
  return line.field === 'user-agent' && line.value.split(',').some((agent) => agentTokenOf(agent) === token);
}

/** A Crawl-delay speaks to the agents named since the one before it, so another crawler's delay is never ours. */
function delaysFor(group: Line[], token: string): Line[] {
  const delays: Line[] = [];
  let isAddressed = false;
  let followsDelay = false;
  for (const line of group) {
    if (line.field === 'user-agent') {
      isAddressed = (isAddressed && !followsDelay) || names(line, token);
      followsDelay = false;
    } else if (line.field === 'crawl-delay') {
      if (isAddressed) delays.push(line);
      followsDelay = true;
    }
  }
  return delays;
}

/** Merges the groups that name the crawler, or those for `*` if none does. */
export function chooseGroup(lines: Line[], userAgent: string): Group {
  const ownToken = agentTokenOf(userAgent);
  const token = ownToken !== '' && lines.some((line) => names(line, ownToken)) ? ownToken : '*';
  const groups = splitGroups(lines).filter((group) => group.some((line) => names(line, token)));
  const chosen = groups.flat();
  return {
    rules: chosen.filter((line) => line.field === 'allow' || line.field === 'disallow'),
    delays: groups.flatMap((group) => delaysFor(group, token)),
    signals: chosen.filter((line) => line.field === 'content-signal'),
  };
}

/** The lines above the first group. */
export function preambleOf(lines: Line[]): Line[] {
  const firstAgent = lines.findIndex((line) => line.field === 'user-agent');
  return firstAgent < 0 ? lines : lines.slice(0, firstAgent);
}
