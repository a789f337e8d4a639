import { type PoolOptions, USER_AGENTS } from '../../simulator';
import { A, B, C, F, Scene, type SceneOptions, settingsOf, words, zonesAskedFor } from './setting';

const EVERY_GKE = settingsOf('swapOrder', 'failedZoneChange', 'addedZoneWaitsForShortZone');
const KEPT = EVERY_GKE.filter(({ failedZoneChange }) => failedZoneChange === 'kept');

const untilOurMoveRuns = (scene: Scene) => scene.until(() => scene.writes.length > 0);
const calls = (scene: Scene) =>
  scene.replies(/^\*Needs you/).filter(({ reply_broadcast }) => reply_broadcast);

describe('a move', () => {
  it.each(KEPT)(
    'adds the new zone, and removes the old one once the new nodes run, under %j',
    async (switches) => {
      const scene = new Scene({ switches });
      const pool = scene.stockout({ zones: [A, B] });

      await scene.run('2h');

      expect(zonesAskedFor(scene)).toEqual([`${A},${C},${B}`, `${C},${B}`]);
      expect(scene.writes[1]!.before?.nodesByZone).toEqual({ [A]: 0, [B]: 2, [C]: 2 });
      expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', nodesByZone: { [B]: 2, [C]: 2 } });
      expect(scene.headline).toMatch(/^\*Healed/);
      expect(scene.slack).not.toContain('and that failed');
    },
  );

  it('is held to the size that the owner asked for while it is in both zones', async () => {
    const scene = new Scene();
    scene.cloud.exhaust(B, 'n2');
    scene.stockout();

    await scene.run('50m');

    expect(scene.headline).toContain('0 of 2 nodes');
  });

  it.each(EVERY_GKE)(
    'keeps the nodes that the old zone gets meanwhile, and removes ours, under %j',
    async (switches) => {
      const scene = new Scene({ switches });
      scene.cloud.exhaust(B, 'n2');
      const pool = scene.stockout();
      await untilOurMoveRuns(scene);

      scene.cloud.restock(A, 'n2');
      await scene.run('6m');
      const { nodeNames } = scene.cloud.pool(pool)!;
      await scene.run('2h');

      expect(nodeNames).toHaveLength(2);
      expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A], runningNodes: 2, nodeNames });
      expect(await scene.shown()).not.toContain('--node-locations');
    },
  );

  it("warns Terraform's owner against an apply from its first call", async () => {
    const scene = new Scene({ agent: USER_AGENTS.terraform, switches: { addedZoneWaitsForShortZone: true } });
    const pool = scene.createPool({ zones: [C] });
    await scene.run('10m');
    scene.cloud.exhaust(A, 'n2');
    scene.owner.setZones(pool, [C, A]);

    await scene.run('45m');

    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [C]: 2, [A]: 0, [B]: 2 });
    expect(scene.headline).toContain(`The next apply can move it back, which deletes any nodes in ${B}`);
  });

  it('needs one approval for both of its calls', async () => {
    const scene = new Scene({ policy: 'mode: approve' });
    const pool = scene.stockout();
    await scene.until(() => scene.slack.includes(`May we move the pool from ${A} to ${B}?`));

    await scene.lifeguard(scene.offered('approve'));
    await scene.run('20m');

    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 2 });
    expect(scene.replies('Approval needed')).toHaveLength(1);
  });

  it('does not remove the old zone during a pause, and does so after it', async () => {
    const scene = new Scene();
    const pool = scene.stockout();
    await untilOurMoveRuns(scene);

    await scene.lifeguard('pause');
    await scene.run('1h');
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A, B], runningNodes: 2 });

    await scene.lifeguard('resume');
    await scene.run('10m');
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 2 });
  });

  it('keeps the old zone for a volume that appears there meanwhile', async () => {
    const scene = new Scene();
    const pool = scene.stockout();
    await untilOurMoveRuns(scene);

    scene.cloud.addDisk({ project: 'shop', zone: A });
    await scene.run('1h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
    expect(scene.headline).toContain('Volumes:');
  });

  it("is finished before another pool's move takes the cluster", async () => {
    const scene = new Scene({ switches: { otherPoolsBlocked: false } });
    scene.cloud.exhaust(B, 'c2');
    const first = scene.stockout();
    await scene.run('1m');
    scene.stockout({ name: 'second', machineType: 'c2-standard-8' });

    await scene.run('45m');

    expect(scene.writes.map(({ resource }) => resource.split('/').at(-1))).toEqual([
      'workers',
      'workers',
      'second',
    ]);
    expect(scene.cloud.pool(first)?.zones).toEqual([B]);
  });

  it('of two zones ends at the right size when one new zone and one old zone fill', async () => {
    const scene = new Scene();
    for (const zone of [B, F]) scene.cloud.exhaust(zone, 'n2');
    const pool = scene.stockout({ zones: [A, B] });
    await untilOurMoveRuns(scene);

    scene.cloud.restock(A, 'n2');
    await scene.run('2h');

    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [A]: 2, [C]: 2 });
  });
});

describe('a pool that gets nodes in both zones', () => {
  async function bothFill(options: SceneOptions = {}) {
    const scene = new Scene(options);
    const pool = scene.stockout();
    await untilOurMoveRuns(scene);
    scene.cloud.restock(A, 'n2');
    await scene.run('1h');
    return { scene, pool };
  }

  it.each(EVERY_GKE)('keeps them all, and people are called with the cost, under %j', async (switches) => {
    const { scene, pool } = await bothFill({ switches, agent: USER_AGENTS.terraform });

    expect(scene.cloud.pool(pool)?.runningNodes).toBe(4);
    expect(calls(scene)).toMatchObject([
      { text: expect.stringContaining('It has 4 nodes where 2 were asked for') },
    ]);
    expect(scene.headline).not.toContain('node_locations =');
  });

  it('is as declared once its owner follows the advice, and may be moved again', async () => {
    const { scene, pool } = await bothFill();
    expect(scene.headline).toContain(`zone in (${B})`);

    scene.owner.setZones(pool, /--node-locations=([\w,-]+)/.exec(scene.headline)![1]!.split(','));
    await scene.run('1h');
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A], runningNodes: 2 });
    expect(scene.headline).toMatch(/^\*(Closed|Recovered)/);

    scene.owner.deletePool(pool);
    await scene.run('10m');
    scene.stockout();
    await scene.run('1h');
    expect(scene.cloud.pool(pool)?.runningNodes).toBe(2);
  });
});

describe('a move into a zone that gives 1 node of 10', () => {
  async function fallsShort(options: SceneOptions = {}) {
    const scene = new Scene({ agent: USER_AGENTS.terraform, ...options });
    scene.cloud.exhaust(B, 'n2', { remaining: 1 });
    const pool = scene.stockout({ nodes: 10 });
    await scene.run('3h');
    return { scene, pool };
  }

  it('keeps both zones, says so, and is not handed to the config', async () => {
    const { scene, pool } = await fallsShort();

    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [A]: 0, [B]: 1 });
    expect(scene.headline).toContain('1 of 10 nodes');
    expect(scene.replies(words('move-fell-short'))).toHaveLength(1);
    expect(scene.headline).toContain('Do not apply');
    expect(scene.headline).not.toMatch(/node_locations|terraform untaint/);
  });

  it.each([...KEPT, { updateBrokenPool: 'refused' as const }])(
    'has all its nodes as soon as its own zone has stock, under %j',
    async (switches) => {
      const { scene, pool } = await fallsShort({ switches });

      scene.cloud.restock(A, 'n2');
      await scene.run('6m');
      expect(scene.cloud.pool(pool)?.runningNodes).toBe(11);

      await scene.run('1h');
      expect(calls(scene).at(-1)?.text).toContain('you pay for 1 node more');
    },
  );

  it('is finished when that zone gives the rest', async () => {
    const { scene, pool } = await fallsShort();

    scene.cloud.restock(B, 'n2');
    await scene.run('1h');

    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 10 });
    expect(scene.headline).toContain(`node_locations = ["${B}"]`);
  });
});

describe('where GKE waits for the short zone too, and then undoes the move', () => {
  const switches = { addedZoneWaitsForShortZone: true, failedZoneChange: 'rolled-back' } as const;

  it('an empty pool is created again in the zone that had the stock', async () => {
    const scene = new Scene({ switches });
    scene.mayLoseNodesTo = 'UpdateNodePool';
    const pool = scene.stockout();

    await scene.run('2h');

    expect(scene.cloud.ledger.losses).toMatchObject([{ isRollback: true }, { isRollback: true }]);
    expect(scene.slack).toContain('GKE undid it, which removed the 2 nodes');
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 2 });
  });

  it('a pool with nodes is not moved a second time', async () => {
    const scene = new Scene({ switches });
    scene.mayLoseNodesTo = 'UpdateNodePool';
    const pool = scene.stockout({ zones: [A, B] });

    await scene.run('4h');

    expect(scene.changes).toEqual(['UpdateNodePool']);
    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [A]: 0, [B]: 2 });
    expect(scene.headline).toContain(words('move-rolled-back'));
  });
});

describe('when GKE refuses to remove the empty zone, and our zone is full,', () => {
  const autoscaling = { minNodeCount: 0, maxNodeCount: 8 };

  async function refused(pool: Partial<PoolOptions>, isAutoscalerAtWork = true) {
    const scene = new Scene({ policy: `zones: { allow: [${A}, ${B}] }`, agent: USER_AGENTS.terraform });
    const name = scene.stockout(pool);
    if (pool.autoscaling && isAutoscalerAtWork) scene.cloud.setDemand(name, 2);
    await scene.until(() => scene.writes.length > 0);
    scene.cloud.intercept(({ rpc }) => (rpc === 'UpdateNodePool' ? { status: 400 } : undefined));
    await scene.run('2h');
    expect(scene.cloud.pool(name)).toMatchObject({ zones: [A, B], runningNodes: 2 });
    return scene;
  }

  it('an autoscaled pool is healed with both zones, which its config is given', async () => {
    const scene = await refused({ autoscaling });

    expect(scene.headline).toMatch(/^\*Healed/);
    expect(await scene.shown()).toContain(`node_locations = ["${A}", "${B}"]`);
    expect(scene.everSaid).not.toContain(words('zone-not-removed'));
  });

  it.each([
    ['of fixed size', {}, true],
    ['with a minimum in each zone', { autoscaling: { ...autoscaling, minNodeCount: 2 } }, true],
    ['whose empty zone still asks for nodes', { autoscaling }, false],
  ])(
    'people are called for a pool %s, which would end above its size',
    async (_, pool, isAutoscalerAtWork) => {
      const scene = await refused(pool, isAutoscalerAtWork);

      expect(scene.headline).toContain(words('zone-not-removed'));
    },
  );
});

it.each(settingsOf('swapOrder'))(
  "calls a pool healed that we moved after its owner's swap of zones failed, under %j",
  async (switches) => {
    const pools = [{ name: 'workers', machineType: 'n2-standard-8', zones: [A], nodes: 2 }];
    const scene = new Scene({ switches: { ...switches, failedZoneChange: 'kept' }, cluster: { pools } });
    await scene.run('1h');
    scene.cloud.exhaust(B, 'n2');
    scene.owner.setZones(`${scene.cluster}/nodePools/workers`, [B]);

    await scene.run('2h');

    expect(scene.headline).toMatch(/^\*Healed[^]*2 of 2 nodes run/);
  },
);

it('does not move a pool again whose owner has put back the zone that we removed, though we had told of a surplus', async () => {
  const scene = new Scene({
    switches: { failedZoneChange: 'kept', swapOrder: 'remove-first', groupChangesLogged: false },
  });
  scene.cloud.exhaust(B, 'n2');
  const pool = scene.stockout({ zones: [A, B] });
  await scene.until(() => scene.writes.length > 0);
  scene.cloud.restock(A, 'n2');
  await scene.run('30m');
  expect(scene.headline).toContain('you pay for 2 nodes more');
  const calls = scene.writes.length;

  scene.owner.setZones(pool, [A, B]);
  await scene.run('2h');

  expect(scene.changes.slice(calls)).toEqual([]);
  expect(scene.headline).toContain(words('owner-reverted'));
});
