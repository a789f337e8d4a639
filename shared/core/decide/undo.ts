import type { Decision, DecisionOrNeed } from '../../model/decision';
import { reasonRow } from '../../model/reasons';
import { HOUR, MINUTE } from '../../model/time';
import { emptyOnOurMachine } from '../incident/displacement';
import { runningOperation } from '../incident/operations';
import { owedSize } from '../incident/switch';
import type { PoolSituation, Situation } from '../situation/situation';
import { firstAnswer } from './playbook';

/** How long a pool that is empty on a machine type of ours waits for someone to approve the next. */
const AWAITS_APPROVAL_FOR = 2 * HOUR;

/** How long such a pool waits for the reads that its next switch needs. */
const AWAITS_LOOKUPS_FOR = 10 * MINUTE;

/**
 * A pool that we have left on a machine type with no node would miss the stock that returns to its own.
 * So unless a further try is moments away, each remedy is asked for its way back.
 */
export function orUndo(situation: PoolSituation, next: DecisionOrNeed): DecisionOrNeed {
  const { incident, operations, lookupsHaveEnded } = situation;
  if (next.type === 'reserve' || (next.type === 'need' && !lookupsHaveEnded)) return next;
  if (runningOperation(incident, operations)) return next;
  if (next.type === 'wait' && reasonRow(next.reason).delaysUndo) return next;
  return firstAnswer((remedy) => remedy.undo?.(situation, next)) ?? next;
}

/** Whether the next switch of machine type is blocked for so long that the pool should go back to its own type. */
export function endsSwitches(situation: Situation, { reason }: Decision): boolean {
  if (reasonRow(reason).delaysUndo) return false;
  if (owedSize(situation.incident)) return true;
  const since = emptyOnOurMachine(situation)?.since;
  if (since === undefined) return false;
  return reason !== 'awaiting-approval' || situation.now >= since + AWAITS_APPROVAL_FOR;
}

/** Whether a failed lookup means that the pool should go back to its own machine type, which needs fewer lookups. */
export function endsLookups(situation: Situation): boolean {
  const { incident, lookupsHaveEnded, now } = situation;
  const since = emptyOnOurMachine(situation)?.since;
  if (since === undefined || lookupsHaveEnded) return false;
  return now >= since + (incident.proposal ? AWAITS_APPROVAL_FOR : AWAITS_LOOKUPS_FOR);
}

/** Has the pool read again at the moment that its wait for an approval ends. */
export function untilSwitchBack(situation: Situation, blocked: Decision): Decision {
  const since = emptyOnOurMachine(situation)?.since;
  if (since === undefined || blocked.type !== 'wait' || blocked.reason !== 'awaiting-approval')
    return blocked;
  return { ...blocked, until: Math.min(blocked.until ?? Infinity, since + AWAITS_APPROVAL_FOR) };
}
