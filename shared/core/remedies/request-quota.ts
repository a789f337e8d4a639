import { act, advise, type Advise, type DecisionOrNeed, type Facts, need } from '../../model/decision';
import type { Incident } from '../../model/incident';
import { isZonal, type QuotaRef, type Shortfall } from '../../model/quota';
import { quotaShortfalls } from '../capacity/quota-shortfalls';
import { changesOf } from '../incident/changes';
import { failureOnRecord, type PoolSituation } from '../situation/situation';
import type { Remedy } from './remedy';

/** No zone is tried, since nearly every quota is regional or global. The instance groups fill by themselves once it is raised. */
export const requestQuota: Remedy = {
  name: 'request-quota',
  propose(situation) {
    const shortfalls = quotaShortfalls(situation);
    if (!Array.isArray(shortfalls)) return shortfalls;
    return isWorthAsking(situation) ? fileOrFollow(situation, shortfalls) : awaiting(shortfalls);
  },
  adviceWhenBlocked(situation, { facts: { optIn } }) {
    const shortfalls = quotaShortfalls(situation);
    if (!Array.isArray(shortfalls)) return shortfalls;
    return awaiting(shortfalls, isWorthAsking(situation) ? optIn : undefined);
  },
};

function isWorthAsking(situation: PoolSituation): boolean {
  return failureOnRecord(situation) !== undefined && situation.incident.subject?.proven !== 'resize';
}

function awaiting(shortfalls: Shortfall[], optIn?: Facts['optIn']): Advise {
  const detail = shortfalls.every(isZonal)
    ? 'it limits only that zone, so another zone may have room'
    : 'it is regional or global, so no other zone would help';
  const isKnown = shortfalls.every(({ metric }) => metric !== 'UNKNOWN');
  return advise('awaiting-quota', { shortfalls, ...(isKnown && { detail }), ...(optIn && { optIn }) });
}

/** The one quota that an incident asks about: the one it has filed for, or else the first that is short. */
export function quotaInQuestion(incident: Incident, shortfalls: Shortfall[]): QuotaRef | undefined {
  const [filed] = changesOf(incident, 'request-quota');
  if (filed) return filed.action.quota;
  const [first] = shortfalls;
  return first && { metric: first.metric, scope: first.scope, family: first.family };
}

/** Files one increase, for what is missing plus headroom and within the policy's ceiling, and follows it. */
function fileOrFollow(
  { incident, lookups, settings }: PoolSituation,
  shortfalls: Shortfall[],
): DecisionOrNeed {
  const [filed] = changesOf(incident, 'request-quota');
  const [shortfall] = shortfalls;
  const quota = quotaInQuestion(incident, shortfalls);
  if (filed?.refusal) return advise('quota-request-refused', { shortfalls, names: [filed.refusal.message] });
  if (!quota || !shortfall) return awaiting(shortfalls);

  const { limit, usage, needed } = shortfall;
  // Where usage is unknown the quota is taken to be used up, as it was when the node was refused.
  const enough = limit === null || needed === null ? null : (usage ?? limit) + needed;
  const { ceilings, headroomPercent } = settings.quota;
  const ceiling = ceilings[`${quota.metric}:${quota.family}`] ?? ceilings[quota.metric] ?? 0;
  if (!filed && enough === null) return awaiting(shortfalls);
  if (!filed && (enough ?? 0) > ceiling) return advise('quota-over-ceiling', { shortfalls });

  const request = lookups.quotaRequest;
  if (request === undefined) return need('quotaRequest');
  // A standing request that would do is followed, whoever filed it: asking again would only reset it.
  if (request && (filed || request.pending || request.asked >= (enough ?? 0))) {
    const facts = { shortfalls, quotaRequest: request };
    if (request.pending) return advise('quota-requested', facts);
    const granted = request.granted ?? 0;
    if (granted >= request.asked) return advise('quota-granted', facts);
    const before = filed?.action.limit ?? limit ?? 0;
    return advise(granted > before ? 'quota-partly-granted' : 'quota-denied', facts);
  }
  // An instance group's error can outlast the shortage.
  if (filed || enough === null || limit === null || enough <= limit) return awaiting(shortfalls);
  const value = Math.min(Math.ceil((enough * (100 + headroomPercent)) / 100), ceiling);
  return act('request-quota', { type: 'request-quota', quota, limit, value }, { shortfalls });
}
