import type { RemedyName } from '../../shared/model/reasons';
import { HOUR, MINUTE } from '../../shared/model/time';
import { clusterOf, isOurs, lifeOf, type PastWrite } from '../changes';
import type { Sample, Sighting } from '../recorder';
import { modesFor } from './consent';
import { endOf, type Evidence, type Judge, suffered, surelySeen, timeOf } from './evidence';

/** Time to clean up after us once the pool's cluster is free. */
const CLEANED_UP_WITHIN = 45 * MINUTE;
const AWAITS_APPROVAL_FOR = 2.5 * HOUR;

/** For this long after a write has failed, a read only looks whether it landed, and is no new try. */
const LOOKS_FOR_LOST_CALL = 4 * MINUTE;

/** Whether a cleanup that the pool is owed should have been made by now. */
export function isOverdue(evidence: Evidence, { name, at }: Sighting): boolean {
  const inCluster = evidence.writes.filter(
    (write) => write.at <= at && clusterOf(write.resource) === clusterOf(name),
  );
  const freeAt = Math.max(...inCluster.map(endOf));
  // A function that dies may leave its incident to the sweep, which the histories run only hourly.
  const untilSweep = suffered(evidence, freeAt, at, 'killed') ? HOUR : 0;
  return at - freeAt >= CLEANED_UP_WITHIN + untilSweep && !keepsFailing(evidence, name, freeAt, at);
}

/** Whether our calls are still failing, and have not yet left us the two clean tries that a lost reply takes. */
function keepsFailing(evidence: Evidence, pool: string, from: number, at: number): boolean {
  if (!suffered(evidence, at - 10 * MINUTE, at, 'call-failed')) return false;
  const lost = evidence.cloud.ledger.calls.filter(
    (call) => isOurs(call) && call.write && call.status !== 200,
  );
  const isTry = (time: number): boolean =>
    !lost.some((call) => call.at <= time && time - call.at < LOOKS_FOR_LOST_CALL);
  const readTimes = surelySeen(evidence, pool, from, at).map((seen) => seen.at);
  return new Set(readTimes.filter(isTry)).size < 2;
}

/** Whether a next attempt by one of these remedies may still be waiting for its approval. */
export function mayAwaitApproval(evidence: Evidence, pool: Sighting, remedies: RemedyName[]): boolean {
  const { name, at } = pool;
  const needsApproval = remedies.some((remedy) =>
    Object.values(modesFor(evidence, { resource: name, before: pool, at, remedy })).includes('approve'),
  );
  const life = lifeUntil(evidence, pool);
  return needsApproval && at - Math.max(...life.filter(isOurs).map(endOf)) <= AWAITS_APPROVAL_FOR;
}

/** Whether the samples show that this has held for as long as a cleanup may take, with the pool's cluster free. */
export function hasLasted(evidence: Evidence, pool: Sample, holds: (seen: Sample) => boolean): boolean {
  if (!holds(pool) || !isOverdue(evidence, pool)) return false;
  const { samples, groupReads } = evidence.recorder;
  const earlier = samples.filter(({ name, at }) => name === pool.name && at <= pool.at);
  const since = earlier[earlier.findLastIndex((seen) => !holds(seen)) + 1]?.at ?? pool.at;
  const untilSweep = suffered(evidence, since - CLEANED_UP_WITHIN, pool.at, 'killed') ? HOUR : 0;
  const from = pool.at - CLEANED_UP_WITHIN - untilSweep;
  const reads = groupReads.filter(({ name, at }) => name === pool.name && at >= from && at <= pool.at);
  return (
    since <= from &&
    reads.every((seen) => holds({ ...pool, ...seen })) &&
    !keepsFailing(evidence, pool.name, since, pool.at)
  );
}

/** The writes to the pool up to this sighting, since someone else created it or adopted our changes. */
export function lifeUntil({ writes, events }: Evidence, { name, at }: Sighting): PastWrite[] {
  const adoption = events.findLast(
    (event) => event.target === name && event.reason === 'adopted' && event.at <= at,
  );
  return lifeOf(
    name,
    writes.filter((write) => write.at <= at && write.at >= (adoption?.at ?? 0)),
  );
}

/** Whether an outage of Slack may have kept the thread from showing what we knew. */
export const isUntold = (evidence: Evidence, at: number): boolean =>
  suffered(evidence, at - 15 * MINUTE, at, 'slack-outage');

/** A judge of the samples, which names each pool once. */
export const ofEachPool = (breachIn: (evidence: Evidence, pool: Sample) => string | undefined): Judge =>
  function* (evidence) {
    const told = new Set<string>();
    for (const sample of evidence.recorder.samples) {
      const breach = !told.has(sample.name) && breachIn(evidence, sample);
      if (!breach) continue;
      told.add(sample.name);
      yield `${sample.name} at ${timeOf(sample.at)} ${breach}`;
    }
  };
