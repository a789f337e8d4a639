import { act, advise, type Decision, wait } from '../../model/decision';
import { HOUR, MINUTE } from '../../model/time';
import { emptyOnOurMachine } from '../incident/displacement';
import { runningOperation } from '../incident/operations';
import { failedRestores, isMidSwitch, owedSize } from '../incident/switch';
import { occupiedZones, total } from '../situation/nodes';
import type { Situation } from '../situation/situation';

/** How long the pool stays at size 0 for a switch, and for a switch back, that has yet to get through. */
const SWITCHED_WITHIN = 10 * MINUTE;
const SWITCHED_BACK_WITHIN = HOUR;

/** The wait after GKE has refused to set the size back. It doubles each time. */
const RESTORED_AGAIN_AFTER = HOUR / 2;

/** The calls after we have set a pool's size to 0. Whatever becomes of the switch, the last sets the size back. */
export function finishSwitch(situation: Situation): Decision | null {
  const { incident, pool, groups, operations, isNextTryBlocked, now } = situation;
  const owed = owedSize(incident);
  if (!owed || !pool) return null;
  if (runningOperation(incident, operations)) return wait('cluster-busy');

  const { emptying, since } = owed;
  const { type, from, to, size } = emptying.action;
  const { machineType } = pool.hardware;
  const isAtZero = total(groups, 'wanted') === 0 && occupiedZones(situation).length === 0;
  const waited = now - emptying.sentAt;
  const isDue = type === 'scale-to-zero' && since.length === 0 && machineType === from;
  if (isDue && isAtZero && !isNextTryBlocked && waited < SWITCHED_WITHIN)
    return act('switch-machine', { type: 'set-machine-type', from, to });

  // The pool stays on a type of ours only if that is the one just chosen, and its nodes can be asked for.
  const own = emptyOnOurMachine(situation)?.own;
  const isWorthTrying = type === 'scale-to-zero' && machineType === to && isMidSwitch(incident);
  const hasTriedBack = since.some(({ action }) => action.type === 'switch-back');
  if (own && isAtZero && !isWorthTrying && !hasTriedBack && waited < SWITCHED_BACK_WITHIN)
    return act('switch-back', { type: 'switch-back', from: machineType, to: own });

  const failures = failedRestores(owed);
  const last = failures.at(-1);
  if (last && now < last.sentAt + RESTORED_AGAIN_AFTER * 2 ** (failures.length - 1))
    return advise('size-not-restored', { names: last.refusal ? [last.refusal.message] : [] });
  return act('size-restored', { type: 'restore-size', size });
}
