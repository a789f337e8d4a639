import type { Group } from '../../../model/gke';
import type { Request } from '../../../model/signal';
import { isShifted } from '../../incident/deviations';
import { subjectOperation, touching } from '../../incident/operations';
import { isAutoRepair, shiftCalls } from '../../incident/shift';
import { SKEW } from '../../incident/timing';
import { isUneven, total } from '../../situation/nodes';
import type { PoolSituation } from '../../situation/situation';

const ASKS_FOR_NODES: (Request | undefined)[] = ['create', 'resize', 'set-zones'];

/** Why the pool may be shifted: a request did not get its nodes, or the pool lost some that it had. Null if it may not. */
export function groundsForShift(situation: PoolSituation): 'request' | 'loss' | null {
  const { incident, pool, groups, operations } = situation;
  const { subject } = incident;
  // During a blue-green upgrade the groups are not the zones.
  if (pool.autoscaling || groups.length !== pool.zones.length) return null;
  const state = subject?.failedAt === undefined ? subjectOperation(incident, operations)?.state : 'failed';
  if (state === 'running' || state === 'failed') {
    if (ASKS_FOR_NODES.includes(subject?.proven) && !subject?.filledIn) return 'request';
    if (!ASKS_FOR_NODES.includes(subject?.proven) && !isAutoRepair(subject)) return null;
  }
  const isBusy = touching(incident, operations).some(
    ({ name, state }) => state === 'running' && name !== subject?.operation,
  );
  // A target that stands out may be a surge node's, or someone's own choice.
  const isOthersShape = isUneven(situation) && !isShifted(incident) && shiftCalls(incident).length === 0;
  return isBusy || isOthersShape ? null : 'loss';
}

/**
 * How many nodes the pool lacks of what was asked for when it went short. An owner who adds a zone to make up for a
 * failed resize raises the sum of the targets, and wants no more nodes than before.
 */
export function nodesOwed(situation: PoolSituation): number {
  const { incident, groups } = situation;
  const { subject, baseline } = incident;
  const isMadeAfter = ({ createdAt }: Group, time = Infinity): boolean => (createdAt ?? time) > time;
  if (subject?.proven === 'set-zones' && groundsForShift(situation) === 'request') {
    const added = groups.filter((group) => !group.createdAt || isMadeAfter(group, subject.startedAt - SKEW));
    return Math.min(
      total(added, 'wanted') - total(added, 'nodes'),
      (baseline?.wanted ?? Infinity) - total(groups, 'nodes'),
    );
  }
  const addedSince = baseline?.isLate ? groups.filter((group) => isMadeAfter(group, subject?.failedAt)) : [];
  const asked = (baseline?.wanted ?? total(groups, 'wanted')) - total(addedSince, 'wanted');
  return asked - total(groups, 'nodes');
}
