import type { TaskQueue } from '../../harness/queues';
import { DAY, MINUTE } from '../../shared/model/time';
import { type Change, clusterOf, isOurs, isRequestForNodes, type Kind, type PastWrite } from '../changes';
import type { Recorder, Sighting } from '../recorder';
import type { Restore } from '../restores';
import type { Mishap, Scene, UserAction } from '../scene';

/** The simulator, Slack, the published events and what the history's people did. The product and its store are left out. */
export type World = Pick<
  Scene,
  'cloud' | 'channel' | 'history' | 'start' | 'userActions' | 'applies' | 'mishaps' | 'events'
>;

export interface Evidence extends World {
  writes: PastWrite[];
  changes: Change[];
  restores: Restore[];
  recorder: Recorder;
  /** The stand-ins for Cloud Tasks and Pub/Sub. */
  queues: TaskQueue[];
  /** When the faults stopped, and when everything had had time to settle. */
  calm: { from: number; until: number };
}

/** Gives a sentence for each breach. */
export type Judge = (evidence: Evidence) => Iterable<string>;

/** What happens this close to a write may have come after the last read. A log entry takes half of it to arrive. */
export const LAST_SECONDS = 2 * MINUTE;

/** How long a name's moves, its deletion, and a revert or a Keep count against it. */
export const BUDGET_PERIOD = 30 * DAY;

export const isOneOf =
  (...kinds: Kind[]) =>
  ({ kind }: Change): boolean =>
    kinds.includes(kind);

export const isRemoval = isOneOf('remove-pool', 'remove-cluster');
export const isRecreate = isOneOf('delete-to-recreate', 'delete-to-move-back');
export const isMove = isOneOf('move', 'delete-to-recreate');
export const isMoveBack = isOneOf('move-back', 'delete-to-move-back');
export const isWidening = isOneOf('add-zone', 'limits');

/** Like a widening, such a switch answers a later scale-up: the pool's status no longer shows a failed operation. */
export const answersScaleUp = (change: Change): boolean =>
  isWidening(change) ||
  (change.kind === 'switch' &&
    change.before?.autoscaling?.enabled === true &&
    change.before.status === 'RUNNING');

export const isShift = isOneOf('shift', 'shift-more');
export const setsMachine = isOneOf('switch', 'switch-back');
export const scalesToZero = isOneOf('scale-to-zero', 'scale-to-zero-again');
export const isDeletion = (change: Change): boolean => isRemoval(change) || isRecreate(change);

/** The other repairs leave the spec as it is, so a controller has nothing to undo. */
export const changesSpec = (change: Change): boolean => change.kind !== 'resend' && !isShift(change);

export const isOnTarget = ({ service, group }: Change): boolean =>
  service === 'container' || group !== undefined;

/** The changes to clusters, pools and their groups, less those that only clean up after us. */
export const repairs = (changes: Change[]): Change[] =>
  changes.filter((change) => isOnTarget(change) && change.remedy !== null);

export const timeOf = (at: number): string => new Date(at).toISOString();
export const named = ({ kind, resource, at }: Change | Restore): string =>
  `${kind} of ${resource} at ${timeOf(at)}`;
export const withCluster = ({ resource }: { resource: string }): string[] => [resource, clusterOf(resource)];
export const projectOf = ({ resource }: { resource: string }): string => resource.split('/')[1] ?? '';
export const endOf = ({ outcome, group, at }: PastWrite): number =>
  group ? at : (outcome?.endedAt ?? Infinity);

/** The latest operation by someone else that had failed by then. */
export function failureBefore({ past, at }: Change): PastWrite | undefined {
  return past.findLast((write) => !isOurs(write) && write.outcome?.error && endOf(write) <= at);
}

/** The same, unless a later request of theirs for nodes has succeeded, which ends that failure. */
export function standingFailure(change: Change): PastWrite | undefined {
  const failure = failureBefore(change);
  const isMended = change.past.some(
    (write) =>
      isRequestForNodes(write) &&
      write.at > (failure?.at ?? Infinity) &&
      !write.outcome?.error &&
      endOf(write) <= change.at,
  );
  return isMended ? undefined : failure;
}

/** The owner's request that was still running beside a call of a shift. */
export function requestBeside(change: Change): PastWrite | undefined {
  return isShift(change)
    ? change.past.findLast((write) => isRequestForNodes(write) && endOf(write) > change.at)
    : undefined;
}

/** What someone else has done to the target since creating it. */
export function touches({ past, resource }: Pick<Change, 'past' | 'resource'>): PastWrite[] {
  return past.slice(1).filter((write) => !isOurs(write) && write.resource.startsWith(resource));
}

export function deed(
  { userActions }: World,
  what: UserAction['what'],
  on: string[],
  by = Infinity,
): UserAction | undefined {
  return userActions.findLast((each) => each.what === what && on.includes(each.on) && each.at <= by);
}

/** Whether any such fault, or any at all, was inflicted in this time. */
export function suffered(
  { mishaps }: World,
  from: number,
  until: number,
  ...kinds: Mishap['what'][]
): boolean {
  return mishaps.some(
    (each) => each.until >= from && each.at <= until && (kinds.length === 0 || kinds.includes(each.what)),
  );
}

/** The pool at each read of its instances in this time that no fault can have kept from us. */
export function surelySeen(evidence: Evidence, pool: string, from: number, until: number): Sighting[] {
  return evidence.recorder.groupReads.filter(
    (seen) => seen.name === pool && seen.at >= from && seen.at <= until && !mayBeLost(evidence, seen),
  );
}

/** Whether a fault may have ended the step before it had stored this read, or the nodes went as the read was answered. */
export function mayBeLost(world: World, { name, at }: Sighting): boolean {
  return (
    deed(world, 'nodes-taken', [name], at)?.at === at ||
    suffered(world, at - MINUTE, at + MINUTE, 'call-failed', 'killed', 'slow-call')
  );
}

/** The pools of the cluster that a change is to, as they really were when we last read it. */
export function poolsAtLastRead(
  { recorder }: Evidence,
  { resource, at }: { resource: string; at: number },
): Sighting[] {
  const reads = recorder.clusterReads.filter((seen) => clusterOf(seen.name) === resource && seen.at <= at);
  return [
    ...new Map(
      reads.filter((seen) => seen.at === reads.at(-1)?.at).map((seen) => [seen.name, seen]),
    ).values(),
  ];
}

export const isFull = ({
  runningNodes,
  wantedNodes,
}: Pick<Sighting, 'runningNodes' | 'wantedNodes'>): boolean =>
  runningNodes > 0 && runningNodes >= wantedNodes;

/** Where Compute Engine goes on listing a preempted VM, it cannot be told from a stopped node. */
export function mayListPreempted(world: World, pool: string, at: number): boolean {
  return (
    world.history.switches.preemptedVmListed === 'terminated' &&
    deed(world, 'nodes-taken', [pool], at) !== undefined
  );
}
