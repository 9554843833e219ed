import { expect, it } from 'vitest';
import { Meter } from '../../src/worker/renderer/meter.ts';

it("shares out a browser's whole life, and no time before or after it", () => {
  const [meter, first, second, third, fourth] = [new Meter(), { ms: 0 }, { ms: 0 }, { ms: 0 }, { ms: 0 }];
  meter.enter(first, 0);
  meter.start(first, 5000, 1000);
  meter.enter(second, 2000);
  meter.leave(first, 4000);
  meter.leave(second, 5000);
  meter.enter(third, 8000);
  meter.leave(third, 9000);
  meter.stop(14_000);
  meter.enter(fourth, 20_000);
  meter.leave(fourth, 21_000);
  expect([first, second, third, fourth].map(({ ms }) => ms)).toEqual([7000, 2000, 4000, 0]);
});
