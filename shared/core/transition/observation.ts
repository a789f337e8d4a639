import { isDeepStrictEqual } from 'node:util';
import { type Cause, namesNoCause } from '../../model/cause';
import { type Group, inError, KnownGroup } from '../../model/gke';
import type { Incident, View } from '../../model/incident';
import type { Lookups, Observation } from '../../model/observation';
import { MINUTE } from '../../model/time';
import { configChangeOf, zoneChange } from '../actions';
import { sizesAfter } from '../actions/level-pool';
import { mergeCauses } from '../diagnosis/causes';
import { ownerOfResources, strictest } from '../diagnosis/owners';
import { extraZones, isMidMove } from '../incident/move';
import { othersSince, subjectOperation, touching } from '../incident/operations';
import { hasTargets } from '../incident/shift';
import { changeInFlight, isSilent, stateOf } from '../incident/state';
import { owedSize } from '../incident/switch';
import { SKEW } from '../incident/timing';
import { failingPool, hasHadNode, isFull, total } from '../situation/nodes';
import { withLastChange } from './change';
import type { Observed } from './events';
import { withSizeRead } from './owed-size';
import { withOwnChange, withPoolRead } from './pool-record';
import { withSettingsLeft } from './restore';
import { followSubject, proveRequest } from './subject';

type Counts = Pick<Group, 'zone' | 'wanted' | 'nodes' | 'running'>;

/** GKE lists only the last 5,000 operations. One that is missing this long after it began has dropped out. */
const LISTED_WITHIN = 10 * MINUTE;

function zoneCounts(groups: Counts[]): View['zones'] {
  return [...new Set(groups.map(({ zone }) => zone))].sort().map((zone) => {
    const here = groups.filter((group) => group.zone === zone);
    return {
      zone,
      wanted: total(here, 'wanted'),
      nodes: total(here, 'nodes'),
      running: total(here, 'running'),
    };
  });
}

/** Brings the record up to date with fresh reads. It decides nothing. */
export function applyObservation(before: Incident, { seen, settled, poolRecord }: Observed): Incident {
  const { cluster, pool, groups } = seen;
  let incident = followChange(before, seen);
  // Until our own operation has been identified, nobody's can be.
  if (stateOf(incident).change.is !== 'unconfirmed') {
    if (!incident.restore) incident = proveRequest(followSubject(incident, seen, settled), seen);
    incident = withSizeRead(noteOthers(incident, seen), seen);
  }
  incident = withSettingsLeft(withPoolRead(incident, poolRecord, seen), seen);
  const zones = countsAsked(incident, groups);
  const causes = currentCauses(incident, seen);
  const exists = incident.target.pool ? pool : cluster;

  const hardware =
    (incident.target.pool ? pool : failingPool(seen))?.hardware ?? incident.view?.hardware ?? null;
  return {
    ...incident,
    early: undefined,
    subject: withPoolsPast(before, incident, seen),
    ...(incident.scaleUp && { scaleUp: withNodesGained(incident.scaleUp, seen) }),
    causes: causes.some((cause) => !namesNoCause(cause)) || isSilent(incident) ? causes : incident.causes,
    owner: cluster ? strictest(incident.owner, ownerOfResources(cluster, pool)) : incident.owner,
    sawNode: incident.sawNode || groups.some(hasHadNode),
    steadySince: isDeepStrictEqual(zones, before.view?.zones) ? before.steadySince : seen.at,
    fullSince: isFull(seen) && !owedSize(incident) ? (incident.fullSince ?? seen.at) : undefined,
    baseline: baselineOf(before, incident, seen),
    ...(pool && { groups: groups.map((group) => KnownGroup.parse(group)) }),
    view: {
      at: seen.at,
      status: exists?.status ?? 'NOT_FOUND',
      hardware,
      ...(pool?.autoscaling && { autoscaling: pool.autoscaling }),
      zones,
    },
  };
}

/** What the owner asked for. In mid-move two zones ask for the same nodes, and in mid-switch none asks for any. */
function countsAsked(incident: Incident, groups: Group[]): View['zones'] {
  const size = owedSize(incident)?.emptying.action.size;
  if (size) return zoneCounts(groups).map((counts) => ({ ...counts, wanted: size }));
  const extra = extraZones(incident, groups);
  return zoneCounts(groups).map((counts) =>
    extra.includes(counts.zone) ? { ...counts, wanted: 0 } : counts,
  );
}

function followChange(incident: Incident, { operations, pool, groups, at }: Observation): Incident {
  const change = changeInFlight(incident);
  const operation = operations.find(({ name }) => name === change?.operation);
  if (change?.state !== 'running' || operation?.state === 'running') return incident;
  if (!operation && at - change.sentAt < LISTED_WITHIN) return incident;
  const { entered = [], left = [] } = zoneChange(change.action) ?? {};
  const zones = pool?.zones ?? [];
  const { machineType, autoscaling } = configChangeOf(change.action) ?? {};
  // After a rollback someone else may have added the same zone, before we could read the pool.
  const isEnteredAgain = (zone: string): boolean =>
    groups.some((group) => group.zone === zone && (group.createdAt ?? 0) > (operation?.endedAt ?? Infinity));
  const stayed =
    (change.action.type !== 'level' || hasTargets(groups, sizesAfter(change.action))) &&
    (!machineType || pool?.hardware.machineType === machineType.to) &&
    (!autoscaling || isDeepStrictEqual(pool?.autoscaling, autoscaling)) &&
    entered.every((zone) => zones.includes(zone) && !isEnteredAgain(zone)) &&
    !left.some((zone) => zones.includes(zone));
  const inEffect = operation?.state === 'succeeded' || stayed;
  const inEntered = (counts: View['zones']): View['zones'] =>
    counts.filter(({ zone }) => entered.includes(zone));
  // GKE may fail the operation over the zone that was short already. The call has done its job all the same.
  const isFilled =
    change.action.type === 'add-zones' &&
    inEffect &&
    inEntered(zoneCounts(groups)).every(({ nodes, wanted }) => nodes >= Math.max(wanted, 1));
  const lastSeen = machineType ? (incident.view?.zones ?? []) : inEntered(incident.view?.zones ?? []);
  // The rollback of a switch spares any node of the former machine type.
  const running = total(lastSeen, 'running') - (machineType ? total(groups, 'running') : 0);
  const isRolledBack = !inEffect && running > 0;
  // Where GKE no longer lists the operation, the rollback shows that it failed, unless someone else may have undone it.
  const isUntouched = !touching(incident, operations).some(({ startedAt }) => startedAt > change.sentAt);
  const ended = withLastChange(incident, {
    state: isFilled
      ? 'succeeded'
      : (operation?.state ?? (isRolledBack && isUntouched ? 'failed' : 'unlisted')),
    ...(isRolledBack && {
      rolledBack: {
        running,
        wanted: Math.max(total(lastSeen, 'wanted'), entered.length * (pool?.initialNodeCount ?? 0)),
      },
    }),
    endedAt: operation?.endedAt ?? at,
    causes: operation?.causes,
    inEffect,
  });
  return inEffect ? ended : withOwnChange(ended, 'rolled-back');
}

/** Notes what no later read could tell: the zones that the owner has dropped, and that the pool has been full. */
function withPoolsPast(before: Incident, incident: Incident, seen: Observation): Incident['subject'] {
  const { subject } = incident;
  const { pool, groups } = seen;
  if (!pool || subject?.failedAt === undefined) return subject;
  const earlier = before.subject?.operation === subject.operation && before.subject.failedAt;
  const ours = incident.changes.flatMap(({ action }) => {
    const { entered = [], left = [] } = zoneChange(action) ?? {};
    return [...entered, ...left];
  });
  // Besides the failed change, the owner may have made another since.
  const dropped = (before.view?.zones ?? [])
    .map(({ zone }) => zone)
    .filter((zone) => !pool.zones.includes(zone) && !(earlier && ours.includes(zone)));
  const zonesLeft = [...new Set([...(subject.zonesLeft ?? []), ...dropped])];
  // In mid-move an autoscaler may have emptied the old zone's request, and that zone has yet to be removed.
  const onlyLooksFull = pool.autoscaling !== null && isMidMove(incident);
  const filledIn = groups.filter(({ running }) => running > 0).map(({ zone }) => zone);
  return {
    ...subject,
    ...(zonesLeft.length > 0 && { zonesLeft }),
    ...(!subject.filledIn && filledIn.length > 0 && isFull(seen) && !onlyLooksFull && { filledIn }),
  };
}

/** Nodes that are still booting at our first read came after the failure, so they count as gained. */
function withNodesGained(
  scaleUp: NonNullable<Incident['scaleUp']>,
  { groups, at }: Observation,
): Incident['scaleUp'] {
  const running = total(groups, 'running');
  const { first = running, most = running, gainedAt = at } = scaleUp.nodes ?? {};
  const kept = groups.reduce((sum, { nodes, wanted }) => sum + Math.min(nodes, wanted), 0);
  return { ...scaleUp, nodes: { first, most: Math.max(most, kept), gainedAt: kept > most ? at : gainedAt } };
}

/** Someone else has changed the target, so we drop whatever we had planned, announced or had approved. */
function noteOthers(incident: Incident, { operations }: Observation): Incident {
  const latest = othersSince(incident, operations).at(-1);
  if (!latest || latest.name === incident.touchedBy) return incident;
  return {
    ...incident,
    touchedBy: latest.name,
    warning: undefined,
    proposal: undefined,
    fullSince: undefined,
  };
}

/** The instance groups say why now; the operations and conditions say how it began, and what else went wrong. */
function currentCauses(incident: Incident, { operations, cluster, pool, groups }: Observation): Cause[] {
  // A restore is no shortage, whatever a stale status or our own request for nodes says.
  if (incident.restore) return [];
  const resource = incident.target.pool ? pool : cluster;
  const failure = subjectOperation(incident, operations)?.causes ?? [];
  const ourFailures = incident.changes.filter(
    ({ state, action }) => state === 'failed' && zoneChange(action),
  );
  const causes = [
    ...groups.flatMap((group) => (group.running < group.wanted ? group.causes : [])),
    ...failure,
    ...ourFailures.flatMap((change) => change.causes ?? []),
    ...(resource && inError(resource) ? resource.causes : []),
  ];
  // A zone that is asked again and again shows a stockout only now and then. That must not count as a new cause each
  // time.
  const isStockout = ({ kind }: Cause): boolean => kind === 'stockout';
  if (!isSilent(incident) && causes.some(isStockout)) causes.push(...incident.causes.filter(isStockout));
  const withoutOperation = [...(incident.refusal?.causes ?? []), ...(incident.scaleUp?.causes ?? [])];
  return mergeCauses(incident.subject?.failedAt ? causes : [...causes, ...withoutOperation]);
}

function baselineOf(
  before: Incident,
  incident: Incident,
  { cluster, pool, groups }: Observation,
): Incident['baseline'] {
  const { baseline, subject, changes } = incident;
  const isFixed =
    !subject ||
    before.subject?.failedAt !== undefined ||
    changes.some(({ sentAt }) => sentAt >= subject.startedAt);
  if (!cluster || (baseline && (isFixed || baseline.clusterId !== cluster.id))) return baseline;
  if (incident.target.pool && !pool) return baseline;
  // GKE may keep the zone that a swap leaves until its end. A newer group that has gone was rolled back, and still counts.
  const left = (before.groups ?? []).filter(
    ({ zone, createdAt }) =>
      !groups.some((group) => group.zone === zone) &&
      (createdAt ?? Infinity) < (subject?.startedAt ?? 0) - SKEW,
  );
  const earlier = (baseline?.wanted ?? 0) - total(left, 'wanted');
  return {
    clusterId: cluster.id,
    zones: (pool ?? cluster).zones,
    wanted: Math.max(total(countsAsked(incident, groups), 'wanted'), earlier),
    autoscaling: pool?.autoscaling ?? null,
    isLate: !baseline && incident.touchedBy !== undefined,
  };
}

/** Keeps the lookups whose answers do not change, so that they are read once. */
export function withLastingLookups(incident: Incident, { offers, zonesLeft }: Partial<Lookups>): Incident {
  const { subject } = incident;
  return {
    ...incident,
    ...(offers && { offers }),
    ...(subject && zonesLeft?.isFinal && { subject: { ...subject, zonesLeftByLog: zonesLeft.zones } }),
  };
}
