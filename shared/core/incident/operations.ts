import type { Operation } from '../../model/gke';
import type { Incident } from '../../model/incident';
import { MINUTE } from '../../model/time';

/** No call of ours is sent this long after its intent was stored: the second read gives up sooner. */
export const SENT_WITHIN = 5 * MINUTE;

const CLUSTER_CREATE_OR_DELETE = ['CREATE_CLUSTER', 'DELETE_CLUSTER'];
const POOL_CREATE_OR_DELETE = ['CREATE_NODE_POOL', 'DELETE_NODE_POOL'];

/** Operations that GKE files under the cluster although they can make or change its pools. */
const REACHES_POOLS = [...CLUSTER_CREATE_OR_DELETE, 'UPDATE_CLUSTER', 'UPGRADE_NODES', 'SET_NODE_POOL_SIZE'];

/** The operations that may have changed the target. For a cluster, those on its pools count. */
export function touching({ target }: Incident, operations: Operation[]): Operation[] {
  if (!target.pool) return operations;
  return operations.filter(({ pool, type }) =>
    pool === null ? REACHES_POOLS.includes(type) : pool === target.pool,
  );
}

/** Whether an operation makes or ends the target, so that a same-named one after it is another. */
export function createsOrDeletes({ target }: Incident, { type }: Operation): boolean {
  return (
    CLUSTER_CREATE_OR_DELETE.includes(type) ||
    (target.pool !== undefined && POOL_CREATE_OR_DELETE.includes(type))
  );
}

export function isOurs({ changes }: Incident, { name }: Operation): boolean {
  return changes.some(({ operation }) => operation === name);
}

/** Whether the incident's change of autoscaling started the operation, or may have and has yet to hear so. */
export function startedByAutoscalingChange({ changes }: Incident, { name, startedAt }: Operation): boolean {
  return changes.some(
    ({ action, operation, state, sentAt }) =>
      action.type === 'pool-limits' &&
      (state === 'sent' ? Math.abs(startedAt - sentAt) <= SENT_WITHIN : operation === name),
  );
}

/** The type of the target's create, if it has failed in this incident. */
export function failedCreateOf({ subject }: Incident): string | undefined {
  const isCreate = subject?.failedAt !== undefined && subject.type?.startsWith('CREATE_');
  return isCreate ? subject.type : subject?.earlierCreate;
}

export function subjectOperation({ subject }: Incident, operations: Operation[]): Operation | undefined {
  return operations.find(({ name }) => name === subject?.operation);
}

/** The latest create or delete of the target by someone else, after which it is no longer the one we knew. */
export function replacementOf(incident: Incident, operations: Operation[]): Operation | undefined {
  return othersSince(incident, operations).findLast((operation) => createsOrDeletes(incident, operation));
}

/** What others have done to the target since the operation that the incident is about. */
export function othersSince(incident: Incident, operations: Operation[]): Operation[] {
  const { subject } = incident;
  const since = subject?.type ? subject.startedAt : incident.openedAt;
  const all = touching(incident, operations);
  // Two operations can share a start time, so the list's order decides wherever the subject is still in it.
  const place = all.findIndex(({ name }) => name === subject?.operation);
  const later = place >= 0 ? all.slice(place + 1) : all.filter(({ startedAt }) => startedAt > since);
  return later.filter((operation) => !isOurs(incident, operation));
}

export function runningOperation(incident: Incident, operations: Operation[]): Operation | undefined {
  return touching(incident, operations).find(({ state }) => state === 'running');
}
