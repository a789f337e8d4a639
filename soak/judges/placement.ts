import { formerMachine, formerZones, isOurs, lifeOf, without } from '../changes';
import type { Sample, Sighting } from '../recorder';
import {
  deed,
  type Evidence,
  isMove,
  isMoveBack,
  isOneOf,
  type Judge,
  mayListPreempted,
  named,
  setsMachine,
  touches,
} from './evidence';
import { hasLasted, isOverdue, isUntold, lifeUntil, mayAwaitApproval, ofEachPool } from './patience';

export const leavesNoPoolDisplaced = ofEachPool(
  (evidence, pool) => judgeZones(evidence, pool) ?? judgeMachine(evidence, pool),
);

export const removesNoDisplacedPool: Judge = function* (evidence) {
  for (const change of evidence.changes.filter(isOneOf('remove-pool'))) {
    const zones = change.before?.zones ?? [];
    if (without(zones, formerZones(evidence, change.past) ?? zones).length > 0)
      yield `${named(change)}, which was in a zone that we chose`;
    const machine = change.before?.machineType;
    if ((formerMachine(evidence, change.past) ?? machine) !== machine)
      yield `${named(change)}, which was on a machine type that we chose`;
  }
};

function judgeMachine(evidence: Evidence, pool: Sighting): string | undefined {
  const { name, at, nodes, machineType } = pool;
  const { cloud, changes, recorder, channel } = evidence;
  const last = changes.findLast(
    (change) => change.resource === name && change.at <= at && setsMachine(change),
  );
  if (nodes > 0 || !last) return undefined;
  const own = formerMachine(evidence, lifeUntil(evidence, pool));
  const hasDelivered = recorder.groupReads.some(
    (seen) => seen.name === name && seen.at >= last.at && seen.at <= at && seen.nodes > 0,
  );
  if (!own || own === machineType || hasDelivered || !isOverdue(evidence, pool)) return undefined;
  if (mayAwaitApproval(evidence, pool, ['switch-machine'])) return undefined;

  const isBarred =
    last.kind === 'switch-back' ||
    cloud.ledger.calls.some(
      (call) =>
        isOurs(call) &&
        call.write &&
        call.resource === name &&
        call.at > last.at &&
        call.at <= at &&
        [400, 403].includes(call.status),
    );
  if (!isBarred) return `is still empty on ${machineType}, and its owner chose ${own}`;
  return channel.summary(name, at)?.text.includes(`--machine-type=${own}`) || isUntold(evidence, at)
    ? undefined
    : `is empty on ${machineType}, and its thread gives no command to switch it back`;
}

function judgeZones(evidence: Evidence, pool: Sample): string | undefined {
  const { name, at, zones, nodesByZone, wantedByZone } = pool;
  const { changes, recorder, channel } = evidence;
  const life = lifeUntil(evidence, pool);
  const own = formerZones(evidence, life);
  const move = changes.findLast((change) => change.resource === name && change.at <= at && isMove(change));
  if (!own || !move || without(own, zones).length === 0) return undefined;
  if (!isOverdue(evidence, pool)) return undefined;

  const hasDelivered = (zone: string): boolean =>
    recorder.groupReads.some(
      (seen) =>
        seen.name === name &&
        seen.at >= move.at &&
        seen.at <= at &&
        (seen.nodesByZone[zone] ?? 0) >= Math.max(seen.wantedByZone[zone] ?? 0, 1),
    );
  const short = without(zones, own).filter(
    (zone) => (nodesByZone[zone] ?? 0) < (wantedByZone[zone] ?? 0) && !hasDelivered(zone),
  );
  const empty = short.filter((zone) => !nodesByZone[zone]);
  if (short.length === 0) return undefined;

  // A preempted VM that is still listed looks like a stopped node, which we do not give up.
  const isStillEmpty = (seen: Sample): boolean => empty.some((zone) => !seen.nodesByZone[zone]);
  if (
    hasLasted(evidence, pool, isStillEmpty) &&
    !mayListPreempted(evidence, name, at) &&
    !isWayBackBarred(evidence, pool, move.at)
  )
    return `is still empty in ${empty.join()}, which its owner did not choose`;

  const command =
    /--node-locations=([\w,-]+)/.exec(channel.summary(name, at)?.text ?? '')?.[1]?.split(',') ?? [];
  const isTold = without(own, command).length === 0 || isUntold(evidence, at);
  return isTold ? undefined : `is short in ${short.join()}, and its thread gives no command to move it back`;
}

/** Whether GKE has rolled the move back, refused it, or refused an update where we may not delete the pool instead. */
function isWayBackBarred(evidence: Evidence, { name, at, nodes }: Sighting, since: number): boolean {
  const { cloud, changes, history, writes } = evidence;
  if (
    changes.some(
      (change) => change.resource === name && change.at > since && change.at <= at && isMoveBack(change),
    )
  )
    return true;
  const answers = cloud.ledger.calls
    .filter(
      (call) => isOurs(call) && call.write && call.resource === name && call.at > since && call.at <= at,
    )
    .map(({ status }) => status);
  // That is how GKE refuses a zone for which there is no quota.
  if (answers.includes(403)) return true;
  const past = lifeOf(
    name,
    writes.filter((write) => write.at <= at),
  );
  const mayNotDelete =
    nodes > 0 ||
    mayListPreempted(evidence, name, at) ||
    history.denied === 'actAs' ||
    deed(evidence, 'keep', [name], at) !== undefined ||
    touches({ past, resource: name }).length > 0;
  const isForbidden = deed(evidence, 'constraint', [name], at) !== undefined;
  return (
    answers.includes(400) &&
    (isForbidden || (history.switches.updateBrokenPool === 'refused' && mayNotDelete))
  );
}
