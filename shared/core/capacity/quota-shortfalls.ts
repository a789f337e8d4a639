import type { Cause } from '../../model/cause';
import { need, type Need } from '../../model/decision';
import type { Release } from '../../model/incident';
import { isZonal, type Quota, type QuotaRef, type Shortfall } from '../../model/quota';
import { regionOf } from '../../model/target';
import { type PoolSituation, shortOn, type Situation } from '../situation/situation';
import { lostReplyGrace } from '../incident/timing';
import { needsPerNode, sameQuota } from './quota-needs';

/** The quotas that keep the pool short: those its instance groups name, and any that a stockout is hiding. */
export function quotaShortfalls(situation: PoolSituation): Shortfall[] | Need {
  const { incident, groups, lookups } = situation;
  const lacking = shortfallsFor(situation, unreservedNodes(situation));
  if (!Array.isArray(lacking)) return lacking;

  const causes = shortOn('quota', situation).flatMap((group) => group.causes);
  const named = shortfallsNamed(causes, regionOf(incident.target.location), lookups.quotas ?? []).flatMap(
    (quota) => {
      const limited = groups.filter(({ zone }) => !isZonal(quota) || zone === quota.scope);
      return withNeeds(situation, [quota], missingIn(limited));
    },
  );
  return [...lacking, ...named.filter((each) => !lacking.some((other) => sameQuota(each, other)))];
}

function missingIn(groups: Situation['groups']): number {
  return groups.reduce((sum, { wanted, nodes }) => sum + Math.max(wanted - nodes, 0), 0);
}

/** The missing nodes that still need quota. A reservation of ours already counts as usage. */
export function unreservedNodes({ incident, groups }: Situation): number {
  return Math.max(missingIn(groups) - incident.holds.reduce((sum, { nodes }) => sum + nodes, 0), 0);
}

/** The reservations that we have only just dropped. They still take up quota, and a place under the ceilings. */
export function freshReleases({ incident, settings, now }: Situation): Release[] {
  return (incident.releases ?? []).filter(({ droppedAt }) => now - droppedAt < lostReplyGrace(settings));
}

/** Adds what this many of the pool's nodes need, which an instance group's error does not say. */
export function withNeeds(
  { incident, pool, lookups }: PoolSituation,
  shortfalls: Shortfall[],
  nodes: number,
): Shortfall[] {
  const needs = lookups.offers
    ? needsPerNode(pool, lookups.offers, regionOf(incident.target.location), lookups.quotas)
    : [];
  return shortfalls.map((shortfall) => {
    const isFor = (need: QuotaRef): boolean =>
      sameQuota(need, isZonal(shortfall) ? { ...shortfall, scope: need.scope } : shortfall);
    // Every node has an external address unless the pool is private, and then this quota is never named.
    const amount = shortfall.metric === 'IN_USE_ADDRESSES' ? 1 : needs.find(isFor)?.amount;
    return amount && nodes > 0 ? { ...shortfall, needed: amount * nodes } : shortfall;
  });
}

/** The quotas that have no room for this many more of the pool's nodes. */
export function shortfallsFor(situation: PoolSituation, nodes: number): Shortfall[] | Need {
  const { incident, pool, lookups } = situation;
  const { offers, quotas } = lookups;
  if (!offers) return need('offers');
  if (!quotas) return need('quotas');
  const freed = freshReleases(situation).reduce((sum, release) => sum + release.nodes, 0);
  return needsPerNode(pool, offers, regionOf(incident.target.location), quotas).flatMap((need) => {
    const quota = quotas.find((each) => sameQuota(each, need));
    const needed = need.amount * (nodes - freed);
    return quota && quota.limit >= 0 && needed > 0 && (quota.usage ?? 0) + needed > quota.limit
      ? [{ ...quota, needed }]
      : [];
  });
}

/** The quotas that error messages name, with today's limit and usage where we have them. */
export function shortfallsNamed(causes: Cause[], region: string, quotas: Quota[]): Shortfall[] {
  const all = causes
    .filter(({ kind }) => kind === 'quota')
    .map(({ metric = 'UNKNOWN', scope, family, limit = null, needed = null }) => {
      const ref = { metric, scope: scope ?? (metric.endsWith('_ALL_REGIONS') ? 'global' : region), family };
      return { ...ref, limit, usage: null, ...quotas.find((each) => sameQuota(each, ref)), needed };
    });
  return all.filter((each, index) => all.findIndex((other) => sameQuota(each, other)) === index);
}

/** Where Google gives no usage, only a limit above the one in the error shows that there is room. */
export function hasRoom(shortfall: Shortfall, causes: Cause[]): boolean {
  const { limit, usage, needed, metric } = shortfall;
  if (limit === null) return false;
  if (usage !== null && needed !== null) return usage + needed <= limit;
  const then = causes.find((cause) => cause.metric === metric)?.limit ?? Infinity;
  return limit > then && (needed ?? 0) <= limit;
}
