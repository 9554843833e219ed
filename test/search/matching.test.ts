// What a query finds in each script, and what the snippet then shows.
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { piecesOf } from '../../src/client/snippet.ts';
import { Matcher } from '../../src/core/search/matcher.ts';
import { parseQuery } from '../../src/core/search/query.ts';
import { snippetOf } from '../../src/core/search/snippet.ts';
import { stemOf } from '../../src/core/search/stem.ts';
import { type App, page, startApp } from '../support/runtime.ts';
import type { Site } from '../support/site.ts';

const filler = (word) => `${word} fills the page. `.repeat(6000);
const TEXTS = {
  '/firewall': '防火墙需要先行配置。',
  '/exact': '本文很长，讲了许多别的事情，最后才讲配置防火墙。',
  '/wall': '配置防火门，粉刷白墙。',
  '/zone': '时区可以随时设置。',
  '/cat': '鱼被那只猫吃了。',
  '/ticket': '票可以在网上买。',
  '/proxy': '代理服务器用 Nginx 来搭建。',
  '/sakura': '桜は京都が有名です。',
  '/restart': '再起動が必要なのはサーバーです。',
  '/letter': '手紙を書きました。',
  '/narrow': 'ﾃﾞｰﾀﾍﾞｰｽとＡＰＩ、① ﬁnal',
  '/vowelled': 'كَتَبَ الوَلَدُ إِلَى أَحْمَدَ',
  '/bare': 'ذهب الطالب الى المدرســـة',
  '/pointed': 'בְּרֵאשִׁית בָּרָא אֱלֹהִים',
  '/unpointed': 'שלום עולם',
  '/korean': '한국어 문서를 검색합니다'.normalize('NFD'),
  '/thai': 'น้ำดื่มสะอาด',
  '/far': `Runway, cafeteria. ${filler('Sand')}The cafe\u0301s were RUNNING ponies. ${filler('Clay')}`,
  '/far-vowels': `${'كَلِمَةٌ '.repeat(50_000)}قَمَرٌ مُنِيرٌ`,
};

let app: App;
let id: string;
let site: Site;
beforeAll(async () => {
  app = await startApp();
  const routes = Object.entries(TEXTS).map(([path, text]) => [path, `<title>Ｐage</title><main><p>${text}</p></main>`]);
  site = app.site({ ...Object.fromEntries(routes), '/': page('home', ...Object.keys(TEXTS)) });
  ({ id } = await app.crawl({ seeds: [site.url()], search: true }));
});
afterAll(() => app.stop());

const marked = (hit) => piecesOf(hit).flatMap(({ text, isMatch }) => (isMatch ? text : []));

test.each([
  ['配置防火墙', { '/exact': ['配置防火墙'], '/firewall': ['防火墙', '配置'] }],
  ['"配置防火墙"', { '/exact': ['配置防火墙'] }],
  ['如何设置时区', { '/zone': ['时区', '设置'] }],
  ['猫吃鱼', { '/cat': ['鱼', '猫吃'] }],
  ['买票', { '/ticket': ['票', '买'] }],
  ['搭建nginx的代理', { '/proxy': ['代理', 'Nginx', '搭建'] }],
  ['京都の桜', { '/sakura': ['桜', '京都'] }],
  ['サーバーを再起動する', { '/restart': ['再起動', 'サーバー'] }],
  ['手紙を書く', { '/letter': ['手紙', '書'] }],
  ['大阪の桜', {}],
  ['データベース api final', { '/narrow': ['ﾃﾞｰﾀﾍﾞｰｽ', 'ＡＰＩ', 'ﬁnal'] }],
  ['كتب احمد', { '/vowelled': ['كَتَبَ', 'أَحْمَدَ'] }],
  ['"إِلَى المَدْرَسَة"', { '/bare': ['الى المدرســـة'] }],
  ['בראשית', { '/pointed': ['בְּרֵאשִׁית'] }],
  ['שָׁלוֹם', { '/unpointed': ['שלום'] }],
  ['문서', { '/korean': ['문서'.normalize('NFD')] }],
  ['น้ำ', { '/thai': ['น้ำ'] }],
  ['cafe run pony', { '/far': ['cafe\u0301s', 'RUNNING', 'ponies'] }],
  ['قمر', { '/far-vowels': ['قَمَرٌ'] }],
])('%s finds and marks %j', async (query, expected) => {
  const hits = await app.client.search(id, query);
  expect(hits.map((hit) => [new URL(hit.url).pathname, marked(hit)])).toEqual(Object.entries(expected));
  for (const { url, title, snippet } of hits) {
    expect(title).toBe('Ｐage');
    expect(TEXTS[new URL(url).pathname].includes(snippet.replace(/^…|…$/g, '')), snippet).toBe(true);
  }
});

test("a page's spelling goes with its text", async () => {
  site.routes['/pointed'] = '<title>Plain</title><main><p>בראשית</p></main>';
  await app.client.recrawl(id);
  await app.completed(id);
  expect(await app.client.search(id, 'בראשית')).toMatchObject([{ title: 'Plain', snippet: 'בראשית' }]);
});

test('words are stemmed as the index stems them', async () => {
  const roots = 'a be sky hop fil tann fall agr rel condit gener digit sens analo possi control adopt y say 10'.split(
    ' ',
  );
  const endings =
    `s es ies sses ed eed ing y e l ll ly at bl iz ate ation ational tional ency ancy izer logy bly ally ently
    ely ously ization ator alism iveness fulness ousness ality ivity bility icate ative alize icity ical ful ness al ance
    ence er ic able ible ant ement ment ent ion sion ou ism ity ous ive ize`.split(/\s+/);
  const words = roots.flatMap((root) =>
    endings.flatMap((ending) => ['', 's', 'ed', 'ing'].map((last) => root + ending + last)),
  );
  const index = await app.miniflare.getD1Database('SEARCH');
  const [, , , { results }] = await index.batch([
    index.prepare(`CREATE VIRTUAL TABLE sample USING fts5 (text, tokenize = 'porter unicode61')`),
    index.prepare(`CREATE VIRTUAL TABLE stems USING fts5vocab (sample, instance)`),
    index.prepare('INSERT INTO sample VALUES (?)').bind(words.join(' ')),
    index.prepare('SELECT term FROM stems ORDER BY offset'),
  ]);
  expect(words.filter((word, place) => stemOf(word) !== results[place].term)).toEqual([]);
});

test('a snippet is one stretch of the page, cut between words, with its match marked', async () => {
  const piece = fc.constantFrom(' ', ' ', '. ', '-', 'word', 'é', 'w'.repeat(70), '字', '𠮷', '😀', 'ｶﾞ', 'كَتَبَ');
  const text = fc.array(piece, { maxLength: 150, size: 'max' }).map((pieces) => pieces.join('').replace(/ +/g, ' '));
  const matcher = new Matcher(parseQuery('needle').asTyped);
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const hit = snippetOf(`${before}(Needles)${after}`, matcher);
      expect([marked(hit), hit.snippet.isWellFormed()]).toEqual([['Needles'], true]);
      const [head, tail] = hit.snippet.replace(/^…|…$/g, '').split('(Needles');
      expect([before.endsWith(head), `)${after}`.startsWith(tail)]).toEqual([true, true]);
      const cuts = [
        before.slice(0, before.length - head.length).slice(-1) + head.charAt(0),
        `)${after}`.substr(tail.length - 1, 2),
      ];
      for (const cut of cuts) expect(cut).not.toMatch(/^[wordé]{2}$|^ｶﾞ$|^.\p{M}$/u);
    }),
    { seed: 12, numRuns: 500 },
  );
});
