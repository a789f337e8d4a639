import { isDeepStrictEqual } from 'node:util';
import type { Operation } from '../../model/gke';
import { Incident } from '../../model/incident';
import type { Observation } from '../../model/observation';
import { Owner } from '../../model/owner';
import { type Deviation, PoolRecord } from '../../model/pool-record';
import { ownerOfResources, strictest } from '../diagnosis/owners';
import { afterChange, deviationsOf, stillOurs } from '../incident/deviations';
import { isOurs, replacementOf, runningOperation, touching } from '../incident/operations';
import { canTakeOver, isShort } from '../incident/severity';
import { targetsOf } from '../incident/shift';
import { changeInFlight, mayOwePool } from '../incident/state';
import { SKEW } from '../incident/timing';
import { configToSet } from '../messages/config-change';

/** The pool's record after a fresh read. `stored` is what earlier incidents left, and serves until this one has its own. */
export function withPoolRead(
  incident: Incident,
  stored: PoolRecord | undefined,
  seen: Observation,
): Incident {
  if (!incident.target.pool) return incident;
  const known =
    incident.poolRecord === undefined ? (stored ?? firstRecord(incident, seen)) : incident.poolRecord;
  // Between our delete and our create, the pool that is missing or new is still the same one.
  const isBeingRecreated = mayOwePool(incident) || changeInFlight(incident)?.action.type === 'recreate';
  const poolRecord = isBeingRecreated ? known : comparedWithPool(known, incident, seen);
  return { ...incident, poolRecord, owner: strictest(incident.owner, poolRecord?.owner ?? 'unknown') };
}

export function withOwnChange(incident: Incident, how: 'made' | 'rolled-back'): Incident {
  const { poolRecord, changes } = incident;
  const change = changes.at(-1);
  if (!poolRecord || !change) return incident;
  return {
    ...incident,
    poolRecord: { ...poolRecord, deviations: afterChange(poolRecord.deviations, incident, change, how) },
  };
}

export function withVerifiedOwner(incident: Incident, owner: Owner): Incident {
  const { poolRecord } = incident;
  return poolRecord
    ? { ...incident, poolRecord: { ...poolRecord, owner: strictest(poolRecord.owner, owner) } }
    : incident;
}

/** An untaint that a thread offers as it closes is remembered, until a later incident finds the pool short. */
export function withUntaintOffer(incident: Incident): Incident {
  const { id, poolRecord, closedAt, history } = incident;
  if (!poolRecord || history.length === 0 || incident.restore) return incident;
  if (closedAt !== null)
    return configToSet(incident)?.untaint
      ? { ...incident, poolRecord: { ...poolRecord, untaintOfferedIn: id } }
      : incident;
  return poolRecord.untaintOfferedIn && (isShort(incident) || !canTakeOver(incident))
    ? { ...incident, poolRecord: { ...poolRecord, untaintOfferedIn: undefined } }
    : incident;
}

/** A thread that has ended must not hand back a field that has been set again since. */
export function withOnlyStanding(incident: Incident, standing: Deviation[]): Incident {
  const { poolRecord } = incident;
  if (!poolRecord) return incident;
  const deviations = poolRecord.deviations.filter((own) =>
    standing.some((each) => isDeepStrictEqual(each, own)),
  );
  return { ...incident, poolRecord: { ...poolRecord, deviations } };
}

function firstRecord(incident: Incident, seen: Observation): PoolRecord | null {
  if (!seen.cluster) return null;
  const identity = {
    clusterId: incident.baseline?.clusterId ?? seen.cluster.id,
    createdBy: latestCreate(incident, seen)?.name ?? null,
  };
  const isReplaced = replacementOf(incident, seen.operations) !== undefined;
  return { identity, owner: 'unknown', deviations: isReplaced ? [] : deviationsOf(incident) };
}

function comparedWithPool(
  known: PoolRecord | null,
  incident: Incident,
  seen: Observation,
): PoolRecord | null {
  const { cluster, pool, groups, at } = seen;
  if (!cluster || !pool) return null;
  const create = latestCreate(incident, seen);
  const isSame =
    known?.identity.clusterId === cluster.id &&
    (!create || create.name === known.identity.createdBy || isOurs(incident, create));
  const { owner = 'unknown', deviations = [], identity, createFailedAt, restore } = isSame ? known : {};
  const failedAt =
    createFailedAt ?? (create?.state === 'failed' && !isOurs(incident, create) ? create.endedAt : null);
  const live = {
    zones: pool.zones,
    machineType: pool.hardware.machineType,
    autoscaling: pool.autoscaling,
    // During a blue-green upgrade, or with a group unread, the groups are not the zones.
    sizes: groups.length === pool.zones.length ? targetsOf(groups) : undefined,
  };
  // GKE may yet roll back an operation that is running.
  const running = runningOperation(incident, seen.operations);
  const isRezoned = running && incident.changes.length === 0 && wasRezonedBefore(running, deviations, seen);
  const settled = running ? { ...(isRezoned && { zones: pool.zones }) } : live;
  const standing = stillOurs(deviations, incident, settled, at);
  const levelledAt = isLevelledByGke(
    deviations.filter((each) => !standing.includes(each)),
    incident,
    seen,
  )
    ? at
    : isSame && known.levelledAt;
  return {
    identity: { clusterId: cluster.id, createdBy: create?.name ?? identity?.createdBy ?? null },
    owner: strictest(owner, ownerOfResources(cluster, pool)),
    deviations: standing,
    ...(levelledAt && { levelledAt }),
    ...(restore && { restore }),
    ...(failedAt && { createFailedAt: failedAt }),
    ...(known?.untaintOfferedIn && { untaintOfferedIn: known.untaintOfferedIn }),
  };
}

/** A zone that is not among ours, with a group older than the operation, would stay through a rollback. */
function wasRezonedBefore(
  { startedAt }: Operation,
  deviations: Deviation[],
  { groups }: Observation,
): boolean {
  const older = groups.filter(({ createdAt }) => (createdAt ?? Infinity) < startedAt - SKEW);
  return deviations.some(
    (each) => each.field === 'zones' && older.some(({ zone }) => !each.current.includes(zone)),
  );
}

function latestCreate({ target }: Incident, { operations }: Observation): Operation | undefined {
  return operations.findLast(({ type, pool }) => type === 'CREATE_NODE_POOL' && pool === target.pool);
}

function isLevelledByGke(
  ended: Deviation[],
  incident: Incident,
  { groups, operations }: Observation,
): boolean {
  const shift = ended.find(({ field }) => field === 'sizes');
  if (!shift) return false;
  // The operation that an early shift ran beside may apply its size again as it ends.
  const setsSizes = ({ type, startedAt, endedAt }: Operation): boolean =>
    startedAt < shift.since ? (endedAt ?? Infinity) > shift.since : type === 'SET_NODE_POOL_SIZE';
  return (
    groups.every(({ wanted }) => wanted === shift.declared) && !touching(incident, operations).some(setsSizes)
  );
}
