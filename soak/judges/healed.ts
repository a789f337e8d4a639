import { MINUTE } from '../../shared/model/time';
import { isOurs, type PastWrite } from '../changes';
import type { Post } from '../channel';
import type { Sighting } from '../recorder';
import { deed, endOf, type Evidence, isShift, type Judge, standingFailure } from './evidence';

export const healedMeansReadBack: Judge = function* (evidence) {
  const { channel, recorder } = evidence;
  // A later incident may carry on in the same Slack message.
  const firsts = channel.posts().filter(({ headline, message, text }, place, all) => {
    const earlier = all[place - 1];
    // A restore redraws the message of a thread that has ended.
    const isRedrawn = all
      .slice(0, place)
      .some(
        (each) =>
          each.message === message &&
          each.headline === headline &&
          each.text.split('\n')[1] === text.split('\n')[1],
      );
    return (
      ['Healed', 'Status cleared'].includes(headline) &&
      (earlier?.message !== message || earlier.headline !== headline) &&
      !isRedrawn
    );
  });
  for (const post of firsts) {
    const { target, writtenAt } = post;
    const isReadBack = repairsBehind(evidence, post).some(({ since, failure }) => {
      const asked =
        isResizedSince(evidence, post, failure) ||
        isAboutLaterScaleUps(post, failure) ||
        isResizedInMidMove(evidence, failure) ||
        isGrownByHand(evidence, target, failure)
          ? 0
          : askedAtFailure(evidence, target, failure);
      return [...recorder.clusterReads, ...recorder.groupReads].some(
        (seen) =>
          seen.name === target &&
          seen.at >= since &&
          seen.at <= writtenAt &&
          (seen.status === 'RUNNING' || post.text.includes('that GKE still shows is cosmetic')) &&
          looksFull(evidence, seen, asked),
      );
    });
    if (!isReadBack)
      yield `${target} was called healed without all its nodes and the status RUNNING after a change of ours`;
  }
};

/** An early shift may have had a surplus when the operation failed, which was no part of the owner's request. */
function askedAtFailure({ recorder, changes }: Evidence, target: string, failure?: PastWrite): number {
  if (!failure) return 0;
  const wanted = recorder.wantedAtFailure.get(`${failure.operation} ${target}`) ?? 0;
  const early = changes.find(
    (change) =>
      isShift(change) && change.resource === target && change.at > failure.at && change.at < endOf(failure),
  );
  return Math.min(wanted, early?.before?.wantedNodes ?? wanted);
}

/** An instance that someone added to a group while the operation ran was no part of its request, and no read need have seen it. */
function isGrownByHand(evidence: Evidence, target: string, failure?: PastWrite): boolean {
  const failedAt = failure ? endOf(failure) : 0;
  return (deed(evidence, 'group-resized', [target], failedAt)?.at ?? -Infinity) >= (failure?.at ?? 0);
}

/** Within one step a shift reads again only the group that it has changed, and someone may just have changed another. */
function looksFull(
  evidence: Evidence,
  { name, at, runningNodes, wantedNodes }: Sighting,
  asked: number,
): boolean {
  const isFresh = (time = -Infinity): boolean => time <= at && at - time < MINUTE;
  const added = isFresh(deed(evidence, 'group-resized', [name], at)?.at) ? 1 : 0;
  const earlier = isFresh(deed(evidence, 'nodes-taken', [name], at)?.at)
    ? evidence.recorder.groupReads.filter((seen) => seen.name === name && isFresh(seen.at))
    : [];
  const running = Math.max(runningNodes, ...earlier.map((seen) => seen.runningNodes));
  return running >= Math.max(asked, wantedNodes - added);
}

/** Such a resize also asks for nodes in the zone that we have added, which are no part of what the owner wants. */
function isResizedInMidMove({ changes }: Evidence, failure?: PastWrite): boolean {
  return (
    failure?.rpc === 'SetNodePoolSize' &&
    changes.findLast(({ resource, at }) => resource === failure.resource && at < failure.at)?.kind === 'move'
  );
}

/** A thread on scale-ups that began after a request had failed is not about the size which that request asked for. */
function isAboutLaterScaleUps({ text, message }: Post, failure?: PastWrite): boolean {
  return text.includes('Scale-ups failed') && failure !== undefined && message.at > endOf(failure);
}

/** A thread that has turned to the owner's later resize is about the size that this asked for. */
function isResizedSince(
  { writes }: Evidence,
  { target, text, writtenAt }: Post,
  failure?: PastWrite,
): boolean {
  const isLater = ({ resource, rpc, at }: PastWrite): boolean =>
    resource === target && rpc === 'SetNodePoolSize' && at > (failure?.at ?? Infinity) && at < writtenAt;
  return text.includes('The resize by') && writes.some(isLater);
}

/** The repairs that the thread may be about, each with the failure that it answered. */
function repairsBehind(
  { changes, writes }: Evidence,
  { target, text, writtenAt, message }: Post,
): { since: number; failure: PastWrite | undefined }[] {
  const ours = changes.filter(({ resource, at }) => resource === target && at <= writtenAt);
  // While Slack is down a later incident may make changes of its own, before the earlier one's ending is told.
  const repairs = ours
    .filter((change) => writtenAt === message.at || change === ours.at(-1) || change.at >= message.at)
    .map((change) => ({ since: change.at, failure: standingFailure(change) }));
  // A request for quota is no write to the pool, and a larger one that already stands serves in its place.
  const failure = writes.findLast(
    (write) =>
      !isOurs(write) &&
      `${target}/`.startsWith(`${write.resource}/`) &&
      write.outcome?.error &&
      endOf(write) <= writtenAt,
  );
  return failure && text.includes('Asked Google')
    ? [...repairs, { since: endOf(failure), failure }]
    : repairs;
}
