import { ownerOfAgent, strictest } from '../../../core/diagnosis/owners';
import { subjectOperation } from '../../../core/incident/operations';
import { isSamePool, isSilent } from '../../../core/incident/state';
import { LOG_MARGIN } from '../../../core/incident/timing';
import type { Situation } from '../../../core/situation/situation';
import { transition } from '../../../core/transition';
import { isShortage } from '../../../model/cause';
import type { Logs } from '../../../model/cloud';
import { CloudError } from '../../../model/cloud-error';
import type { Incident } from '../../../model/incident';
import type { Lookups, Observation } from '../../../model/observation';
import { Owner } from '../../../model/owner';
import { Signal } from '../../../model/signal';
import { DAY } from '../../../model/time';
import type { Readers } from '../deps';
import { LogQueryPaced } from '../turns';
import { unlessBarred, whyBarred } from './observe';

/** GKE lists an operation for about 12 days, and an incident can outlast that. */
const MAY_BE_UNLISTED_AFTER = 10 * DAY;

/** Fetches the operation's first entry, if we missed it or it is all that could tell a zone change from an upgrade. */
export async function traceSubject(deps: Readers, incident: Incident, seen: Observation): Promise<Incident> {
  const { subject, causes } = incident;
  if (!subject?.type || !causes.some(isShortage)) return incident;
  const isInDoubt =
    subject.failedAt !== undefined && subject.request === 'set-zones' && subject.proven === 'upgrade';
  return subject.traced && !isInDoubt && !subject.logDenial ? incident : verifySubject(deps, incident, seen);
}

/**
 * An entry that came as an event may be forged, so Cloud Logging is asked before its owner is remembered. Where the log
 * cannot answer now, the entry stands: to forget a controller is the greater risk.
 */
export async function verifyOwner(
  { cloud: { logs } }: Readers,
  incident: Incident,
  seen: Observation,
): Promise<Incident> {
  const { starts, subject, refusal, target } = incident;
  if (!incident.poolRecord || isSilent(incident) || !isSamePool(incident)) return incident;
  const ownerOf = ({ userAgent = '' }: Signal): Owner => ownerOfAgent(userAgent);
  let known = incident.poolRecord.owner;
  async function verify(claimed: Owner, entries: () => Promise<Signal[]>): Promise<void> {
    if (strictest(known, claimed) === known) return;
    const owners = await entries().then(
      (found) => found.map(ownerOf),
      (error: unknown) => {
        if (error instanceof CloudError || error instanceof LogQueryPaced) return [claimed];
        throw error;
      },
    );
    known = owners.reduce((a, b) => strictest(a, b), known);
  }

  for (const start of starts) {
    // Only an operation that GKE has shown counts, with GKE's own time.
    const shown = [
      ...seen.operations,
      ...(subject?.type ? [{ name: subject.operation, startedAt: subject.startedAt }] : []),
    ];
    const operation = shown.find(({ name }) => name === start.operation);
    if (operation)
      await verify(ownerOf(start), async () => [(await logs.firstEntry(target, operation)) ?? start]);
    else if (seen.at - Math.max(start.at, incident.openedAt) > MAY_BE_UNLISTED_AFTER)
      known = strictest(known, ownerOf(start));
  }
  if (refusal) await verify(incident.owner, () => logs.refusals(target, refusal.at));
  return transition(incident, { type: 'owner-verified', owner: known });
}

/** Asks Cloud Logging who started the operation, and what for. Where it has no answer, what we knew stands. */
export async function verifySubject(
  { cloud }: Readers,
  incident: Incident,
  seen: Observation,
): Promise<Incident> {
  const operation = subjectOperation(incident, seen.operations);
  if (incident.subject?.verified || !operation) return incident;
  const answer = await cloud.logs.firstEntry(incident.target, operation).then(
    (start) => ({ start }),
    (error: unknown) => ({ start: null, denial: whyBarred(error) }),
  );
  return transition(incident, { type: 'audit-log-read', operation, seen, ...answer });
}

/** The zones that the owner's change of zones took the pool out of or, where the log cannot tell, may have. */
export async function zonesLeftByOwner(logs: Logs, situation: Situation): Promise<Lookups['zonesLeft']> {
  const { incident, pool, now } = situation;
  const { startedAt = now, failedAt = now } = incident.subject ?? {};
  const during = { start: startedAt - LOG_MARGIN, end: failedAt + LOG_MARGIN };
  const [group] = pool?.groups ?? [];
  const deleted = group && (await unlessBarred(logs.zonesOfDeletedGroups(group, during), undefined));
  // The groups of our own first move may fall within the margin.
  const wanted = incident.baseline?.zones ?? [];
  return {
    zones: (deleted ?? guess(situation, during.start)).filter((zone) => !wanted.includes(zone)),
    isFinal: deleted !== undefined && now >= during.end,
  };
}

/** A pool that kept none of its groups may have come from any zone. Any other most likely had the cluster's. */
function guess({ cluster, groups, lookups }: Situation, since: number): string[] {
  const keptAGroup = groups.some(({ createdAt }) => createdAt === null || createdAt < since);
  return (keptAGroup ? cluster?.zones : lookups.offers?.zones) ?? [];
}
