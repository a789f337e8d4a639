import { DAY } from '../../shared/model/time';
import { LIFEGUARD_PRINCIPAL, type PoolOptions, USER_AGENTS } from '../../simulator';
import { A, B, REGION, Scene, type SceneOptions, settingsOf, words } from './setting';

const ON = `optIn: [switch-machine]\nmachines: { fallbacks: { n2: [n2d] } }\nzones: { allow: [${A}, ${B}] }`;
const [OWN, OURS] = ['n2-standard-8', 'n2d-standard-8'];

/** Three nodes in each of two zones, which are out of these families. */
function short(families: string[], options: SceneOptions = {}, spec: Partial<PoolOptions> = {}) {
  const scene = new Scene({ policy: ON, ...options });
  for (const family of families) for (const zone of [A, B]) scene.cloud.exhaust(zone, family);
  const pool = scene.createPool({ zones: [A, B], nodes: 3, ...spec });
  const view = () => scene.cloud.pool(pool)!;
  /** The size or the machine type of each of our calls. */
  const calls = () =>
    scene.writes.map(({ body }) => {
      const { machineType, nodeCount = 0 } = body as { machineType?: string; nodeCount?: number };
      return machineType ?? nodeCount;
    });
  const afterCalls = (count: number) =>
    scene.until(() => scene.writes.length >= count && view().status !== 'RECONCILING');
  const failOurs = (status: number, fails: (rpc: string) => boolean) =>
    scene.cloud.intercept(({ principal, rpc }) =>
      principal === LIFEGUARD_PRINCIPAL && fails(rpc) ? { status } : undefined,
    );
  return { scene, pool, view, calls, afterCalls, failOurs };
}

const alarms = (scene: Scene) => scene.replies(words('size-not-restored').split("'")[0]!);

describe.each(settingsOf('machineChangeOfUncreated', 'failedMachineChange'))('under %j', (switches) => {
  it("no node is replaced when the owner's type returns during a switch", async () => {
    const { scene, view, calls } = short(['n2'], { switches });
    await scene.until(() => calls().includes(OURS));

    scene.cloud.restock(B, 'n2');
    await scene.run('1h');

    expect(calls()).toEqual([0, OURS, 3]);
    expect(view()).toMatchObject({ machineType: OURS, runningNodes: 6, initialNodeCount: 3 });
    expect(scene.headline).toMatch(/^\*Healed/);
  });

  it('no node is replaced when our type returns during the switch back', async () => {
    const { scene, view, calls } = short(['n2', 'n2d'], { switches });
    await scene.until(() => calls().includes(OWN));

    scene.cloud.restock(B, 'n2d');
    await scene.run('30m');

    expect(calls()).toEqual([0, OURS, 3, 0, OWN, 3]);
    expect(view()).toMatchObject({ machineType: OWN, nodes: 0, wantedNodes: 6 });
  });

  it('a pool keeps the nodes of a switch that brought only some', async () => {
    const { scene, view } = short(['n2'], { switches });
    scene.cloud.exhaust(B, 'n2d');

    await scene.run('3h');

    expect(view()).toMatchObject({ machineType: OURS, runningNodes: 3, wantedNodes: 6 });
  });
});

it('one approval covers all three calls', async () => {
  const { scene, calls } = short(['n2'], { policy: `${ON}\nmode: approve` });
  await scene.run('40m');
  expect(scene.slack).toContain(`May we switch the pool from ${OWN} to ${OURS}?`);
  expect(calls()).toEqual([]);

  await scene.lifeguard(scene.offered('approve'));
  await scene.run('10m');

  expect(calls()).toEqual([0, OURS, 3]);
});

it.each([
  ['Terraform', USER_AGENTS.terraform, 'ERROR'],
  ['a person', USER_AGENTS.gcloud, expect.not.stringContaining('ERROR')],
])('the status that %s reads 90 seconds after a failed create', async (_, agent, status) => {
  const { scene, view } = short(['n2'], { agent });

  await scene.run('36.5m');

  expect(view().status).toEqual(status);
});

it('a pool at size 0 is not called full, and no untaint is offered for it', async () => {
  const { scene, afterCalls, failOurs } = short(['n2'], { agent: USER_AGENTS.terraform });
  failOurs(503, (rpc) => rpc === 'UpdateNodePool');
  await afterCalls(1);

  await scene.run('8m');

  expect(scene.headline).toMatch(/^\*In progress.*0 of 6 nodes/);
  expect(scene.slack).not.toContain('terraform untaint');
});

describe('a pool that we have set to size 0 gets its size back', () => {
  type Given = ReturnType<typeof short>;

  it.each<[string, (given: Given) => unknown]>([
    ['during a pause', ({ scene }) => scene.lifeguard('pause')],
    ['once it is labelled off', ({ scene, pool }) => scene.owner.setNodeLabels(pool, { lifeguard: 'off' })],
    [
      'when the change of type never gets through',
      ({ failOurs }) => failOurs(503, (rpc) => rpc === 'UpdateNodePool'),
    ],
    ['when the change of type is denied', ({ failOurs }) => failOurs(403, (rpc) => rpc === 'UpdateNodePool')],
    ['when its owner sets a type', ({ scene, pool }) => scene.owner.setMachineType(pool, 'e2-standard-8')],
    [
      'when someone adds one instance to each group',
      ({ scene, pool }) => [A, B].forEach((zone) => scene.owner.createInstances(pool, zone, 1)),
    ],
    [
      'when someone grows each group to that size, which a new zone would not get',
      ({ scene, pool }) => [A, B].forEach((zone) => scene.owner.createInstances(pool, zone, 3)),
    ],
    ['when its incident expires', ({ scene }) => scene.cloud.advanceBy(14 * DAY)],
  ])('%s', async (_, happen) => {
    const given = short(['n2']);
    await given.afterCalls(1);

    await happen(given);
    await given.scene.run('20m');

    expect(given.calls()).toEqual([0, 3]);
    expect(given.view().wantedNodes).toBe(6);
  });

  it('once, though that resize fails for want of addresses', async () => {
    const { scene, view, calls, afterCalls } = short(['n2']);
    await afterCalls(2);
    scene.cloud.exhaustIps(scene.cluster);
    for (const zone of [A, B]) scene.cloud.restock(zone, 'n2');

    await scene.run('4h');

    expect(view().wantedNodes).toBe(6);
    expect(calls()).toEqual([0, OURS, 3, 0, OWN, 3]);
    expect(alarms(scene)).toEqual([]);
  });

  it('when a read fails just as its incident expires', async () => {
    const { scene, view, afterCalls, failOurs } = short(['n2']);
    await afterCalls(1);
    const mend = failOurs(503, (rpc) => rpc === 'GetCluster');
    scene.cloud.advanceBy(14 * DAY);
    await scene.run('5m');

    mend();
    await scene.run('30m');

    expect(view().wantedNodes).toBe(6);
  });

  it('when the reply to our call is lost, and GKE lists no operation before it or after', async () => {
    const { scene, view, calls, afterCalls } = short(['n2', 'n2d']);
    await scene.until(() => calls().length === 3);
    const forget = () =>
      scene.cloud.at(scene.cloud.now() + 1000, () => scene.cloud.forgetOperations(scene.cluster));
    scene.cloud.onOperationEnd(forget);
    const stop = scene.cloud.intercept(({ write }) => (write ? (stop(), 'drop-reply') : undefined));
    await afterCalls(4);

    await scene.run('1h');

    expect(view()).toMatchObject({ machineType: OWN, wantedNodes: 6 });
  });

  it("on its owner's type, when the quota for ours has gone", async () => {
    const { scene, view, calls, afterCalls } = short(['n2'], { switches: { quotaFailure: 'refused' } });
    await afterCalls(2);

    scene.cloud.setQuota('shop', REGION, 'N2D_CPUS', 8);
    await scene.run('20m');

    expect(calls()).toEqual([0, OURS, OWN, 3]);
    expect(view().wantedNodes).toBe(6);
  });

  it.each([0, 1, 5])('unless its owner has set it to %i', async (size) => {
    const { scene, pool, view, calls, afterCalls } = short(['n2']);
    await afterCalls(1);

    scene.owner.resize(pool, size);
    await scene.run('30m');

    expect(calls()).toEqual([0]);
    expect(view().wantedNodes).toBe(2 * size);
    expect(alarms(scene)).toEqual([]);
  });

  it.each<[string, (given: Given) => () => void]>([
    ['is denied', ({ failOurs }) => failOurs(403, (rpc) => rpc === 'SetNodePoolSize')],
    ['keeps failing', ({ failOurs }) => failOurs(503, (rpc) => rpc === 'SetNodePoolSize')],
    ['cannot be read', ({ failOurs }) => failOurs(503, (rpc) => rpc === 'GetCluster')],
    ['is forbidden', ({ scene }) => scene.cloud.addConstraint({ name: 'custom.frozen', denies: () => true })],
  ])('or people are called and we keep trying, when that %s', async (_, obstruct) => {
    const given = short(['n2']);
    const { scene, view } = given;
    await given.afterCalls(2);

    const mend = obstruct(given);
    await scene.run('25m');

    expect(view().wantedNodes).toBe(0);
    expect(scene.headline).toMatch(/^\*Needs you.*0 of 6 nodes[^]*--num-nodes=3/);
    expect(alarms(scene)[0]).toMatchObject({ reply_broadcast: true });

    mend();
    await scene.run('1h');

    expect(view().wantedNodes).toBe(6);
  });
});

describe('an autoscaled pool', () => {
  const autoscaling = { minNodeCount: 0, maxNodeCount: 5 };

  it('is switched in one call, at a moment when it asks for no node', async () => {
    const { scene, pool, view, calls } = short(['n2'], {}, { autoscaling });
    scene.cloud.setDemand(pool, 4);

    await scene.run('2h');

    expect(calls()).toEqual([OURS]);
    expect(scene.writes[0]?.before?.wantedNodes).toBe(0);
    expect(view().runningNodes).toBe(4);
  });

  it('comes with the gcloud command when the switch back is refused', async () => {
    const { scene, pool, view, afterCalls } = short(['n2', 'n2d'], {}, { autoscaling });
    scene.cloud.setDemand(pool, 4);
    await afterCalls(1);
    scene.cloud.addConstraint({ name: 'custom.frozen', denies: () => true });
    scene.cloud.setDemand(pool, 0);

    await scene.run('3h');

    expect(view()).toMatchObject({ machineType: OURS, nodes: 0 });
    expect(scene.headline).toContain(`--machine-type=${OWN}`);
  });

  it('keeps its type for as long as it asks for one', async () => {
    const { scene, pool, calls } = short(['n2'], {}, { autoscaling });
    await scene.run('2h');
    expect(calls()).toEqual([]);
    expect(scene.headline).toContain(words('nodes-requested'));

    scene.cloud.setDemand(pool, 4);
    await scene.run('90m');

    expect(calls()).toEqual([OURS]);
  });
});

it('switches back although two calls to set the size to 0 were lost, with no list of operations to show it', async () => {
  const { scene, view, afterCalls } = short(['n2', 'n2d']);
  await afterCalls(3);
  let lost = 0;
  scene.cloud.intercept(({ rpc }) => {
    if (rpc !== 'SetNodePoolSize' || lost === 2) return undefined;
    lost++;
    scene.cloud.forgetOperations(scene.cluster);
    return 'drop-request';
  });

  await scene.run('2h');

  expect(lost).toBe(2);
  expect(view()).toMatchObject({ machineType: OWN, wantedNodes: 6 });
});
