import { count, list } from '../text/words';
import { CREATES_INSTANCES, WITHDRAWS_INSTANCES } from './group-calls';
import { type ActionSpec, type ActionSpecs, worded, type WriteOf } from './spec';

export type ShiftCall = WriteOf<'shift' | 'shift-more' | 'withdraw' | 'withdraw-added'>;

const ADDS = {
  ...CREATES_INSTANCES,
  remedy: 'shift-nodes',
  thenWaits: 'shifting',
  gates: { waives: ['clusterBusy', 'clusterLock'] },
} satisfies Partial<ActionSpec<ShiftCall>>;

const WITHDRAWS = {
  ...WITHDRAWS_INSTANCES,
  remedy: 'shift-nodes',
  thenWaits: 'shifting',
  budget: [],
  gates: { isCleanup: true, blockedBy: ['backoff'] },
  continues: 'untold',
} satisfies ActionSpec<ShiftCall>;

const ASK: Parameters<typeof worded>[0] = ['ask', 'Asking', 'Asked'];

export const SHIFT_NODES: ActionSpecs<ShiftCall['type']> = {
  shift: {
    ...ADDS,
    budget: ['change'],
    words: ({ plan: { nodes, from, to } }) =>
      worded(ASK, `${list(to)} for ${count(nodes, 'node')} that ${list(from)} cannot give`),
    footnote: () => "The pool's spec and size stay as they are, and no VM is removed.",
  },
  'shift-more': {
    ...ADDS,
    budget: [],
    continues: 'untold',
    words: ({ zone, shortZone }) =>
      worded(ASK, `${zone} for more of the nodes that ${shortZone} cannot give`),
  },
  withdraw: WITHDRAWS,
  'withdraw-added': WITHDRAWS,
};
