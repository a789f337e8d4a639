import { act, advise, type Decision, type DecisionOrNeed, need, planOf, wait } from '../../model/decision';
import { withMachineType } from '../../model/gke';
import type { Change } from '../../model/incident';
import type { Fallback } from '../../model/observation';
import { DAY, HOUR, MINUTE } from '../../model/time';
import { configChangeOf, isCleanup } from '../actions';
import { shortfallsFor } from '../capacity/quota-shortfalls';
import { isToolOwned } from '../gates/thread-delivered';
import { attachesVolumes } from '../hardware/disk-types';
import { fallbackTypes, isTiedToItsFamily } from '../hardware/machine-types';
import { changesOf, landed, refusedForState } from '../incident/changes';
import { deviationOf, repairOf } from '../incident/deviations';
import { emptyOnOurMachine, hasFilled, shortChosenZones } from '../incident/displacement';
import { switchCalls } from '../incident/switch';
import { EXPIRES_AFTER } from '../incident/timing';
import { isUneven, occupiedZones, total } from '../situation/nodes';
import { failureOnRecord, type PoolSituation, shortOn } from '../situation/situation';
import { chooseFamily } from './choose-family';
import { finishSwitch } from './finish-switch';
import type { PlaybookState, Remedy } from './remedy';

/** A switch that gets no node locks the cluster for 35 minutes, and so does the switch back. */
const MAX_SWITCHES = 4;
const MAX_TRIES_BACK = 2;

/** A call with no operation to show for it may never have reached GKE, so it counts only against this wider limit. */
const MAX_CALLS_BACK = 10;

/**
 * At size 0 a pool's status is RUNNING. If Terraform saw that first, it would count the failed create as a success,
 * and destroy the pool that this one replaces.
 */
const TOOL_SEES_FAILURE_WITHIN = 2 * MINUTE;

/** Twice what the autoscaler takes to give up on an instance. */
const WITHDRAWN_WITHIN = 10 * MINUTE;

/** An incident is followed for a day after it expires, and a switch back must end within that. */
const SWITCHED_BACK_UNTIL = EXPIRES_AFTER + DAY - 3 * HOUR;

/** When no zone can help a pool that has no node, gives it the same shape in the next listed machine family. */
export const switchMachine: Remedy = {
  name: 'switch-machine',
  isFallback: true,
  propose,
  resume: finishSwitch,
  undo(situation, next) {
    const switched = emptyOnOurMachine(situation);
    const isSwitchingOn =
      !situation.isNextTryBlocked && next.type === 'act' && configChangeOf(planOf(next))?.machineType;
    return switched && !isSwitchingOn ? switchBack(situation, switched.own) : null;
  },
};

function propose(situation: PoolSituation, { problem }: PlaybookState): DecisionOrNeed | null {
  const { incident, pool, settings, budget, lookups } = situation;
  if (isTiedToItsFamily(pool)) return null;
  if (occupiedZones(situation).length > 0 || hasFilled(incident) || shortChosenZones(situation).length > 0)
    return null;
  if (problem === 'stockout' && !isAboutNodesWanted(situation)) return null;
  const own = deviationOf(incident, 'machineType')?.declared ?? pool.hardware.machineType;
  const switches = switchCalls(incident);
  const emptyings = changesOf(incident, 'scale-to-zero');
  if (!hasRunOutEverywhere(situation, switches.findLast(landed)?.sentAt ?? 0))
    return repairOf(incident, 'machineType') ? wait('switched') : null;

  if (fallbackTypes(withMachineType(pool, own), settings.machines.fallbacks).length === 0)
    return advise('no-fallback-fits');
  if (budget.switches?.some(({ from }) => from === pool.hardware.machineType))
    return advise('owner-reverted');
  const refused = (emptyings.find(({ refusal }) => refusal) ?? switches.find(refusesEveryType))?.refusal;
  if (refused) return advise('update-refused', { names: [refused.message] });
  if (isUneven(situation)) return advise('pool-uneven');
  if (keepsAsking(situation)) return advise('nodes-requested');

  if (!lookups.fallbacks) return lookups.quotas ? need('fallbacks') : need('quotas');
  const { volumes } = lookups;
  if (!volumes) return need('volumes');
  const fitting = lookups.fallbacks.filter(
    (fallback) =>
      attachesVolumes(own, fallback.machineType, volumes) &&
      hasQuota(situation, fallback) &&
      !switches.some(({ action, refusal }) => refusal && action.to === fallback.machineType),
  );
  if (fitting.length === 0) return advise('no-fallback-fits');
  const others = fitting.filter(({ machineType }) => machineType !== pool.hardware.machineType);
  const begun = emptyings.length + changesOf(incident, 'switch-machine').length;
  if (begun >= MAX_SWITCHES) return advise('fallbacks-short');
  const choice = chooseFamily(situation, others);
  if (typeof choice !== 'string') return choice;
  const size = sizeToGiveUp(situation);
  const seenAt = (incident.subject?.failedAt ?? 0) + TOOL_SEES_FAILURE_WITHIN;
  if (size > 0 && isToolOwned(incident) && situation.now < seenAt) return wait('settling', seenAt);
  const from = pool.hardware.machineType;
  return act('switch-machine', { type: 'switch-machine', from, to: choice, ...(size > 0 && { size }) });
}

/** Each further try would lock the cluster for 35 minutes when the size is set back. */
function refusesEveryType(change: Change): boolean {
  const { refusal, causes = [] } = change;
  const namesNoRule = causes.every(({ kind, constraint }) => kind === 'other' && constraint === undefined);
  return refusedForState(change) || (refusal?.status === 'FAILED_PRECONDITION' && namesNoRule);
}

/** The size per zone. An autoscaled pool is not resized: a gate waits until the autoscaler asks for nothing. */
function sizeToGiveUp({ pool, groups }: PoolSituation): number {
  return pool.autoscaling ? 0 : Math.ceil(total(groups, 'wanted') / pool.zones.length);
}

function keepsAsking({ incident, pool, groups, now }: PoolSituation): boolean {
  const askedFor = now - (incident.steadySince ?? now);
  return pool.autoscaling !== null && total(groups, 'wanted') > 0 && askedFor >= WITHDRAWN_WITHIN;
}

/** A failed upgrade may itself be the owner's change of machine type. */
function isAboutNodesWanted(situation: PoolSituation): boolean {
  const failure = failureOnRecord(situation);
  const { proven } = situation.incident.subject ?? {};
  const isSettled =
    failure !== undefined && situation.now >= failure.startedAt + situation.settings.waits.settle;
  return isSettled && (proven === 'create' || proven === 'resize' || proven === 'set-zones');
}

/** The autoscaler asks one zone at a time, and takes the request back when it fails. */
function hasRunOutEverywhere(situation: PoolSituation, since: number): boolean {
  const errors = (situation.lookups.groupErrors ?? []).filter(
    ({ at, causes }) => at > since && causes.some(({ kind }) => kind === 'stockout'),
  );
  const failed = [...shortOn('stockout', situation), ...errors].map(({ zone }) => zone);
  return situation.pool.zones.every((zone) => failed.includes(zone));
}

function hasQuota(situation: PoolSituation, { machineType, cpus, quotas }: Fallback): boolean {
  const { pool, groups, lookups } = situation;
  const offers = { hardware: machineType, zones: pool.zones, cpus, builtIn: [] };
  const switched = {
    ...situation,
    pool: withMachineType(pool, machineType),
    lookups: { offers, quotas: [...(lookups.quotas ?? []), ...quotas] },
  };
  // A reservation of ours already counts as usage.
  const held = situation.incident.holds
    .filter((hold) => hold.machineType === machineType)
    .reduce((sum, { nodes }) => sum + nodes, 0);
  const shortfalls = shortfallsFor(switched, Math.max(total(groups, 'wanted'), 1) - held);
  return Array.isArray(shortfalls) && shortfalls.length === 0;
}

/** Goes back to the owner's machine type, at most once for each switch. */
function switchBack(situation: PoolSituation, to: string): Decision | null {
  const { incident, pool, now } = situation;
  const last = incident.changes.findLast(
    (change) => configChangeOf(change.action)?.machineType && (landed(change) || isCleanup(change.action)),
  );
  if (!last || isCleanup(last.action) || keepsAsking(situation)) return null;
  const from = pool.hardware.machineType;
  const size = sizeToGiveUp(situation);
  if (size === 0) return act('switch-back', { type: 'switch-back', from, to });

  const tries = changesOf(incident, 'scale-to-zero-again').filter(({ sentAt }) => sentAt > last.sentAt);
  const confirmed = tries.filter(({ operation }) => operation);
  if (confirmed.length >= MAX_TRIES_BACK || tries.length >= MAX_CALLS_BACK) return null;
  if (tries.some(({ refusal }) => refusal)) return null;
  if (now - incident.openedAt >= SWITCHED_BACK_UNTIL) return null;
  return act('switch-back', { type: 'scale-to-zero-again', from, to, size });
}
