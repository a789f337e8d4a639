import { Action } from '../../model/action';
import type { Group } from '../../model/gke';
import { Change, Incident } from '../../model/incident';
import { zoneChange } from '../actions';
import { type WriteOf, zoneDiff } from '../actions/spec';
import { total } from '../situation/nodes';
import { landed, refusedForZone, wasUndoneThoughFull, zonesWidenedInto } from './changes';
import { deviationOf, repairOf } from './deviations';

/** This incident's latest move, as far as the pool's zones still show it. */
export interface Move {
  /** The zones that the move added, and the zones that they are to replace. Each counts only while the pool is in it. */
  ours: string[];
  old: string[];
  /** The zones to be replaced that the pool has left. */
  gone: string[];
  /** How many more zones the pool has than before the move. Until that is 0, it asks for more nodes than its owner did. */
  extra: number;
  /** Our changes since the move began. */
  since: Change[];
}

const BEGINS_MOVE: Action['type'][] = ['add-zones', 'move', 'delete-to-recreate'];

/** Null if there was none, or someone else has set the zones since. */
export function latestMove(incident: Incident): Move | null {
  const { changes } = incident;
  const place = changes.findLastIndex((change) => landed(change) && BEGINS_MOVE.includes(change.action.type));
  const action = changes[place]?.action;
  const repair = action && repairOf(incident, 'zones');
  if (!action || !repair) return null;
  const since = changes.slice(place + 1);
  // A zone that the move has left, and a widening has added again, is the widening's.
  const widened = zonesWidenedInto({ changes: since });
  const isIn = (zone: string): boolean => repair.current.includes(zone) && !widened.includes(zone);
  // A zone that we have removed counts first, since it need not be the one that we had planned to.
  const replacedBy = ({ from, replaces }: WriteOf<'add-zones'>): string[] =>
    [...from.filter((zone) => !isIn(zone)), ...replaces.filter(isIn)].slice(0, replaces.length);
  const { entered, left: replaced } =
    action.type === 'add-zones'
      ? { ...zoneDiff(action), left: replacedBy(action) }
      : zoneDiff({ from: repair.declared, to: zoneChange(action)?.to ?? [] });
  const [ours, old] = [entered.filter(isIn), replaced.filter(isIn)];
  return {
    ours,
    old,
    gone: replaced.filter((zone) => !isIn(zone)),
    extra: Math.max(ours.length + old.length - replaced.length, 0),
    since,
  };
}

/** Whether the pool is in both a zone that we added and one that it is to replace. */
export function isMidMove(incident: Incident): boolean {
  return (latestMove(incident)?.extra ?? 0) > 0;
}

/** How many zones a move has left the pool above its owner's, in this incident or an earlier one. */
export function zonesTooMany(incident: Incident): number {
  // An autoscaler can use both zones, so a pool that has got its nodes keeps them, as it does after a widening.
  if (incident.view?.autoscaling) return incident.state === 'healed' ? 0 : (latestMove(incident)?.extra ?? 0);
  const { declared = [], current = [] } = deviationOf(incident, 'zones') ?? {};
  return Math.max(current.length - declared.length, 0);
}

/** The zones that a pool in mid-move has too many: those with the fewest nodes, and the old ones while all are empty. */
export function extraZones(incident: Incident, zones: Pick<Group, 'zone' | 'nodes'>[]): string[] {
  const { ours = [], old = [], extra = 0 } = latestMove(incident) ?? {};
  const nodesIn = (zone: string): number =>
    total(
      zones.filter((each) => each.zone === zone),
      'nodes',
    );
  const empty = old.filter((zone) => nodesIn(zone) === 0);
  return [...new Set([...empty, ...ours, ...old])].sort((a, b) => nodesIn(a) - nodesIn(b)).slice(0, extra);
}

/** Our attempt at a move, if it shows that GKE will not let this pool be moved by an update. */
export function refusedMove({ changes }: Incident): Change | undefined {
  return changes.findLast((change) => {
    const { action, state } = change;
    if (action.type !== 'add-zones' && action.type !== 'move') return false;
    return wasUndoneThoughFull(change) || (state === 'refused' && !refusedForZone(change));
  });
}
