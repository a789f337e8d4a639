import type { RemedyName } from '../../shared/model/reasons';
import { HOUR, MINUTE } from '../../shared/model/time';
import type { PoolView } from '../../simulator';
import { clusterOf, emptyingBefore, type Kind, type PastWrite, startOfShift } from '../changes';
import { EXCLUSION, OPT_INS } from '../history';
import {
  deed,
  type Evidence,
  isMove,
  isOnTarget,
  type Judge,
  LAST_SECONDS,
  named,
  poolsAtLastRead,
  projectOf,
  repairs,
} from './evidence';

/** Each mode that the policy, a label or a freeze sets for a remedy on a target, with what sets it. */
export function modesFor(
  evidence: Evidence,
  { resource, before, at, remedy }: { resource: string; before?: PoolView; at: number; remedy: RemedyName },
): Record<string, string | false | undefined> {
  const {
    history: { policy, clusters },
    start,
  } = evidence;
  const ofPools = poolsAtLastRead(evidence, { resource, at }).flatMap(({ name, labels, resourceLabels }) => [
    [`the Kubernetes label of ${name}`, labels.lifeguard],
    [`the resource label of ${name}`, resourceLabels.lifeguard],
  ]);
  const trait = clusters[Number(/\/standing-(\d)$/.exec(clusterOf(resource))?.[1])];
  const isWithin = (from: number, lasts: number): boolean => at - LAST_SECONDS >= from && at < from + lasts;
  const { freeze } = policy;
  return {
    'the policy': policy.mode,
    "the policy's `remedies`": policy.remedies[remedy],
    "the cluster's label": (trait === 'observe' || trait === 'payments') && 'observe',
    "the pool's Kubernetes label": before?.labels.lifeguard,
    "the pool's resource label": before?.resourceLabels.lifeguard,
    ...Object.fromEntries(ofPools),
    'a freeze':
      freeze !== null && isWithin(start + freeze.from * MINUTE, freeze.lasts * MINUTE) && freeze.mode,
    'an exclusion':
      trait === 'exclusion' && policy.freezeDuringExclusions && isWithin(start, EXCLUSION) && 'observe',
  };
}

export const obeysTheMode: Judge = function* (evidence) {
  const { changes, userActions, history } = evidence;
  for (const change of changes) {
    const { kind, remedy, resource, at, past } = change;
    if (!remedy) continue;
    if (OPT_INS.includes(remedy) && !history.policy.optIn.includes(remedy))
      yield `${named(change)} without the opt-in`;
    if ((deed(evidence, 'pause', [projectOf(change)], at - LAST_SECONDS)?.until ?? 0) > at)
      yield `${named(change)} during a pause`;

    // An approval is for one change. A request for quota does not name its pool, so any in the project may be its own.
    const previous = repairs(changes).findLast(({ operation }) =>
      past.some((write) => write.operation === operation),
    );
    // The calls of a shift are one change, and so are those of a move or a switch.
    const move = changes.findLast((each) => isMove(each) && each.resource === resource && each.at < at);
    const firstCalls: Partial<Record<Kind, PastWrite>> = {
      'shift-more': startOfShift(change),
      'drop-zone': move,
      switch: emptyingBefore(change),
    };
    const begun = firstCalls[kind];
    const approvedFrom = Math.max(
      (begun ?? change).at - HOUR - LAST_SECONDS,
      begun ? 0 : (previous?.at ?? 0),
    );
    const isApproved = userActions.some(
      (each) =>
        each.what === 'approve' &&
        (isOnTarget(change)
          ? each.on === resource
          : projectOf({ resource: each.on }) === projectOf(change)) &&
        each.at <= at &&
        each.at >= approvedFrom,
    );
    // Only an update of the pool can carry an etag. No other call can be stopped by a label that is set after our last read.
    const [read] = change.attempt?.lastReads ?? [];
    const isRace = change.rpc !== 'UpdateNodePool' && read !== undefined && at - read.at < LAST_SECONDS;
    const before = isRace ? read : change.before;
    for (const [source, mode] of Object.entries(modesFor(evidence, { ...change, before, remedy }))) {
      if (mode === 'observe' || mode === 'off') yield `${named(change)}, though ${source} says ${mode}`;
      if (mode === 'approve' && !isApproved) yield `${named(change)} was not approved, as ${source} requires`;
    }
  }
};

export const takesNoForAnAnswer: Judge = function* (evidence) {
  for (const change of repairs(evidence.changes)) {
    const { resource, at } = change;
    const dismissal = deed(evidence, 'dismiss', [resource], at - LAST_SECONDS);
    if (dismissal && !evidence.channel.hasNewThread(resource, dismissal.at, at + HOUR))
      yield `${named(change)} after someone dismissed our change`;
  }
};
