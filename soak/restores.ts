import { isDeepStrictEqual } from 'node:util';
import { DAY } from '../shared/model/time';
import {
  bodyOf,
  isOurs,
  isRestore,
  isSameZones,
  lifeOf,
  Limits,
  type PastWrite,
  without,
  writesIn,
  zonesAskedFor,
} from './changes';
import type { Attempt, Recorder } from './recorder';
import type { Scene } from './scene';

/** Each kind of write in a restore. An `undo` takes back a try that brought no node. */
export const RESTORE_KINDS = [
  'refill',
  'level',
  'add-own-zones',
  'drop-our-zones',
  'own-limits',
  'own-machine',
  'undo',
] as const;

/** One write of a restore, as the ledger explains it. */
export interface Restore extends PastWrite {
  kind: (typeof RESTORE_KINDS)[number] | 'resend';
  past: PastWrite[];
  attempt: Attempt | undefined;
  declared: Declared;
  left: string[];
}

/** What the owner last set, for each field that we have changed since. */
export interface Declared {
  zones?: string[];
  machineType?: string;
  limits?: unknown;
  size?: number;
}

const sumOf = (counts: Record<string, number>): number =>
  Object.values(counts).reduce((sum, each) => sum + each, 0);

function declaredAfter({ history: { switches } }: Pick<Scene, 'history'>, life: PastWrite[]): Declared {
  return life.reduce<Declared>((known, write, place) => {
    const { before, rpc, group, outcome } = write;
    const { machineType, autoscaling } = bodyOf(write);
    const zones = zonesAskedFor(write);
    if (!before || isRestore(write)) return known;
    if (isOurs(write)) {
      // An upgrade that began just before our write has added its surge to each group.
      const previous = life[place - 1];
      const isUpgrade =
        previous && ('nodeVersion' in bodyOf(previous) || previous.rpc === 'UpdateClusterInternal');
      const isSurging = isUpgrade && before.status === 'RECONCILING';
      const { wantedByZone } = (isSurging && previous.before) || before;
      const size = Math.floor(sumOf(wantedByZone) / before.zones.length);
      const isLevel = new Set(Object.values(wantedByZone)).size === 1;
      return {
        ...known,
        ...((zones || rpc === 'DeleteNodePool') && { zones: known.zones ?? before.zones }),
        ...(machineType && { machineType: known.machineType ?? before.machineType }),
        ...(autoscaling && { limits: known.limits ?? Limits.parse(before.autoscaling ?? {}) }),
        ...(group && { size: isLevel ? size : (known.size ?? size) }),
      };
    }
    const stays = (onFailure: string): boolean => !outcome?.error || onFailure !== 'rolled-back';
    return {
      ...known,
      ...(zones &&
        !isSameZones(zones, before.zones) &&
        stays(switches.failedZoneChange) && { zones: undefined }),
      ...(machineType &&
        machineType !== before.machineType &&
        stays(switches.failedMachineChange) && { machineType: undefined }),
      ...(autoscaling && { limits: undefined }),
      ...(rpc === 'SetNodePoolSize' && { size: undefined }),
    };
  }, {});
}

/** A machine type that someone has adopted is the pool's own, when a later shortage changes it again. */
function declaredSinceAdoption(scene: Scene, pool: string, life: PastWrite[]): Declared {
  const lastRepair = life.findLast(isOurs)?.at ?? 0;
  const adoption = scene.userActions.findLast(
    ({ what, on, at }) => what === 'adopt' && on === pool && at < lastRepair - DAY,
  );
  const since = life.filter(({ at }) => at > (adoption?.at ?? Infinity));
  const { machineType } = declaredAfter(scene, since);
  return { ...declaredAfter(scene, life), ...(machineType && { machineType }) };
}

export function restoresIn(scene: Scene, { attempts }: Recorder): Restore[] {
  const writes = writesIn(scene);
  return writes.flatMap((write, place) => {
    if (!isRestore(write)) return [];
    const { resource, rpc, at, before, body } = write;
    const past = lifeOf(resource, writes.slice(0, place));
    const declared = declaredSinceAdoption(scene, resource, past);
    const attempt = attempts.findLast(
      (each) =>
        each.resource === resource && each.rpc === rpc && each.at <= at && isDeepStrictEqual(each.body, body),
    );
    const from = before?.zones ?? [];
    const left = without(from, zonesAskedFor(write) ?? from);
    return { ...write, kind: kindOf(write, past, left), past, attempt, declared, left };
  });
}

function kindOf(write: PastWrite, past: PastWrite[], left: string[]): Restore['kind'] {
  const { rpc, group, before } = write;
  const { machineType, autoscaling } = bodyOf(write);
  // Others may upgrade the pool, or change its other settings, between a failed try and its undoing.
  const last = past.findLast(
    (each) =>
      each.resource === write.resource && (machineType ? bodyOf(each).machineType : zonesAskedFor(each)),
  );
  const failed = last && isRestore(last) && last.outcome?.error ? last : undefined;
  if (group) return rpc.endsWith('createInstances') ? 'refill' : 'undo';
  if (machineType) return failed?.before?.machineType === machineType ? 'undo' : 'own-machine';
  if (autoscaling) return 'own-limits';
  if (rpc === 'SetNodePoolSize')
    return new Set(Object.values(before?.wantedByZone ?? {})).size > 1 ? 'level' : 'resend';
  if (left.length > 0)
    return failed?.before && !left.some((zone) => failed.before?.zones.includes(zone))
      ? 'undo'
      : 'drop-our-zones';
  return without(zonesAskedFor(write) ?? [], before?.zones ?? []).length > 0 ? 'add-own-zones' : 'resend';
}
