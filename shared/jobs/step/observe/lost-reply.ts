import { configChangeOf, specOf, zoneChange } from '../../../core/actions';
import { isSameZones } from '../../../core/incident/deviations';
import { isOurs, SENT_WITHIN, touching } from '../../../core/incident/operations';
import { stateOf } from '../../../core/incident/state';
import { LOG_MARGIN } from '../../../core/incident/timing';
import { transition, type TransitionEvent } from '../../../core/transition';
import type { Operation } from '../../../model/gke';
import type { Change, Incident } from '../../../model/incident';
import type { Observation } from '../../../model/observation';
import { OUR_AGENT } from '../../../model/owner';
import type { Readers } from '../deps';
import { unlessBarred } from './observe';

/** After a crash or a lost reply, finds out whether our call landed. An intent is never sent again. */
export async function findLostReply(
  deps: Readers,
  incident: Incident,
  seen: Observation,
  grace: number,
): Promise<Incident> {
  const { change } = stateOf(incident);
  if (change.is !== 'unconfirmed') return incident;
  const isOverdue = seen.at >= Math.max(change.current.sentAt + grace, incident.setback?.retryAt ?? 0);
  const event = await search(deps, incident, change.current, { seen, isOverdue });
  return event ? transition(incident, event) : incident;
}

async function search(
  { cloud }: Readers,
  incident: Incident,
  change: Change,
  { seen, isOverdue }: { seen: Observation; isOverdue: boolean },
): Promise<TransitionEvent | null> {
  const { foundBy, isSafeToRepeat } = specOf(change.action);
  if ('hasLanded' in foundBy) {
    const read = foundBy.hasLanded(change.action, cloud, incident, seen);
    if (await (isSafeToRepeat ? unlessBarred(read, false) : read))
      return { type: 'change', is: 'read-back', at: seen.at };
    // A later operation may have removed the group that the call was to, and its rollback may bring that back.
    const isHidden = touching(incident, seen.operations).some(
      ({ state, startedAt }) => state === 'running' && startedAt > change.sentAt,
    );
    return isOverdue && !isHidden ? { type: 'change', is: 'never-landed' } : null;
  }

  const unlogged: Operation[] = [];
  for (const operation of candidates(incident, change, foundBy.operation, seen)) {
    const start = await unlessBarred(cloud.logs.firstEntry(incident.target, operation), null);
    if (start?.userAgent?.includes(OUR_AGENT))
      return { type: 'change', is: 'found', operation: operation.name, isUncertain: false };
    if (!start) unlogged.push(operation);
  }
  if (!isOverdue) return null;
  const [likely] = unlogged;
  // The entry of so young an operation may yet arrive, and show that it is someone else's.
  if (likely && seen.at - likely.startedAt < LOG_MARGIN) return null;
  if (likely && !isBeliedByPool(incident, change, likely, seen))
    return { type: 'change', is: 'found', operation: likely.name, isUncertain: true };
  if (likely?.state === 'running') return null;
  // If GKE's list no longer reaches back to the call, its absence from the list proves nothing.
  const isListCut =
    change.after !== undefined && !seen.operations.some(({ startedAt }) => startedAt < change.sentAt);
  return { type: 'change', is: isListCut && !isSafeToRepeat ? 'untraceable' : 'never-landed' };
}

/** Whether the pool's last operation has not failed and yet has not made our change, as with an upgrade of GKE's own. */
function isBeliedByPool(
  incident: Incident,
  { action }: Change,
  operation: Operation,
  seen: Observation,
): boolean {
  const { pool, operations } = seen;
  const zones = specOf(action).owesCreate ? undefined : zoneChange(action)?.to;
  const machineType = configChangeOf(action)?.machineType?.to ?? pool?.hardware.machineType;
  const isLast = touching(incident, operations).at(-1) === operation;
  return (
    pool !== null &&
    isLast &&
    operation.state !== 'failed' &&
    (!isSameZones(zones ?? pool.zones, pool.zones) || machineType !== pool.hardware.machineType)
  );
}

function candidates(
  incident: Incident,
  { after, sentAt }: Change,
  wanted: string,
  { operations }: Observation,
): Operation[] {
  const all = touching(incident, operations);
  return all
    .slice(all.findIndex(({ name }) => name === after) + 1)
    .filter(
      (operation) => !isOurs(incident, operation) && Math.abs(operation.startedAt - sentAt) <= SENT_WITHIN,
    )
    .filter(({ type }) => (wanted === 'any-update' ? !/^(CREATE|DELETE|AUTO)_/.test(type) : type === wanted));
}
