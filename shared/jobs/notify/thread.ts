import { deviationsOf } from '../../core/incident/deviations';
import { entriesFrom } from '../../core/incident/history';
import { needsPerson } from '../../core/incident/severity';
import { type ChatMessage, isChatError, type Posted } from '../../model/chat';
import type { Entry, Incident } from '../../model/incident';
import { reasonRow } from '../../model/reasons';
import type { Outbox } from '../../model/records';
import { warningShown } from '../outbox/outbox';
import { joinRepairThread } from './assign-thread';
import type { Delivery } from './delivery';
import { briefSummary, calling, entryMessage, isForChannel, repairMessage } from './messages';
import { isNews } from './news';
import { summaryShown } from './owners';
import { readPosts, takeChannelPost, takeOverThread } from './target-posts';

/** Posts an incident as a message of its own, with one reply for each undelivered entry that is news. */
export async function postInThread(delivery: Delivery): Promise<void> {
  try {
    if (!delivery.progress.outbox.thread) await joinRepairThread(delivery);
    await continueThread(delivery);
  } catch (error) {
    if (!isChatError(error, 'gone')) throw error;
    await delivery.progress.save({ thread: null });
    await continueThread(delivery, { mayShare: false });
  }
}

async function continueThread(delivery: Delivery, { mayShare } = { mayShare: true }): Promise<void> {
  const { chat, clock, progress, buttons } = delivery;
  const { incident, outbox } = progress;
  const repair = await repairInThread(delivery);
  const summary = repair ? repairMessage(repair, incident, buttons) : await ownSummary(delivery);
  const { parent, isNew } = outbox.thread
    ? { parent: outbox.thread, isNew: false }
    : await openThread(delivery, mayShare);
  const isOverwritten = !isNew && (await isTakenOver(delivery, parent, repair ?? incident));
  let upToDate = isNew || isOverwritten;

  function getsReply(sequence: number, entry: Entry): boolean {
    // The first message has just been posted with this very text. The cost of extra nodes is repeated all the same.
    const isShown = isNew && ['advice', 'seen'].includes(entry.kind) && entry.text === incident.note;
    if (isShown && !reasonRow(entry.reason).callsAgain) return false;
    // In a thread that it shares, an incident's beginning and end would otherwise go unseen.
    if ((!isNew && sequence === 0) || (isOverwritten && entry.kind === 'outcome')) return true;
    return isNews(incident, entry);
  }

  async function post(
    sequence: number,
    entry: Entry,
  ): Promise<Pick<Outbox, 'shown' | 'shownState' | 'warned'>> {
    const isReplied = getsReply(sequence, entry);
    if (isReplied || !upToDate) await delivery.takePostSlot();
    // The update follows the rate limit, so that a refused attempt costs no call. It precedes the reply, because
    // only an update reveals that the parent message was deleted.
    if (!upToDate) await chat.update(parent, summary);
    upToDate = true;
    const shown = { ...summaryShown(incident), shownState: incident.state };
    if (!isReplied) return { ...shown, warned: progress.outbox.warned };
    // A first message that says "Needs you" has just notified people, so the reply stays in the thread.
    const isWanted = isForChannel(incident, entry) && !(isNew && entry.needsYou && needsPerson(incident));
    // An alarm, or a cost that only a person can end, is outside the day's limit.
    const isUnlimited = entry.kind === 'alarm' || reasonRow(entry.reason).callsAgain;
    const broadcast = isWanted && (isUnlimited || (await takeChannelPost(delivery, sequence)));
    // With no first message of its own, an incident's ending carries what is left for its owner.
    const message =
      isOverwritten && entry.kind === 'outcome' ? summary : entryMessage(incident, entry, buttons);
    await chat.reply(parent, broadcast ? calling(incident, [entry], message) : message, { broadcast });
    const { warned } =
      broadcast && entry.kind === 'warning'
        ? warningShown(progress.outbox, sequence, clock.now())
        : progress.outbox;
    return { ...shown, warned };
  }

  const owed = entriesFrom(incident, outbox.delivered);
  // A thread that has fallen behind may get only a few posts through, so a pending deletion goes first.
  const warning = outbox.waitsIn && owed.slice(1).find(([sequence]) => sequence === incident.warning?.entry);
  if (warning && warning[0] !== outbox.postedAhead)
    await progress.save({ ...(await post(...warning)), postedAhead: warning[0] });
  for (const [sequence, entry] of owed) {
    const shown = sequence === progress.outbox.postedAhead ? {} : await post(sequence, entry);
    await progress.save({ ...shown, delivered: sequence + 1 });
  }
}

/** Posts the first message. A target that has reached its daily limit in the channel reuses its latest thread instead. */
async function openThread(
  delivery: Delivery,
  mayShare: boolean,
): Promise<{ parent: Posted; isNew: boolean }> {
  const { store, chat, progress, buttons } = delivery;
  const { incident, outbox } = progress;
  const isWithinLimit = await takeChannelPost(delivery, 'thread');
  const shared = isWithinLimit || !mayShare ? null : (await readPosts(store, delivery)).thread;
  if (!shared) await delivery.takePostSlot();
  const calls = entriesFrom(incident, outbox.delivered)
    .map(([, entry]) => entry)
    .filter(({ needsYou }) => needsYou && needsPerson(incident));
  const { channel, ts } =
    shared ?? (await chat.post(delivery.channel, calling(incident, calls, briefSummary(incident, buttons))));
  await takeOverThread(delivery, { channel, ts });
  await progress.save({ thread: { channel, ts }, ...(!shared && summaryShown(incident)) });
  return { parent: { channel, ts }, isNew: !shared };
}

/** A closed incident must not put its summary back over that of a later one. */
async function isTakenOver(delivery: Delivery, parent: Posted, { id, closedAt }: Incident): Promise<boolean> {
  if (closedAt === null) return false;
  const { thread } = await readPosts(delivery.store, delivery);
  return thread?.ts === parent.ts && thread.incident !== id;
}

/** The incident whose repair this one gives back, if the two share a thread. */
async function repairInThread({ store, progress: { incident, outbox } }: Delivery): Promise<Incident | null> {
  const { of } = incident.restore ?? {};
  const theirs = of && outbox.thread ? await store.get('notices', of) : null;
  return of && theirs?.thread?.ts === outbox.thread?.ts && theirs ? store.get('incidents', of) : null;
}

/** A repair's later entry, such as its reminder, must not take what a restore has said off the first message. */
async function ownSummary({
  store,
  buttons,
  progress: { incident, outbox },
}: Delivery): Promise<ChatMessage> {
  const restore = outbox.lastRestore ? await store.get('incidents', outbox.lastRestore) : null;
  if (!restore) return briefSummary(incident, buttons);
  const lastAt = ({ history }: Incident): number => history.at(-1)?.at ?? 0;
  const { poolRecord } = lastAt(incident) > lastAt(restore) ? incident : restore;
  // The ending of a restore names what it left, which the owner may since have changed.
  if (restore.state === 'restored' && (poolRecord?.deviations.length ?? 0) < deviationsOf(restore).length)
    return briefSummary(incident, buttons);
  // eslint-disable-next-line lifeguard/no-incident-writes -- This copy is shown, and never stored.
  return repairMessage(incident, { ...restore, poolRecord }, buttons);
}
