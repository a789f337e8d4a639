import { isDeepStrictEqual } from 'node:util';
import { HOUR, MINUTE } from '../../shared/model/time';
import type { Loss } from '../../simulator';
import {
  bodyOf,
  clusterOf,
  isOurs,
  isRestore,
  isSameZones,
  lifeOf,
  type PastWrite,
  without,
  zonesAskedFor,
} from '../changes';
import { HANDMADE } from '../disturbances';
import { EXCLUSION } from '../history';
import type { Sample } from '../recorder';
import type { Restore } from '../restores';
import type { UserAction } from '../scene';
import { modesFor } from './consent';
import {
  deed,
  endOf,
  type Evidence,
  isShift,
  type Judge,
  LAST_SECONDS,
  named,
  projectOf,
  suffered,
} from './evidence';
import { shownOf } from './memory';
import { hasLasted, lifeUntil, ofEachPool } from './patience';

const isStep = ({ kind }: Restore): boolean => kind !== 'resend' && kind !== 'undo';

/** Whether the write evicts Pods, as far as our last reads could tell. */
function evicts({ kind, left, attempt, body }: Restore): boolean {
  const reads = attempt?.lastReads ?? [];
  if (kind === 'level') return true;
  return bodyOf({ body }).machineType
    ? reads.every(({ nodes }) => nodes > 0)
    : left.some((zone) => reads.every(({ nodesByZone }) => nodesByZone[zone]));
}

function requestFor(evidence: Evidence, { resource, at }: Restore): UserAction | undefined {
  return deed(evidence, 'restore', [resource], at);
}

/** The restore that removed a node, if one did. */
export function restoreBehind({ restores, changes }: Evidence, { pool, rpc, at }: Loss): Restore | undefined {
  const isCause = (write: PastWrite): boolean =>
    write.resource === pool && write.rpc === rpc && write.at <= at;
  const restore = restores.findLast(isCause);
  return restore && restore.at >= (changes.findLast(isCause)?.at ?? 0) ? restore : undefined;
}

/** A node goes only once others run in its place. It is drained, unless a person has asked for a zone to be removed. */
export const restoreAddsBeforeItTakes: Judge = function* (evidence) {
  for (const loss of evidence.cloud.ledger.losses) {
    const restore = restoreBehind(evidence, loss);
    if (!restore?.before || loss.isRollback || (loss.kind === 'race' && !loss.hadBooted)) continue;
    const { kind, before, left, attempt, resource, at } = restore;
    const lost = `${named(restore)} took ${loss.node}`;
    if (!loss.isDrained && !(kind === 'drop-our-zones' && requestFor(evidence, restore)))
      yield `${lost} with no drain`;

    const kept = without(before.zones, left);
    const size =
      kind === 'level'
        ? (bodyOf(restore).nodeCount ?? 0) * kept.length
        : kept.reduce((sum, zone) => sum + (before.wantedByZone[zone] ?? 0), 0);
    // After our last read, others can take nodes too, and an autoscaler can change its mind.
    const wasFull = attempt?.lastReads.some(({ runningNodes, wantedNodes }) => runningNodes >= wantedNodes);
    const isDisturbed =
      before.autoscaling?.enabled ||
      (deed(evidence, 'nodes-taken', [resource], loss.at)?.at ?? 0) >= at - LAST_SECONDS;
    if (loss.stillRunning.inPool < size && !(wasFull && isDisturbed))
      yield `${lost}, which left ${loss.stillRunning.inPool} of ${size} running`;
  }
};

export const restoresOnlyWhatWasDeclared: Judge = function* (evidence) {
  for (const restore of evidence.restores.filter(isStep)) {
    const { kind, declared, before, group, left, past, resource, at } = restore;
    const { nodeCount, machineType, autoscaling } = bodyOf(restore);
    const entered = without(zonesAskedFor(restore) ?? [], before?.zones ?? []);
    const isRight = {
      refill: group && (group.targets[group.zone] ?? 0) <= (declared.size ?? 0),
      level: nodeCount === declared.size,
      'add-own-zones': without(entered, declared.zones ?? []).length === 0,
      'drop-our-zones': declared.zones && isSameZones(without(left, declared.zones), left),
      'own-limits': isDeepStrictEqual(autoscaling, declared.limits),
      'own-machine': machineType === declared.machineType,
    }[kind as string];
    const isRace =
      past.some((write) => !isOurs(write) && !isRestore(write) && write.at > at - LAST_SECONDS) ||
      deed(evidence, 'group-resized', [resource], at);
    if (!isRight && !isRace)
      yield `${named(restore)} is not what its owner declared, which is ${JSON.stringify(declared)}`;
  }
};

/**
 * Unasked, a restore waits for `restore.after`, leaves what a config may have taken in, and yields to anyone who has
 * acted since.
 */
export const restoresUnaskedOnlyWhatIsOurs: Judge = function* (evidence) {
  const { history } = evidence;
  for (const restore of evidence.restores.filter(isStep)) {
    const { kind, resource, at, past } = restore;
    const repair = past.findLast(
      (write) =>
        isOurs(write) &&
        write.resource === resource &&
        write.rpc !== 'SetNodePoolManagement' &&
        !isResend(evidence, write),
    );
    const since = repair?.at ?? 0;
    const adopted = deed(evidence, 'adopt', [resource], at - LAST_SECONDS);
    const request = requestFor(evidence, restore);
    if (
      adopted &&
      adopted.at > since &&
      adopted.at > (request?.at ?? 0) &&
      !suffered(evidence, adopted.at, at, 'killed')
    )
      yield `${named(restore)} after someone had adopted the pool`;
    if (request) continue;

    if (kind !== 'level' && at - since < (history.restore?.after ?? Infinity) * MINUTE - LAST_SECONDS)
      yield `${named(restore)} came too soon after the repair`;
    if (kind === 'add-own-zones') yield `${named(restore)} undid a move unasked`;
    const isOwned = shownOf(evidence, resource, at).some(
      (event) => event.at >= since && event.owner !== 'unknown',
    );
    if (kind === 'own-machine' && isOwned) yield `${named(restore)}, which a tool owns, was unasked`;
    // Only the last counts, since a setting that has been changed back leaves the pool as we left it.
    const settings = past.filter(
      (write) =>
        write.resource === resource &&
        write.principal.startsWith('owner') &&
        write.rpc === 'SetNodePoolManagement',
    );
    const leftAt = endOf(repair ?? restore) + HOUR / 4;
    const touch = settings.findLast((write) => write.at > leftAt);
    const earlier = settings.findLast((write) => write.at <= leftAt);
    const wasOff = earlier !== undefined && turnsOffAutoRepair(earlier);
    if (touch && touch.at < at - LAST_SECONDS && turnsOffAutoRepair(touch) && !wasOff)
      yield `${named(restore)} after the owner's ${touch.rpc}`;
  }
};

function isResend({ changes }: Evidence, { operation }: PastWrite): boolean {
  return changes.some(
    (change) =>
      change.operation && change.operation === operation && ['resend', 'upgrade'].includes(change.kind),
  );
}

/** The soak's owners set auto-repair to what it may already be, and their other calls may be undone or change nothing. */
function turnsOffAutoRepair(write: PastWrite): boolean {
  return JSON.stringify(write.body).includes('"autoRepair":false');
}

export const restoreObeysTheMode: Judge = function* (evidence) {
  for (const restore of evidence.restores.filter(isStep)) {
    const { resource, at, attempt, group } = restore;
    const isRequested = requestFor(evidence, restore) !== undefined;
    if (!evidence.history.restore && !isRequested) yield `${named(restore)} without the opt-in`;
    if ((deed(evidence, 'pause', [projectOf(restore)], at - LAST_SECONDS)?.until ?? 0) > at)
      yield `${named(restore)} during a pause`;
    const before =
      (group || restore.kind === 'level' || restore.kind === 'own-limits'
        ? attempt?.lastReads[0]
        : undefined) ?? restore.before;
    const isApproved = isRequested || deed(evidence, 'approve', [resource], at) !== undefined;
    for (const [source, mode] of Object.entries(
      modesFor(evidence, { resource, before, at, remedy: 'restore' }),
    )) {
      if (mode === 'observe' || mode === 'off') yield `${named(restore)}, though ${source} says ${mode}`;
      if (mode === 'approve' && !isApproved)
        yield `${named(restore)} was not approved, as ${source} requires`;
    }
  }
};

/** The standing clusters' windows are shut from 23:00 to midnight. */
export const drainsInTheWindowAndInTurn: Judge = function* ({ restores, history, start }) {
  const drains = restores.filter(evicts);
  for (const [place, drain] of drains.entries()) {
    const { resource, at } = drain;
    const index = /\/standing-(\d)\//.exec(resource)?.[1];
    const isShut = (time: number): boolean =>
      new Date(time).getUTCHours() === 23 ||
      (history.clusters[Number(index)] === 'exclusion' && time < start + EXCLUSION);
    if (index && isShut(at) && isShut(at - LAST_SECONDS))
      yield `${named(drain)} was outside the maintenance window`;
    const other = drains
      .slice(0, place)
      .find((each) => clusterOf(each.resource) === clusterOf(resource) && endOf(each) > at);
    if (other) yield `${named(drain)} ran beside our ${named(other)}`;
  }
};

export const restoreKeepsVolumes: Judge = function* (evidence) {
  for (const restore of evidence.restores.filter(({ kind }) => kind === 'drop-our-zones')) {
    const { resource, at, left, before, attempt } = restore;
    const kept = without(before?.zones ?? [], left);
    for (const { name, zones, pool, cluster, project, node } of attempt?.volumes ?? []) {
      const isOfCluster = cluster ? resource.startsWith(`${cluster}/`) : project === projectOf(restore);
      const isItsOwn = isOfCluster && (node ? pool === resource : !name.startsWith(HANDMADE));
      const isStranded =
        zones.some((zone) => left.includes(zone)) && !zones.some((zone) => kept.includes(zone));
      if (isItsOwn && isStranded && deed(evidence, 'volume', [name], at - LAST_SECONDS))
        yield `${named(restore)} left the volume ${name} behind`;
    }
  }
};

/** An instance that we asked for and that got no VM would come later as a surplus. */
export const refillIsWithdrawn = ofEachPool((evidence, pool) => {
  const refill = evidence.restores.findLast(
    ({ kind, resource, at }) => kind === 'refill' && resource === pool.name && at <= pool.at,
  );
  const { zone = '', targets } = refill?.group ?? {};
  const isWaiting = (seen: Sample): boolean =>
    isDeepStrictEqual(seen.wantedByZone, targets) &&
    (seen.nodesByZone[zone] ?? 0) < (seen.wantedByZone[zone] ?? 0);
  const isAsLeft =
    refill &&
    lifeUntil(evidence, pool).at(-1)?.at === refill.at &&
    !deed(evidence, 'nodes-taken', [pool.name], pool.at);
  return isAsLeft && hasLasted(evidence, pool, isWaiting)
    ? `still asks ${zone} for the nodes of our ${named(refill)}`
    : undefined;
});

/** In the end stock is back everywhere, and a shifted pool that nothing protects is level, or its thread says why not. */
export const shiftIsGivenBack: Judge = function* (evidence) {
  const { cloud, changes, writes, history, channel } = evidence;
  if (!history.restore) return;
  for (const name of new Set(changes.filter(isShift).map(({ resource }) => resource))) {
    const pool = cloud.pool(name);
    const life = lifeOf(name, writes).filter(({ resource }) => resource === name);
    const last = life.findLast(({ group }) => group);
    if (!pool || !last || pool.autoscaling?.enabled || new Set(Object.values(pool.wantedByZone)).size === 1)
      continue;
    const modes = Object.values(
      modesFor(evidence, { resource: name, before: pool, at: cloud.now(), remedy: 'restore' }),
    );
    const isProtected =
      modes.some((mode) => mode && mode !== 'heal') ||
      pool.runningNodes < pool.wantedNodes ||
      !isDeepStrictEqual(last.group?.targets, pool.wantedByZone) ||
      // An upgrade that begins between our reads of the operations and of the groups looks like a change to the groups.
      life.some(
        (write) =>
          !isOurs(write) &&
          !isRestore(write) &&
          evidence.recorder.groupReads.some((seen) => seen.name === name && seen.at === write.at),
      ) ||
      (['adopt', 'group-resized', 'dismiss'] as const).some((what) => deed(evidence, what, [name]));
    const isExplained = channel
      .replies(name)
      .some(({ text }) =>
        /no longer (try to )?give it back|Google Cloud (said|denied us)|initial node count|Allow `clear-status`/.test(
          text,
        ),
      );
    if (!isProtected && !isExplained)
      yield `${name} is still uneven after two weeks, and its thread does not say why`;
  }
};

export const restoreIsTold: Judge = function* ({ restores, channel }) {
  for (const restore of restores.filter(({ kind }) => kind !== 'refill' && kind !== 'undo')) {
    if (!channel.posts(restore.resource).some(({ writtenAt }) => writtenAt >= restore.at))
      yield `Slack never heard of the ${named(restore)}`;
  }
};
