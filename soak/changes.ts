import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { RemedyName } from '../shared/model/reasons';
import { MINUTE } from '../shared/model/time';
import { LIFEGUARD_PRINCIPAL, type OperationView, type PoolView, type WriteRecord } from '../simulator';
import { SLOW_CALL } from './faults';
import type { Attempt, Recorder } from './recorder';
import type { Scene } from './scene';

/**
 * Each kind of write, with the remedy whose mode and opt-in govern it. A cleanup has none. A `move` adds our zone, and a
 * `drop-zone` removes the owner's. A `move-back` removes ours, or adds the owner's again after a recreate. A switch of a
 * fixed-size pool, and its way back, begin with a `scale-to-zero` and end with a `restore-size`.
 */
export const KINDS = {
  move: 'move-zones',
  'drop-zone': 'move-zones',
  'delete-to-recreate': 'recreate-pool',
  resend: 'clear-status',
  'remove-pool': 'remove-orphan',
  'remove-cluster': 'remove-orphan',
  quota: 'request-quota',
  limits: 'widen-autoscaled',
  'add-zone': 'widen-autoscaled',
  upgrade: 'replace-nodes',
  reserve: 'hold-capacity',
  shift: 'shift-nodes',
  'shift-more': 'shift-nodes',
  'scale-to-zero': 'switch-machine',
  switch: 'switch-machine',
  'remove-added-zone': null,
  'limits-back': null,
  withdraw: null,
  'scale-to-zero-again': null,
  'switch-back': null,
  'restore-size': null,
  'move-back': null,
  'delete-to-move-back': null,
  create: null,
  release: null,
  other: null,
} satisfies Record<string, RemedyName | null>;
export type Kind = keyof typeof KINDS;

/** A write to an instance group has its pool as its `resource`, and no operation of GKE's. */
export interface PastWrite extends WriteRecord {
  outcome: OperationView | undefined;
  /** The group's zone, and the targets of the pool's groups afterwards. */
  group?: { zone: string; targets: Record<string, number> };
}

/** One of the product's writes, as the ledger alone explains it. */
export interface Change extends PastWrite {
  kind: Kind;
  remedy: RemedyName | null;
  /** The pool's zones afterwards. For the first half of a recreate, those that the second half asks for. */
  to: string[];
  left: string[];
  entered: string[];
  /** The earlier writes to the same pool or cluster since someone else created it, oldest first. */
  past: PastWrite[];
  attempt: Attempt | undefined;
}

export const Limits = z.object({
  minNodeCount: z.number().default(0),
  maxNodeCount: z.number().default(0),
  totalMinNodeCount: z.number().default(0),
  totalMaxNodeCount: z.number().default(0),
});

const Body = z.object({
  locations: z.array(z.string()).optional(),
  machineType: z.string().optional(),
  nodeCount: z.number().optional(),
  instances: z.array(z.unknown()).optional(),
  nodeVersion: z.string().optional(),
  autoscaling: Limits.optional(),
  nodePool: z.object({ locations: z.array(z.string()).optional() }).optional(),
});

/** What a widening asks for. */
const TotalsAnywhere = z.object({
  autoscaling: z.object({ totalMaxNodeCount: z.number().positive(), locationPolicy: z.literal('ANY') }),
});

const ADD = 'instanceGroupManagers.createInstances';
const WITHDRAW = 'instanceGroupManagers.deleteInstances';

const BY_RPC: Record<string, Kind> = {
  SetNodePoolManagement: 'resend',
  SetNodePoolSize: 'resend',
  SetNodePoolAutoscaling: 'limits',
  DeleteCluster: 'remove-cluster',
  CreateNodePool: 'create',
  [WITHDRAW]: 'withdraw',
  'reservations.insert': 'reserve',
  'reservations.delete': 'release',
};

export const bodyOf = ({ body }: { body: unknown }): z.infer<typeof Body> => Body.parse(body ?? {});
export const clusterOf = (name: string): string => name.replace(/\/nodePools\/.*/, '');
export const isOurs = ({ principal }: { principal: string }): boolean => principal === LIFEGUARD_PRINCIPAL;
export const without = (zones: string[], others: string[]): string[] =>
  zones.filter((zone) => !others.includes(zone));
export const isSameZones = (a: string[], b: string[]): boolean =>
  a.length === b.length && without(a, b).length === 0;

export function zonesAskedFor(write: { body: unknown }): string[] | undefined {
  const { locations, nodePool } = bodyOf(write);
  return locations ?? nodePool?.locations;
}

/** Whether someone else's write asks for nodes, as a create, a resize or a change of zones does. */
export const isRequestForNodes = (write: PastWrite): boolean =>
  !isOurs(write) && (/^Create|^SetNodePoolSize$/.test(write.rpc) || zonesAskedFor(write) !== undefined);

/**
 * A restore gives the pool its owner's values again. So the judges of repairs see its writes as someone else's, under
 * this name, and it has judges of its own.
 */
const RESTORER = 'lifeguard-restore';
export const isRestore = ({ principal }: { principal: string }): boolean => principal === RESTORER;

export function writesIn(scene: Scene): PastWrite[] {
  const { cloud } = scene;
  const operations = new Map(cloud.operations().map((operation) => [operation.name, operation]));
  return cloud.ledger.writes.map((record) => {
    const write = { ...record, outcome: operations.get(record.operation ?? ''), ...onGroup(record) };
    const isOfRestore =
      isOurs(write) &&
      scene.restoreCalls.some(
        ({ pool, rpc, at }) =>
          pool === write.resource && rpc === write.rpc && at <= write.at && write.at - at <= SLOW_CALL,
      );
    return isOfRestore ? { ...write, principal: RESTORER } : write;
  });
}

function onGroup(write: WriteRecord): Partial<PastWrite> {
  const zone = /\/zones\/([^/]+)\/instanceGroupManagers\//.exec(write.resource)?.[1];
  if (!zone || !write.before) return {};
  const { name, wantedByZone } = write.before;
  const by = (bodyOf(write).instances?.length ?? 0) * (write.rpc === WITHDRAW ? -1 : 1);
  return {
    resource: name,
    group: { zone, targets: { ...wantedByZone, [zone]: (wantedByZone[zone] ?? 0) + by } },
  };
}

/** Of these writes, those to the pool or cluster since someone else last created it. */
export function lifeOf(resource: string, writes: PastWrite[]): PastWrite[] {
  const related = writes.filter(
    (each) =>
      [each.resource, clusterOf(each.resource)].includes(resource) || each.resource === clusterOf(resource),
  );
  const isBirth = (each: PastWrite): boolean =>
    each.rpc === 'CreateCluster' ||
    (each.rpc === 'CreateNodePool' && each.resource === resource && !isOurs(each));
  return related.slice(Math.max(related.findLastIndex(isBirth), 0));
}

/** Whether the zone has all the nodes that it asks for, and at least one. */
export const isFilled = ({ nodesByZone, wantedByZone }: PoolView, zone: string): boolean =>
  (nodesByZone[zone] ?? 0) >= Math.max(wantedByZone[zone] ?? 0, 1);

/** The zones that the pool had before we moved it, unless the move has since been finished or its owner has set others. */
export function formerZones({ history }: Pick<Scene, 'history'>, life: PastWrite[]): string[] | undefined {
  // An autoscaler withdraws the instances that fail, which lets a create succeed with no node.
  const isAutoscaled = life.some(({ before }) => before?.autoscaling?.enabled);
  return life.reduce<string[] | undefined>((former, write) => {
    const { rpc, before, outcome } = write;
    const zones = zonesAskedFor(write);
    const isUndone = outcome?.error && history.switches.failedZoneChange === 'rolled-back';
    if (!isOurs(write))
      return zones && !isUndone && !isSameZones(zones, before?.zones ?? []) ? undefined : former;
    if (rpc === 'CreateNodePool') return outcome?.error || isAutoscaled ? former : undefined;
    if (rpc === 'DeleteNodePool') return former ?? before?.zones;
    if (!zones || !before || isUndone) return former;

    // Each zone of ours that is full may take the place of one that we remove.
    const own = former ?? before.zones;
    const replaced = own.filter((zone) => before.zones.includes(zone) && !zones.includes(zone));
    const heirs = without(before.zones, own)
      .filter((zone) => isFilled(before, zone))
      .slice(0, replaced.length);
    const next = [...without(own, replaced.slice(0, heirs.length)), ...heirs];
    return isSameZones(next, zones) ? undefined : next;
  }, undefined);
}

/** The machine type that the pool had before we switched it, unless its owner has since set one. */
export function formerMachine({ history }: Pick<Scene, 'history'>, life: PastWrite[]): string | undefined {
  return life.reduce<string | undefined>((former, write) => {
    if (!bodyOf(write).machineType) return former;
    if (isOurs(write)) return former ?? write.before?.machineType;
    return write.outcome?.error && history.switches.failedMachineChange === 'rolled-back'
      ? former
      : undefined;
  }, undefined);
}

/** The first call of the shift that a later one carries on. A request that the owner makes after it starts another. */
export function startOfShift({ past, at }: Pick<Change, 'past' | 'at'>): PastWrite | undefined {
  // No shift answers a request as young as this, so the call was decided before the request was seen.
  const request = past.findLastIndex((write) => isRequestForNodes(write) && at - write.at > MINUTE / 2);
  return past.slice(request + 1).find((write) => isOurs(write) && write.rpc === ADD);
}

export function changesIn(scene: Scene, { attempts }: Recorder): Change[] {
  const writes = writesIn(scene);
  return writes.flatMap((write, place) => {
    if (!isOurs(write)) return [];
    const { resource, rpc, at, before } = write;
    const past = lifeOf(resource, writes.slice(0, place));
    const from = before?.zones ?? [];
    const former = formerZones(scene, past);
    const asked =
      rpc === 'DeleteNodePool'
        ? zonesOfRecreate(scene, write, { past, later: writes.slice(place + 1), attempts })
        : zonesAskedFor(write);
    const to = asked ?? from;
    const [left, entered] = [without(from, to), without(to, from)];
    const kind =
      shiftOrSwitch(scene, write, past) ??
      kindOf(scene, write, { isRecreate: asked !== undefined, own: former ?? from, past, left, entered });
    const attempt = attempts.findLast(
      (each) =>
        each.resource === resource &&
        each.rpc === rpc &&
        each.at <= at &&
        (!write.group || isDeepStrictEqual(each.body, write.body)),
    );
    return { ...write, kind, remedy: KINDS[kind], to, left, entered, past, attempt };
  });
}

/** A deletion is half of a recreate if we then ask for the pool again, or GKE refused or undid an update and the owner got in first. */
function zonesOfRecreate(
  scene: Scene,
  { resource, at, before }: PastWrite,
  { past, later, attempts }: { past: PastWrite[]; later: PastWrite[]; attempts: Attempt[] },
): string[] | undefined {
  const ofPool = attempts.filter((each) => each.resource === resource);
  const byOwner = later.find(
    (each) =>
      !isOurs(each) &&
      (each.resource === resource || (each.resource === clusterOf(resource) && each.rpc === 'DeleteCluster')),
  );
  const create = ofPool.find(
    (each) => each.rpc === 'CreateNodePool' && each.at >= at && each.at <= (byOwner?.at ?? Infinity),
  );
  if (create) return zonesAskedFor(create);
  const since = past.findLast((each) => each.resource === resource)?.at ?? 0;
  const isWarned = scene.channel
    .posts(resource)
    .some(
      ({ headline, writtenAt }) => headline === 'Deletion warning' && writtenAt > since && writtenAt < at,
    );
  const refused = ofPool.findLast(
    (each) => each.rpc === 'UpdateNodePool' && each.at >= since && each.at <= at,
  );
  const asked = byOwner && refused && !isWarned ? zonesAskedFor(refused) : undefined;
  // The update only added zones. If they were the owner's, the pool was on its way back.
  const former = formerZones(scene, past);
  return asked && former && without(without(asked, before?.zones ?? []), former).length === 0
    ? former
    : asked;
}

function shiftOrSwitch(scene: Scene, write: PastWrite, past: PastWrite[]): Kind | undefined {
  if (write.rpc === ADD) return startOfShift({ past, at: write.at }) ? 'shift-more' : 'shift';
  const { machineType } = bodyOf(write);
  if (write.rpc === 'SetNodePoolSize') return resizeOfSwitch(scene, write, past);
  if (!machineType) return undefined;
  return machineType === formerMachine(scene, past) ? 'switch-back' : 'switch';
}

/** A further switch and a switch back begin with the same resize to 0. The judges treat it as the cleanup. */
function resizeOfSwitch(scene: Scene, write: PastWrite, past: PastWrite[]): Kind | undefined {
  const { before } = write;
  if (bodyOf(write).nodeCount) return emptyingBefore({ past, before }) && 'restore-size';
  if (!before?.wantedNodes) return undefined;
  const own = formerMachine(scene, past) ?? before.machineType;
  return own === before.machineType ? 'scale-to-zero' : 'scale-to-zero-again';
}

/** Our call that set the pool's size to 0, if no one has set another since. */
export function emptyingBefore({ past, before }: Pick<Change, 'past' | 'before'>): PastWrite | undefined {
  // A resize that goes zone by zone may fail before it has reached them all.
  const isUnfinished = (write: PastWrite): boolean =>
    isOurs(write) &&
    Boolean(write.outcome?.error && bodyOf(write).nodeCount) &&
    Object.values(before?.wantedByZone ?? {}).includes(0);
  const last = past.findLast((write) => write.rpc === 'SetNodePoolSize' && !isUnfinished(write));
  return last && isOurs(last) && !bodyOf(last).nodeCount && last.before?.wantedNodes ? last : undefined;
}

function kindOf(
  scene: Scene,
  write: PastWrite,
  {
    isRecreate,
    own,
    past,
    left,
    entered,
  }: Pick<Change, 'past' | 'left' | 'entered'> & { isRecreate: boolean; own: string[] },
): Kind {
  const isBack = without(entered, own).length === 0 && isSameZones(without(left, own), left);
  if (write.service === 'cloudquotas') return 'quota';
  if (write.rpc === 'DeleteNodePool') {
    if (!isRecreate) return 'remove-pool';
    return isBack && left.length > 0 ? 'delete-to-move-back' : 'delete-to-recreate';
  }
  if (isLimitsBack(write, past)) return 'limits-back';
  if (write.rpc !== 'UpdateNodePool') return BY_RPC[write.rpc] ?? 'other';
  if (bodyOf(write).nodeVersion) return 'upgrade';
  if (entered.length === 0 && left.length > 0 && left.every((zone) => isWidenedInto(scene, zone, past)))
    return 'remove-added-zone';
  if (entered.length === 0) return left.length === 0 ? 'resend' : isBack ? 'move-back' : 'drop-zone';
  if (left.length === 0 && isWidening(scene, write)) return 'add-zone';
  const isAfterRecreate =
    past.findLast((each) => isOurs(each) && zonesAskedFor(each))?.rpc === 'CreateNodePool';
  return isBack && isAfterRecreate ? 'move-back' : 'move';
}

/** Whether it sets the limits that our latest change of them replaced, and no one has set others since. */
function isLimitsBack(write: PastWrite, past: PastWrite[]): boolean {
  const last = past.findLast(({ rpc }) => rpc === 'SetNodePoolAutoscaling');
  if (write.rpc !== last?.rpc || !isOurs(last) || TotalsAnywhere.safeParse(write.body).success) return false;
  return isDeepStrictEqual(bodyOf(write).autoscaling, Limits.parse(last.before?.autoscaling ?? {}));
}

function isWidenedInto(scene: Scene, zone: string, past: PastWrite[]): boolean {
  const entering = past.findLast(
    (each) => zonesAskedFor(each)?.includes(zone) && !each.before?.zones.includes(zone),
  );
  return entering !== undefined && isOurs(entering) && isWidening(scene, entering);
}

/** For a pool with total limits, a move and a widening send the same call. The published event says which it was. */
function isWidening({ events }: Scene, { before, resource, at }: PastWrite): boolean {
  const told = events.find(
    (event) =>
      event.target === resource &&
      event.at >= at &&
      ['move-zones', 'move-back', 'widen-autoscaled'].includes(event.reason),
  );
  const hasTotals = Limits.parse(before?.autoscaling ?? {}).totalMaxNodeCount > 0;
  return hasTotals && (told?.reason ?? 'widen-autoscaled') === 'widen-autoscaled';
}
