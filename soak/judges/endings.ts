import { DAY, HOUR } from '../../shared/model/time';
import { isEnding } from '../channel';
import { type Judge, named, repairs, timeOf } from './evidence';

const WAITS_FOR_OTHERS = /reached the policy's limit on changes|quota increase/;

/** With stock, quota and every service back, a thread has ended, needs a person, or has just been heard from. */
export const nothingIsStuck: Judge = function* ({ channel, calm }) {
  for (const target of channel.targets()) {
    const summary = channel.summary(target, calm.until);
    if (summary?.headline !== 'In progress' && summary?.headline !== 'Watching') continue;
    if (calm.until - summary.writtenAt > 2 * HOUR && !WAITS_FOR_OTHERS.test(summary.text))
      yield `${target} has been in progress with no news since ${timeOf(summary.writtenAt)}`;
  }
};

export const nothingIsLeft: Judge = function* ({ cloud, channel, changes, history, events, writes, queues }) {
  const posts = channel.posts();
  // A restore has two weeks of its own, and may have begun in the last days.
  const isRestoring = (target: string): boolean => {
    const { incident, restoreOf, kind } =
      events.findLast((event) => event.target === target && event.kind !== 'reminder') ?? {};
    const first = events.find((event) => event.incident === incident);
    return Boolean(restoreOf) && kind !== 'outcome' && cloud.now() - (first?.at ?? 0) < 14 * DAY;
  };
  for (const { target, headline } of channel
    .heads()
    .filter((head) => !isEnding(head) && !isRestoring(head.target)))
    yield `the thread on ${target} still says "${headline}" after two weeks`;
  for (const change of repairs(changes)) {
    if (!posts.some(({ target, writtenAt }) => target === change.resource && writtenAt >= change.at))
      yield `Slack never heard of the ${named(change)}`;
  }
  // A pool that we remember is read again, once a day at most, to see whether it is still as we knew it.
  // One that waits to be restored is read more often.
  const mayRemember = posts.length > 0 || writes.some(({ outcome }) => outcome?.error);
  const quietUntil = mayRemember ? cloud.now() + (history.restore ? 0 : 23 * HOUR) : Infinity;
  if (queues.some((queue) => queue.hasTaskBefore(quietUntil))) yield 'a task is still queued after two weeks';
  for (const { name } of cloud.reservations()) yield `the reservation ${name} still exists`;
};
