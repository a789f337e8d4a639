import type { Change, Incident } from '../../model/incident';
import { reasonRow } from '../../model/reasons';
import type { Budget } from '../../model/records';
import { DAY } from '../../model/time';
import { configChangeOf, countsAs, zoneChange } from '../actions';
import { zoneDiff } from '../actions/spec';
import { total } from '../situation/nodes';
import { changesOf, landed } from './changes';
import { deviationsOf, repairOf } from './deviations';

export const BUDGET_PERIOD = 30 * DAY;

/** The budget with an incident's changes counted in. Counting them again changes nothing. */
export function spend(budget: Budget, incident: Incident, now: number): Budget {
  const changes = incident.changes.filter(landed);
  const isEarlier = (at: number): boolean => at < incident.openedAt && now - at < BUDGET_PERIOD;
  const moves = changes.flatMap((change, place) =>
    countsAs(change.action, 'move') &&
    !(incident.closedAt !== null && isUndone(change, changes.slice(place + 1)))
      ? moveOf(incident, change, changes.slice(place + 1))
      : [],
  );
  const deletions = changes.filter(({ action }) => countsAs(action, 'deletion')).map(({ sentAt }) => sentAt);
  const ranShort =
    !incident.restore &&
    incident.history.length > 0 &&
    incident.causes.some(({ kind }) => kind === 'stockout');
  const keptBy = incident.keptBy ?? budget.keptBy;
  // A machine type that we have ourselves put back is no revert.
  const putBack = [...changesOf(incident, 'switch-back'), ...changesOf(incident, 'restore-machine')]
    .filter(landed)
    .map(({ action }) => action.to);
  const known = (budget.repairs ?? []).filter(({ at }) => now - at < BUDGET_PERIOD);
  const repairs = [
    ...known,
    ...deviationsOf(incident)
      .filter(({ since }) => since >= incident.openedAt)
      .map(({ field, since }) => ({ field, at: since }))
      .filter((repair) => !known.some(({ field, at }) => field === repair.field && at >= incident.openedAt)),
  ];
  const switches = [
    ...(budget.switches ?? []).filter(({ at, from }) => isEarlier(at) && !putBack.includes(from)),
    ...switchOf(incident, budget),
  ];
  return {
    ...(keptBy && { keptBy }),
    ...(switches.length > 0 && { switches }),
    ...(repairs.length > 0 && { repairs }),
    moves: [...budget.moves.filter((move) => isEarlier(move.at) && !isGivenBack(move, changes)), ...moves],
    deletions: [...budget.deletions.filter(isEarlier), ...deletions],
    shortages: [...budget.shortages.filter(isEarlier).slice(-20), ...(ranShort ? [incident.openedAt] : [])],
  };
}

/** A move or a widening that we have given back is no revert, and does not count against the pool's next shortage. */
function isGivenBack({ entered }: Budget['moves'][number], changes: Change[]): boolean {
  return changes.some(({ action }) =>
    action.type === 'restore-zones'
      ? entered.some((zone) => !action.to.includes(zone))
      : action.type === 'add-own-zones' && entered.some((zone) => !action.own.includes(zone)),
  );
}

/** Likewise for a zone that a widening added and we removed again, once its incident is over. */
function isUndone({ action }: Change, later: Change[]): boolean {
  const { entered = [] } = action.type === 'widen' ? zoneDiff(action) : {};
  return later.some(
    ({ action: undo, inEffect }) =>
      undo.type === 'undo-widen' && inEffect && entered.some((zone) => zoneDiff(undo).left.includes(zone)),
  );
}

/** A switch counts once it has brought a node. It is remembered even when the owner undoes it within the incident. */
function switchOf(incident: Incident, { switches = [] }: Budget): NonNullable<Budget['switches']> {
  const { view, openedAt } = incident;
  const from = repairOf(incident, 'machineType')?.declared;
  return from && total(view?.zones ?? [], 'nodes') > 0
    ? [{ at: openedAt, from }]
    : switches.filter(({ at }) => at >= openedAt);
}

/**
 * A move as the budget counts it. Zones that we put back, or advised the owner to, are left out, since that is no
 * revert.
 */
function moveOf(incident: Incident, change: Change, later: Change[]): Budget['moves'][number] {
  const { action, sentAt: at } = change;
  const { from = [], entered = [] } = zoneChange(action) ?? {};
  const last = [change, ...later].findLast((each) => each.inEffect && configChangeOf(each.action)?.zones);
  const now = (last && zoneChange(last.action)?.to) ?? from;
  const isOver = configChangeOf(action)?.isTemporary && reasonRow(incident.reason).endsShortage;
  const isBeingUndone = later.some((each) => each.action.type === 'delete-to-move-back');
  const [kept, left] = [
    entered.filter((zone) => now.includes(zone)),
    // A widening leaves no zone, even if one that an earlier widening added has gone since.
    action.type === 'widen' ? [] : from.filter((zone) => !now.includes(zone)),
  ];
  // The advice on a surplus only removes zones, so to add one that we had left is still a revert.
  const isSurplus = left.length === 0 && incident.history.some(({ reason }) => reason === 'pool-surplus');
  const tookEffect = change.inEffect === true && kept.length + left.length > 0;
  return { at, entered: kept, left, standing: tookEffect && !isOver && !isSurplus && !isBeingUndone };
}

/** Whether the pool is back in a zone that we moved it out of, or out of one that we only added. */
export function isReverted({ moves }: Budget, zones: string[]): boolean {
  return moves.some(({ left, entered, standing }, index) => {
    const later = moves.slice(index + 1);
    const isBack = (zone: string): boolean =>
      zones.includes(zone) && !later.some((move) => move.entered.includes(zone));
    const isGone = (zone: string): boolean =>
      !zones.includes(zone) && !later.some((move) => move.left.includes(zone));
    return standing && (left.length > 0 ? left.some(isBack) : entered.some(isGone));
  });
}
