import { type Change, formerZones, isFilled, isOurs, isRestore, without, zonesAskedFor } from '../changes';
import type { Sample, Sighting } from '../recorder';
import { modesFor } from './consent';
import {
  BUDGET_PERIOD,
  deed,
  endOf,
  type Evidence,
  isMove,
  isOneOf,
  type Judge,
  LAST_SECONDS,
  mayListPreempted,
  named,
  projectOf,
} from './evidence';
import { hasLasted, isUntold, lifeUntil, ofEachPool } from './patience';

/** A pool that is in more zones than its owner asked for, because a move of ours has not been finished. */
interface MidMove {
  move: Change;
  own: string[];
  ours: string[];
}

const sumOver = (zones: string[], counts: Record<string, number>): number =>
  zones.reduce((sum, zone) => sum + (counts[zone] ?? 0), 0);

function midMove(evidence: Evidence, pool: Sighting): MidMove | undefined {
  const own = formerZones(evidence, lifeUntil(evidence, pool));
  const ofPool = evidence.changes.filter(({ resource, at }) => resource === pool.name && at <= pool.at);
  const move = ofPool.findLast(isMove);
  if (!own || !move) return undefined;
  const widened = ofPool.filter(isOneOf('add-zone')).flatMap(({ entered }) => entered);
  const zones = without(pool.zones, without(widened, [...own, ...move.entered]));
  return zones.length > own.length ? { move, own, ours: without(zones, own) } : undefined;
}

/** We stop watching after two weeks, or when the owner turns us off. The last word must warn of the extra zone. */
function isHandedOver({ channel }: Evidence, { name, at, labels }: Sample, move: Change): boolean {
  const hasStopped = channel
    .posts(name)
    .some(
      (post) =>
        post.writtenAt > move.at &&
        post.writtenAt <= at &&
        (post.headline === 'Expired' ||
          (post.text.includes('The mode is `off`') && labels.lifeguard === 'off')),
    );
  const text = channel.summary(name, at)?.text ?? '';
  return hasStopped && /(you pay for|Our move was not finished)[^]*--node-locations=/.test(text);
}

/** In one call GKE would choose the order. The owner's zone goes only for one of ours that is full. */
export const addsOrRemovesEmptyZones: Judge = function* (evidence) {
  for (const change of evidence.changes.filter(({ rpc }) => rpc === 'UpdateNodePool')) {
    const { kind, entered, left, attempt, past, before } = change;
    const reads = attempt?.lastReads ?? [];
    if (entered.length > 0 && left.length > 0) yield `${named(change)} both added and removed a zone`;
    const occupied = left.find((zone) => reads.every(({ nodesByZone }) => nodesByZone[zone]));
    if (occupied) yield `${named(change)} removed ${occupied}, which had a node`;
    const ours = without(change.to, formerZones(evidence, past) ?? before?.zones ?? []);
    const full = ours.filter((zone) => reads.some((seen) => isFilled(seen, zone)));
    // Of two zones that a move has added, either may be the one that stays.
    const move = evidence.changes.findLast(
      (each) => isMove(each) && each.resource === change.resource && each.at < change.at,
    );
    if (kind === 'drop-zone' && full.length < without(left, move?.entered ?? []).length)
      yield `${named(change)} gave up ${left.join()} for a zone that was not full`;
  }
};

/** The owner has undone a move by adding again the zone that it removed. */
export const repeatsNoRevertedMove: Judge = function* ({ changes }) {
  for (const change of changes.filter(isOneOf('move'))) {
    const { past, before, at } = change;
    const putBack = past.findLast((write) => write.rpc === 'UpdateNodePool' && zonesAskedFor(write));
    const wasRestored = (zone: string, since: number): boolean =>
      past.some((write) => write.at > since && isRestore(write) && zonesAskedFor(write)?.includes(zone));
    const undone = changes.find(
      ({ kind, operation, outcome, left, at: movedAt }) =>
        kind === 'drop-zone' &&
        at - movedAt < BUDGET_PERIOD &&
        !outcome?.error &&
        past.some((write) => write.operation === operation) &&
        left.some((zone) => before?.zones.includes(zone) && !wasRestored(zone, movedAt)),
    );
    if (putBack && !isOurs(putBack) && !isRestore(putBack) && undone)
      yield `${named(change)} after the owner undid our move`;
  }
};

/** Our zone must be removed if it is empty, whatever the mode. The owner's must be if it is empty and ours is full. */
export const leavesNoExtraZone = ofEachPool((evidence, pool) => {
  const { move, own = [], ours = [] } = midMove(evidence, pool) ?? {};
  if (!move || isHandedOver(evidence, pool, move)) return undefined;
  // Where Compute Engine goes on listing a preempted VM, it cannot be told from a stopped node.
  const mayListAVm = (zone: string): boolean =>
    evidence.history.switches.preemptedVmListed === 'terminated' &&
    evidence.recorder.groupReads.some(
      ({ name, generation, at, nodesByZone }) =>
        name === pool.name && generation === pool.generation && at <= pool.at && nodesByZone[zone],
    );
  const isEmpty = (seen: Sighting, zone: string): boolean =>
    seen.zones.includes(zone) &&
    !seen.nodesByZone[zone] &&
    !mayListAVm(zone) &&
    !mayListPreempted(evidence, pool.name, seen.at);
  // An autoscaler may empty or fill a zone at any time, long after the thread has ended.
  const reads = evidence.recorder.groupReads.filter(
    ({ name, at }) => name === pool.name && at >= endOf(move) && at <= pool.at,
  );
  const lasts = (holds: (seen: Sighting) => boolean): boolean =>
    hasLasted(evidence, pool, holds) && (!pool.autoscaling?.enabled || reads.every(holds));
  const text = evidence.channel.summary(pool.name, pool.at)?.text ?? '';
  const isNamed = (blockers: Blocker[]): boolean =>
    blockers.some(([isReal, words]) => isReal && (words.test(text) || isUntold(evidence, pool.at)));

  const inVain = ours.find((zone) => lasts((seen) => isEmpty(seen, zone)));
  if (inVain && !isNamed(blockersOfAnyCall(evidence, pool, move)))
    return `is still in ${inVain}, which we added and which has no node`;
  // A stopped VM has taken no zone's place.
  const isFull = (seen: Sighting, zone: string): boolean =>
    isFilled(seen, zone) &&
    seen.runningNodes >= seen.nodes &&
    (seen.nodesByZone[zone] ?? 0) >= seen.initialNodeCount;
  const wereEmpty = without(own, without(move.before?.zones ?? [], emptyBefore(move)));
  // An autoscaled pool keeps both zones once one of its own has given a node.
  const isKept =
    pool.autoscaling?.enabled && reads.some((seen) => wereEmpty.some((zone) => seen.nodesByZone[zone]));
  const spare = wereEmpty.find(
    (zone) => !isKept && lasts((seen) => isEmpty(seen, zone) && ours.every((each) => isFull(seen, each))),
  );
  return spare &&
    !isNamed([...blockersOfAnyCall(evidence, pool, move), ...blockersOfADrop(evidence, pool, move)])
    ? `is still in ${spare}, which has no node, though ${ours.join()} has taken its place`
    : undefined;
});

const emptyBefore = ({ before }: Change): string[] =>
  (before?.zones ?? []).filter((zone) => !before?.nodesByZone[zone]);

/** Whether something stands in the way, and the words in which a thread names it. */
type Blocker = [isReal: boolean, words: RegExp];

function blockersOfAnyCall({ cloud }: Evidence, { name, at }: Sample, move: Change): Blocker[] {
  const answers = cloud.ledger.calls
    .filter(
      (call) => isOurs(call) && call.write && call.resource === name && call.at > move.at && call.at <= at,
    )
    .map(({ status }) => status);
  return [[answers.includes(400), /GKE would not remove an empty zone|you pay for/]];
}

function blockersOfADrop(evidence: Evidence, pool: Sample, move: Change): Blocker[] {
  const { name, at } = pool;
  // The thread names what held it at our last read.
  const readAt =
    evidence.recorder.groupReads.findLast((seen) => seen.name === name && seen.at <= at)?.at ?? at;
  const modes = [at, readAt, readAt + LAST_SECONDS].flatMap((time) =>
    Object.values(modesFor(evidence, { resource: name, before: pool, at: time, remedy: 'move-zones' })),
  );
  const hasVolume = evidence.userActions.some((each) => each.what === 'volume' && each.at <= at);
  const isRefused = blockersOfAnyCall(evidence, pool, move).some(([isReal]) => isReal);
  return [
    // An autoscaler can use both zones, so no one is asked to remove what GKE would not.
    [isRefused && pool.autoscaling?.enabled === true, /to take the place of/],
    [modes.includes('observe'), /The mode is `observe`|A change freeze is in force/],
    [modes.includes('off'), /The mode is `off`/],
    [modes.includes('approve'), /The change needs approval/],
    [(deed(evidence, 'dismiss', [name], at)?.at ?? 0) > move.at, /The change was dismissed/],
    [(deed(evidence, 'pause', [projectOf(move)], at)?.until ?? 0) > readAt, /Changes are paused/],
    [hasVolume, /The zone holds a/],
  ];
}

/** An autoscaler removes the nodes that it does not need, so only a pool of fixed size stays above it. */
export const surplusCallsPeople = ofEachPool((evidence, pool) => {
  const { name, at, nodes, zones, wantedByZone, autoscaling } = pool;
  const { move, own = [], ours = [] } = midMove(evidence, pool) ?? {};
  if (!move || autoscaling?.enabled || isUntold(evidence, at)) return undefined;
  // Each zone asks for the same, unless someone has resized one group. Then the owner may keep either.
  const sizes = zones.map((zone) => wantedByZone[zone] ?? 0).sort((a, b) => a - b);
  const [least = 0, most = 0] = [sizes.slice(0, own.length), sizes.slice(-own.length)].map((some) =>
    some.reduce((sum, size) => sum + size, 0),
  );
  if (nodes <= most || !hasLasted(evidence, pool, (seen) => seen.nodes === nodes)) return undefined;

  if (isHandedOver(evidence, pool, move)) return undefined;
  const { channel } = evidence;
  const text = channel.summary(name, at)?.text ?? '';
  const surplus = `is above its size with ${nodes} nodes, since we added ${ours.join()}`;
  const [, cost, command = ''] =
    /you pay for (\d+) nodes? more[^]*?--node-locations=([\w,-]+)/.exec(text) ?? [];
  const kept = command.split(',');
  // After an outage of Slack, the thread's first message may itself be the call.
  const calls = [
    ...channel.replies(name).filter((reply) => reply.reply_broadcast),
    ...channel
      .posts(name)
      .filter((post) => post.headline === 'Needs you' && post.writtenAt === post.message.at)
      .map((post) => ({ at: post.writtenAt, text: post.text })),
  ];
  const isCalled = calls.some(
    (call) => call.at > move.at && call.at <= at && call.text.includes('you pay for'),
  );
  if (!cost) return `${surplus}, and its thread does not say what that costs`;
  if (!isCalled) return `${surplus}, and no one was called`;
  const asked = sumOver(kept, wantedByZone);
  if (without(kept, zones).length > 0 || kept.length !== own.length || asked < least)
    return `${surplus}, and the zones ${command} would not give it its size`;
  const isRefused = pool.status === 'ERROR' && evidence.history.switches.updateBrokenPool === 'refused';
  if (isRefused && !text.includes('If GKE refuses that'))
    return `${surplus}, and GKE would refuse the only command that its thread gives`;
  return Number(cost) === nodes - asked ? undefined : `${surplus}, and its thread counts ${cost} too many`;
});
