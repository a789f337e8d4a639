import type { Action } from '../../model/action';
import { isShortage } from '../../model/cause';
import { type Close, close, type Facts } from '../../model/decision';
import type { Incident } from '../../model/incident';
import { MINUTE } from '../../model/time';
import { countsAs } from '../actions';
import { nodesAbove } from '../actions/level-pool';
import { deviationsOf } from '../incident/deviations';
import { isMoreThanAgreed, nodesThatGo } from '../incident/nodes-that-go';
import { othersSince, runningOperation } from '../incident/operations';
import { digestOfDeviations, GAVE_UP, meantBy, requestedBy } from '../incident/restore';
import { callsPeople } from '../incident/severity';
import { EXPIRES_AFTER } from '../incident/timing';
import { describeOverSize, howToEnd, isGivenBackByItself } from '../messages/restore';
import { FIX } from '../messages/taint';
import { isBelow, modeOfRemedy } from '../policy/modes';
import type { PoolSituation, Situation } from '../situation/situation';
import { code, sentences } from '../text/words';

/** Long enough for most operations on a pool to end. */
export const INTERRUPTED_FOR = 15 * MINUTE;

export function stopped(because: string, until?: number, facts: Facts = {}): Close {
  return { ...close('superseded', 'restore-stopped'), until, facts: { ...facts, because } };
}

/** A request counts only for the changes that the person was shown. */
export function answerRequest({ incident, groups, settings, now }: PoolSituation): Close | null {
  const { request } = incident.restore ?? {};
  if (!request) return null;
  const hasBegun = incident.changes.some(({ sentAt }) => sentAt >= request.at);
  const isOutdated = digestOfDeviations(meantBy(request, deviationsOf(incident))) !== request.proposal;
  if (isOutdated && !hasBegun)
    return stopped(
      `The pool has changed since ${request.by} asked us to ${request.type} it, so we did nothing.`,
      now,
    );
  const nodes = Object.fromEntries(groups.map((group) => [group.zone, group.nodes]));
  const going = nodesThatGo(meantBy(request, deviationsOf(incident)), nodes);
  if (request.removes && isMoreThanAgreed(going, request.removes) && !hasBegun) {
    const more = `It would now remove ${nodesAbove(going, 0)}, which is more than ${request.by} agreed to, so we did nothing.`;
    return stopped(sentences(more, howToEnd(incident)), now);
  }
  if (request.slackUser && !settings.approval.approvers.includes(request.slackUser) && !hasBegun)
    return stopped(`The policy no longer lists ${request.by} as an approver, so we did nothing.`, now);
  // `terraform fix` names the fields that it has written. After any other adoption the config may still be the old one.
  const mayBeUndone =
    !request.fields &&
    incident.owner !== 'unknown' &&
    deviationsOf(incident).some(({ field }) => field !== 'sizes');
  const because = sentences(
    `${request.by} adopted our change, so we will not give it back.`,
    mayBeUndone &&
      'Its config must say the same before the next apply, which would otherwise undo the change and can remove nodes.',
    mayBeUndone && incident.owner === 'terraform' && `${code(FIX)} writes it there.`,
  );
  return request.type === 'adopt'
    ? { ...close('superseded', 'adopted'), until: now, facts: { because } }
    : null;
}

/** Ends the restore if the pool is in trouble again, since the incident for that cannot open while this one is open. */
export function interruption({ incident, operations, now }: PoolSituation): Close | null {
  const isBusy =
    runningOperation(incident, operations) !== undefined ||
    othersSince(incident, operations).some(({ state }) => state === 'failed');
  const hasTrouble = incident.deferred?.some(({ type }) => type !== 'started');
  if (!isBusy && !hasTrouble) return null;
  if (deviationsOf(incident).length === 0 && hasGivenBack(incident)) return close('restored', 'restored');
  return stopped(
    sentences('Something else is happening to the pool.', whatFollows(incident)),
    now + INTERRUPTED_FOR,
  );
}

export function whatFollows(incident: Incident): string {
  return requestedBy(incident) ? howToEnd(incident) : 'We look again when it is over.';
}

/** A call that GKE refused, or that failed for any cause but stock, would end the same way each time. */
export function failure(situation: PoolSituation): Close | null {
  const { incident, now } = situation;
  const last = incident.changes.at(-1);
  if (last?.state !== 'refused' && last?.state !== 'failed') return null;
  if (countsAs(last.action, 'status') && hasGivenBack(incident)) return null;
  if (last.state === 'failed' && last.action.type === 'restore-machine' && last.inEffect) return null;
  const isShortOfStock = last.causes?.some(isShortage) ?? false;
  const because = sentences(
    last.refusal && `Google Cloud said: ${code(last.refusal.message)}.`,
    (!isShortOfStock || requestedBy(incident)) && howToEnd(incident),
  );
  return stopped(because, now, isShortOfStock ? {} : { notice: GAVE_UP });
}

/**
 * A restore is never urgent, so it does not keep asking for approval. Nor do we carry out a request long after it was
 * made.
 */
export function withoutConsent(situation: PoolSituation): Close | null {
  const { incident, settings, now } = situation;
  const { request } = incident.restore ?? {};
  const isOld = now - (request?.at ?? incident.history.find(callsPeople)?.at ?? now) >= EXPIRES_AFTER;
  if (request && isBelow(modeOfRemedy(settings, 'restore'), 'approve'))
    return stopped('The mode for this pool lets us change nothing.', now);
  if (request && isOld)
    return stopped(sentences('It could not be given back within two weeks.', howToEnd(incident)), now);
  const isUnanswered = isOld && incident.state === 'advised' && incident.reason !== 'restore-drifts';
  return incident.dismissedBy || isUnanswered
    ? stopped(sentences('We no longer try to give it back.', howToEnd(incident)), now, { notice: GAVE_UP })
    : null;
}

/** Says what a restore that stopped halfway costs, and calls people unless we will finish it by ourselves. */
export function withOverSize({ incident }: Situation, ending: Close): Close {
  const overSize = incident.changes.length > 0 && describeOverSize(incident);
  if (!overSize) return ending;
  const { because, notice } = ending.facts;
  const goesOn = !notice && isGivenBackByItself(incident, 'sizes');
  return {
    ...ending,
    facts: { ...ending.facts, because: sentences(overSize, because), leavesSurplus: !goesOn },
  };
}

export function hasGivenBack({ changes }: Incident): boolean {
  const ends: Action['type'][] = ['level', 'restore-zones', 'restore-limits', 'restore-machine'];
  return changes.some(
    ({ action, state, inEffect }) => ends.includes(action.type) && state !== 'failed' && inEffect,
  );
}
