import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { inProcess, type Link } from '../harness/link';
import { Rig } from '../harness/rig';
import { parsePolicy } from '../shared/core/policy/parse';
import type { IncidentEvent } from '../shared/model/event';
import { MINUTE } from '../shared/model/time';
import { ApiError, Cloud, LIFEGUARD_PRINCIPAL, type WriteRecord } from '../simulator';
import { Channel } from './channel';
import { type History, policyText } from './history';
import type { Apply } from './people/terraform-owner';

export const CHANNEL = '#platform';

/** What people did that the simulator's ledger does not record. */
export interface UserAction {
  what:
    | 'volume'
    | 'deploy'
    | 'pause'
    | 'keep'
    | 'approve'
    | 'dismiss'
    | 'restore'
    | 'adopt'
    | 'controller'
    | 'left-alone'
    | 'accelerated'
    | 'quota-cut'
    | 'quota-request'
    | 'constraint'
    | 'group-resized'
    | 'nodes-taken'
    | 'entries-repeated'
    | 'untaint';
  /** A cluster, a pool, a disk or a project. */
  on: string;
  at: number;
  until?: number;
}

/** A fault that the history has inflicted on the product. */
export interface Mishap {
  what: 'call-failed' | 'slow-call' | 'killed' | 'slack-outage';
  at: number;
  until: number;
}

/** An event on the installation's topic, and when it was published. */
export type Published = IncidentEvent & { at: number };

/** One history in play: the simulated cloud, the product beside it, and the dice. */
export class Scene {
  readonly cloud: Cloud;
  readonly link: Link;
  readonly rig: Rig;
  readonly start: number;
  readonly userActions: UserAction[] = [];
  readonly mishaps: Mishap[] = [];
  readonly applies: Apply[] = [];
  readonly events: Published[] = [];
  /** A restore sends the same calls as a repair, so the store is asked which it is. That only chooses the judges. */
  readonly restoreCalls: { pool: string; rpc: string; at: number }[] = [];
  readonly channel: Channel;
  /** Each ends one trouble. All are run when the faults stop. */
  readonly reliefs: (() => void)[] = [];
  isCalm = false;
  private readonly dice: ReturnType<typeof xoroshiro128plus>;

  constructor(readonly history: History) {
    this.cloud = new Cloud({ seed: history.seed, switches: history.switches });
    this.link = inProcess(this.cloud);
    this.start = this.cloud.now();
    this.channel = new Channel(this.cloud);
    const policy = parsePolicy(policyText(history, this.start));
    this.rig = new Rig(this.cloud, this.link, {
      policy,
      channel: CHANNEL,
      sink: false,
      together: true,
      checked: history.seed % 4 === 0,
      adapt: (parts) => ({
        ...parts,
        events: {
          publish: (event) => {
            this.events.push({ ...event, at: this.cloud.now() });
            return parts.events.publish(event);
          },
        },
      }),
    });
    this.dice = xoroshiro128plus(history.seed);
    // The generator's first numbers follow a small seed too closely.
    this.dice.jump();
  }

  /** Never true while the faults are stopped. */
  chance(percent: number): boolean {
    return !this.isCalm && percent > 0 && uniformFloat64(this.dice) * 100 < percent;
  }

  oneOf<T>(first: T, ...others: T[]): T {
    return [first, ...others][Math.floor(uniformFloat64(this.dice) * (others.length + 1))] ?? first;
  }

  note(what: UserAction['what'], on: string, until?: number): void {
    this.userActions.push({ what, on, at: this.cloud.now(), until });
  }

  suffer(what: Mishap['what'], lasts = 0): void {
    this.mishaps.push({ what, at: this.cloud.now(), until: this.cloud.now() + lasts });
  }

  /** Has an owner do something a while from now. If GKE is busy, or refuses, they try for most of an hour. */
  attempt(minutes: number, deed: () => unknown, tries = 12): void {
    const now = (): void => {
      try {
        if (!this.isCalm) deed();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (tries > 1) this.attempt(4, deed, tries - 1);
      }
    };
    if (minutes === 0) now();
    else this.cloud.at(this.cloud.now() + minutes * MINUTE, now);
  }

  /** The changes that the cloud accepted from the product, oldest first. */
  get ourWrites(): WriteRecord[] {
    return this.cloud.ledger.writes.filter(({ principal }) => principal === LIFEGUARD_PRINCIPAL);
  }
}
