import type { Action } from '../../model/action';
import { isAboutZone } from '../../model/cause';
import type { Change, Incident } from '../../model/incident';
import { DAY } from '../../model/time';
import { countsAs, specOf } from '../actions';
import { zoneDiff } from '../actions/spec';

export type ChangeOf<Type extends Action['type']> = Change & { action: Extract<Action, { type: Type }> };

export function changesOf<Type extends Action['type']>(
  { changes }: Pick<Incident, 'changes'>,
  type: Type,
): ChangeOf<Type>[] {
  return changes.filter((change): change is ChangeOf<Type> => change.action.type === type);
}

/** Whether Google Cloud took the call, however its operation ended. */
export function landed({ state }: Change): boolean {
  return state !== 'sent' && state !== 'refused';
}

export function zonesWidenedInto(incident: Pick<Incident, 'changes'>): string[] {
  return changesOf(incident, 'widen')
    .filter(landed)
    .flatMap(({ action }) => zoneDiff(action).entered);
}

/** Whether a change was refused for the zone it named, so that another zone may do. */
export function refusedForZone({ state, causes = [] }: Change): boolean {
  return state === 'refused' && causes.some(isAboutZone);
}

const ABOUT_ITS_STATE = /\b(error|running_with_error|state|status)\b/i;

/** Whether GKE refused because of the pool's state. Any other refusal would meet a create as well. */
export function refusedForState({ refusal, causes = [] }: Change): boolean {
  return (
    refusal !== undefined &&
    ['FAILED_PRECONDITION', 'INVALID_ARGUMENT', 'HTTP_400'].includes(refusal.status) &&
    ABOUT_ITS_STATE.test(refusal.message) &&
    causes.every(({ kind, constraint }) => kind === 'other' && constraint === undefined)
  );
}

/** The changes as people count them: a shift is one, however many calls it takes. */
export function toldChanges({ changes }: Incident): Change[] {
  return changes.filter(({ action }) => specOf(action).continues !== 'untold');
}

/** In any queue, a pool has waited since its failure, or since its last change ended. A restore goes behind every repair. */
export function waitingSince({ subject, openedAt, changes, restore }: Incident): number {
  if (restore) return openedAt + 365 * DAY;
  return Math.max(subject?.failedAt ?? openedAt, changes.findLast(landed)?.endedAt ?? 0);
}

/** The operation waited for the short zone as well. Any other zone's nodes would be given and taken in the same way. */
export function wasUndoneThoughFull({ rolledBack }: Change): boolean {
  return rolledBack !== undefined && rolledBack.running >= rolledBack.wanted;
}

/** Whether the pool got its nodes by waiting, and we did no more than clear its stale status. */
export function hasOnlyClearedStatus(incident: Incident): boolean {
  const made = incident.changes.filter(landed);
  return made.length > 0 && made.every(({ action }) => countsAs(action, 'status'));
}
