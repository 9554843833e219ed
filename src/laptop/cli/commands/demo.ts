import type { Command } from 'commander';
import { startDemoSite } from '../demo-site.ts';
import { addExportFlags, type ExportFlags, exportTarget } from '../export-file.ts';
import { conclude, follow } from '../follow.ts';
import { addRuntimeFlags, type SessionFlags, withSession } from '../session.ts';
import { describePage } from '../summary.ts';
import { print, warn } from '../terminal.ts';

export function addDemoCommand(program: Command): void {
  const command = program.command('demo').description('crawl a small bundled site; needs no network');
  addRuntimeFlags(addExportFlags(command)).option('--json', 'print the result as JSON').action(runDemo);
}

async function runDemo(flags: SessionFlags & ExportFlags): Promise<void> {
  const target = exportTarget(flags);
  const site = await startDemoSite();
  await withSession(flags, async (session) => {
    const { client } = session;
    warn(`Crawling the demo site at ${site.origin}, at the pace that its robots.txt asks for.`);
    const crawl = await client.createCrawl({ seeds: [site.origin], delayMs: 0 });
    const ended = await follow(session, crawl);
    // The site goes with this process, so there would be nothing to resume.
    if (!ended) return client.deleteCrawl(crawl.id);
    await conclude(session, ended, target);
    if (flags.json) return;
    print('', 'For example, `why` says this of a page that was left alone:');
    print(...describePage(await client.explain(crawl.id, `${site.origin}/staff/rota`)).map((line) => `  ${line}`));
  }).finally(site.close);
}
