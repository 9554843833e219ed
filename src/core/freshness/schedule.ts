import { Cron } from 'croner';

type FixedSchedule = { everySeconds: number } | { cron: string };

function nextTick(expression: string, after: number): number | null {
  return new Cron(expression, { mode: '5-part', utcOffset: 0 }).nextRun(new Date(after))?.getTime() ?? null;
}

/** What is wrong with a cron expression, or null. */
export function cronProblemOf(expression: string, now: number): string | null {
  if (!/^@\w+$|^\S+(\s+\S+){4}$/.test(expression.trim()))
    return 'must have five fields: minute, hour, day, month and weekday';
  try {
    return nextTick(expression, now) === null ? 'never comes due' : null;
  } catch (error) {
    return (error as Error).message.replace(/^CronPattern: /, '');
  }
}

/** An interval counts from the start of the last round. Times that passed during a long round are not made up for. */
export function nextRoundTime(schedule: FixedSchedule, roundStartedAt: number, now: number): number | null {
  return 'cron' in schedule
    ? nextTick(schedule.cron, now)
    : Math.max(now, Math.ceil(roundStartedAt + schedule.everySeconds * 1000));
}
