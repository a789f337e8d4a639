import { sweepHandler } from '../functions/handlers/sweep';
import { DAY, HOUR, MINUTE } from '../shared/model/time';
import { changesIn, clusterOf, type Kind, writesIn } from './changes';
import { deliverEntries } from './entries';
import { breakCalls, breakFunctions, type Reaper } from './faults';
import type { History } from './history';
import { verdictsOn } from './judges';
import type { Evidence } from './judges/evidence';
import { populate } from './organisation';
import { lookIn } from './people/operator';
import { Recorder } from './recorder';
import { type Restore, restoresIn } from './restores';
import { Scene } from './scene';
import { actMeanwhile, partToMeetAgain, runShortAgain } from './second-shortage';

export interface Run {
  scene: Scene;
  /** What the judges found. */
  verdicts: string[];
  /** The verdicts, and each handler that threw. */
  broken: string[];
  /** The kinds of write that we made. */
  kinds: Set<Kind | Restore['kind']>;
}

const STORM = 4 * HOUR;

/** Long enough to outlast the wait for an approval that never comes. */
const LONG_STORM = 5 * HOUR;

/** One pool, with no disturbances: time for its request to fail, and for two repairs. */
const SECOND_STORM = 2 * HOUR;

/** Time for an outage to end, a failing operation to finish, and the tightest ceiling to let every change through. */
const CALM = 3 * HOUR;

/** How often the operator looks in. The sweep runs hourly, which is far less often than when installed. */
const ROUNDS = 20 * MINUTE;

/**
 * Plays one history: hours of trouble and faults, then calm, then the two weeks after which nothing may be open.
 * A second shortage goes through the same again, and the judges sit after each.
 */
export async function run(history: History, reaper?: Reaper): Promise<Run> {
  // Loaded on first use, it would change the order of calls in a process's first history.
  await import('@slack/web-api');
  const scene = new Scene(history);
  const recorder = new Recorder(scene);
  const parts = populate(scene);
  deliverEntries(scene);
  breakCalls(scene);
  breakFunctions(scene, reaper ?? (() => scene.chance(history.faults.crashes / 2)));

  await pass(scene, history.operator.answers === 'approve-once' ? LONG_STORM : STORM);
  const found = verdictsOn(await settle(scene, recorder));

  const { second } = history;
  const part = second && partToMeetAgain(scene, parts, second);
  if (part) {
    const startsAt = scene.start + second.days * DAY;
    idleUntil(scene, (scene.cloud.now() + startsAt) / 2);
    const owner = actMeanwhile(scene, part, second);
    await scene.rig.runFor(HOUR);
    scene.isCalm = true;
    await scene.rig.runFor(HOUR);
    // An installation that stayed up would have a week's tasks run while GKE still lists the owner's operations.
    scene.cloud.advanceBy(7 * DAY);
    await scene.rig.runFor(ROUNDS);
    idleUntil(scene, Math.max(startsAt, scene.cloud.now()));
    recorder.keepSampling();
    runShortAgain(scene, { ...part, owner }, second);
    await pass(scene, SECOND_STORM);
    found.push(...verdictsOn(await settle(scene, recorder)));
  }

  const verdicts = [...new Set(found)];
  const crashes = scene.rig.crashes.map(({ stack_trace }) => `A handler threw: ${stack_trace}`);
  const kinds = new Set(
    [...changesIn(scene, recorder), ...restoresIn(scene, recorder)].map(({ kind }) => kind),
  );
  return { scene, verdicts, broken: [...verdicts, ...crashes], kinds };
}

/** Stops the faults and the trouble, lets the calm and two weeks pass, and gathers all that has happened so far. */
async function settle(scene: Scene, recorder: Recorder): Promise<Evidence> {
  const { cloud } = scene;
  const from = cloud.now();
  scene.isCalm = true;
  for (const relief of scene.reliefs.splice(0)) relief();
  await pass(scene, CALM, () => recorder.sample());
  const calm = { from, until: cloud.now() };
  // Nothing runs in between, as if the installation had been down. Reading for two weeks would only take time.
  for (const leap of [14 * DAY, 2 * DAY]) {
    cloud.advanceBy(leap);
    await pass(scene, 2 * ROUNDS);
  }
  // A restore that the leap has brought forward may have many nodes to replace, or a window to wait for.
  for (let hours = 0; scene.history.restore && hours < 8; hours++) {
    await scene.rig.runFor(HOUR);
    lookIn(scene);
  }
  const changes = changesIn(scene, recorder);
  return {
    ...scene,
    writes: writesIn(scene),
    changes,
    restores: restoresIn(scene, recorder),
    recorder,
    queues: Object.values(scene.rig.queues),
    calm,
  };
}

/** Leaps to a time by which GKE has forgotten its operations and the store's TTL has run. The faults then resume. */
function idleUntil(scene: Scene, time: number): void {
  const { cloud, rig } = scene;
  cloud.advanceTo(time);
  for (const cluster of new Set(cloud.operations().map(({ target }) => clusterOf(target))))
    cloud.forgetOperations(cluster);
  rig.store.dropExpired(cloud.now());
  scene.isCalm = false;
}

async function pass(scene: Scene, ms: number, eachRound?: () => void): Promise<void> {
  const { rig, cloud } = scene;
  const sweep = sweepHandler({ ...rig.parts, scopes: ['organizations/1'], notifyQueue: rig.notifyQueue });
  for (let passed = 0; passed < ms; passed += ROUNDS) {
    await rig.runFor(ROUNDS);
    if (passed % HOUR === 0) rig.enqueue(cloud.now(), sweep);
    lookIn(scene);
    eachRound?.();
  }
  await rig.runFor(MINUTE);
}
