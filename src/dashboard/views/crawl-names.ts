import { useQuery } from '../state/query.ts';
import { api } from '../state/session.ts';
import { nameOf } from '../text/words.ts';

const MOST_LOOKED_UP = 20;

/** An id stands for its crawl until the name has come, and if the crawl is gone. */
export function useCrawlNames(ids: string[]): (id: string) => string {
  const wanted = [...new Set(ids)].slice(0, MOST_LOOKED_UP);
  const { data } = useQuery(wanted.join(), () => Promise.allSettled(wanted.map((id) => api().getCrawl(id))));
  return (id) => {
    const answer = data?.[wanted.indexOf(id)];
    return answer?.status === 'fulfilled' ? nameOf(answer.value) : id;
  };
}
