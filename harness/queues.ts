import { MINUTE, SECOND } from '../shared/model/time';

export type Job = () => Promise<void>;

export interface Timer {
  now(): number;
  /** Runs the job at that time. It must not throw. */
  at(time: number, job: Job): void;
}

/** The gap between attempts starts at `first` and doubles up to `longest`. `attempts` counts the first one too. */
export interface RetryPolicy {
  first: number;
  longest: number;
  attempts: number;
}

/** The retry settings of the Terraform module's queues and subscriptions. */
export const RETRIES = {
  tasks: { first: 5 * SECOND, longest: 5 * MINUTE, attempts: 20 },
  intake: { first: 10 * SECOND, longest: 10 * MINUTE, attempts: 20 },
  notify: { first: 10 * SECOND, longest: 2 * MINUTE, attempts: 100 },
} satisfies Record<string, RetryPolicy>;

/**
 * Pub/Sub's pause between pushes after refusals. Google gives these bounds. That each refusal doubles it and each
 * acknowledgement halves it is assumed.
 */
const SLOWDOWN = { least: 100, most: MINUTE };

/** A Cloud Tasks queue: it retries with back-off, and then drops the task. */
export class TaskQueue {
  attempts = 0;
  /** How many jobs ran out of attempts. For a subscription, these are its dead letters. */
  givenUp = 0;
  private readonly waiting = new Set<{ at: number }>();

  constructor(
    protected readonly timer: Timer,
    private readonly policy: RetryPolicy,
  ) {}

  add(at: number, job: Job, attempt = 1): void {
    const task = { at };
    this.waiting.add(task);
    this.timer.at(at, () => {
      this.waiting.delete(task);
      return this.dispatch(() => this.run(job, attempt));
    });
  }

  hasTaskBefore(time: number): boolean {
    return [...this.waiting].some(({ at }) => at < time);
  }

  protected async dispatch(run: () => Promise<boolean>): Promise<void> {
    await run();
  }

  private async run(job: Job, attempt: number): Promise<boolean> {
    const { first, longest, attempts } = this.policy;
    this.attempts++;
    try {
      await job();
      return true;
    } catch {
      if (attempt >= attempts) this.givenUp++;
      else this.add(this.timer.now() + Math.min(first * 2 ** (attempt - 1), longest), job, attempt + 1);
      return false;
    }
  }
}

/** A push subscription. Refusals also slow all its other messages. */
export class PushSubscription extends TaskQueue {
  private pause = 0;
  private readonly held: (() => Promise<boolean>)[] = [];

  protected override async dispatch(run: () => Promise<boolean>): Promise<void> {
    if (this.pause === 0 && this.held.length === 0) return this.push(run);
    if (this.held.push(run) === 1) this.releaseNext();
  }

  private releaseNext(): void {
    this.timer.at(this.timer.now() + this.pause, async () => {
      const [next] = this.held;
      if (next) await this.push(next);
      this.held.shift();
      if (this.held.length > 0) this.releaseNext();
    });
  }

  private async push(run: () => Promise<boolean>): Promise<void> {
    if (await run()) this.pause = this.pause > SLOWDOWN.least ? Math.floor(this.pause / 2) : 0;
    else this.pause = Math.min(Math.max(this.pause * 2, SLOWDOWN.least), SLOWDOWN.most);
  }
}
