import type { Decision } from '../../model/decision';
import type { Incident } from '../../model/incident';
import type { Observation } from '../../model/observation';
import type { RestorePlan } from '../../model/pool-record';
import { reasonRow } from '../../model/reasons';
import type { TargetRecord } from '../../model/records';
import { type Command, type InboxItem, isCommand } from '../../model/signal';
import { hasChangedSince } from '../incident/deviations';
import { newIncident } from '../incident/incident';
import { freezeOn } from '../incident/mode';
import {
  digestOfSettings,
  GAVE_UP,
  isRestoreOn,
  isUntold,
  lastShortAt,
  meantBy,
  needsRequest,
  restoreDelay,
} from '../incident/restore';
import { isBelow, modeOfRemedy } from '../policy/modes';
import type { Situation } from '../situation/situation';
import { withEntry } from './entry';

/** Far more than arrives during one incident. The oldest hints go first, since a step reads GKE again. */
const MAX_DEFERRED = 10;

/** The silent incident that looks whether a pool's repairs can be given back. Null if it has none. */
export function restoreOpenedFor({ target, poolRecord }: TargetRecord, now: number): Incident | null {
  const [first] = poolRecord?.deviations ?? [];
  if (!poolRecord || !first) return null;
  return {
    ...newIncident(target, now, 'restore'),
    reason: 'restore-later',
    restore: { of: poolRecord.restore?.repairedIn ?? first.incident },
    owner: poolRecord.owner,
    poolRecord: { ...poolRecord, restore: poolRecord.restore && { ...poolRecord.restore, dueAt: undefined } },
  };
}

/** Keeps the signals that this incident does not deal with, for the next one. */
export function withDeferred(incident: Incident, item: InboxItem, now: number): Incident {
  const items = [...(incident.deferred ?? []).filter(({ id }) => id !== item.id), item];
  const deferred = items.filter((each, place) => isCommand(each) || place >= items.length - MAX_DEFERRED);
  return { ...incident, deferred: deferred.slice(-2 * MAX_DEFERRED), dueAt: now };
}

/** A request to restore or adopt waits until a repair that is under way has ended. */
export function withRequest(incident: Incident, request: Command, now: number): Incident {
  const { restore } = incident;
  if (!restore) return withDeferred(incident, request, now);
  if (restore.request?.id === request.id) return incident;
  const asked: Incident = {
    ...incident,
    state: 'open',
    restore: { ...restore, request: { ...request, at: now } },
    dismissedBy: undefined,
    dueAt: now,
  };
  const text = `${request.by} asked us to restore the pool.`;
  return request.type === 'restore'
    ? withEntry(asked, { at: now, kind: 'seen', reason: 'approved', text })
    : asked;
}

/** A restore is shown in Slack only when it changes something, needs a person, or has a notice to give. */
export function isWorthTelling(incident: Incident, { reason, facts }: Decision): boolean {
  const { tell, needsPerson } = reasonRow(reason);
  const isStuck = reason === 'access-denied' || reason === 'thread-undelivered';
  return (
    incident.changes.length > 0 ||
    isUntold(incident, facts) ||
    (Boolean(tell) && (needsPerson === true || isStuck))
  );
}

/** The pool's settings as our latest repair left them, noted at the first read after it. */
export function withSettingsLeft(incident: Incident, { pool, at }: Observation): Incident {
  const { poolRecord, view } = incident;
  if (!poolRecord || !pool) return incident;
  const { deviations, restore: known } = poolRecord;
  if (deviations.length === 0 && incident.changes.length === 0)
    return { ...incident, poolRecord: { ...poolRecord, restore: undefined } };
  // A restore's calls to an instance group change no setting, so one that differs after them is someone else's doing.
  const changes = incident.changes.filter(({ action }) => !(incident.restore && 'names' in action));
  if (known && !hasChangedSince({ ...incident, changes }, view?.at ?? Infinity)) return incident;
  const restore = {
    byItself: [],
    after: 0,
    shortAt: 0,
    nodes: {},
    readAt: at,
    told: [],
    ...known,
    ...(!incident.restore && { told: [] }),
    // A restore's own calls must not cover up what someone else has changed between them.
    settings: digestOfSettings(pool, incident.restore && known?.settings),
  };
  return { ...incident, poolRecord: { ...poolRecord, restore } };
}

/** Notes in the pool's record what will become of its deviations, and when we next look. */
export function withRestorePlan(situation: Situation, decision: Decision): Incident {
  const { incident, cluster, pool, groups, now } = situation;
  const { poolRecord } = incident;
  if (!poolRecord || !cluster || !pool) return incident;
  const adopted =
    decision.reason === 'adopted' ? meantBy(incident.restore?.request ?? {}, poolRecord.deviations) : [];
  const deviations = poolRecord.deviations.filter((deviation) => !adopted.includes(deviation));
  if (deviations.length === 0 && decision.type === 'close')
    return { ...incident, poolRecord: { ...poolRecord, deviations, restore: undefined } };
  if (deviations.length === 0) return incident;

  const { settings = digestOfSettings(pool), told = [], repairedIn } = poolRecord.restore ?? {};
  const { notice } = decision.facts;
  const isOn = isRestoreOn(situation) && notice !== GAVE_UP;
  const isOurs = isOn && (settings === digestOfSettings(pool) || hasChangedSince(incident, situation.at));
  const shortAt = lastShortAt(situation);
  const after = Math.min(...deviations.map((deviation) => restoreDelay(situation, deviation)));
  const freeze = freezeOn(situation);
  const restore: RestorePlan = {
    byItself: deviations.flatMap((deviation) =>
      isOurs && !needsRequest({ ...situation, cluster, pool }, deviation) ? deviation.field : [],
    ),
    after,
    shortAt,
    settings,
    dueAt: incident.restore ? untilOf(decision) : isOn ? shortAt + after : undefined,
    told: notice && decision.type === 'close' ? [...new Set([...told, notice])] : told,
    nodes: Object.fromEntries(groups.map(({ zone, nodes }) => [zone, nodes])),
    repairedIn: !incident.restore && hasChangedSince(incident, 0) ? incident.id : repairedIn,
    mode: modeOfRemedy(situation.settings, 'restore'),
    frozenUntil: freeze && isBelow(freeze.mode, 'approve') ? freeze.until : undefined,
    approvers: situation.settings.approval.approvers,
    readAt: now,
  };
  return { ...incident, poolRecord: { ...poolRecord, deviations, restore } };
}

/** After a notice, another deviation may be ready at once. A maintenance window that never opens has no next time. */
function untilOf(decision: Decision): number | undefined {
  if (decision.type !== 'close') return undefined;
  if (decision.reason === 'stock-is-back') return 0;
  return Number.isFinite(decision.until) ? decision.until : undefined;
}
