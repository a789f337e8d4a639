import sinon from 'sinon';
import { type PoolOptions, USER_AGENTS } from '../../simulator';
import { A, B, C, F, NO_SPARE_ZONE, REGION, Scene, words, zonesEntered } from './setting';

describe('a move that is still unfinished when its thread ends', () => {
  /** Zone b gives one node of two, so the pool keeps zone a as well. */
  async function unfinished(options: Partial<PoolOptions> = {}) {
    const scene = new Scene({ policy: `zones: { allow: [${A}, ${B}] }`, agent: USER_AGENTS.terraform });
    scene.cloud.exhaust(B, 'n2', { remaining: 1 });
    const pool = scene.stockout(options);
    await scene.run('2h');
    return { scene, pool };
  }

  async function expire(scene: Scene) {
    scene.cloud.advanceBy(14 * 24 * 3_600_000);
    await scene.run('2h');
    expect(scene.headline).toMatch(/^\*Expired/);
  }

  it('warns that the pool can end above its size', async () => {
    const { scene } = await unfinished();

    await expire(scene);

    expect(scene.headline).toContain('the pool ends above its size if every zone gets stock');
    expect(scene.headline).toContain(`--node-locations=${A}\n`);
  });

  it('says of an autoscaled pool that it has a zone too many', async () => {
    const { scene } = await unfinished({ autoscaling: { minNodeCount: 2, maxNodeCount: 8 } });

    await expire(scene);

    expect(scene.headline).toContain('Our move was not finished, so its autoscaler can use 1 zone more.');
  });

  it('counts a stopped node of our zone as a surplus once its own zone is full', async () => {
    const { scene, pool } = await unfinished();
    scene.cloud.stopNode(pool);
    scene.cloud.restock(A, 'n2');

    await scene.run('1h');

    expect(scene.headline).toContain('you pay for 1 node more');
    expect(scene.headline).toContain(`--node-locations=${A}\n`);
  });

  it('goes on saying what a surplus costs', async () => {
    const { scene } = await unfinished();
    scene.cloud.restock(A, 'n2');
    await scene.run('1h');

    await expire(scene);

    expect(scene.headline).toContain('you pay for 1 node more');
  });

  it('does not have a later thread put both zones in the config', async () => {
    const { scene, pool } = await unfinished();
    scene.cloud.restock(A, 'n2');
    await expire(scene);
    await scene.run('2d');

    scene.owner.resize(pool, 3);
    await scene.run('10m');
    scene.cloud.restock(B, 'n2');
    await scene.run('1h');

    expect(scene.headline).toContain('The resize by');
    expect(scene.headline).toContain('you pay for 3 nodes more');
    expect(scene.headline).not.toContain('node_locations =');
  });
});

it('removes another empty, short zone when the one that ours was to replace gets its nodes', async () => {
  const scene = new Scene({ policy: `zones: { allow: [${A}, ${B}, ${C}] }` });
  scene.cloud.exhaust(B, 'n2');
  const pool = scene.stockout({ zones: [A, B] });
  await scene.until(() => scene.slack.includes(`Moving the pool from ${A} to ${C}`));

  scene.cloud.restock(A, 'n2');
  await scene.run('1h');
  scene.cloud.restock(B, 'n2');
  await scene.run('1h');

  expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A, C], runningNodes: 4 });
  expect(scene.headline).toMatch(/^\*Healed/);
});

it("does not credit a step from before the owner's latest failure with clearing the status", async () => {
  const scene = new Scene({ policy: NO_SPARE_ZONE, switches: { staleStatusClearedBy: 'nothing' } });
  const pool = await scene.stalePool();
  await scene.until(() => scene.slack.includes(words('status-cosmetic')));
  scene.cloud.exhaust(A, 'n2');
  scene.owner.resize(pool, 3);
  await scene.run('40m');

  scene.cloud.restock(A, 'n2');
  scene.owner.setZones(pool, [B]);
  await scene.run('1h');

  expect(scene.cloud.pool(pool)?.status).toBe('RUNNING');
  expect(scene.headline).toMatch(/^\*Closed/);
});

describe('the move of an autoscaled pool', () => {
  function autoscaled() {
    const scene = new Scene({ agent: USER_AGENTS.terraform });
    const pool = scene.stockout({ autoscaling: { minNodeCount: 0, maxNodeCount: 8 } });
    scene.cloud.setDemand(pool, 2);
    return { scene, pool };
  }

  it('removes the old zone although the autoscaler has stopped asking it for nodes', async () => {
    const { scene, pool } = autoscaled();

    await scene.run('2h');

    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 2 });
    expect(scene.headline).toContain(`node_locations = ["${B}"]`);
  });

  it('hands back both zones, and offers the untaint, when both have given nodes', async () => {
    const { scene, pool } = autoscaled();
    await scene.until(() => scene.writes.length > 0);
    scene.cloud.restock(A, 'n2');
    scene.cloud.autoscale(pool, A, 1);

    await scene.run('2h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
    expect(scene.headline).toContain(`node_locations = ["${A}", "${B}"]`);
    expect(scene.headline).toContain('terraform untaint');
  });
});

it.each([
  ['ERROR', 1],
  ['RUNNING_WITH_ERROR', 0],
] as const)('gives a second way to end the surplus only of a pool in ERROR: %s', async (status, replies) => {
  const scene = new Scene({
    policy: `zones: { allow: [${A}, ${B}] }`,
    switches: {
      emptyPoolStatus: 'RUNNING_WITH_ERROR',
      partialPoolStatus: status,
      updateBrokenPool: 'refused',
    },
  });
  scene.cloud.exhaust(B, 'n2', { remaining: 1 });
  scene.stockout();
  await scene.run('2h');

  scene.cloud.restock(A, 'n2');
  await scene.run('1h');

  expect(scene.replies('you pay for 1 node more')).toHaveLength(1);
  expect(scene.replies('create a new pool of the right size')).toHaveLength(replies);
});

it('sees no revert when the owner creates the pool in the zones that we were taking it back to', async () => {
  const scene = new Scene({ switches: { updateBrokenPool: 'refused' } });
  for (const zone of [B, C, F]) scene.cloud.exhaust(zone, 'n2');
  const pool = scene.stockout();
  await scene.until(() => scene.changes.filter((rpc) => rpc === 'DeleteNodePool').length === 2);
  const stop = scene.cloud.onOperationEnd(() => {
    stop();
    scene.createPool();
  });

  await scene.run('1h');

  expect(scene.cloud.operations(pool).at(-1)).toMatchObject({ principal: 'deployer@example.com' });
  expect(scene.headline).toMatch(/^\*Needs you/);
  expect(scene.slack).not.toContain(words('owner-reverted'));
});

it("calls people to a surplus although the pool has had the day's messages in the channel", async () => {
  const scene = new Scene({ policy: `zones: { allow: [${A}, ${B}] }` });
  scene.cloud.exhaust(B, 'n2', { remaining: 1 });
  scene.cloud.exhaust(A, 'n2');
  for (let tries = 0; tries < 5; tries++) {
    const pool = scene.createPool();
    await scene.run('10m');
    scene.cloud.advanceBy(26 * 60_000);
    scene.owner.deletePool(pool);
    await scene.run('5m');
  }
  scene.createPool();
  await scene.run('2h');

  scene.cloud.restock(A, 'n2');
  await scene.run('1h');

  expect(scene.replies(words('move-fell-short'))).toMatchObject([{ reply_broadcast: false }]);
  expect(scene.replies('you pay for')).toMatchObject([{ reply_broadcast: true }]);
});

it('warns against an apply when its thread ends on a tainted pool that may fill later', async () => {
  const scene = new Scene({ policy: `zones: { allow: [${A}] }`, agent: USER_AGENTS.terraform });
  scene.stockout();
  await scene.run('40m');
  expect(scene.headline).toContain('Do not untaint');
  expect(scene.headline).not.toContain('Do not apply');

  scene.owner.resize(`${scene.cluster}/nodePools/workers`, 0);
  await scene.run('1h');

  expect(scene.headline).toMatch(/^\*Closed/);
  expect(scene.headline).toContain('Do not apply either if it has got nodes since');
});

it.each([
  ['keeps', B, true],
  ['has left', C, false],
])(
  'takes back an untaint, and hands back our zone only while it stands: the owner %s it',
  async (_, zone, isHandedBack) => {
    const scene = new Scene({ agent: USER_AGENTS.terraform });
    const pool = scene.stockout();
    await scene.run('1h');
    if (zone !== B) scene.owner.setZones(pool, [zone]);
    await scene.run('1h');
    scene.cloud.exhaust(zone, 'n2');

    scene.owner.resize(pool, 4);
    await scene.run('1h');

    expect(scene.threads[0]).toContain('we take back the untaint');
    expect(scene.threads[0]?.includes('node_locations =')).toBe(isHandedBack);
  },
);

it.each([
  [0, /^\*Closed/],
  [2, /^\*Status cleared/],
])(
  'an autoscaled pool whose old status we clear at %i of its 2 nodes ends as %s',
  async (nodes, headline) => {
    const switches = { staleStatusClearedBy: 'management' } as const;
    const scene = new Scene({ sink: false, scopes: ['projects/shop'], switches });
    const sweep = sinon.stub(scene.rig.handlers, 'sweep').resolves();
    const pool = scene.stockout({ autoscaling: { maxNodeCount: 5 } });
    await scene.run('40m');
    scene.cloud.restock(A, 'n2');
    scene.cloud.autoscale(pool, A, nodes);
    await scene.run('20m');
    scene.cloud.forgetOperations(scene.cluster);

    sweep.restore();
    await scene.run('1h');

    expect(scene.changes).toEqual(['SetNodePoolManagement']);
    expect(scene.headline).toMatch(headline);
  },
);

it.each([
  ['failed', true],
  ['ran short and then succeeded', false],
])("a later thread warns of Terraform's taint if the pool's create had %s: %s", async (_, hasFailed) => {
  const scene = new Scene({ agent: USER_AGENTS.terraform });
  const pool = scene.stockout();
  await scene.run(hasFailed ? '1h' : '10m');
  scene.cloud.restock(A, 'n2');
  await scene.run('1h');

  for (const zone of [A, B]) scene.cloud.exhaust(zone, 'n2');
  scene.owner.resize(pool, 3);
  await scene.run('10m');

  expect(scene.threads).toHaveLength(2);
  expect(scene.headline.includes('still tainted from its failed create')).toBe(hasFailed);
});

it("a shift's surplus is withdrawn from a zone that is over quota, when the short zone fills in mid-batch", async () => {
  const scene = new Scene({ policy: 'optIn: [shift-nodes]\nzones: { maxMoves: 0 }' });
  scene.cloud.exhaust(B, 'n2');
  const pool = scene.stockout({ zones: [A, B, C], nodes: 4 });
  await scene.until(() => scene.writes.length > 0);

  scene.cloud.restock(A, 'n2');
  scene.cloud.setQuota('shop', 'us-central1', 'N2_CPUS', 80);
  scene.cloud.restock(B, 'n2');
  await scene.run('20m');

  expect(scene.cloud.pool(pool)).toMatchObject({ runningNodes: 10, wantedNodes: 12 });
});

describe('a pool that has had nodes in both zones of a move', () => {
  async function inBoth() {
    const scene = new Scene();
    const pool = scene.stockout();
    await scene.until(() => scene.writes.length);
    scene.cloud.restock(A, 'n2');
    await scene.run('20m');
    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [A]: 2, [B]: 2 });
    const lose = (zone: string) => {
      scene.cloud.exhaust(zone, 'n2');
      scene.cloud.preempt(pool, zone);
    };
    return { scene, pool, lose };
  }

  it('is not moved again on its old failure when it loses them all', async () => {
    const { scene, pool, lose } = await inBoth();

    [A, B].forEach(lose);
    await scene.run('2h');

    expect(zonesEntered(scene)).toEqual([B]);
    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
  });

  it('still leaves the old zone when that one is empty again', async () => {
    const { scene, pool, lose } = await inBoth();

    lose(A);
    await scene.run('2h');

    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [B], runningNodes: 2 });
  });
});

it('does not call a pool above its size on account of a preempted VM that is still listed', async () => {
  const scene = new Scene({ switches: { preemptedVmListed: 'terminated' } });
  const pool = scene.stockout({ zones: [A, C] });
  await scene.until(() => scene.writes.length);
  scene.cloud.exhaust(C, 'n2');
  scene.cloud.preempt(pool, C);
  scene.cloud.restock(A, 'n2');
  await scene.run('2h');
  expect(scene.cloud.pool(pool)?.runningNodes).toBe(4);
  expect(scene.slack).not.toContain('you pay for');

  scene.cloud.restock(C, 'n2');
  await scene.run('1h');

  expect(scene.headline).toContain('you pay for 2 nodes more');
});

it.each<[string, (scene: Scene, pool: string) => unknown]>([
  ['GKE no longer lists the operation', ({ cloud, cluster }) => cloud.forgetOperations(cluster)],
  ['the owner has since added the same zone', ({ owner }, pool) => owner.setZones(pool, [B])],
])('tells of the nodes that a rollback removed, even if %s', async (_, happen) => {
  const scene = new Scene({ switches: { failedZoneChange: 'rolled-back' } });
  scene.mayLoseNodesTo = 'UpdateNodePool';
  scene.cloud.exhaust(B, 'n2', { remaining: 1 });
  const pool = scene.stockout();
  await scene.until(() => scene.writes.length);
  const stop = scene.cloud.onOperationEnd(() => {
    stop();
    scene.cloud.at(scene.cloud.now() + 1000, () => void happen(scene, pool));
  });

  await scene.run('1h');

  expect(scene.cloud.ledger.losses).toMatchObject([{ isRollback: true }]);
  expect(scene.replies('GKE undid it, which removed the 1 node')).toHaveLength(1);
});

it('does not move a pool into a zone that its owner has dropped since the failed change', async () => {
  const scene = new Scene();
  const pool = scene.createPool({ zones: [A], nodes: 0 });
  await scene.run('10m');
  await scene.lifeguard('pause');
  for (const zone of [A, C]) scene.cloud.exhaust(zone, 'n2');
  scene.owner.resize(pool, 1);
  await scene.run('40m');
  scene.owner.setZones(pool, [A, B, C]);
  await scene.run('40m');
  scene.owner.setZones(pool, [A, C]);
  await scene.run('10m');

  await scene.lifeguard('resume');
  await scene.run('90m');

  expect(zonesEntered(scene)).toEqual([F]);
});

describe('a pool that is created again in two zones, of which one is out, and may not be put back', () => {
  async function shiftedAfterAMove() {
    const scene = new Scene({
      policy: 'optIn: [shift-nodes]\nshift: { minZones: 1 }',
      switches: { updateBrokenPool: 'refused', partialPoolStatus: 'ERROR' },
      agent: USER_AGENTS.terraform,
    });
    for (const zone of [B, C]) scene.cloud.exhaust(zone, 'n2');
    const pool = scene.stockout({ zones: [A, B] });
    await scene.run('3h');
    expect(scene.cloud.pool(pool)!.nodesByZone).toEqual({ [C]: 0, [F]: 4 });
    return scene;
  }

  it('is handed back in its new zones once a shift has filled it', async () => {
    const { headline } = await shiftedAfterAMove();

    expect(headline).toContain(`node_locations = ["${C}", "${F}"]`);
    expect(headline).not.toContain('Leave its zones in the config');
  });

  it('has the way back as a command, since a restore may be refused too', async () => {
    expect((await shiftedAfterAMove()).headline).toContain(`--node-locations=${A},${B}\n`);
  });
});

it('does not take up a finished move again when a widening adds its old zone', async () => {
  const scene = new Scene({
    policy: `optIn: [widen-autoscaled, hold-capacity]\nzones: { allow: [${A}, ${B}] }`,
    switches: { staleStatusClearedBy: 'nothing', moveClearsStatus: false },
  });
  const pool = scene.stockout({ nodes: 1, autoscaling: { minNodeCount: 0, maxNodeCount: 8 } });
  scene.cloud.setDemand(pool, 1);
  await scene.until(() => scene.cloud.pool(pool)?.zones.join() === B);
  await scene.run('5m');

  scene.cloud.exhaust(B, 'n2');
  scene.cloud.autoscale(pool, B, 0);
  scene.cloud.restock(A, 'n2');
  await scene.until(() => scene.cloud.pool(pool)?.zones.includes(A), '6h');
  await scene.run('1h');

  expect(scene.cloud.pool(pool)?.zones).toContain(B);
});

it('does not say that the status was all that was wrong with an autoscaled pool that never got a node', async () => {
  const scene = new Scene({
    cluster: { pools: [{ name: 'default-pool', nodes: 0 }] },
    policy: 'mode: approve',
    switches: { staleStatusClearedBy: 'management' },
  });
  scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 0);
  const pool = scene.createPool({ autoscaling: { minNodeCount: 0, maxNodeCount: 8 } });
  const stop = scene.cloud.onOperationEnd(() => (stop(), scene.cloud.autoscale(pool, A, 0)));
  await scene.run('1h');
  scene.owner.setNodeLabels(pool, { team: 'search' });
  await scene.run('1h');

  await scene.lifeguard(scene.offered('approve'));
  await scene.run('1h');

  expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', nodes: 0 });
  expect(scene.headline).toMatch(/^\*Closed/);
});

it.each([
  ['someone has taken its group back down', 2, /^\*Closed[^]*may have fewer nodes than were first asked for/],
  ['its nodes have come', 3, /^\*Status cleared/],
])('says whether a failed resize got its nodes, if %s before our first read', async (_, size, ending) => {
  const pools = [{ name: 'workers', machineType: 'n2-standard-8', zones: [A], nodes: 2 }];
  const scene = new Scene({
    cluster: { pools },
    switches: { staleStatusClearedBy: 'management' },
    scopes: ['projects/shop'],
    sink: false,
    sweepGap: () => 3_600_000,
  });
  const pool = `${scene.cluster}/nodePools/workers`;
  scene.cloud.exhaust(A, 'n2');
  scene.owner.resize(pool, 3);
  await scene.run('40m');
  scene.cloud.autoscale(pool, A, size);
  scene.cloud.restock(A, 'n2');

  await scene.run('2h');

  expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: size });
  expect(scene.headline).toMatch(ending);
});
