import { useRef, useState } from 'preact/hooks';

interface Action {
  isBusy: boolean;
  error: Error | undefined;
  /** Does nothing while earlier work is under way. Answers whether the work was done. */
  run(work: () => Promise<unknown>): Promise<boolean>;
}

/** The state of something that the user asked for. */
export function useAction(): Action {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  const isRunning = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<boolean> {
    if (isRunning.current) return false;
    isRunning.current = true;
    setState({ isBusy: true });
    const error = await work().then(
      () => undefined,
      (cause: Error) => cause,
    );
    isRunning.current = false;
    setState({ isBusy: false, error });
    return error === undefined;
  }
  return { isBusy: state.isBusy, error: state.error, run };
}

/** A double click on a button is one click. Its second half would hit whatever has taken the button's place. */
export function ignoreSecondClicks(): void {
  let beganOnButton = false;
  const screen = (event: MouseEvent): void => {
    // A click that a key or a script made has no count.
    if (event.detail === 0) return;
    if (event.detail === 1) beganOnButton = event.target instanceof Element && event.target.closest('button') !== null;
    else if (beganOnButton) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  // The press too, or it would move the focus and select text.
  for (const type of ['mousedown', 'click'] as const) addEventListener(type, screen, { capture: true });
}
