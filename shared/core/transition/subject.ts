import { inError, type Operation } from '../../model/gke';
import type { Incident, Subject } from '../../model/incident';
import type { Observation } from '../../model/observation';
import type { Request } from '../../model/signal';
import { HOUR, MINUTE } from '../../model/time';
import { ownerOfAgent } from '../diagnosis/owners';
import {
  createsOrDeletes,
  failedCreateOf,
  isOurs,
  othersSince,
  subjectOperation,
  touching,
} from '../incident/operations';
import { isSilent } from '../incident/state';
import { SKEW } from '../incident/timing';
import type { AuditLogRead } from './events';
import { withVerifiedOwner } from './pool-record';
import { withStart } from './signal';

/** A failure that left no error status is ignored once it is this old. */
const RECENT = HOUR;

/** An entry that is not in the log this long after its operation began is not coming. */
const LOGGED_WITHIN = 2 * MINUTE;

const REQUEST_BY_TYPE: Record<string, Request> = {
  CREATE_NODE_POOL: 'create',
  CREATE_CLUSTER: 'create',
  SET_NODE_POOL_SIZE: 'resize',
  DELETE_NODE_POOL: 'delete',
  DELETE_CLUSTER: 'delete',
};

/** Lets GKE's own list, and no log entry, say which operation the incident is about. */
export function followSubject(incident: Incident, seen: Observation, settled: string[]): Incident {
  const operation = choose(incident, seen, settled) ?? subjectOperation(incident, seen.operations);
  if (
    !operation ||
    (operation.state === 'failed' && !incident.subject?.type && !isLive(incident, seen, operation))
  ) {
    return incident.subject?.type ? incident : { ...incident, subject: undefined };
  }
  const same = incident.subject?.operation === operation.name ? incident.subject : undefined;
  const earlierCreate = !same && !isSilent(incident) && failedCreateOf(incident);
  const subject = {
    traced: false,
    ...(earlierCreate && { earlierCreate }),
    ...same,
    operation: operation.name,
    startedAt: operation.startedAt,
    type: operation.type,
    failedAt: operation.state === 'failed' ? (operation.endedAt ?? same?.failedAt ?? seen.at) : undefined,
  };
  const adopted = { ...incident, subject, ...(!same && { baseline: undefined, touchedBy: undefined }) };
  return incident.starts.filter((start) => start.operation === operation.name).reduce(withStart, adopted);
}

function choose(incident: Incident, seen: Observation, settled: string[]): Operation | undefined {
  const { target, subject } = incident;
  const aimedHere = ({ pool }: Operation): boolean => pool === (target.pool ?? null);
  if (!isSilent(incident) && subject?.type) {
    const later = othersSince(incident, seen.operations);
    // A replaced target ends the incident; the new one is judged on evidence of its own.
    if (later.some((operation) => createsOrDeletes(incident, operation))) return undefined;
    return later.findLast((operation) => aimedHere(operation) && operation.state === 'failed');
  }
  return operationsSinceCreate(incident, seen).findLast(
    (operation) =>
      operation.state !== 'succeeded' &&
      !isOurs(incident, operation) &&
      !settled.includes(operation.name) &&
      (aimedHere(operation) ||
        operation.name === subject?.operation ||
        (seen.pool !== null && inError(seen.pool))),
  );
}

function operationsSinceCreate(incident: Incident, seen: Observation): Operation[] {
  const all = touching(incident, seen.operations);
  return all.slice(
    Math.max(
      all.findLastIndex((operation) => createsOrDeletes(incident, operation)),
      0,
    ),
  );
}

function isLive(incident: Incident, seen: Observation, failed: Operation): boolean {
  if (!operationsSinceCreate(incident, seen).includes(failed)) return false;
  const { pool, cluster, groups } = seen;
  if (seen.at - (failed.endedAt ?? failed.startedAt) < RECENT || inError(pool ?? cluster ?? { status: '' }))
    return true;
  // An autoscaled or Spot pool may have run short since, for reasons that have nothing to do with this operation.
  return !pool?.autoscaling && !pool?.hardware.spot && groups.some(({ nodes, wanted }) => nodes < wanted);
}

/** What Cloud Logging says of the operation replaces what any event said. Where it has no answer, that stands. */
export function applyAuditEntry(
  incident: Incident,
  { operation, start, denial, seen }: AuditLogRead,
): Incident {
  if (!incident.subject) return incident;
  const subject = { ...incident.subject, logDenial: denial };
  if (start) {
    const verified = {
      ...subject,
      verified: true,
      request: undefined,
      caller: undefined,
      machineType: undefined,
    };
    return proveRequest(
      withVerifiedOwner(
        withStart({ ...incident, subject: verified }, start),
        ownerOfAgent(start.userAgent ?? ''),
      ),
      seen,
      start.request ?? 'upgrade',
    );
  }
  const traced = subject.traced || seen.at - operation.startedAt >= LOGGED_WITHIN;
  const request =
    subject.proven === 'upgrade' && subject.request === 'set-zones' ? undefined : subject.request;
  return { ...incident, subject: { ...subject, traced, request } };
}

/**
 * GKE files most pool updates under UPGRADE_NODES. One counts as a change of zones only when the instance
 * groups show it, or Cloud Logging does (`logged`); whatever cannot be told from an upgrade is one.
 */
export function proveRequest(incident: Incident, seen: Observation, logged?: Request): Incident {
  const { subject } = incident;
  if (!subject?.type) return incident;
  const proven = (request: Request): Incident => ({ ...incident, subject: { ...subject, proven: request } });
  const byType = REQUEST_BY_TYPE[subject.type];
  if (byType) return proven(byType);
  if (subject.verified && !logged) return incident;
  if (subject.request === 'upgrade' || !['UPGRADE_NODES', 'UPDATE_CLUSTER'].includes(subject.type)) {
    return proven('upgrade');
  }
  if (logged) return proven(logged);
  if (subject.request === 'autoscaling') return proven('autoscaling');
  if (subject.proven && subject.proven !== 'upgrade') return incident;

  return proven(groupsShowZoneChange(incident, subject, seen) ? 'set-zones' : 'upgrade');
}

function groupsShowZoneChange(
  incident: Incident,
  { operation, startedAt, failedAt }: Subject,
  seen: Observation,
): boolean {
  const { cluster, pool, groups } = seen;
  const isBlueGreen = pool !== null && new Set(groups.map(({ zone }) => zone)).size < groups.length;
  if (isBlueGreen) return false;
  const life = operationsSinceCreate(incident, seen);
  const earlier = life.slice(
    0,
    Math.max(
      life.findIndex(({ name }) => name === operation),
      0,
    ),
  );
  // A group that the cluster's create or an earlier operation may have made proves nothing.
  const after = Math.max(
    startedAt - SKEW,
    cluster?.createdAt ?? 0,
    ...earlier.map(({ endedAt }) => endedAt ?? 0),
  );
  return groups.some(
    ({ createdAt }) => createdAt !== null && createdAt > after && createdAt <= (failedAt ?? Infinity),
  );
}
