import type { Action } from '../../model/action';
import { isProvenUnused } from '../../model/cloud';
import { need, type Need } from '../../model/decision';
import { hasAccelerators } from '../../model/gke';
import type { Lookups } from '../../model/observation';
import type { Reason } from '../../model/reasons';
import { specOf } from '../actions';
import { quotaShortfalls } from '../capacity/quota-shortfalls';
import { volumesOf } from '../capacity/volumes';
import { changesOf, wasUndoneThoughFull } from '../incident/changes';
import { deviationsOf } from '../incident/deviations';
import { chosenZones, hasFilled } from '../incident/displacement';
import { SKEW } from '../incident/timing';
import { clusterMayHaveNodes, occupiedPools, total } from '../situation/nodes';
import { type ClusterSituation, failureOnRecord, shortOn } from '../situation/situation';

/** Something that rules a deletion out. */
export interface Objection {
  reason: Reason;
  names?: string[];
}

export interface DeletionCondition {
  /** The reason code that is given when it objects. */
  name: Reason;
  /** It applies to every deletion but these, and so to a new one too. */
  except?: Action['type'][];
  /** Whether the condition rules the deletion out. A list of names also does, and the thread shows them. */
  objects(situation: ClusterSituation, action: Action): boolean | string[] | Need;
}

/** These deletions recreate the pool within minutes, so a sign that the pool is still wanted does not stop them. */
const RECREATES: Action['type'][] = ['delete-to-recreate', 'delete-to-move-back'];
const NOT_ORPHANED_POOL: Action['type'][] = [...RECREATES, 'delete-cluster'];

/** Every condition of every deletion. Those that need a further read come last. */
export const DELETION_CONDITIONS: DeletionCondition[] = [
  // A pool that is moved back is one that we created.
  {
    name: 'failure-not-on-record',
    except: ['delete-to-move-back'],
    objects: (seen) => !ownCreateFailed(seen),
  },
  { name: 'had-nodes', except: ['delete-to-move-back', 'delete-cluster'], objects: hasHadOwnNodes },
  {
    name: 'can-fill-unseen',
    except: NOT_ORPHANED_POOL,
    objects: ({ pool }) => Boolean(pool?.autoscaling || pool?.hardware.spot),
  },
  { name: 'changed-since', objects: isChangedByOthers },
  {
    name: 'has-accelerators',
    objects: (seen) => !seen.pool && occupiedPools(seen).some(({ hardware }) => hasAccelerators(hardware)),
  },
  { name: 'has-all-nodes', objects: (seen) => !seen.pool && hasAllNodes(seen) },
  {
    name: 'waits-for-accelerators',
    except: NOT_ORPHANED_POOL,
    objects: ({ pool, settings }) =>
      pool !== null && hasAccelerators(pool.hardware) && settings.orphans.acceleratorPoolAfter === 'never',
  },
  { name: 'deletion-off', except: RECREATES, objects: (seen) => noticePeriod(seen) === 'never' },
  {
    name: 'kept',
    objects: ({ incident, budget }) =>
      incident.keptBy !== undefined || (budget.keptBy ? [budget.keptBy] : false),
  },
  {
    name: 'out-of-deletions',
    except: ['delete-to-move-back'],
    objects: ({ incident, budget }, { type }) =>
      budget.deletions.length > 0 || changesOf(incident, type).length > 0,
  },
  {
    name: 'displaced',
    except: NOT_ORPHANED_POOL,
    objects: ({ incident }) => deviationsOf(incident).length > 0,
  },
  { name: 'quota-unconfirmed', except: NOT_ORPHANED_POOL, objects: isShortOnQuotaByOurEstimate },
  { name: 'volume-waits', except: NOT_ORPHANED_POOL, objects: waitingVolumes },
  {
    name: 'quota-request-pending',
    except: NOT_ORPHANED_POOL,
    objects: (seen) => byPendingQuotas(seen, (pending) => Array.isArray(pending) && pending),
  },
  {
    name: 'quota-request-unread',
    except: NOT_ORPHANED_POOL,
    objects: (seen) => byPendingQuotas(seen, (pending) => !Array.isArray(pending) && [pending.denial]),
  },
  {
    name: 'cluster-in-use',
    objects: ({ pool, lookups }) => !pool && (lookups.use?.otherWriters ?? need('use')),
  },
  { name: 'use-unproven', objects: (seen) => !seen.pool && isUseUnproven(seen) },
  {
    name: 'may-not-delete',
    except: RECREATES,
    objects: ({ lookups }) => lookups.cannotDelete ?? need('cannotDelete'),
  },
  {
    name: 'cannot-recreate',
    objects: ({ lookups }, action) =>
      specOf(action).owesCreate === true && (lookups.cannotRecreate ?? need('cannotRecreate')),
  },
];

/** The first condition that rules the deletion out. */
export function objectionTo(situation: ClusterSituation, action: Action): Objection | Need | null {
  for (const { name: reason, except = [], objects } of DELETION_CONDITIONS) {
    const answer = !except.includes(action.type) && objects(situation, action);
    if (answer === true) return { reason };
    if (!Array.isArray(answer) && answer) return answer;
    if (answer && answer.length > 0) return { reason, names: answer };
  }
  return null;
}

/** How long the warning runs before an orphan is removed. */
export function noticePeriod(situation: ClusterSituation): number | 'never' {
  const {
    pool,
    settings: { orphans },
  } = situation;
  if (!pool) return orphans.clusterAfter;
  if (hasAccelerators(pool.hardware)) return orphans.acceleratorPoolAfter;
  return shortOn('quota', situation).length > 0 ? orphans.quotaPoolAfter : orphans.poolAfter;
}

/** A pool that was born with its cluster has no create of its own. Terraform may well declare it inline. */
export function ownCreateFailed(situation: ClusterSituation): boolean {
  const { pool, cluster } = situation;
  const failure = failureOnRecord(situation);
  if (pool) return failure?.type === 'CREATE_NODE_POOL';
  return (
    failure?.type === 'CREATE_CLUSTER' && cluster.createdAt <= (failure.endedAt ?? failure.startedAt) + SKEW
  );
}

/** The nodes that our move brought, and that GKE removed again, are the very reason to recreate a pool. */
function hasHadOwnNodes({ incident, groups }: ClusterSituation, { type }: Action): boolean {
  const mayHaveBeenOurs = type === 'delete-to-recreate' && incident.changes.some(wasUndoneThoughFull);
  return mayHaveBeenOurs ? hasFilled(incident) || total(groups, 'nodes') > 0 : incident.sawNode;
}

/** A failed operation of the owner's becomes the incident's subject, and then `touchedBy` no longer shows it. */
function isChangedByOthers({ incident }: ClusterSituation): boolean {
  const ownersLatest = incident.subject?.startedAt ?? 0;
  return (
    incident.touchedBy !== undefined ||
    chosenZones(incident).some(({ by }) => (by?.sentAt ?? 0) < ownersLatest)
  );
}

/** A node that is still booting counts. A cluster that asks for none has got nothing. */
function hasAllNodes({ groups }: ClusterSituation): boolean {
  return total(groups, 'nodes') > 0 && groups.every(({ nodes, wanted }) => nodes >= wanted);
}

export function hasHadNodes(situation: ClusterSituation): boolean {
  return situation.incident.sawNode || clusterMayHaveNodes(situation);
}

/**
 * The audit log of a cluster whose control plane never came up is empty. So a cluster with no node needs no system
 * writes as proof that the query works.
 */
function isUseUnproven(situation: ClusterSituation): boolean | string[] | Need {
  const { use } = situation.lookups;
  if (!use) return need('use');
  if (use.denial) return [use.denial];
  return hasHadNodes(situation) ? !isProvenUnused(use) : !use.complete;
}

function isShortOnQuotaByOurEstimate(situation: ClusterSituation): boolean | Need {
  const { pool } = situation;
  if (!pool || shortOn('quota', situation).length > 0) return false;
  const shortfalls = quotaShortfalls({ ...situation, pool });
  return Array.isArray(shortfalls) ? shortfalls.length > 0 : shortfalls;
}

function waitingVolumes(situation: ClusterSituation): string[] | Need {
  const volumes = volumesOf(situation);
  return Array.isArray(volumes) ? volumes.map(({ name }) => name) : volumes;
}

function byPendingQuotas(
  situation: ClusterSituation,
  judge: (pending: Lookups['pendingQuotas']) => string[] | false,
): string[] | false | Need {
  const { pool, lookups } = situation;
  if (!pool || shortOn('quota', situation).length === 0) return false;
  const shortfalls = quotaShortfalls({ ...situation, pool });
  if (!Array.isArray(shortfalls)) return shortfalls;
  return lookups.pendingQuotas ? judge(lookups.pendingQuotas) : need('pendingQuotas');
}
