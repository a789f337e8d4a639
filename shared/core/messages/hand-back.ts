import type { Action } from '../../model/action';
import type { Incident } from '../../model/incident';
import type { Owner } from '../../model/owner';
import { specOf, zoneChange } from '../actions';
import { zoneDiff } from '../actions/spec';
import { deviationOf, deviationsOf, isSameZones } from '../incident/deviations';
import { extraZones, isMidMove, zonesTooMany } from '../incident/move';
import { isSamePool } from '../incident/state';
import { total } from '../situation/nodes';
import { block, code, command, count, inert, list, sentences } from '../text/words';
import { areChosenZonesFilled, isChosenMachineProven } from './config-change';
import { limitFlags, resizePool, setZones, updatePool } from './gcloud';
import { describeDeviation, isGivenBackByItself, lacksNodes, whatHappensNext } from './restore';
import { FIX } from './taint';
import { arrayOf } from './terraform-lines';
import { configChange } from './tool-config';

/** After this many stockouts in 30 days, the owner is told of a lasting fix. */
const KEEPS_RUNNING_SHORT = 3;

const CONTROLLER_FIELDS: Partial<Record<Owner, [kind: string, field: string]>> = {
  'config-connector': ['ContainerNodePool', 'spec.nodeLocations'],
  crossplane: ['NodePool', 'spec.forProvider.nodeLocations'],
  'cluster-api': ['GCPManagedMachinePool', 'spec.nodeLocations'],
};

/** A `brief` summary leaves out the gcloud commands that undo a repair, where `lifeguard restore` can do that. */
export type Length = 'brief' | 'full';

/** What is left for the owner to do, a paragraph each. */
export function handBack(incident: Incident, length: Length = 'full'): string[] {
  const next = whatHappensNext(incident);
  const isByHand = length === 'full' || needsWayBackByHand(incident, next !== '');
  const lasting =
    (incident.shortages ?? 0) >= KEEPS_RUNNING_SHORT &&
    `This pool has met ${incident.shortages} stockouts in 30 days. The lasting fix is a reservation, or a ComputeClass that falls back to other machine families: https://cloud.google.com/kubernetes-engine/docs/concepts/about-custom-compute-classes`;
  return [
    configChange(incident),
    ...(isByHand ? [wayBack(incident), machineWayBack(incident)] : [earlierChanges(incident)]),
    unevenZones(incident, next !== ''),
    next,
    lasting,
  ].filter((text): text is string => Boolean(text));
}

/**
 * `lifeguard restore` refuses a pool that lacks nodes, and may be refused as our last call or our move back was. A
 * widening that brings no node we undo ourselves, at the incident's end.
 */
function needsWayBackByHand(incident: Incident, isRestoreOffered: boolean): boolean {
  const lastCalls = [
    incident.changes.at(-1),
    incident.changes.findLast(({ action }) => action.type === 'move-back'),
  ];
  if (zonesTooMany(incident) > 0 || lastCalls.some((call) => call?.state === 'refused')) return true;
  const isOnlyWidened = incident.changes.every(({ action }) => specOf(action).remedy === 'widen-autoscaled');
  if (incident.closedAt === null && incident.changes.length > 0 && isOnlyWidened) return false;
  return !isRestoreOffered || lacksNodes(incident);
}

/** The changes of spec that still stand from an earlier incident. This one's own are in "what we did". */
function earlierChanges(incident: Incident): string {
  return sentences(
    ...deviationsOf(incident)
      .filter(({ field, since }) => field !== 'sizes' && since < incident.openedAt)
      .map(describeDeviation),
  );
}

export function controllerChange({ owner, target }: Incident, plan: Action): string {
  const [kind, field] = CONTROLLER_FIELDS[owner] ?? [];
  const change = zoneChange(plan);
  if (!kind || !change) return '';
  const { to, left } = change;
  return sentences(
    `In its \`${kind}\`, set \`${field}: ${arrayOf(to)}\`.`,
    owner === 'cluster-api' &&
      `Cluster API does not update a pool that is in error, so then make the move yourself. It deletes any node that has since come up in ${list(left)}:${block(setZones(target, to))}`,
  );
}

function wayBack(incident: Incident): string {
  const { owner, target } = incident;
  const zones = deviationOf(incident, 'zones');
  const limits = deviationOf(incident, 'autoscaling')?.declared;
  // In mid-move the zones are about to change again, or the advice says which to remove.
  const isSaidElsewhere =
    isMidMove(incident) && (incident.state === 'open' || incident.reason === 'pool-surplus');
  if (!isSamePool(incident) || (!zones && !limits) || isSaidElsewhere) return '';
  const isTemporary = deviationsOf(incident).every(({ field }) => isGivenBackByItself(incident, field));
  if (isTemporary)
    return sentences(
      ...[zones, deviationOf(incident, 'autoscaling')].map((each) => each && describeDeviation(each)),
    );
  const { entered: added, left } = zoneDiff({ from: zones?.declared ?? [], to: zones?.current ?? [] });
  // One call would delete our zone's nodes even if the pool's own zone is still out.
  const addsFirst =
    left.length > 0 && incident.view?.zones.some(({ zone, nodes }) => nodes > 0 && added.includes(zone));
  const zoneSteps = zones && [...(addsFirst ? [[...zones.declared, ...added]] : []), zones.declared];
  const lines = [
    ...(zoneSteps ? [zoneSteps.map((step) => setZones(target, step)).join(' && ')] : []),
    ...(limits ? [updatePool(target, '--enable-autoscaling', ...limitFlags(limits))] : []),
  ];
  const isInConfig =
    (owner === 'terraform' || owner === 'pulumi') && (limits || areChosenZonesFilled(incident));
  return sentences(
    zones && `Its zones were ${list(zones.declared)}, and are now ${list(zones.current)}.`,
    zones && costOfExtraZones(incident, zones.declared.length),
    `To ${left.length === 0 ? 'narrow it again' : 'move it back'}${added.length > 0 ? `, which deletes the nodes in ${list(added)}` : ''}:${block(...lines)}`,
    isInConfig && 'If you do, put its config back as well.',
    addsFirst && `If ${list(left)} still has no stock, the first command fails and no node is deleted.`,
  );
}

/** No one watches the pool once its thread has ended, so the thread says what a move that was not finished can cost. */
function costOfExtraZones(incident: Incident, asked: number): string {
  const { view, reason } = incident;
  const extra = zonesTooMany(incident);
  if (!view || extra === 0 || reason === 'move-fell-short') return '';
  if (view.autoscaling)
    return incident.closedAt === null
      ? ''
      : `Our move was not finished, so its autoscaler can use ${count(extra, 'zone')} more.`;
  const surplus = total(view.zones, 'nodes') - asked * Math.max(...view.zones.map(({ wanted }) => wanted));
  return surplus > 0
    ? `Our move was not finished, so you pay for ${count(surplus, 'node')} more than its own zones would have.`
    : 'Our move was not finished, so the pool ends above its size if every zone gets stock.';
}

function machineWayBack(incident: Incident): string {
  const own = deviationOf(incident, 'machineType')?.declared;
  if (!own || !isSamePool(incident)) return '';
  if (isGivenBackByItself(incident, 'machineType')) return `Its machine type was ${inert(own)}.`;
  return `Its machine type was ${inert(own)}. To switch it back${isChosenMachineProven(incident) ? ', which recreates every node and needs stock of that type' : ''}:${block(updatePool(incident.target, `--machine-type=${own}`))}`;
}

/** What a shift leaves the owner to know: where the nodes are, and that a resize would remove some. */
function unevenZones(incident: Incident, isRestoreOffered: boolean): string {
  const { view, target } = incident;
  const size = deviationOf(incident, 'sizes')?.declared;
  if (!view || size === undefined || !isSamePool(incident)) return '';
  const { zones } = view;

  const most = Math.max(size, ...zones.map(({ nodes }) => nodes));
  const fuller = zones.filter(({ nodes }) => nodes > size).map(({ zone }) => zone);
  if (fuller.length === 0) return '';
  const isLeftToOwner = !isGivenBackByItself(incident, 'sizes');
  return sentences(
    `The nodes are spread unevenly: ${list(zones.map(({ zone, nodes }) => `${nodes} in ${inert(zone)}`))}.`,
    `A resize to fewer than ${most} per zone removes running nodes from ${list(fuller)}.`,
    isLeftToOwner &&
      isRestoreOffered &&
      '`lifeguard restore` is the safest way to level them, since it drains no node until the missing ones run.',
    // The count in a config may be `initial_node_count`, a change of which replaces the pool.
    isLeftToOwner &&
      `Once stock is back, this levels the zones with no change of config. It drains the extra nodes while the new ones start:${block(resizePool(target, size))}`,
  );
}

/** What a move has left above the pool's size, and how to end it. Null while it has no more nodes than were asked for. */
export function describeSurplus(incident: Incident): string | null {
  const { view, target, owner } = incident;
  const zones = view?.zones ?? [];
  const [nodes, asked] = [total(zones, 'nodes'), total(zones, 'wanted')];
  if (nodes <= asked) return null;
  const extra = extraZones(incident, zones);
  const kept = zones.map(({ zone }) => zone).filter((zone) => !extra.includes(zone));
  const selector = `cloud.google.com/gke-nodepool=${target.pool},topology.kubernetes.io/zone in (${extra.join(',')})`;
  const drain = command('kubectl', 'drain', '--ignore-daemonsets', '--selector', selector);
  const isAsDeclared = isSameZones(kept, deviationOf(incident, 'zones')?.declared ?? []);
  return sentences(
    `It has ${nodes} nodes where ${asked} ${asked === 1 ? 'was' : 'were'} asked for, so you pay for ${count(nodes - asked, 'node')} more.`,
    `To end that, drain the nodes in ${list(extra)} and remove them:${block(drain, setZones(target, kept))}`,
    view?.status === 'ERROR' &&
      'If GKE refuses that because the status is ERROR, create a new pool of the right size and delete this one.',
    owner !== 'unknown' && !isAsDeclared && `Then set its zones in the config to ${list(kept)}.`,
  );
}

/**
 * The notice that the tool's next run would destroy nodes. A reply cannot be taken back, so for Terraform it has no
 * `terraform untaint`, which could later do harm. The thread's first message has that for as long as it is safe.
 */
export function beforeNextRun(incident: Incident): string {
  return incident.owner === 'terraform'
    ? `The pool has its nodes, but Terraform's next apply would destroy running ones. First run ${code(FIX)} in the configuration's folder.`
    : configChange(incident);
}
