import { Action, type Write } from '../../model/action';
import { Hardware, withMachineType } from '../../model/gke';
import type { Change, Entry, Incident } from '../../model/incident';
import { whereSpecIs } from '../../model/secrets';
import { configChangeOf, specOf, wordsFor } from '../actions';
import { hasRoom } from '../capacity/quota-shortfalls';
import { landed, refusedForZone, toldChanges } from '../incident/changes';
import { stockoutZones } from '../incident/incident';
import { code, count, list, sentences } from '../text/words';
import { describeCauses, describeShortfall, describeView, origin } from './causes';
import { isResend } from './what-we-did';

type NewEntry = Omit<Entry, 'at'>;

const TELL_AFTER_CALLS = 5;

/** What has happened between two versions of an announced incident, as entries for its history. */
export function historyEntries(before: Incident, after: Incident): NewEntry[] {
  const earlier = toldChanges(before);
  const changes = toldChanges(after).flatMap((change, index) => changeEntries(earlier[index], change, after));
  const failure = failureEntries(before, after);
  const shortage = changes.length + failure.length === 0 ? shortageEntries(before, after) : [];
  return [
    ...withdrawalEntries(before, after),
    ...quotaEntries(before, after),
    ...failure,
    ...changes,
    ...shortage,
    ...(after.restore ? [] : reservationEntries(before, after)),
    ...backoffEntries(before, after),
  ];
}

function withdrawalEntries(before: Incident, after: Incident): NewEntry[] {
  const isTouched = after.touchedBy !== before.touchedBy;
  const isDeleting = after.changes.some(
    (change) => landed(change) && specOf(change.action).remedy === 'remove-orphan',
  );
  const why = isTouched ? 'Someone else has acted on it' : 'Things have changed';
  const withdrawn = (what: string): NewEntry[] => [
    { kind: 'seen', reason: 'withdrawn', text: `${why}, so ${what}.` },
  ];
  if (before.warning && !after.warning && !isDeleting) return withdrawn('the deletion is off');
  return before.proposal && isTouched ? withdrawn('our question is withdrawn') : [];
}

function quotaEntries(before: Incident, after: Incident): NewEntry[] {
  // An instance group's error can name a quota that has room again.
  const short = after.shortfalls.filter((each) => !hasRoom(each, []));
  const changed = short.filter(({ metric, limit }) =>
    before.shortfalls.some(
      (earlier) => earlier.metric === metric && earlier.limit !== null && earlier.limit !== limit,
    ),
  );
  const text = sentences("The quota's limit has changed, but not enough.", ...changed.map(describeShortfall));
  return changed.length > 0 ? [{ kind: 'seen', reason: 'quota-changed', text }] : [];
}

function backoffEntries(before: Incident, { setback }: Incident): NewEntry[] {
  if (setback?.count !== TELL_AFTER_CALLS || before.setback?.count === TELL_AFTER_CALLS || setback.denial)
    return [];
  return [
    {
      kind: 'seen',
      reason: 'call-failed',
      text: `Our call to Google Cloud has failed ${TELL_AFTER_CALLS} times in a row. We keep trying.`,
    },
  ];
}

function failureEntries(before: Incident, after: Incident): NewEntry[] {
  if (!after.subject?.failedAt || after.subject.failedAt === before.subject?.failedAt) return [];
  const text = sentences(origin(after), after.view && `GKE shows ${describeView(after.view)}.`);
  return [{ kind: 'seen', reason: 'operation-failed', text, isDetail: true }];
}

function shortageEntries(before: Incident, after: Incident): NewEntry[] {
  const zones = stockoutZones(after).filter((zone) => !stockoutZones(before).includes(zone));
  return zones.length > 0
    ? [
        {
          kind: 'seen',
          reason: 'shortage-seen',
          text: `Out of stock as well: ${list(zones)}.`,
          isDetail: true,
        },
      ]
    : [];
}

function changeEntries(before: Change | undefined, change: Change, incident: Incident): NewEntry[] {
  const { action, state, causes = [], refusal } = change;
  if (before?.state === state) return [];
  const { remedy, reason = remedy, alarm, adviceQuotesRefusal, ranShort } = specOf(action);
  const entries: NewEntry[] = [];
  if (landed(change) && !(before && landed(before))) {
    const text = report(action, 'doing', incident);
    entries.push({ kind: 'change', reason, text, ...(isRoutine(action) && { isDetail: true }) });
  }
  if (state === 'refused') {
    const isQuotedNext = adviceQuotesRefusal && !refusedForZone(change);
    const quoted = isQuotedNext ? '' : `: ${code(refusal?.message ?? '')}`;
    const text = `Our call to ${wordsFor(action).plan} was refused${quoted}.`;
    entries.push({
      kind: 'seen',
      reason: 'change-refused',
      text,
      ...(isResend(action) && { isDetail: true }),
    });
  }
  if (state === 'failed') {
    const text = sentences(
      (change.inEffect && ranShort?.(action)) || `We tried to ${wordsFor(action).plan}, and that failed.`,
      describeRollback(change),
      ...describeCauses(causes, hardwareOf(action, incident)),
    );
    const isKnown =
      incident.view?.status !== 'NOT_FOUND' && incident.history.some(({ kind }) => kind === 'alarm');
    entries.push(
      alarm && !isKnown
        ? {
            kind: 'alarm',
            reason: alarm,
            text: sentences(
              text,
              incident.view && `GKE shows ${describeView(incident.view)}.`,
              whereSpecIs(incident),
            ),
          }
        : { kind: 'seen', reason: 'change-failed', text, ...(isResend(action) && { isDetail: true }) },
    );
  }
  return entries;
}

/** A re-send touches no node, and the later calls of a move or a switch were announced with the first. */
function isRoutine(action: Action): boolean {
  const { continues, remedy } = specOf(action);
  return isResend(action) || (continues === 'told' && remedy !== 'restore');
}

function reservationEntries(before: Incident, after: Incident): NewEntry[] {
  const held = ({ holds }: Incident): Incident['holds'] => holds.filter(({ state }) => state === 'held');
  const only = (these: Incident, others: Incident): Incident['holds'] =>
    held(these).filter(({ name }) => !held(others).some((other) => other.name === name));
  return [
    ...only(after, before).map((reservation): NewEntry => {
      const write = { type: 'reserve', reservation } as const;
      return {
        kind: 'change',
        reason: specOf(write).remedy,
        text: report(write, 'done', after),
        isDetail: true,
      };
    }),
    ...only(before, after).map((reservation): NewEntry => ({
      kind: 'seen',
      reason: 'hold-released',
      text: report({ type: 'release', reservation }, 'done', after),
      isDetail: true,
    })),
  ];
}

function report(write: Write, tense: 'doing' | 'done', incident: Incident): string {
  return sentences(wordsFor(write)[tense], specOf(write).footnote?.(write, incident));
}

function hardwareOf(action: Action, { view }: Incident): Hardware | null {
  const { hardware = null } = view ?? {};
  return hardware && withMachineType({ hardware }, configChangeOf(action)?.machineType?.to).hardware;
}

/** A restore replaces nodes one for one, and so does its rollback, so the counts may not show what that removed. */
function describeRollback({ action, rolledBack, inEffect }: Change): string {
  const hasReplacedNodes = action.type === 'restore-machine' && inEffect === false;
  const nodes = rolledBack ? `the ${count(rolledBack.running, 'node')}` : hasReplacedNodes && 'any nodes';
  return nodes ? `GKE undid it, which removed ${nodes} that it had brought.` : '';
}
