import { render } from 'preact';
import { App } from './app.tsx';
import { ignoreSecondClicks } from './state/action.ts';
import { startRouter } from './state/route.ts';
import { startSession } from './state/session.ts';

// Before the router, so that no view ever sees a token in the address.
startSession();
startRouter();
ignoreSecondClicks();
render(<App />, document.getElementById('app') as HTMLElement);
