import { useEffect, useState } from 'preact/hooks';
import { ApiError } from '../../client/index.ts';
import { slowed } from './pace.ts';
import { poll } from './poll.ts';
import { askedAgain } from './route.ts';
import { useStore } from './store.ts';

const RETRY_MS = 4000;

export interface Query<Data> {
  /** The last good answer, which outlasts a failure. */
  data: Data | undefined;
  error: Error | undefined;
  reload(): void;
  /** Shows an answer that came another way, and drops any older one still on its way. */
  replace(data: Data): void;
}

interface Pace<Data> {
  /** How long until it is asked for again. Null for never. */
  waitMs?(data: Data): number | null;
  /** When this changes it is asked for at once, and the old answer shows meanwhile. */
  revision?: string;
}

const mayPass = (error: unknown): boolean => !(error instanceof ApiError) || error.status >= 500;

/** Loads what `key` names, and keeps it fresh. */
export function useQuery<Data>(key: string, load: () => Promise<Data>, pace: Pace<Data> = {}): Query<Data> {
  const [state, setState] = useState<{ key: string; data?: Data; error?: Error }>({ key });
  const [attempt, setAttempt] = useState(0);
  const asked = useStore(askedAgain);

  useEffect(() => {
    let lastAnswer = '';
    let idleAnswers = 0;
    return poll(async (stopped) => {
      try {
        const data = await load();
        if (!stopped.aborted) setState({ key, data });
        const waitMs = pace.waitMs?.(data) ?? null;
        if (waitMs === null) return null;
        const answer = JSON.stringify(data);
        idleAnswers = answer === lastAnswer ? idleAnswers + 1 : 0;
        lastAnswer = answer;
        return slowed(waitMs, idleAnswers);
      } catch (error) {
        if (!stopped.aborted) setState((old) => ({ ...(old.key === key && old), key, error: error as Error }));
        return mayPass(error) ? slowed(RETRY_MS, idleAnswers++) : null;
      }
    });
  }, [key, pace.revision, attempt, asked]);

  const restart = (next: typeof state): void => {
    setState(next);
    setAttempt((count) => count + 1);
  };
  const { data, error } = state.key === key ? state : {};
  return { data, error, reload: () => restart({ key, data }), replace: (data) => restart({ key, data }) };
}
