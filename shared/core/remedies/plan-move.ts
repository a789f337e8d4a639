import type { Action } from '../../model/action';
import type { Volume } from '../../model/cloud';
import { advise, type Advise, need, type Need, wait, type Wait } from '../../model/decision';
import { reasonRow } from '../../model/reasons';
import type { WriteOf } from '../actions/spec';
import { type Candidate, rankZones, swap } from '../capacity/rank-zones';
import { zonesOwnerLeft } from '../capacity/usable-zones';
import { stranded, volumesOf } from '../capacity/volumes';
import { isUnevenAfterShift } from '../incident/deviations';
import { emptyOnOurMachine } from '../incident/displacement';
import { isMidMove } from '../incident/move';
import { LOG_MARGIN } from '../incident/timing';
import { whyNoSpareZone } from '../messages/no-spare-zone';
import { total } from '../situation/nodes';
import { failureOnRecord, type PoolSituation, shortOn } from '../situation/situation';

export interface Plan {
  type: 'plan';
  /** Empty zones with no stock, which the pool can leave without losing anything. */
  stuck: string[];
  candidates: Candidate[];
  /** The volumes that a move must not leave without a zone. */
  volumes: Volume[];
  /** The move into the best zones that are still untried. Absent when there is none. */
  move?: Action;
}

/** Finds which zones the pool may leave and which it may enter, or says why a move is not open to us. */
export function planMove(situation: PoolSituation): Plan | Advise | Need {
  const { incident, pool, groups, lookups, settings, budget } = situation;
  if (isMidMove(incident)) return advise('move-fell-short');
  if (incident.subject?.proven === 'resize' && !isLikeNew(situation)) return advise('resize-failed');
  if (incident.subject?.proven === 'upgrade') return advise('upgrade-failed');
  if (incident.subject?.proven === 'delete') return advise('changed-since');

  const isEmpty = (zone: string): boolean =>
    total(
      groups.filter((group) => group.zone === zone),
      'nodes',
    ) === 0;
  const short = shortOn('stockout', situation).map(({ zone }) => zone);
  const empty = pool.zones.filter((zone) => short.includes(zone) && isEmpty(zone));
  if (incident.subject?.filledIn) return advise('failure-outdated');
  if (isUnevenAfterShift(situation) || emptyOnOurMachine(situation)) return advise('zones-stay');
  if (empty.length === 0) return advise('short-zone-has-nodes');
  if (budget.moves.length >= settings.zones.maxMoves) return advise('out-of-moves');

  const { offers, evidence } = lookups;
  if (!offers) return need('offers');
  if (evidence === undefined) return need('evidence');
  const ranked = rankZones(situation, { hardware: pool.hardware, except: pool.zones }, { offers, evidence });
  if (ranked.length === 0) return advise('no-spare-zone', { because: whyNoSpareZone(situation, offers) });
  const left = zonesOwnerLeft(situation);
  if (!Array.isArray(left)) return left;
  const wanted = ranked.filter(({ zone }) => !left.includes(zone));
  if (wanted.length === 0)
    return advise('no-spare-zone', { secondReason: 'zone-was-left', names: ranked.map(({ zone }) => zone) });

  const volumes = volumesOf(situation);
  if (!Array.isArray(volumes)) return volumes;
  const maySwap = (from: string, to: string): boolean =>
    stranded(volumes, swap(pool.zones, [from], [to])).length === 0;
  const stuck = empty.filter((from) => wanted.some(({ zone }) => maySwap(from, zone)));
  if (stuck.length === 0) {
    const others = pool.zones.filter((zone) => !empty.includes(zone));
    return advise('zone-holds-volume', { names: stranded(volumes, others).map(({ name }) => name) });
  }

  const candidates = wanted.filter(({ zone }) => stuck.some((from) => maySwap(from, zone)));
  const spare = candidates.filter(({ prospect }) => prospect !== 'tried').map(({ zone }) => zone);
  const move = moveOf(pool.zones, { stuck, volumes }, spare);

  return { type: 'plan', stuck, candidates, volumes, move };
}

/**
 * A pool that was resized from zero has nothing to lose in its short zones. GKE gives a zone that is added the size of
 * the last resize, which the pool must show.
 */
function isLikeNew(situation: PoolSituation): boolean {
  const { pool, groups } = situation;
  const atStake = pool.autoscaling ? groups : shortOn('stockout', situation);
  return (
    atStake.length > 0 &&
    atStake.every(({ nodes, wanted }) => nodes === 0 && wanted === pool.initialNodeCount)
  );
}

/** Like `planMove`, but only once GKE has shown the failure and the shortage has lasted. */
export function readyPlan(situation: PoolSituation): Plan | Advise | Wait | Need {
  const plan = planMove(situation);
  if (plan.type !== 'plan') return plan;
  const failure = failureOnRecord(situation);
  if (!failure) return advise('failure-not-on-record', { plan: plan.move });
  const { subject, openedAt } = situation.incident;
  const { proven, failedAt = 0 } = subject ?? {};
  // If we did not watch a change of zones run, only the log can say which zones it dropped as it ended.
  const loggedAt = proven === 'set-zones' && openedAt > failedAt - LOG_MARGIN ? failedAt + LOG_MARGIN : 0;
  const settledAt = Math.max(failure.startedAt + situation.settings.waits.settle, loggedAt);
  return situation.now < settledAt ? wait('settling', settledAt, { plan: plan.move }) : plan;
}

/** When zones run out, another machine family is what is left. They are looked up once, for the one message. */
export function withOtherFamilies<Next extends Advise | Wait | Need>(
  { incident, lookups }: PoolSituation,
  next: Next,
): Next | Advise | Need {
  if (next.type !== 'advise' || !reasonRow(next.reason).suggestsFamilies) return next;
  if (incident.history.some(({ reason }) => reason === next.reason)) return next;
  const { families } = lookups;
  return families ? advise(next.reason, { ...next.facts, families }) : need('families');
}

/** Swaps each stuck zone for the best spare one that leaves no volume behind. Undefined if there is none. */
export function moveOf(
  from: string[],
  { stuck, volumes }: Pick<Plan, 'stuck' | 'volumes'>,
  spare: string[],
): WriteOf<'move'> | undefined {
  const to = stuck.reduce((zones, left) => {
    const swaps = spare.filter((zone) => !zones.includes(zone)).map((zone) => swap(zones, [left], [zone]));
    return swaps.find((swapped) => stranded(volumes, swapped).length === 0) ?? zones;
  }, from);
  return to === from ? undefined : { type: 'move', from, to };
}
