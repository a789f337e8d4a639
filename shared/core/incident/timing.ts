import type { Settings } from '../../model/settings';
import { DAY, MINUTE, SECOND } from '../../model/time';

export const EXPIRES_AFTER = 14 * DAY;

/** How long a call whose reply was lost is given to show up, before we believe that it never arrived. */
export function lostReplyGrace({ waits }: Settings): number {
  return Math.max(4 * waits.poll, 5 * SECOND);
}

/** Covers the difference between GKE's and Compute Engine's clocks, and the time that a log entry takes to arrive. */
export const LOG_MARGIN = 2 * MINUTE;

/** GKE's and Compute Engine's clocks may differ by this much. */
export const SKEW = MINUTE;
