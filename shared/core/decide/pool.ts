import { isShortage } from '../../model/cause';
import { advise, close, type Close, type DecisionOrNeed, wait } from '../../model/decision';
import { inError } from '../../model/gke';
import { Change, Incident } from '../../model/incident';
import { MINUTE } from '../../model/time';
import { countsAs, specOf, zoneChange } from '../actions';
import { isReverted } from '../incident/budget';
import { landed } from '../incident/changes';
import { deviationOf, deviationsOf, repairOf } from '../incident/deviations';
import { runningOperation } from '../incident/operations';
import { isRestoreOn } from '../incident/restore';
import { runsThroughOurChange } from '../incident/scale-ups';
import { isAutoRepair } from '../incident/shift';
import { isSilent } from '../incident/state';
import { stepThatClearedStatus } from '../incident/status-credit';
import { hasEveryGroup, isFull, total } from '../situation/nodes';
import { type PoolSituation, shortOn } from '../situation/situation';
import { adviceOnly } from './advice-only';
import { afterAutoscaler } from './after-autoscaler';
import { autoscalerShortage } from './autoscaler-shortage';
import { runPlaybook } from './playbook';
import { hasLostNodes, lostNodes, shortPool } from './short-pool';
import { orUndo } from './undo';
import { whileRunning } from './while-running';

/** Several times what a node takes to boot. */
const NODES_COME_WITHIN = 20 * MINUTE;

export function decidePool(situation: PoolSituation): DecisionOrNeed {
  const { incident, cluster, pool, groups, operations, budget } = situation;
  const running = runningOperation(incident, operations);
  if (running) return whileRunning(situation, running, 'operation-running');
  if (cluster.status === 'ERROR') return close('superseded', 'cluster-failed');

  const hasFailed = incident.subject?.failedAt !== undefined;
  if (!hasFailed && incident.scaleUp) {
    const next = autoscalerShortage(situation);
    if (next.type !== 'close' || !inError(pool)) return next;
    // An error status, as a failed widening leaves, is dealt with once the shortage is over and the widening undone.
    const undo = orUndo(situation, next);
    if (undo !== next) return undo;
  }
  const isRepair = isAutoRepair(incident.subject);
  if (((!hasFailed && !inError(pool)) || isRepair) && hasLostNodes(situation)) return lostNodes(situation);
  if (isSilent(incident) && !hasFailed && !inError(pool)) return close('recovered', 'nothing-failed');
  if (isSilent(incident) && !incident.causes.some(isShortage)) return close('superseded', 'unrelated-cause');

  // GKE rolls a failed upgrade back, so a healthy pool does not mean that the trouble is over.
  const upgradeFailed = hasFailed && !isRepair && incident.subject?.proven === 'upgrade';
  const isHealthy = isFull(situation) && pool.status === 'RUNNING';
  if (upgradeFailed && !(isHealthy && incident.touchedBy)) return advise('upgrade-failed');
  const scaling = afterAutoscaler(situation);
  if (scaling) return scaling;
  if (isHealthy) return ending(situation);
  if (
    !isSilent(incident) &&
    isFull(situation) &&
    total(groups, 'wanted') === 0 &&
    incident.baseline?.wanted !== 0
  )
    return close('superseded', 'target-dropped');

  // A full pool needs only its status cleared, which does not undo a revert.
  const wouldUndoRevert = !isFull(situation) && isReverted(budget, pool.zones);
  const barred = adviceOnly(situation) ?? (wouldUndoRevert ? advise('owner-reverted') : null);
  if (barred) return barred;
  if (pool.status !== 'RUNNING' && !inError(pool)) return wait('cluster-busy');
  if (!hasEveryGroup(pool.zones, groups)) return advise('groups-missing');
  if (isFull(situation)) return staleStatus(situation);
  if (shortOn('quota', situation).length + shortOn('stockout', situation).length === 0)
    return unexplained(situation);

  return isRepair ? lostNodes(situation) : shortPool(situation);
}

/**
 * The pool has all its nodes. If it has a repair, from this incident or an earlier one, a status that nothing clears does
 * not keep the incident open, since no repair is given back until it has ended.
 */
function staleStatus(situation: PoolSituation): DecisionOrNeed {
  const { incident } = situation;
  // Levelling the pool is a resize, which is as likely to clear the status as anything that we could re-send.
  const step =
    repairOf(incident, 'sizes') && isRestoreOn(situation) ? null : runPlaybook('stale-status', situation);
  // A policy that turns these steps off leaves nothing for a person to do.
  const next = step?.type === 'advise' && step.reason === 'remedy-off' ? advise('status-cosmetic') : step;
  const isCosmetic =
    !next ||
    (next.type === 'advise' &&
      next.reason === 'status-cosmetic' &&
      next.facts.secondReason !== 'outside-maintenance-window');
  if (next && !(isCosmetic && deviationsOf(incident).length > 0)) return next;
  const end = ending(situation);
  return end.reason === 'read-back-healthy' ? { ...end, reason: 'has-its-nodes' } : end;
}

/** A node is missing or stopped, and no instance group reports an error. */
function unexplained({ incident, groups, settings, now }: PoolSituation): DecisionOrNeed {
  const mayBeBooting = groups.some(({ nodes, running }) => nodes > running);
  const patience = mayBeBooting
    ? NODES_COME_WITHIN
    : Math.min(Math.max(4 * settings.waits.settle, MINUTE), NODES_COME_WITHIN);
  const lateAt = (incident.steadySince ?? now) + patience;
  return now < lateAt ? wait('nodes-coming', lateAt) : advise('nodes-not-running');
}

/** "Healed" is kept for a pool that has all that it asked for, and has it through a change of ours. */
function ending({ incident, pool, groups }: PoolSituation): Close {
  const { subject, baseline, causes, touchedBy } = incident;
  if (subject?.proven === 'upgrade' && !isAutoRepair(subject)) return close('superseded', 'owner-repaired');
  const isOutOfShortZone = causes.some(({ zones }) => zones.some((zone) => !pool.zones.includes(zone)));
  const weMovedIt = incident.changes.some(({ action, inEffect }) => inEffect && zoneChange(action));
  if (subject?.proven === 'set-zones' && isOutOfShortZone && !weMovedIt && !touchedBy)
    return close('superseded', 'change-rolled-back');
  // An autoscaler may have taken the target down before our first read. A zone that we added was never asked for.
  const own = deviationOf(incident, 'zones')?.declared ?? pool.zones;
  const created = subject?.proven === 'create' && !touchedBy ? pool.initialNodeCount * own.length : 0;
  if (total(groups, 'running') < Math.max(baseline?.wanted ?? 0, created))
    return close('superseded', 'target-dropped');
  const ours = hasHelped(incident);
  // Where no create tells what was asked for, only the pool's own size says what its autoscaler or a person withdrew.
  const isTakenDown =
    subject?.proven === 'resize' && groups.every(({ wanted }) => wanted < pool.initialNodeCount);
  const isUnseen = (pool.autoscaling !== null && created === 0) || isTakenDown;
  const mayHaveDropped =
    baseline?.isLate || (isUnseen && total(groups, 'running') < pool.initialNodeCount * own.length);
  if (ours)
    return mayHaveDropped ? close('superseded', 'healthy-as-changed') : close('healed', 'read-back-healthy');
  return touchedBy ? close('superseded', 'owner-repaired') : close('recovered', 'read-back-healthy');
}

/** A move or a switch that has been undone brought no node. Nor did a shift or a quota request that was refused. */
function hasHelped(incident: Incident): boolean {
  const isQuotaDenied = incident.history.some(({ reason }) => reason === 'quota-denied');
  const isByOtherMeans = (change: Change): boolean =>
    landed(change) &&
    !(change.action.type === 'request-quota' && isQuotaDenied) &&
    (!countsAs(change.action, 'status') || change === stepThatClearedStatus(incident)) &&
    !['move-zones', 'recreate-pool', 'switch-machine', 'shift-nodes', 'widen-autoscaled'].includes(
      specOf(change.action).remedy,
    );
  return hasBroughtNodes(incident) || incident.changes.some(isByOtherMeans);
}

function hasBroughtNodes(incident: Incident): boolean {
  if (incident.view?.autoscaling) return runsThroughOurChange(incident);
  return deviationsOf(incident).some(({ field }) => repairOf(incident, field));
}
