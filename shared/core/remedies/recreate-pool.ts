import { act, advise, type DecisionOrNeed } from '../../model/decision';
import type { Change } from '../../model/incident';
import { objectionTo, ownCreateFailed } from '../gates/deletion-conditions';
import { refusedForState } from '../incident/changes';
import { refusedMove } from '../incident/move';
import { replacementOf } from '../incident/operations';
import { owedPool } from '../incident/state';
import type { PoolSituation, Situation } from '../situation/situation';
import { mayReserve, reservedMove } from './hold-capacity';
import { blindMove } from './move-zones';
import { type Plan, readyPlan } from './plan-move';
import type { Remedy } from './remedy';

/** Makes a move that GKE refused by deleting the pool and creating it again, if it never had anything to lose. */
export const recreatePool: Remedy = {
  name: 'recreate-pool',
  propose(situation) {
    const refused = refusedMove(situation.incident);
    const plan = refused && readyPlan(situation);
    return refused && plan?.type === 'plan' ? recreate(situation, plan, refused) : null;
  },
  resume: createAgain,
};

/** The second half of a recreate: creates the pool once our delete has finished. */
function createAgain({ incident, cluster, pool, operations }: Situation): DecisionOrNeed | null {
  const owed = owedPool(incident);
  if (!owed || pool || !cluster || cluster.id !== incident.baseline?.clusterId) return null;
  if (replacementOf(incident, operations) !== undefined) return null;

  const { zones, formerZones, attempts } = owed;
  const refusal = attempts.at(-1)?.refusal;
  if (!refusal) return act('recreate-pool', { type: 'recreate', to: zones });
  // What refuses the new zones, such as an organisation policy, has let the pool be created in its former ones.
  if (attempts.length === 1) return act('recreate-pool', { type: 'recreate', to: formerZones });
  return advise('recreate-failed', { names: [refusal.message] });
}

function recreate(situation: PoolSituation, plan: Plan, refused: Change): DecisionOrNeed {
  const constraints = (refused.causes ?? []).flatMap(({ constraint }) => constraint ?? []);
  if (constraints.length > 0) return advise('org-policy-refused', { names: constraints });
  const names = refused.refusal ? [refused.refusal.message] : [];
  const reason = refused.refusal ? 'update-refused' : 'move-rolled-back';
  if ((refused.refusal && !refusedForState(refused)) || !ownCreateFailed(situation))
    return advise(reason, { names });

  const { zones } = situation.pool;
  const objection = objectionTo(situation, { type: 'delete-to-recreate', from: zones, to: zones });
  if (objection && 'lookup' in objection) return objection;
  if (objection?.reason === 'cannot-recreate') return advise('cannot-recreate', { names: objection.names });
  if (objection) return advise(reason, { names: objection.names ?? names, secondReason: objection.reason });

  const move = (mayReserve(situation) ? reservedMove(situation, plan) : null) ?? blindMove(situation, plan);
  if (move.type !== 'act' || move.action.type !== 'move') return move;
  return {
    ...move,
    reason: 'recreate-pool',
    action: { ...move.action, type: 'delete-to-recreate' },
    evidence: [
      'its own create failed',
      'it has no node',
      refused.refusal ? 'GKE refused to update it' : 'GKE undid our update of it',
      'we may create it again',
    ],
  };
}
