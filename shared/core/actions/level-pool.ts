import { withNodes } from '../situation/nodes';
import { count, list } from '../text/words';
import { CREATES_INSTANCES, targetsAfter, WITHDRAWS_INSTANCES } from './group-calls';
import { type ActionSpec, type ActionSpecs, worded, type WriteOf } from './spec';

export type LevelCall = WriteOf<'refill' | 'refill-more' | 'withdraw-refill'>;

/** Each zone's target once the call has landed. */
export function sizesAfter(write: LevelCall | WriteOf<'level'>): Record<string, number> {
  if (write.type === 'level')
    return Object.fromEntries(Object.keys(write.from).map((zone) => [zone, write.size]));
  const { type, names } = write;
  return targetsAfter(write, type === 'withdraw-refill' ? -names.length : names.length);
}

/** As in "2 nodes in us-east4-b and 1 node in us-east4-c". */
export function nodesAbove(sizes: Record<string, number>, size: number): string {
  return list(
    Object.entries(sizes).flatMap(([zone, nodes]) =>
      nodes > size ? `${count(nodes - size, 'node')} in ${zone}` : [],
    ),
  );
}

const REFILLS = {
  ...CREATES_INSTANCES,
  remedy: 'restore',
  budget: ['restore'],
  gates: { waives: [] },
  thenWaits: 'restoring',
  groupsAfter: ({ size }, groups) => groups.map((group) => withNodes(group, Math.max(group.wanted, size))),
  words({ from, size }) {
    const missing = Object.entries(from).flatMap(([zone, nodes]) =>
      nodes < size ? `${zone} for ${count(size - nodes, 'node')}` : [],
    );
    const asked = worded(['ask', 'Asking', 'Asked'], `${list(missing)}, to level the pool`);
    return { ...asked, plan: `${asked.plan}, and once those run have GKE drain ${nodesAbove(from, size)}` };
  },
} satisfies ActionSpec<LevelCall>;

/** Gives a shift back: the zones that gave up nodes get them again, and then GKE drains the extra ones. */
export const LEVEL_POOL: ActionSpecs<LevelCall['type'] | 'level'> = {
  refill: { ...REFILLS, footnote: () => 'No node is drained until all of those run.' },
  'refill-more': { ...REFILLS, continues: 'untold' },
  'withdraw-refill': {
    ...WITHDRAWS_INSTANCES,
    remedy: 'restore',
    budget: [],
    gates: { isCleanup: true, blockedBy: ['backoff'] },
    continues: 'untold',
    thenWaits: 'restoring',
  },
  level: {
    remedy: 'restore',
    nodes: () => 'drains',
    // The surplus nodes are billed until this resize is made, so it does not queue behind a ceiling again.
    budget: [],
    gates: { waives: [] },
    continues: 'told',
    adviceQuotesRefusal: true,
    zones: () => null,
    configChange: () => null,
    words: ({ from, size }) =>
      worded(
        ['level', 'Levelling', 'Levelled'],
        `the pool at ${size} in each zone, for which GKE drains ${nodesAbove(from, size)}`,
      ),
    send: ({ size }, { gke }, { incident }) => gke.setSize(incident.target, size),
    foundBy: { operation: 'SET_NODE_POOL_SIZE' },
  },
};
