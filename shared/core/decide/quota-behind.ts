import type { Cause } from '../../model/cause';
import { advise, type Advise, close, type DecisionOrNeed, need, type Need } from '../../model/decision';
import type { Quota, Shortfall } from '../../model/quota';
import type { Reason } from '../../model/reasons';
import { regionOf } from '../../model/target';
import { MINUTE } from '../../model/time';
import { sameQuota } from '../capacity/quota-needs';
import { hasRoom, shortfallsFor, shortfallsNamed, withNeeds } from '../capacity/quota-shortfalls';
import { isSilent } from '../incident/state';
import { clusterShortfalls } from '../capacity/failed-cluster';
import { isFull, total } from '../situation/nodes';
import type { ClusterSituation, PoolSituation } from '../situation/situation';

/** These reasons rule out every change before any quota has been read. */
const BEFORE_ANY_REMEDY: Reason[] = ['owned-by-google', 'left-alone', 'owner-reverted'];

/** A failed scale-up brings a read this soon. */
const READ_WITHIN = 2 * MINUTE;

const isQuota = ({ kind }: Cause): boolean => kind === 'quota';

/** Where all that we can do is advise, adds the quota to raise. It may be one that a stockout hides. */
export function withQuotaBehind(situation: ClusterSituation, decision: DecisionOrNeed): DecisionOrNeed {
  if (decision.type !== 'advise') return decision;
  const { incident, pool } = situation;
  if (decision.reason === 'upgrade-failed' && pool) return failedUpgrade({ ...situation, pool }, decision);
  if (!BEFORE_ANY_REMEDY.includes(decision.reason) && decision.reason !== 'upgrade-failed') return decision;
  if (!pool && !incident.causes.some(isQuota)) return decision;
  const shortfalls = pool ? ofPool({ ...situation, pool }) : clusterShortfalls(situation);
  return Array.isArray(shortfalls) ? advise(decision.reason, { ...decision.facts, shortfalls }) : shortfalls;
}

function ofPool(situation: PoolSituation): Shortfall[] | Need {
  const { incident, groups, lookups, now } = situation;
  // An autoscaler withdraws what it cannot get, and Autopilot's groups may not be readable at all.
  const asked = Math.max(total(groups, 'wanted'), incident.baseline?.wanted ?? 0);
  const missing = Math.max(asked - total(groups, 'nodes'), 1);
  const lacking = shortfallsFor(situation, missing);
  if (!Array.isArray(lacking)) return lacking;
  const quotas = lookups.quotas ?? [];
  const isNamed = incident.causes.some(isQuota);
  const isRaised = incident.shortfalls.some((told) =>
    quotas.some((quota) => sameQuota(quota, told) && quota.limit > (told.limit ?? Infinity)),
  );
  // The new nodes may use all of a raise. Only a new failure shows that it was not enough.
  const hasJustFailed = now - (incident.scaleUp?.lastAt ?? now) < READ_WITHIN;
  if (isRaised && isNamed && !(hasJustFailed && lacking.length > 0)) return incident.shortfalls;
  if (lacking.length > 0 || !isNamed) return lacking;
  const named = shortfallsNamed(incident.causes, regionOf(incident.target.location), quotas);
  const known = named.filter(({ metric }) => metric !== 'UNKNOWN');
  return [known, usedUp(quotas), named].find((some) => some.length > 0) ?? [];
}

/**
 * The used-up quotas among those that nodes draw on. Most projects have a limit of 0 for hardware that they do not use.
 */
function usedUp(quotas: Quota[]): Shortfall[] {
  return quotas
    .filter(({ metric }) => /CPUS|GPUS|_GB$|^INSTANCE|^IN_USE_ADDRESSES$/.test(metric))
    .filter(({ limit, usage }) => limit > 0 && usage !== null && usage >= limit)
    .map((quota) => ({ ...quota, needed: null }));
}

function failedUpgrade(situation: PoolSituation, { facts }: Advise): DecisionOrNeed {
  const { incident, pool, groups, lookups } = situation;
  const { causes, subject, target } = incident;
  const known = { ...facts, surge: pool.surge };
  if (!causes.some(isQuota)) return advise('upgrade-failed', known);
  if (!lookups.offers) return need('offers');
  if (!lookups.quotas) return need('quotas');

  // Max surge is per zone, and a blue-green upgrade doubles the pool.
  const occupied = groups.filter(({ nodes }) => nodes > 0);
  const extra = pool.surge ? pool.surge.maxSurge * occupied.length : total(groups, 'nodes');
  // What a node of another machine type needs is not known.
  const nodes = subject?.machineType ? 0 : extra;
  const lacking = shortfallsFor(situation, nodes);
  if (!Array.isArray(lacking)) return lacking;
  const region = regionOf(target.location);
  const named = withNeeds(situation, shortfallsNamed(causes, region, lookups.quotas), nodes);
  const shortfalls = [
    ...lacking,
    ...named.filter((each) => !hasRoom(each, causes) && !lacking.some((other) => sameQuota(each, other))),
  ];
  const isOver =
    shortfalls.length === 0 && causes.every(isQuota) && isFull(situation) && pool.status === 'RUNNING';
  return isOver && !isSilent(incident)
    ? close('recovered', 'quota-has-room')
    : advise('upgrade-failed', { ...known, shortfalls });
}
