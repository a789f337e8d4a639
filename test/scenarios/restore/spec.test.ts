import { USER_AGENTS } from '../../../simulator';
import { A, B, F, Scene, settingsOf, words } from '../setting';
import { ask, moved, policyWith, switched, widened } from './setting';

const terraform = { agent: USER_AGENTS.terraform };

describe('a widened pool', () => {
  it('keeps our zone while that has a node, and is as declared once it has none', async () => {
    const { scene, pool, view, since, declared } = await widened();
    expect(scene.headline).toContain('This is temporary');
    scene.cloud.restock(A, 'n2');
    await scene.run('1d');
    expect(since()).toEqual([]);

    scene.cloud.setDemand(pool, 1, A);
    await scene.run('3h');

    expect(view()).toMatchObject({ zones: [A], autoscaling: declared, runningNodes: 1 });
    expect(scene.threads).toEqual([expect.stringMatching(/^\*Restored: /)]);
  });

  it("takes the zone for its owner's if they add it again after we have given it back", async () => {
    const { scene, pool, view } = await widened();
    const { zones } = view();
    scene.cloud.restock(A, 'n2');
    scene.cloud.setDemand(pool, 1, A);
    await scene.run('3h');
    expect(view().zones).toEqual([A]);

    scene.owner.setZones(pool, zones);
    await scene.run('3d');

    expect(view().zones).toEqual(zones);
    expect(scene.slack).not.toMatch(/Reminder|Our change stays/);
  });

  it('is said to be owned by Terraform once an apply has interrupted its restore', async () => {
    const policy = policyWith('widen-autoscaled, restore', 'limits: { changesPerHour: 2 }');
    const { scene, pool, view } = await widened({ policy });
    const { zones } = view();
    scene.cloud.restock(A, 'n2');
    scene.cloud.setDemand(pool, 1, A);
    await scene.until(() => view().zones.length === 1, '5h');
    await scene.run('5m');
    expect(scene.slack).toContain("the policy's limit on changes");
    expect(scene.headline).toContain('If a tool manages this pool');

    scene.cloud.as({ userAgent: USER_AGENTS.terraform }).setZones(pool, zones);
    await scene.run('1h');

    expect(scene.headline).toContain('Terraform owns this pool');
  });

  it("is given back in the repair's thread, even if Slack was down when the restore began", async () => {
    const { scene, pool, view } = await widened();
    scene.cloud.restock(A, 'n2');
    scene.cloud.slack.down = true;
    // Another pool's news starts the channel's backlog, which the restore then joins.
    scene.cloud.exhaust(B, 'c3');
    scene.createPool({ name: 'other', zones: [B], machineType: 'c3-standard-4' });
    scene.cloud.setDemand(pool, 1, A);
    await scene.until(() => view().zones.length === 1, '5h');
    scene.cloud.slack.down = false;
    await scene.run('2h');

    const threads = scene.threads.filter((text) => text.includes('`workers`'));
    expect(threads).toEqual([expect.stringMatching(/^\*Restored: /)]);
  });

  it('keeps our zone while a volume is there', async () => {
    const { scene, pool, view } = await widened();
    const [, ours] = view().zones;
    scene.cloud.addDisk({ project: 'shop', zone: ours! });
    scene.cloud.setDemand(pool, 1, A);

    await scene.run('2d');

    expect(view()).toMatchObject({ zones: [A, ours], nodesByZone: { [ours!]: 0 } });
  });

  it('gets its nodes at every daily peak, and is narrowed less and less often', async () => {
    const { scene, pool, view } = await widened();
    const narrowed = [];
    for (let day = 0; day < 6; day++) {
      scene.cloud.setDemand(pool, 1, A);
      await scene.run('22h');
      narrowed.push(view().zones.length === 1);
      scene.cloud.setDemand(pool, 4);
      await scene.run('2h');
      expect(view().runningNodes).toBe(4);
    }

    expect(narrowed.slice(0, 5)).toEqual([true, true, true, true, false]);
  });

  it('keeps its total limits while a zone is above the maximum for each', async () => {
    const pools = [
      {
        name: 'workers',
        machineType: 'n2-standard-8',
        zones: [A, B],
        autoscaling: { minNodeCount: 1, maxNodeCount: 3 },
      },
    ];
    const scene = new Scene({ policy: policyWith('widen-autoscaled, restore'), cluster: { pools } });
    const pool = `${scene.cluster}/nodePools/workers`;
    scene.cloud.exhaust(A, 'n2');
    scene.cloud.setDemand(pool, 6);
    await scene.run('1d');
    expect(scene.cloud.pool(pool)).toMatchObject({ runningNodes: 6, autoscaling: { totalMaxNodeCount: 6 } });

    scene.cloud.setDemand(pool, 3);
    await scene.run('3h');

    expect(scene.cloud.pool(pool)!.autoscaling).toMatchObject({
      minNodeCount: 1,
      maxNodeCount: 3,
      locationPolicy: 'BALANCED',
    });
  });
});

describe('a switched pool', () => {
  it('goes back to its own type by itself if no tool owns it', async () => {
    const { scene, view, restock } = await switched();
    await scene.run('1d');
    expect(view().machineType).toBe('n2d-standard-8');
    restock();

    await scene.run('4h');

    expect(view()).toMatchObject({ machineType: 'n2-standard-8', runningNodes: 4, status: 'RUNNING' });
    expect(scene.cloud.ledger.drained).toHaveLength(4);
    expect(scene.cloud.reservations()).toEqual([]);
  });

  it('that Terraform owns is told once that it can go back, and does on request', async () => {
    const { scene, pool, view, restock } = await switched(terraform);
    await scene.run('1d');
    expect(scene.replies('in stock again')).toEqual([]);
    restock();
    await scene.run('5d');
    expect(view().machineType).toBe('n2d-standard-8');
    expect(scene.replies(/n2-standard-8 is in stock again.*lifeguard restore/)).toHaveLength(1);

    await ask(scene, 'restore', pool);
    await scene.run('2h');

    expect(view()).toMatchObject({ machineType: 'n2-standard-8', runningNodes: 4 });
  });

  it.each([
    ['is Spot', { spot: true }],
    ['gives up old nodes first', { pool: { upgradeSettings: { maxSurge: 1, maxUnavailable: 1 } } }],
  ])('stays, even on request, if it %s', async (_, spec) => {
    const { scene, pool, view, restock } = await switched({}, spec);
    restock();
    await scene.run('1d');

    await ask(scene, 'restore', pool);
    await scene.run('2h');

    expect(view().machineType).toBe('n2d-standard-8');
    expect(scene.replies('GKE would give up old nodes before new ones run')).toHaveLength(1);
  });

  it('stays while its own family lacks the quota for the whole pool', async () => {
    const { scene, view, restock } = await switched();
    restock();
    scene.cloud.setQuota('shop', 'us-central1', 'N2_CPUS', 16);

    await scene.run('1d');

    expect(view().machineType).toBe('n2d-standard-8');
    expect(scene.replies('`N2_CPUS`')).toHaveLength(1);
  });

  it.each(settingsOf('failedMachineChange'))(
    'keeps its nodes and our type when a try without a reservation finds no stock, under %j',
    async (switches) => {
      const { scene, view, since } = await switched({
        switches,
        policy: policyWith('switch-machine, restore'),
      });
      const { nodeNames } = view();

      await scene.run('2d');

      expect(view()).toMatchObject({ machineType: 'n2d-standard-8', nodeNames });
      const tries = scene.cloud.operations().filter(({ type, error }) => type === 'UPGRADE_NODES' && error);
      expect(since().length).toBeGreaterThan(0);
      expect(tries.length).toBeLessThanOrEqual(5);
      expect(scene.slack.includes('GKE undid it, which removed any nodes')).toBe(
        switches.failedMachineChange === 'rolled-back',
      );
    },
  );

  it.each([
    ['stays if its owner turns off auto-repair', false, 'n2d-standard-8'],
    ['goes back if its owner leaves auto-repair on', true, 'n2-standard-8'],
  ])('%s between a failed try and our undoing of it', async (_, autoRepair, machineType) => {
    const { scene, pool, view, restock } = await switched({
      switches: { failedMachineChange: 'kept' },
      policy: policyWith('switch-machine, restore'),
    });
    const stop = scene.cloud.onOperationEnd(({ error }) => {
      if (!error) return;
      stop();
      scene.owner.setManagement(pool, { autoRepair, autoUpgrade: true });
    });
    await scene.until(() => scene.slack.includes('ran out again'), '1d');
    restock();

    await scene.run('2d');

    expect(view().machineType).toBe(machineType);
  });
});

describe('a moved pool', () => {
  it('stays, and its thread says once that its own zone has stock', async () => {
    const { scene, view, ours } = await moved();
    await scene.run('1d');
    expect(scene.replies('can give nodes again')).toEqual([]);
    scene.cloud.restock(A, 'n2');

    await scene.run('5d');

    expect(view().zones).toEqual([ours]);
    expect(scene.replies(/us-central1-a can give nodes again.*lifeguard restore/)).toHaveLength(1);
    expect(scene.threads).toHaveLength(1);
    expect(scene.cloud.reservations()).toEqual([]);
  });

  it.each(settingsOf('zoneChangeType'))(
    'goes back on request, once its own zone is full, under %j',
    async (switches) => {
      const { scene, pool, view } = await moved({ switches, policy: '{}', ...terraform });
      scene.mayLoseNodesTo = 'UpdateNodePool';
      scene.cloud.restock(A, 'n2');

      await ask(scene, 'restore', pool);
      await scene.run('30m');

      expect(view()).toMatchObject({ zones: [A], runningNodes: 2 });
      expect(scene.cloud.ledger.losses.map(({ stillRunning }) => stillRunning.inPool)).toEqual([2, 2]);
      expect(scene.headline).not.toContain('node_locations');
    },
  );

  it.each([false, true])(
    'stays on request while a volume is in our zone (attached: %s)',
    async (isAttached) => {
      const { scene, pool, since, ours } = await moved();
      scene.cloud.restock(A, 'n2');
      const disk = scene.cloud.addDisk({ project: 'shop', zone: ours! });
      if (isAttached) scene.cloud.attachDisk(disk, pool);

      await ask(scene, 'restore', pool);
      await scene.run('30m');

      expect(since()).toEqual([]);
      expect(scene.replies('for its volume')).toHaveLength(1);
    },
  );

  it.each(settingsOf('failedZoneChange'))(
    'is as it was if its own zone is still out, under %j',
    async (switches) => {
      const { scene, pool, view, ours } = await moved({ switches, policy: '{}' });
      const { nodeNames } = view();

      await ask(scene, 'restore', pool);
      await scene.run('2h');
      scene.cloud.restock(A, 'n2');
      await scene.run('1d');

      expect(view()).toMatchObject({ zones: [ours], nodeNames });
      expect(scene.replies(words('restore-stopped'))).toHaveLength(1);
    },
  );

  it('that Terraform owns keeps the line for its config once it is adopted', async () => {
    const { scene, pool, ours } = await moved(terraform);

    await ask(scene, 'adopt', pool);
    await scene.run('2d');

    expect(scene.headline).toContain('adopted our change');
    expect(scene.headline).toContain(`node_locations = ["${ours}"]`);
  });

  it('keeps our zone, and calls people, if its own gives only some nodes', async () => {
    const { scene, pool, view } = await moved({ policy: '{}' });
    scene.cloud.exhaust(A, 'n2', { remaining: 1 });

    await ask(scene, 'restore', pool);
    await scene.run('2h');

    expect(view().runningNodes).toBe(3);
    expect(scene.replies('you pay for 1 node above')).toEqual([
      expect.objectContaining({ reply_broadcast: true }),
    ]);
  });
});

it.each([
  ['removes the own zone again when that gave no node', false],
  ['leaves the own zone, though it gave no node, once the owner has set the zones', true],
])('a restore of a moved pool %s', async (_, isSetByOwner) => {
  const { scene, pool, view, ours } = await moved({ policy: policyWith('restore') });
  await ask(scene, 'restore', pool);
  await scene.until(() => view().zones.length === 2);
  let isFirst = isSetByOwner;
  scene.cloud.onOperationEnd(() => {
    if (!isFirst) return;
    isFirst = false;
    scene.owner.setZones(pool, [A, ours!, F]);
  });

  await scene.run('2h');

  expect(view().zones).toEqual(isSetByOwner ? [A, ours, F] : [ours]);
});
