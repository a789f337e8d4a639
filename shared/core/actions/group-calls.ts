import type { Cloud } from '../../model/cloud';
import type { GroupRef } from '../../model/gke';
import type { Incident } from '../../model/incident';
import type { Observation } from '../../model/observation';
import { count } from '../text/words';
import { type NodeEffect, required, worded } from './spec';

/** A call that names instances of one group. It goes to Compute Engine, and GKE starts no operation. */
interface GroupCall {
  zone: string;
  names: string[];
  requestId: string;
}

/** A shift stores each zone's target size from after its call, and a restore from before it. */
type CreateCall = GroupCall & ({ targets: Record<string, number> } | { from: Record<string, number> });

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
 * operation only the target sizes show a call that added instances.
 */
function showsInTargets(
  call: CreateCall,
  { changes }: Incident,
  { groups, operations }: Observation,
): boolean {
  const { zone, names } = call;
  const targets =
    'targets' in call ? call.targets : { ...call.from, [zone]: (call.from[zone] ?? 0) + names.length };
  const sentAt = changes.at(-1)?.sentAt ?? Infinity;
  return (
    operations.some(({ startedAt }) => startedAt > sentAt) &&
    Object.entries(targets).every(([each, wanted]) =>
      groups.some((group) => group.zone === each && group.wanted === wanted),
    )
  );
}

const KEEPS_SPEC = { zones: () => null, configChange: () => null, adviceQuotesRefusal: true };

export const CREATES_INSTANCES = {
  ...KEEPS_SPEC,
  nodes: (): NodeEffect => 'keeps',
  async send({ zone, names, requestId }: GroupCall, { compute }: Cloud, seen: Observation): Promise<null> {
    await compute.createInstances(required(groupIn(seen, zone)), names, requestId);
    return null;
  },
  foundBy: {
    hasLanded: async (
      call: CreateCall,
      cloud: Cloud,
      incident: Incident,
      seen: Observation,
    ): Promise<boolean> =>
      showsInTargets(call, incident, seen) || (await listed(call, cloud, seen)).length > 0,
  },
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
  foundBy: {
    hasLanded: async (call: GroupCall, cloud: Cloud, _: Incident, seen: Observation): Promise<boolean> =>
      (await listed(call, cloud, seen)).length < call.names.length,
  },
};
