import { crawlee, crawleeAdaptive, crawleeFiltered } from './crawlee.ts';
import type { Crawler } from './crawler.ts';
import { edgecrawl } from './edgecrawl/crawler.ts';
import { scrapy, scrapyFiltered } from './scrapy.ts';
import { spider } from './spider.ts';
import { wget } from './wget.ts';

export const CRAWLERS: Crawler[] = [
  edgecrawl,
  crawlee,
  scrapy,
  wget,
  spider,
  crawleeFiltered,
  scrapyFiltered,
  crawleeAdaptive,
];
