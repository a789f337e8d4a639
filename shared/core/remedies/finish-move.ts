import { act, advise, type DecisionOrNeed, wait } from '../../model/decision';
import { zoneChange } from '../actions';
import { zoneDiff } from '../actions/spec';
import { swap } from '../capacity/rank-zones';
import { stranded, volumesOf } from '../capacity/volumes';
import { objectionTo } from '../gates/deletion-conditions';
import { refusedForState } from '../incident/changes';
import { shortChosenZones } from '../incident/displacement';
import { latestMove, type Move } from '../incident/move';
import { runningOperation } from '../incident/operations';
import { describeSurplus } from '../messages/hand-back';
import { everyNodeRuns, hasEveryGroup, isFull, occupiedZones, total } from '../situation/nodes';
import { type PoolSituation, shortOn, type Situation } from '../situation/situation';

/**
 * Ends a move once its operation has. Each call only adds, or removes only zones that are empty: ours if they gave no
 * node, and otherwise the old ones. Null when there is nothing left to do.
 */
export function finishMove(seen: Situation): DecisionOrNeed | null {
  const { incident, cluster, pool, groups, operations } = seen;
  const move = latestMove(incident);
  if (!move || !cluster || !pool || !hasEveryGroup(pool.zones, groups)) return null;
  if (runningOperation(incident, operations)) return null;
  const situation = { ...seen, cluster, pool };
  return move.extra > 0 ? dropExtraZones(situation, move) : moveBack(situation, move);
}

function dropExtraZones(situation: PoolSituation, move: Move): DecisionOrNeed | null {
  const { incident, pool, groups, settings } = situation;
  const { ours, old, extra, since } = move;
  const isEmpty = (zone: string): boolean => !occupiedZones(situation).includes(zone);
  const without = (zones: string[]) => ({
    from: pool.zones,
    to: pool.zones.filter((zone) => !zones.includes(zone)),
  });
  const refusal = since.findLast(
    (change) => change.refusal && zoneChange(change.action)?.entered.length === 0,
  )?.refusal;
  const hasFailed =
    since.filter(({ action, state }) => state === 'failed' && zoneChange(action)?.entered.length === 0)
      .length > 1;
  const mayUpdate = !refusal && !hasFailed;

  const inVain = ours.filter(isEmpty).slice(0, extra);
  if (mayUpdate && inVain.length > 0) return act('move-back', { type: 'move-back', ...without(inVain) });
  if (settings.mode === 'off') return null;

  const replaceable = Math.min(
    ours.filter((zone) => isFilled(situation, zone)).length - move.gone.length,
    extra,
  );
  // If the zone to be replaced has got nodes meanwhile, ours can still take the place of another that has none.
  const short = shortOn('stockout', situation).map(({ zone }) => zone);
  const spare = (old.some(isEmpty) ? old : short).filter(isEmpty);
  if (mayUpdate && replaceable > 0 && spare.length > 0) {
    const volumes = volumesOf(situation);
    if (!Array.isArray(volumes)) return volumes;
    // If a volume pins each of them, the gate says which.
    const free = spare.filter((zone) => stranded(volumes, without([zone]).to).length === 0);
    const leaving = (free.length > 0 ? free : spare).slice(0, replaceable);
    return act('move-zones', { type: 'drop-zones', ...without(leaving) });
  }

  if (groups.some(({ staging }) => staging > 0)) return wait('nodes-coming');
  // An autoscaler can use both zones, and removes the nodes that it does not need.
  const { limits, min = 0 } = pool.autoscaling ?? {};
  const hasFloor = !limits || (limits === 'per-zone' && min > 0);
  const surplus = hasFloor && isAboveItsSize(situation) ? describeSurplus(incident) : null;
  if (surplus) return advise('pool-surplus', { because: surplus });
  const canKeepBoth = !hasFloor && replaceable > 0 && isFull(situation);
  if (!mayUpdate && !canKeepBoth)
    return advise('zone-not-removed', { names: refusal ? [refusal.message] : [] });
  return pool.autoscaling ? null : advise('move-fell-short');
}

/** A preempted VM that cannot return may still be listed. To remove a zone on its account would leave the pool short. */
function isAboveItsSize({ incident, groups }: PoolSituation): boolean {
  const asked = incident.view?.zones ?? [];
  const isWholeWithoutExtra = everyNodeRuns(asked);
  const present = groups.map(({ nodes, running, causes }) => ({
    nodes: causes.length > 0 && !isWholeWithoutExtra ? running : nodes,
  }));
  return total(present, 'nodes') > total(asked, 'wanted');
}

/**
 * The autoscaler withdraws what a zone cannot give, so the group's target size does not say what the zone was asked
 * for.
 */
function isFilled({ pool, groups }: PoolSituation, zone: string): boolean {
  const here = groups.filter((group) => group.zone === zone);
  return (
    total(here, 'running') >= Math.max(total(here, 'wanted'), pool.autoscaling ? pool.initialNodeCount : 0, 1)
  );
}

/**
 * A recreate leaves the owner's zone before ours has given a node. If ours then falls short, the owner's is added
 * again, once. Where GKE refuses that for the pool's state, an empty pool is created again in its own zones.
 */
function moveBack(situation: PoolSituation, { gone, since }: Move): DecisionOrNeed | null {
  const { pool, groups } = situation;
  const short = shortChosenZones(situation);
  if (short.length === 0 || gone.length === 0) return null;

  const update = since.find(
    ({ action }) => action.type === 'move-back' && zoneDiff(action).entered.length > 0,
  );
  if (!update) {
    if (groups.some(({ staging }) => staging > 0)) return wait('nodes-coming');
    return act('move-back', {
      type: 'move-back',
      from: pool.zones,
      to: [...pool.zones, ...gone.slice(0, short.length)],
    });
  }
  const isTried = since.some(({ action }) => action.type === 'delete-to-move-back');
  if (isTried || !(refusedForState(update) || update.inEffect === false) || total(groups, 'nodes') > 0)
    return null;

  const action = {
    type: 'delete-to-move-back',
    from: pool.zones,
    to: swap(pool.zones, short, gone),
  } as const;
  const objection = objectionTo(situation, action);
  if (objection) return 'lookup' in objection ? objection : null;
  return {
    ...act('move-back', action),
    evidence: ['it has no node', 'no update would move it', 'we may create it again'],
  };
}
