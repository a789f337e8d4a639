import { advise, close, type DecisionOrNeed, need, wait } from '../../model/decision';
import { regionOf } from '../../model/target';
import { DAY } from '../../model/time';
import { countsAs, specOf, zoneChange } from '../actions';
import { hasRoom, shortfallsNamed } from '../capacity/quota-shortfalls';
import { hasChangedSince } from '../incident/deviations';
import { replacementOf, runningOperation, subjectOperation, touching } from '../incident/operations';
import { isSilent, stateOf } from '../incident/state';
import { EXPIRES_AFTER } from '../incident/timing';
import type { Situation } from '../situation/situation';
import { decideCluster } from './cluster';
import { firstAnswer } from './playbook';
import { decidePool } from './pool';
import { withQuotaBehind } from './quota-behind';
import { decideRestore } from './restore';
import { orUndo } from './undo';
import { whileRunning } from './while-running';

/** What to do about a target now. Here and in each remedy, the first rule that matches wins. */
export function decide(situation: Situation): DecisionOrNeed {
  const { incident, cluster, pool, now } = situation;
  if (incident.restore) return decideRestore(situation);
  const unfinished = followChange(situation);
  const age = now - incident.openedAt;
  // If a change is in flight when the incident expires after two weeks, it gets one more day to finish.
  if (unfinished && age < EXPIRES_AFTER + (unfinished.type === 'advise' ? 0 : DAY)) return unfinished;
  const next = decideTarget(situation);
  const mayUndo = cluster && pool && !unfinished && !isReplaced(situation) && age < EXPIRES_AFTER + DAY;
  return mayUndo ? orUndo({ ...situation, cluster, pool }, next) : next;
}

function decideTarget(situation: Situation): DecisionOrNeed {
  const { incident, cluster, pool, operations, settings, now } = situation;
  if (settings.mode === 'off')
    return mayOweCleanup(situation) ? wait('cluster-busy') : close('superseded', 'mode-off');
  if (now - incident.openedAt >= EXPIRES_AFTER) return close('expired', 'two-weeks-passed');

  const isGone = !cluster || (incident.target.pool !== undefined && !pool);
  const weDeletedIt = incident.changes.some(
    ({ action, state }) =>
      specOf(action).remedy === 'remove-orphan' && (state === 'succeeded' || state === 'unlisted'),
  );
  if (weDeletedIt && (isGone || isReplaced(situation))) return close('removed', 'read-back-gone');
  if (incident.refusal && incident.subject?.failedAt === undefined) {
    const refused = refusedRequest(situation);
    if (refused) return refused;
  }
  if (isReplaced(situation)) {
    const last = replacementOf(incident, operations);
    return close('superseded', last?.type.startsWith('DELETE_') ? 'target-gone' : 'target-replaced');
  }
  if (isGone) {
    const isBeingMade = subjectOperation(incident, operations)?.state === 'running';
    return isBeingMade ? wait('operation-running') : close('superseded', 'target-gone');
  }
  const next = pool ? decidePool({ ...situation, cluster, pool }) : decideCluster({ ...situation, cluster });
  return withQuotaBehind({ ...situation, cluster }, next);
}

/** A cleanup waits for a running operation, such as the very one that sets the label `lifeguard=off`. */
function mayOweCleanup({ incident, operations, now }: Situation): boolean {
  const isBusy = runningOperation(incident, operations) !== undefined;
  return isBusy && hasChangedSince(incident, 0) && now - incident.openedAt < EXPIRES_AFTER;
}

/** A pool has no id, so only the operations can tell it from a later one of the same name. */
function isReplaced({ incident, cluster, operations }: Situation): boolean {
  if (cluster && incident.baseline && cluster.id !== incident.baseline.clusterId) return true;
  return replacementOf(incident, operations) !== undefined;
}

/** A request refused at once left nothing to repair. Null while a retry of it is running. */
function refusedRequest({ incident, operations, lookups }: Situation): DecisionOrNeed | null {
  const { at = 0, causes = [] } = incident.refusal ?? {};
  const retry = touching(incident, operations).findLast(
    ({ pool, startedAt }) => pool === (incident.target.pool ?? null) && startedAt > at,
  );
  if (retry) return retry.state === 'succeeded' ? close('superseded', 'owner-repaired') : null;
  if (!causes.some(({ kind }) => kind === 'quota')) return advise('request-refused');

  if (!lookups.quotas) return need('quotas');
  const shortfalls = shortfallsNamed(causes, regionOf(incident.target.location), lookups.quotas);
  // The thread reports GKE's refusal first, even if the quota has room again by now.
  if (shortfalls.every((each) => hasRoom(each, causes)) && !isSilent(incident))
    return close('recovered', 'quota-has-room');
  return advise('request-refused', { shortfalls });
}

/** Follows a change of ours that is in flight to its end, before any other decision. */
function followChange(situation: Situation): DecisionOrNeed | null {
  const { incident, cluster, pool, operations } = situation;
  const { change } = stateOf(incident);
  if (change.is === 'unconfirmed') return wait('change-unconfirmed');
  if (change.is === 'running') {
    const { action, operation: name } = change.current;
    const operation = operations.find((each) => each.name === name);
    const mayRunShort = zoneChange(action) !== null && !countsAs(action, 'deletion');
    return operation && cluster && pool && mayRunShort
      ? whileRunning({ ...situation, cluster, pool }, operation, 'change-running')
      : wait('change-running');
  }

  return firstAnswer((remedy) => remedy.resume?.(situation));
}
