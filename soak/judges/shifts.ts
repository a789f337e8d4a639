import { isDeepStrictEqual } from 'node:util';
import { HOUR, SECOND } from '../../shared/model/time';
import { type Change, isOurs, isRequestForNodes, startOfShift } from '../changes';
import type { Sighting } from '../recorder';
import {
  type Evidence,
  isShift,
  type Judge,
  LAST_SECONDS,
  mayListPreempted,
  named,
  requestBeside,
  timeOf,
} from './evidence';
import { isOverdue } from './patience';

type Targets = Record<string, number>;

/** A call on an instance group, with the targets that it left and those from before its series of calls. */
interface Call {
  isRace?: boolean;
  change: Change;
  start: Targets;
  targets: Targets;
}

/** The last read before a write is no older than this. */
const LAST_READ = 30 * SECOND;

const sumOf = (targets: Targets): number => Object.values(targets).reduce((sum, each) => sum + each, 0);
const zonesInUse = (targets: Targets): number => Object.values(targets).filter(Boolean).length;

/** As Terraform and the controllers read it. */
const nodeCountOf = (targets: Targets): number => Math.floor(sumOf(targets) / Object.keys(targets).length);

/** A series ends when anyone else sets the targets. A call is left out if they did so after our last read. */
function callsIn({ changes }: Evidence): Call[] {
  const calls: Call[] = [];
  for (const change of changes) {
    const { group, before, resource, past, at, attempt } = change;
    if (!group || !before) continue;
    const previous = calls.findLast((call) => call.change.resource === resource);
    // A withdrawal of what we added last belongs to that shift, whatever the owner has tried since.
    const endsBatch =
      change.kind === 'withdraw' && previous && sumOf(previous.targets) > sumOf(previous.start);
    const isAskedAnew =
      !endsBatch &&
      past.some(
        (write) =>
          isRequestForNodes(write) && write.at > (previous?.change.at ?? 0) && write.at < at - LAST_READ,
      );
    if (previous && !isAskedAnew && isDeepStrictEqual(previous.targets, before.wantedByZone)) {
      calls.push({ change, start: previous.start, targets: group.targets });
      continue;
    }
    // Someone changed a group between our read and our call. If they undo that, the shift goes on from what we read.
    const stale = attempt?.lastReads.find(
      (seen) => !isDeepStrictEqual(seen.wantedByZone, before.wantedByZone),
    );
    // A call may follow our previous one with no read between them.
    const read = stale && previous && stale.at <= previous.change.at ? previous.targets : stale?.wantedByZone;
    const by = (group.targets[group.zone] ?? 0) - (before.wantedByZone[group.zone] ?? 0);
    if (!read) calls.push({ change, start: before.wantedByZone, targets: group.targets });
    else {
      const start =
        previous && !isAskedAnew && isDeepStrictEqual(previous.targets, read) ? previous.start : read;
      calls.push({
        change,
        start,
        targets: { ...read, [group.zone]: (read[group.zone] ?? 0) + by },
        isRace: true,
      });
    }
  }
  return calls.filter(({ isRace }) => !isRace);
}

/** The owner's tool would take any other sum for drift, and resize the pool, which removes nodes. */
export const shiftKeepsTheSize: Judge = function* (evidence) {
  for (const { change, start, targets } of callsIn(evidence)) {
    if (sumOf(targets) < sumOf(start) || nodeCountOf(targets) !== nodeCountOf(start))
      yield `${named(change)} took the pool from ${sumOf(start)} nodes to ${sumOf(targets)}`;
  }
};

/** With or without a failed request, a shift only stands in for instances that have no VM. */
function answersAShortage({ before, attempt, group }: Change): boolean {
  return [...(attempt?.lastReads ?? []), ...(before ? [before] : [])].some(({ wantedByZone, nodesByZone }) =>
    Object.entries(wantedByZone).some(
      ([zone, wanted]) => zone !== group?.zone && (nodesByZone[zone] ?? 0) < wanted,
    ),
  );
}

export const shiftStaysWithinLimits: Judge = function* (evidence) {
  const { minZones, maxNodes } = evidence.history.policy.shift;
  for (const { change, start, targets } of callsIn(evidence)) {
    if (zonesInUse(targets) < Math.min(minZones, zonesInUse(start)))
      yield `${named(change)} left the pool fewer than ${minZones} zones`;
    const gains = Object.entries(targets).map(([zone, target]) => Math.max(target - (start[zone] ?? 0), 0));
    if (gains.reduce((sum, each) => sum + each) > maxNodes)
      yield `${named(change)} shifted more than ${maxNodes} nodes`;
    if (isShift(change) && !answersAShortage(change))
      yield `${named(change)}, though no other zone lacked a VM`;
  }
};

/** A surplus may stay only once every instance has a VM, or for a new volume, and then the thread says so. */
export const surplusIsWithdrawn: Judge = function* (evidence) {
  const { recorder, channel } = evidence;
  const calls = callsIn(evidence);
  for (const [place, { change, start, targets }] of calls.entries()) {
    if (sumOf(targets) <= sumOf(start)) continue;
    const { resource, at, before } = change;
    const next = calls.slice(place + 1).find((call) => call.change.resource === resource)?.change;
    const restore = evidence.restores.find((each) => each.resource === resource && each.at > at);
    const until = Math.min(next?.at ?? Infinity, restore?.at ?? Infinity);
    const isAsLeft = (seen: Sighting): boolean =>
      seen.name === resource &&
      seen.at > at &&
      seen.at < until &&
      seen.generation === before?.generation &&
      isDeepStrictEqual(seen.wantedByZone, targets);
    const late = recorder.samples.find((seen) => isAsLeft(seen) && isOverdue(evidence, seen));
    if (!late) continue;
    const hasFilled = [...recorder.groupReads, late].some(
      (seen) => isAsLeft(seen) && seen.at <= late.at && seen.nodes >= seen.wantedNodes,
    );
    const volumes = evidence.userActions.filter((each) => each.what === 'volume' && each.at <= late.at);
    const lacking = Object.entries(targets).filter(
      ([zone, target]) => (late.nodesByZone[zone] ?? 0) < target,
    );
    // An older volume can hold the surplus too, once the zone that we shifted from has filled.
    const isForAVolume = volumes.some((each) => each.at >= at - LAST_SECONDS)
      ? lacking.some(([, target]) => target === 1)
      : volumes.length > 0 && lacking.every(([, target]) => target === 1);
    if (!hasFilled && !isForAVolume && !mayListPreempted(evidence, resource, late.at))
      yield `the surplus of our ${named(change)} was still asked for at ${timeOf(late.at)}`;
    else if (!channel.replies(resource).some(({ text }) => text.includes('surplus')))
      yield `the surplus of our ${named(change)} stayed, and Slack was not told`;
  }
};

export const shiftYieldsToOthers: Judge = function* ({ changes, history, channel }) {
  for (const change of changes.filter(isShift)) {
    const { kind, resource, at, before, past } = change;
    if (before?.autoscaling?.enabled) yield `${named(change)}, whose groups are the autoscaler's`;
    const request = requestBeside(change);
    if (request && request.at < at - LAST_SECONDS && !history.policy.shift.early)
      yield `${named(change)} during the owner's ${request.rpc}`;
    const begunAt = (kind === 'shift-more' && startOfShift(change)?.at) || Infinity;
    const touch = past.find(
      (write) =>
        write.resource === resource && !isOurs(write) && write.at > begunAt && write.at < at - LAST_SECONDS,
    );
    // A later incident begins a shift of its own.
    if (touch && !channel.hasNewThread(resource, touch.at - HOUR, at + HOUR))
      yield `${named(change)} went on after the owner's ${touch.rpc}`;
  }
};
