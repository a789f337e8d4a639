import type { Cloud } from '../../model/cloud';
import type { GroupRef } from '../../model/gke';
import type { Incident } from '../../model/incident';
import type { Observation } from '../../model/observation';
import { count } from '../text/words';
import { type NodeEffect, required, worded } from './spec';

/** Each zone's target size. A shift stores those after its call, and a restore those before it. */
type Sizes = Record<string, number>;

/** A call that names instances of one group. It goes to Compute Engine, and GKE starts no operation. */
type GroupCall = { zone: string; names: string[]; requestId: string } & (
  { targets: Sizes } | { from: Sizes }
);

function groupIn({ pool }: Observation, zone: string): GroupRef | undefined {
  return pool?.groups.find((ref) => ref.zone === zone);
}

async function listed({ zone, names }: GroupCall, { compute }: Cloud, seen: Observation): Promise<string[]> {
  const group = groupIn(seen, zone);
  const all = group ? await compute.instanceNames(group) : [];
  return names.filter((name) => all.includes(name));
}

/**
 * An upgrade renames a group's instances, and the rollback of a zone's removal makes the group anew. So after a later
 * operation, the target sizes say more about our call than the names do.
 */
function isFollowedByOperation({ changes }: Incident, { operations }: Observation): boolean {
  const sentAt = changes.at(-1)?.sentAt ?? Infinity;
  return operations.some(({ startedAt }) => startedAt > sentAt);
}

/** The target sizes that the call would leave, if it changes its zone's `by` so many. */
export function targetsAfter(call: GroupCall, by: number): Sizes {
  return 'targets' in call ? call.targets : { ...call.from, [call.zone]: (call.from[call.zone] ?? 0) + by };
}

function showsInTargets(call: GroupCall, by: number, { groups }: Observation): boolean {
  return Object.entries(targetsAfter(call, by)).every(([zone, wanted]) =>
    groups.some((group) => group.zone === zone && group.wanted === wanted),
  );
}

type HasLanded = (call: GroupCall, cloud: Cloud, incident: Incident, seen: Observation) => Promise<boolean>;

const wereCreated: HasLanded = async (call, cloud, incident, seen) =>
  (isFollowedByOperation(incident, seen) && showsInTargets(call, call.names.length, seen)) ||
  (await listed(call, cloud, seen)).length > 0;

const wereWithdrawn: HasLanded = async (call, cloud, incident, seen) =>
  isFollowedByOperation(incident, seen)
    ? showsInTargets(call, -call.names.length, seen)
    : (await listed(call, cloud, seen)).length < call.names.length;

const KEEPS_SPEC = { zones: () => null, configChange: () => null, adviceQuotesRefusal: true };

export const CREATES_INSTANCES = {
  ...KEEPS_SPEC,
  nodes: (): NodeEffect => 'keeps',
  async send({ zone, names, requestId }: GroupCall, { compute }: Cloud, seen: Observation): Promise<null> {
    await compute.createInstances(required(groupIn(seen, zone)), names, requestId);
    return null;
  },
  foundBy: { hasLanded: wereCreated },
};

export const WITHDRAWS_INSTANCES = {
  ...KEEPS_SPEC,
  nodes: ({ zone, names }: GroupCall, { groups }: Observation): NodeEffect =>
    names.every((name) => groups.some((group) => group.zone === zone && group.uncreated.includes(name)))
      ? 'keeps'
      : 'removes',
  words: ({ zone, names }: GroupCall): ReturnType<typeof worded> =>
    worded(
      ['withdraw', 'Withdrawing', 'Withdrew'],
      `the request for ${count(names.length, 'node')} from ${zone}`,
    ),
  async send({ zone, names, requestId }: GroupCall, { compute }: Cloud, seen: Observation): Promise<null> {
    await compute.deleteInstances(required(groupIn(seen, zone)), names, requestId);
    return null;
  },
  foundBy: { hasLanded: wereWithdrawn },
};
