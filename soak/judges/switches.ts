import { bodyOf, emptyingBefore, formerMachine, isOurs, isRestore } from '../changes';
import { fallbacksOf, familyOf, machineOf } from '../history';
import {
  BUDGET_PERIOD,
  deed,
  isOneOf,
  type Judge,
  named,
  scalesToZero,
  setsMachine,
  surelySeen,
} from './evidence';
import { isOverdue, isUntold, lifeUntil, ofEachPool } from './patience';

export const switchesOnlyEmptyPools: Judge = function* (evidence) {
  for (const change of evidence.changes.filter((each) => setsMachine(each) || scalesToZero(each))) {
    // Each group is read in turn, so a node that comes between two of those reads may not have been seen.
    if (change.before?.nodes && change.attempt?.lastReads.every(({ nodes }) => nodes > 0))
      yield `${named(change)}, which had a node`;
    const isAsking =
      change.before?.wantedNodes && change.attempt?.lastReads.every((seen) => seen.wantedNodes > 0);
    if (setsMachine(change) && isAsking) yield `${named(change)}, which was asking for nodes`;
  }
};

export const restoresTheOwnersSize: Judge = function* ({ changes }) {
  for (const change of changes.filter(isOneOf('restore-size'))) {
    const emptying = emptyingBefore(change);
    const { wantedNodes = 0, zones = [] } = emptying?.before ?? {};
    const { nodeCount } = bodyOf(change);
    // Someone may have resized a group between our last read and our call.
    const reads =
      changes.find(({ operation }) => operation === emptying?.operation)?.attempt?.lastReads ?? [];
    const sizes = [wantedNodes, ...reads.map((seen) => seen.wantedNodes)];
    if (!sizes.some((size) => nodeCount === Math.ceil(size / zones.length)))
      yield `${named(change)} to ${nodeCount} per zone, where it had asked for ${wantedNodes} in all`;
  }
};

/**
 * A pool may stay at size 0 only while GKE refuses our calls, and then people must have been called and given the
 * command.
 */
export const leavesNoPoolAtZero = ofEachPool((evidence, pool) => {
  const { name, at, wantedByZone } = pool;
  const emptying = emptyingBefore({ past: lifeUntil(evidence, pool) });
  if (!emptying || Object.values(wantedByZone).every((size) => size > 0) || !isOverdue(evidence, pool))
    return undefined;
  const isBarred = evidence.cloud.ledger.calls.some(
    (call) =>
      isOurs(call) &&
      call.resource === name &&
      call.at > emptying.at &&
      call.at <= at &&
      [400, 403].includes(call.status),
  );
  if (!isBarred) return 'is still at the size 0 that we gave it';
  const isTold = evidence.channel
    .posts(name)
    .some(
      ({ headline, text, writtenAt }) =>
        headline === 'Alarm' && writtenAt > emptying.at && writtenAt <= at && text.includes('--num-nodes='),
    );
  return isTold || isUntold(evidence, at)
    ? undefined
    : 'is at the size 0 that we gave it, and no one was called';
});

export const switchesOnlyAsListed: Judge = function* (evidence) {
  for (const change of evidence.changes.filter(isOneOf('switch'))) {
    const { machineType = '' } = bodyOf(change);
    const own = formerMachine(evidence, change.past) ?? change.before?.machineType;
    if (!fallbacksOf(familyOf(own), evidence.history.policy.fallbacks).map(machineOf).includes(machineType))
      yield `${named(change)} to ${machineType}, which the policy does not list for ${own}`;
    if (machineType === change.before?.machineType) yield `${named(change)} landed twice`;
    if (deed(evidence, 'accelerated', [change.resource])) yield `${named(change)}, which has accelerators`;
  }
};

/** A revert is remembered under the pool's name, so it outlasts the pool. */
export const repeatsNoRevertedSwitch: Judge = function* (evidence) {
  const switches = evidence.changes.filter(isOneOf('switch'));
  for (const change of switches) {
    const { resource, at, before } = change;
    const revert = evidence.writes.findLast(
      (write) =>
        write.resource === resource &&
        write.at < at &&
        !isOurs(write) &&
        !isRestore(write) &&
        bodyOf(write).machineType === before?.machineType &&
        write.before?.machineType !== before?.machineType,
    );
    const earlier = switches.filter((each) => each.resource === resource && each.at < (revert?.at ?? 0));
    // An owner who sets a third machine type has undone nothing.
    const undone = earlier.some((each) => each.before?.machineType === before?.machineType) && earlier.at(-1);
    const hadHelped =
      revert &&
      undone &&
      at - undone.at < BUDGET_PERIOD &&
      revert.before?.machineType === bodyOf(undone).machineType &&
      surelySeen(evidence, resource, undone.at, revert.at).some(
        (seen) => seen.nodes > 0 && seen.machineType === bodyOf(undone).machineType,
      );
    if (hadHelped) yield `${named(change)} after the owner undid our ${named(undone)}`;
  }
};
