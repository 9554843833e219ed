import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { debianPackage } from '../../bench/debian.ts';
import { page, startApp } from '../support/runtime.ts';

const ALERTS = join(import.meta.dirname, '../../docs/alerts.yml');
const dir = mkdtempSync(join(tmpdir(), 'edgecrawl-promtool-'));
let promtool: (args: string[], input?: string) => string;

beforeAll(async () => {
  const installed = await debianPackage('prometheus');
  promtool = (args, input) =>
    execFileSync(join(installed, 'usr/bin/promtool'), args, { input, encoding: 'utf8', stdio: 'pipe' });
});
afterAll(() => rmSync(dir, { recursive: true }));

test('promtool finds no fault in the metrics, and they hold all that the alerts ask for', async () => {
  const app = await startApp();
  onTestFinished(() => app.stop());
  const site = app.site({ '/': page('home') });
  const destination = { type: 'meilisearch', url: site.url('/engine'), index: 'pages' } as const;
  await app.crawl({ seeds: [site.url()], name: 'a "b" \\ ü', recrawl: { everySeconds: 3600 }, destination });
  const metrics = await app.client.metrics();
  expect(promtool(['check', 'metrics'], metrics)).toBe('');
  for (const name of readFileSync(ALERTS, 'utf8').match(/edgecrawl_\w+/g)) expect(metrics).toContain(`\n${name}{`);
});

test('each alert fires on its trouble, and only then', () => {
  const series = (name: string, well: string, ill: string) => [
    { series: `edgecrawl_${name}{crawl="well"}`, values: well },
    { series: `edgecrawl_${name}{crawl="ill"}`, values: ill },
  ];
  const input_series = [
    ...series('crawl_next_round_timestamp_seconds', '3600x60', '60x60'),
    ...series('crawl_wall', '0x60', '1x60'),
    ...series('crawl_destination_pending', '9000-100x60', '5x60'),
    ...series('database_size_bytes', '7e9x60', '9e9x60'),
    ...series('database_limit_bytes', '1e10x60', '1e10x60'),
  ];
  const exp_samples = parse(readFileSync(ALERTS, 'utf8')).groups[0].rules.map(({ alert }) => ({
    labels: `ALERTS{alertname="${alert}",alertstate="firing",crawl="ill"}`,
    value: 1,
  }));
  const tests = [
    { interval: '1m', input_series, promql_expr_test: [{ expr: 'ALERTS', eval_time: '55m', exp_samples }] },
  ];
  writeFileSync(join(dir, 'test.yml'), stringify({ rule_files: [ALERTS], tests }));
  expect(promtool(['test', 'rules', join(dir, 'test.yml')])).toContain('SUCCESS');
});
