import type { Write } from '../../model/action';
import { isProvenUnused } from '../../model/cloud';
import { advise, wait } from '../../model/decision';
import { hasAccelerators, waitsForSurge } from '../../model/gke';
import { countsAs, specOf, zoneChange } from '../actions';
import { type WriteOf, zoneDiff } from '../actions/spec';
import { deviationOf, isSameZones, isUnevenAfterShift } from '../incident/deviations';
import { requestedBy } from '../incident/restore';
import { hasEveryGroup, isFull, isUneven, occupiedPools, occupiedZones, total } from '../situation/nodes';
import type { Situation } from '../situation/situation';
import type { LocalGate } from './gate';

const surges = ({ pool }: Situation): boolean =>
  pool !== null && !hasAccelerators(pool.hardware) && waitsForSurge(pool);

/** The writes that may cost a node, and when. All but the first wait until other nodes run in its place. */
const EXCEPTIONS: { [Type in Write['type']]?: (situation: Situation, write: WriteOf<Type>) => boolean } = {
  'delete-cluster': (situation) =>
    situation.cluster?.status === 'ERROR' &&
    isProvenUnused(situation.lookups.use) &&
    !occupiedPools(situation).some(({ hardware }) => hasAccelerators(hardware)),
  'replace-nodes': surges,
  'restore-machine': (situation, { to }) =>
    surges(situation) && to === deviationOf(situation.incident, 'machineType')?.declared,
  'undo-restore-machine': surges,
  level: (situation, { size }) =>
    size === deviationOf(situation.incident, 'sizes')?.declared &&
    isFull(situation) &&
    situation.groups.every(({ nodes, running }) => running >= size && running === nodes),
  // GKE documents no drain for the removal of a zone.
  'restore-zones': (situation, { to }) =>
    requestedBy(situation.incident) !== undefined && ownZonesCanTakeOver(situation, to),
};

function isExcepted<Type extends Write['type']>(
  situation: Situation,
  write: WriteOf<Type> & { type: Type },
): boolean {
  return EXCEPTIONS[write.type as Type]?.(situation, write) ?? false;
}

/** Whether the pool would be full in these zones alone, with as many nodes in each as any zone that it leaves has. */
export function ownZonesCanTakeOver(situation: Situation, zones: string[]): boolean {
  const { groups, incident } = situation;
  const { entered: ours } = zoneDiff({ from: zones, to: groups.map(({ zone }) => zone) });
  const most = Math.max(...groups.map(({ zone, nodes }) => (ours.includes(zone) ? nodes : 0)));
  const own = groups.filter(({ zone }) => zones.includes(zone));
  return (
    isSameZones(zones, deviationOf(incident, 'zones')?.declared ?? []) &&
    hasEveryGroup(situation.pool?.zones ?? [], groups) &&
    own.length === zones.length &&
    own.every(({ running, wanted }) => running >= Math.max(wanted, most))
  );
}

/** No node is lost. It blocks cleanups too, and is checked again on the read just before the call. */
export const nodeSafety: LocalGate = {
  name: 'nodeSafety',
  blocksWarning: 'any',
  blocksCleanup: true,
  check({ situation, write, facts }) {
    const { to: zones, entered = [], left = [] } = zoneChange(write) ?? {};
    const leavesNodes = zones !== undefined && occupiedZones(situation).some((zone) => !zones.includes(zone));
    // GKE may remove a zone only once the added one is full, by when no read says that it is empty.
    const addsAndRemoves = entered.length > 0 && left.length > 0 && !countsAs(write, 'deletion');
    if (!leavesNodes && !addsAndRemoves && specOf(write).nodes(write, situation) === 'keeps') return null;
    return !addsAndRemoves && isExcepted(situation, write) ? null : advise('would-lose-nodes', facts);
  },
};

/**
 * An attempt to start a VM succeeds or fails within half a minute, so a write that would remove it waits to see.
 * A switch can take long to reach an instance, so it waits until none is asked for at all.
 */
export const vmStarting: LocalGate = {
  name: 'vmStarting',
  isMomentary: true,
  blocksWarning: 'none',
  blocksCleanup: true,
  check({ situation: { groups }, write }) {
    const setsMachineType = specOf(write).configChange(write)?.machineType !== undefined;
    const isSwitch = setsMachineType && specOf(write).remedy === 'switch-machine';
    if (isSwitch && total(groups, 'wanted') > 0) return wait('vm-starting');
    const takesAll = setsMachineType || countsAs(write, 'deletion') || write.type.startsWith('scale-to-zero');
    const isRemoved = (zone: string): boolean =>
      takesAll || (zoneChange(write)?.left.includes(zone) ?? false);
    return groups.some(({ zone, provisioning }) => provisioning > 0 && isRemoved(zone))
      ? wait('vm-starting')
      : null;
  },
};

/** GKE knows one size for all zones. No one has recorded what its updates do to groups that differ. */
export const unevenPool: LocalGate = {
  name: 'unevenPool',
  blocksWarning: 'none',
  check({ situation, write }) {
    const mayLevel = countsAs(write, 'status') && write.type !== 'resend-management' && isUneven(situation);
    // A new zone gets the pool's full size, whatever was left in the zone that it replaces.
    const wouldResize =
      zoneChange(write) !== null &&
      isUnevenAfterShift(write.type === 'drop-zones' ? withOnlyZones(situation, write.to) : situation);
    return mayLevel || wouldResize ? advise('pool-uneven') : null;
  },
};

function withOnlyZones(situation: Situation, zones: string[]): Situation {
  return { ...situation, groups: situation.groups.filter(({ zone }) => zones.includes(zone)) };
}
