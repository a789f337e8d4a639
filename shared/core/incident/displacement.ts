import { isShortage } from '../../model/cause';
import type { Group } from '../../model/gke';
import type { Change, Incident } from '../../model/incident';
import { configChangeOf, zoneChange } from '../actions';
import { occupiedZones } from '../situation/nodes';
import type { Situation } from '../situation/situation';
import { landed } from './changes';
import { deviationOf, repairOf } from './deviations';

/** A zone that the pool is in because of us. */
interface ChosenZone {
  zone: string;
  /** The change that added the zone. Absent if an earlier incident made it. */
  by: Change | undefined;
  /** The zone has given all the nodes that were asked of it, even if they have since gone. */
  hasDelivered: boolean;
}

export function chosenZones(incident: Incident): ChosenZone[] {
  const { changes, subject, view } = incident;
  const { declared = [], current = [] } = deviationOf(incident, 'zones') ?? {};
  return current
    .filter((zone) => !declared.includes(zone))
    .map((zone) => {
      const place = changes.findLastIndex(
        (change) => landed(change) && zoneChange(change.action)?.entered.includes(zone),
      );
      // A deletion names the zone, and the create after it enters it.
      const by =
        place < 0
          ? undefined
          : changes.slice(place).find((change) => landed(change) && configChangeOf(change.action)?.zones);
      if (!by) return { zone, by, hasDelivered: view?.autoscaling !== undefined };
      // An autoscaler withdraws the instances that fail, which can let a move succeed with no node.
      const isProof =
        (by.state === 'succeeded' &&
          (!view?.autoscaling || configChangeOf(by.action)?.isTemporary === true)) ||
        // We drop a zone only when the zone that replaces it is full.
        changes.slice(place).some((change) => landed(change) && change.action.type === 'drop-zones');
      return { zone, by, hasDelivered: isProof || (subject?.filledIn?.includes(zone) ?? false) };
    });
}

/** The owner's machine type, if ours has given no node, and since when the pool has waited on ours. */
export function emptyOnOurMachine(situation: Situation): { own: string; since: number } | null {
  const { incident, now } = situation;
  const own = repairOf(incident, 'machineType')?.declared;
  if (!own || occupiedZones(situation).length > 0 || hasFilled(incident)) return null;
  return { own, since: incident.changes.findLast(landed)?.endedAt ?? now };
}

export function hasFilled({ subject, scaleUp }: Incident): boolean {
  return (
    subject?.filledIn !== undefined ||
    (scaleUp?.nodes !== undefined && scaleUp.nodes.most > scaleUp.nodes.first)
  );
}

/** The zones that this incident chose, and that have never given all that was asked of them. */
export function shortChosenZones({ incident, groups }: Situation): string[] {
  // A preempted VM that cannot start again may still be listed.
  const given = ({ nodes, running, causes }: Group): number => (causes.some(isShortage) ? running : nodes);
  const isShort = (zone: string): boolean =>
    groups.some((group) => group.zone === zone && given(group) < Math.max(group.wanted, 1));
  return chosenZones(incident).flatMap(({ zone, by, hasDelivered }) =>
    by && !hasDelivered && isShort(zone) ? zone : [],
  );
}
