import { isShortage } from '../../model/cause';
import type { Facts } from '../../model/decision';
import { type Pool, waitsForSurge } from '../../model/gke';
import type { Incident } from '../../model/incident';
import type { Deviation, DeviationField, PoolRecord } from '../../model/pool-record';
import type { Command } from '../../model/signal';
import { DAY } from '../../model/time';
import { countsAs } from '../actions';
import { zoneDiff } from '../actions/spec';
import { isBelow, modeOfRemedy } from '../policy/modes';
import { MODE_LABEL } from '../policy/resolve';
import type { PoolSituation, Situation } from '../situation/situation';
import { type ChangeOf, changesOf, landed } from './changes';
import { deviationsOf } from './deviations';
import { digest } from './incident';

const REPEATS_WITHIN = 7 * DAY;

/** Labels that say nothing about the pool's nodes: Google's own, and the one that sets our mode. */
const isIncidental = ([key]: [string, string]): boolean => key === MODE_LABEL || key.startsWith('goog-');

/**
 * What an owner can set on a pool. GKE changes the version and the status by itself, so those are left out.
 * The part before the dash covers the settings that we never change. Given an `earlier` digest, it is taken from that.
 */
export function digestOfSettings(pool: Pool, earlier?: string): string {
  const { hardware, bootDisk, localSsds, autoscaling, initialNodeCount, management, surge, serviceAccount } =
    pool;
  const labels = Object.entries(pool.labels).filter((label) => !isIncidental(label));
  const ownersOnly =
    earlier?.split('-')[0] ??
    digest(bootDisk, localSsds, management, surge, serviceAccount, pool.taints.toSorted(), labels.toSorted());
  return `${ownersOnly}-${digest(hardware, autoscaling, initialNodeCount, pool.zones.toSorted())}`;
}

/** Identifies what a person was shown before they asked to restore or adopt it. A restore's own steps leave it the same. */
export function digestOfDeviations(deviations: Deviation[]): string {
  return digest(deviations.map(({ field, since }) => `${field} ${since}`).sort());
}

/** The request that restores or adopts a pool's outstanding changes, or some of them. Null if it has none of those. */
export function requestAbout(
  { deviations }: PoolRecord,
  type: 'restore' | 'adopt',
  fields?: DeviationField[],
): Pick<Command, 'type' | 'incident' | 'proposal' | 'fields'> | null {
  const meant = meantBy({ fields }, deviations);
  return meant[0]
    ? { type, incident: meant[0].incident, proposal: digestOfDeviations(meant), ...(fields && { fields }) }
    : null;
}

export function meantBy({ fields }: Pick<Command, 'fields'>, deviations: Deviation[]): Deviation[] {
  return deviations.filter(({ field }) => fields?.includes(field) ?? true);
}

export function isAboutPool({ type }: Pick<Command, 'type'>): boolean {
  return type === 'restore' || type === 'adopt';
}

/** Who has asked for this restore. Their request stands in for the opt-in, and for an approval. */
export function requestedBy({ restore }: Incident): string | undefined {
  return restore?.request?.type === 'restore' ? restore.request.by : undefined;
}

export function isRestoreOn({ incident, settings }: Situation): boolean {
  return (
    !incident.poolRecord?.restore?.told.includes(GAVE_UP) &&
    settings.optIn.includes('restore') &&
    !isBelow(modeOfRemedy(settings, 'restore'), 'approve')
  );
}

/** Whether nobody else has changed the pool since we repaired it. */
export function isAsWeLeftIt({ incident, pool }: PoolSituation): boolean {
  return incident.poolRecord?.restore?.settings === digestOfSettings(pool);
}

/**
 * Whether a tool's config may have taken the change in, or its end would remove nodes with no drain.
 * A machine type also needs a surge upgrade that can lose nothing.
 */
export function needsRequest({ incident, pool, groups }: PoolSituation, deviation: Deviation): boolean {
  if (deviation.field === 'machineType') return incident.owner !== 'unknown' || !waitsForSurge(pool);
  if (deviation.field !== 'zones') return false;
  const { entered: ours, left } = zoneDiff({ from: deviation.declared, to: deviation.current });
  // Only an autoscaler ever empties a zone.
  return (
    left.length > 0 ||
    (!pool.autoscaling && groups.some(({ zone, nodes }) => nodes > 0 && ours.includes(zone)))
  );
}

/** `restore.after`, doubled for each time in the week before that the pool needed the same repair. */
export function restoreDelay({ settings, budget }: Situation, { field, since }: Deviation): number {
  const repeats = (budget.repairs ?? []).filter(
    (repair) => repair.field === field && repair.at !== since && repair.at > since - REPEATS_WITHIN,
  );
  return settings.restore.after * 2 ** repeats.length;
}

/** The last sign of the shortage: in the pool's own groups and scale-ups, in our reservations, or in another pool. */
export function lastShortAt({ incident, pool, groups, lookups, now }: Situation): number {
  const deviations = deviationsOf(incident);
  const isShort = groups.some(({ nodes, wanted, causes }) => nodes < wanted && causes.some(isShortage));
  const seenByOthers = (incident.restore ? deviations : []).flatMap((deviation) => {
    const { evidence } = (deviation.field === 'machineType' ? lookups.ownMachine : lookups) ?? {};
    return ownZonesOf(deviation, pool?.zones ?? []).map((zone) => {
      const { failed = 0, spotFailed = 0 } = evidence?.zones[zone] ?? {};
      return Math.max(failed, pool?.hardware.spot ? spotFailed : 0);
    });
  });
  return Math.max(
    isShort ? now : 0,
    incident.poolRecord?.restore?.shortAt ?? 0,
    incident.scaleUp?.lastAt ?? 0,
    ...deviations.map(({ since }) => since),
    ...(incident.restore
      ? []
      : incident.changes.flatMap(({ action, sentAt }) => (countsAs(action, 'status') ? [] : sentAt))),
    ...Object.values(incident.holdRefusals),
    ...seenByOthers,
  );
}

/** The zones whose stock the pool needs, to be as it was declared. */
export function ownZonesOf(deviation: Deviation, poolZones: string[]): string[] {
  if (deviation.field === 'sizes')
    return poolZones.filter((zone) => (deviation.current[zone] ?? 0) < deviation.declared);
  if (deviation.field !== 'zones') return poolZones;
  const { left } = zoneDiff({ from: deviation.declared, to: deviation.current });
  return left.length > 0 ? left : deviation.declared;
}

/** Our requests for the nodes that a shift took from a zone, oldest first. */
export function refills(incident: Incident): ChangeOf<'refill' | 'refill-more'>[] {
  return [...changesOf(incident, 'refill'), ...changesOf(incident, 'refill-more')].filter(landed);
}

/** Whether the facts hold a notice that the thread gets only once, and has not had yet. */
export function isUntold({ poolRecord }: Incident, { notice }: Facts): boolean {
  return notice !== undefined && !poolRecord?.restore?.told.includes(notice);
}

/** The notice after which we no longer give anything back unasked. */
export const GAVE_UP = 'gave-up';
