import { USER_AGENTS } from '../../../simulator';
import { A, B, C, F, Scene, settingsOf, STOCKOUT } from '../setting';
import { ADD, EA, EB, EC, shortPool, WITHDRAW } from '../shift-nodes/setting';
import { ask, LEVEL, policyWith, shifted } from './setting';

const EVEN = { [EA]: 5, [EB]: 5, [EC]: 5 };
const UNEVEN = { [EA]: 2, [EB]: 7, [EC]: 6 };
const NO_RESERVATIONS = policyWith('shift-nodes, restore');
const RESERVE = 'reservations.insert';

describe('a shifted pool', () => {
  it.each(settingsOf('unevenResize', 'staleStatusClearedBy'))(
    'is healed when full, and level soon after its stock returns, under %j',
    async (switches) => {
      const { scene, view } = await shifted({ switches });
      expect(scene.headline).toMatch(/^\*Healed: /);
      expect(scene.headline).toContain('This is temporary');
      scene.cloud.restock(EA, 'n2');

      await scene.run('3h');

      expect(view()).toMatchObject({ nodesByZone: EVEN, runningNodes: 15, initialNodeCount: 5 });
      expect(view().status === 'RUNNING').toBe(
        !['upgrade', 'nothing'].includes(switches.staleStatusClearedBy!),
      );
      expect(scene.cloud.ledger.drained).toHaveLength(3);
      expect(scene.cloud.reservations()).toEqual([]);
      expect(scene.threads).toEqual([expect.stringMatching(/^\*Restored: /)]);
      expect(scene.headline).not.toMatch(/temporary|A resize to/);
    },
  );

  it.each(['configConnector', 'crossplane', 'gcloud'] as const)(
    'is levelled when %s owns it',
    async (owner) => {
      const { scene, view } = await shifted({ agent: USER_AGENTS[owner] });
      scene.cloud.restock(EA, 'n2');

      await scene.run('3h');

      expect(view().nodesByZone).toEqual(EVEN);
    },
  );

  it.each([
    ['heal', { [EA]: 4, [EB]: 4, [EC]: 4 }, 0],
    ['observe', { [EA]: 0, [EB]: 6, [EC]: 6 }, 1],
  ])('in ERROR is levelled, or told why not, with clear-status at %s', async (mode, ending, notices) => {
    const policy = policyWith('shift-nodes, restore', `remedies: { clear-status: ${mode} }`);
    const { scene, view } = shortPool({ policy, switches: { partialPoolStatus: 'ERROR' } }, { nodes: 4 });
    scene.mayDrainDownTo = 12;
    await scene.run('1h');
    scene.cloud.restock(EA, 'n2');

    await scene.run('3d');

    expect(view().nodesByZone).toEqual(ending);
    expect(scene.replies('Allow `clear-status`')).toHaveLength(notices);
  });

  it('is level long before its owner next resizes it, which then removes nothing', async () => {
    const { scene, pool, view } = shortPool({ policy: policyWith('shift-nodes, restore') }, { nodes: 4 });
    scene.mayDrainDownTo = 12;
    await scene.run('1h');
    expect(view().nodesByZone).toEqual({ [EA]: 0, [EB]: 6, [EC]: 6 });
    scene.cloud.restock(EA, 'n2');
    await scene.run('7d');
    const { nodeNames } = view();

    scene.owner.resize(pool, 5);
    await scene.run('1h');

    expect(view().nodeNames).toEqual(expect.arrayContaining(nodeNames));
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('stays as it is without `restore`, and its thread gives one resize', async () => {
    const { scene, view } = await shifted({ policy: policyWith('shift-nodes') });
    scene.cloud.restock(EA, 'n2');

    await scene.run('3d');

    expect(view().nodesByZone).toEqual(UNEVEN);
    expect(scene.headline).toMatch(/^\*Healed: /);
    expect(scene.headline.match(/clusters resize .*/g)).toEqual([expect.stringContaining('--num-nodes=5')]);
  });

  it('is left alone until `restore.after` has passed since the shortage', async () => {
    const { scene, since, view } = await shifted({ policy: `${NO_RESERVATIONS}restore: { after: 6h }` });
    scene.cloud.restock(EA, 'n2');

    await scene.run('5h');
    expect(since()).toEqual([]);

    await scene.run('1h');
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('waits twice as long when it needs the same repair again within a week', async () => {
    const { scene, pool, view } = await shifted();
    scene.cloud.restock(EA, 'n2');
    await scene.run('1d');
    scene.cloud.exhaust(EA, 'n2');
    scene.owner.resize(pool, 6);
    await scene.run('45m');
    scene.cloud.restock(EA, 'n2');

    await scene.run('3.5h');
    expect(view().nodesByZone[EA]).toBe(5);

    await scene.run('1h');
    expect(view().nodesByZone).toEqual({ [EA]: 6, [EB]: 6, [EC]: 6 });
  });

  it('waits while another pool finds the zone short', async () => {
    const { scene, since } = await shifted({ policy: NO_RESERVATIONS });
    await scene.run('30m');
    const other = scene.cloud.seedCluster({
      project: 'shop',
      location: 'us-east4',
      name: 'test',
      labels: { lifeguard: 'observe' },
    });
    scene.createPool({ zones: [EA] }, other);

    await scene.run('2h');

    expect(since()).toEqual([]);
  });

  it.each([undefined, NO_RESERVATIONS])(
    'is levelled after a shortage of a month, and says little meanwhile',
    async (policy) => {
      const { scene, view } = await shifted(policy ? { policy } : {});
      const said = scene.cloud.slack.messages.length;
      await scene.run('30d');
      expect(view()).toMatchObject({ nodesByZone: UNEVEN });
      expect(scene.cloud.slack.messages.length - said).toBe(policy ? 2 : 0);
      scene.cloud.forgetOperations(scene.cluster);
      scene.cloud.restock(EA, 'n2');

      await scene.run('3h');

      expect(view().nodesByZone).toEqual(EVEN);
    },
  );
});

describe('a zone that has only some of its nodes', () => {
  it('is not asked for any when a reservation shows that', async () => {
    const { scene, since, view } = await shifted();
    scene.cloud.exhaust(EA, 'n2', { remaining: 2 });

    await scene.run('5h');

    expect(since()).toContain(RESERVE);
    expect(since()).not.toContain(ADD);
    expect(view().nodesByZone).toEqual(UNEVEN);
  });

  it('gives those, and the rest is withdrawn with nothing drained', async () => {
    const { scene, since, view } = await shifted({ policy: NO_RESERVATIONS });
    scene.cloud.exhaust(EA, 'n2', { remaining: 2 });

    await scene.run('2h');
    expect(since()).toEqual([ADD, WITHDRAW]);
    expect(view()).toMatchObject({ runningNodes: 17, wantedNodes: 17 });
    expect(scene.replies('you pay for 2 nodes above')).toHaveLength(1);
    expect(scene.slack).not.toContain('Needs you');

    scene.cloud.restock(EA, 'n2');
    await scene.run('3h');
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('has people called if the surplus shows as drift', async () => {
    const { scene, view } = shortPool(
      { policy: NO_RESERVATIONS, agent: USER_AGENTS.terraform },
      { nodes: 4 },
    );
    await scene.run('1h');
    scene.cloud.exhaust(EA, 'n2', { remaining: 3 });

    await scene.run('3h');

    expect(view().wantedNodes).toBe(15);
    expect(scene.replies("Hold the pool's next apply")).toEqual([
      expect.objectContaining({ reply_broadcast: true }),
    ]);
  });
});

describe('the drain', () => {
  it("waits for the cluster's maintenance window, and so do the new nodes", async () => {
    const window = { dailyMaintenanceWindow: { startTime: '22:00' } };
    const { scene, since, view } = await shifted({ cluster: { cluster: { maintenancePolicy: { window } } } });
    scene.cloud.restock(EA, 'n2');

    await scene.until(() => since().length > 0, '1d');
    expect(new Date(scene.cloud.now()).getUTCHours()).toBe(22);

    await scene.run('30m');
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('waits for an exclusion that begins while the new nodes boot', async () => {
    const { scene, since, view } = await shifted();
    scene.cloud.restock(EA, 'n2');
    await scene.until(() => since().includes(ADD));
    scene.owner.setExclusions(scene.cluster, [
      { name: 'sale', from: scene.cloud.now(), until: scene.cloud.now() + 86_400_000 },
    ]);

    await scene.run('23h');
    expect(view().runningNodes).toBe(18);

    await scene.run('2h');
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('waits through a pause, with every node running', async () => {
    const { scene, since, view } = await shifted();
    scene.cloud.restock(EA, 'n2');
    await scene.until(() => since().includes(ADD));
    await scene.lifeguard('pause');
    await scene.run('1d');
    expect(view().runningNodes).toBe(18);

    await scene.lifeguard('resume');
    await scene.run('1h');

    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('needs one approval in mode approve, which names it', async () => {
    const { scene, since, view } = await shifted({
      policy: `${NO_RESERVATIONS}remedies: { restore: approve }`,
    });
    scene.cloud.restock(EA, 'n2');
    await scene.run('3h');
    expect(since()).toEqual([]);
    expect(scene.replies(`have GKE drain 2 nodes in ${EB} and 1 node in ${EC}?`)).toHaveLength(1);

    await scene.lifeguard(scene.offered('approve'));
    await scene.run('30m');

    expect(view().nodesByZone).toEqual(EVEN);
  });

  it.each([
    ['dismissed', '1h', (scene: Scene) => scene.lifeguard(scene.offered('dismiss'))],
    ['not answered for two weeks', '15d', () => {}],
  ] as const)('is given up, and not asked about again, when it is %s', async (_, lasts, answer) => {
    const { scene, since } = await shifted({ policy: `${NO_RESERVATIONS}remedies: { restore: approve }` });
    await scene.run('3h');
    await answer(scene);
    await scene.run(lasts);
    expect(scene.replies('We no longer try to give it back')).toHaveLength(1);

    await scene.run('3d');

    expect([since(), scene.replies('Approval needed').length]).toEqual([[], 1]);
  });

  it('is of one pool in a cluster at a time, however long it takes', async () => {
    const { scene, pool } = shortPool({ policy: NO_RESERVATIONS });
    await scene.run('36m');
    const pools = [pool, scene.createPool({ name: 'batch', zones: [EA, EB, EC] })];
    scene.mayDrainDownTo = 6;
    scene.cloud.timings.drain = 70 * 60_000;
    await scene.run('1h');
    scene.cloud.restock(EA, 'n2');

    await scene.run('8h');

    const [first, second] = scene.writes.filter(({ rpc }) => rpc === LEVEL);
    expect(second!.at - first!.at).toBeGreaterThan(70 * 60_000);
    for (const each of pools)
      expect(scene.cloud.pool(each)!.nodesByZone).toEqual({ [EA]: 2, [EB]: 2, [EC]: 2 });
  });

  it('waits for quota for the new nodes, and says once how much', async () => {
    const { scene, since, view } = await shifted();
    scene.cloud.restock(EA, 'n2');
    scene.cloud.setQuota('shop', 'us-east4', 'N2_CPUS', 128);
    await scene.run('2d');
    expect(since()).toEqual([]);
    expect(scene.replies('Raise `N2_CPUS` to at least 144')).toHaveLength(1);

    scene.cloud.setQuota('shop', 'us-east4', 'N2_CPUS', 144);
    await scene.run('7h');

    expect(view().nodesByZone).toEqual(EVEN);
  });
});

describe("someone else's change", () => {
  it.each([
    ['a group', (scene, pool) => scene.owner.createInstances(pool, EB, 1)],
    ['the pool', (scene, pool) => scene.owner.setNodeLabels(pool, { team: 'search' })],
  ] as [string, (scene: Scene, pool: string) => unknown][])('to %s ends our claim', async (_, change) => {
    const { scene, pool, since } = await shifted();
    scene.cloud.restock(EA, 'n2');
    change(scene, pool);

    await scene.run('3d');

    expect(since()).toEqual([]);
  });

  it("to the pool is said once, and GKE's own upgrade is none", async () => {
    const changed = await shifted();
    changed.scene.owner.setNodeLabels(changed.pool, { team: 'search' });
    const upgraded = await shifted();
    upgraded.scene.cloud.restock(EA, 'n2');
    upgraded.scene.cloud.autoUpgrade(upgraded.pool);

    await changed.scene.run('3d');
    await upgraded.scene.run('3d');

    expect(changed.scene.replies('we no longer give it back unasked')).toHaveLength(1);
    expect(changed.scene.headline).not.toContain('This is temporary');
    expect(upgraded.view().nodesByZone).toEqual(EVEN);
  });

  it.each([
    ['no change', true, EVEN],
    ['a new label', false, UNEVEN],
  ])('is noticed in the middle of a try that fails: %s', async (_, isLeftAlone, ending) => {
    const { scene, pool, since, view } = await shifted({ policy: NO_RESERVATIONS });
    await scene.until(() => since().includes(ADD));
    if (!isLeftAlone) scene.owner.setNodeLabels(pool, { team: 'search' });
    await scene.until(() => since().includes(WITHDRAW));
    scene.cloud.restock(EA, 'n2');

    await scene.run('1d');

    expect(view().nodesByZone).toEqual(ending);
    expect(scene.replies('we no longer give it back unasked')).toHaveLength(isLeftAlone ? 0 : 1);
  });

  it('while the new nodes boot stops the drain', async () => {
    const { scene, pool, since, view } = await shifted({ policy: NO_RESERVATIONS });
    scene.cloud.restock(EA, 'n2');
    await scene.until(() => since().includes(ADD));
    scene.owner.resize(pool, 7);

    await scene.run('1d');

    expect(since()).toEqual([ADD]);
    expect(view().runningNodes).toBe(21);
  });

  it('that runs short while we keep trying gets an incident of its own', async () => {
    const { scene, pool, view } = await shifted({ policy: NO_RESERVATIONS });
    await scene.run('3h');

    scene.owner.resize(pool, 8);
    await scene.run('1h');

    expect(view().runningNodes).toBe(24);
    expect(scene.threads).toHaveLength(2);
  });
});

describe('a restore that meets a fault', () => {
  it.each([ADD, WITHDRAW, LEVEL])('makes no call twice when the reply to %s is lost', async (rpc) => {
    const { scene, since, view } = await shifted({ policy: NO_RESERVATIONS });
    scene.cloud.intercept((call) => (call.rpc === rpc ? 'drop-reply' : undefined));
    await scene.run('2h');
    scene.cloud.restock(EA, 'n2');

    await scene.run('3h');

    expect(since()).toEqual([ADD, WITHDRAW, ADD, LEVEL]);
    expect(view().nodesByZone).toEqual(EVEN);
  });

  it("still knows its unanswered call when GKE rolls back the owner's removal of that zone", async () => {
    const scene = new Scene({
      policy: `${NO_RESERVATIONS}zones: { allow: [${A}, ${B}, ${C}] }`,
      switches: { failedZoneChange: 'rolled-back', swapOrder: 'remove-first' },
    });
    scene.cloud.exhaust(F, 'n2');
    const pool = scene.stockout({ zones: [A, B, C] });
    const view = () => scene.cloud.pool(pool)!;
    await scene.run('70m');
    scene.mayDrainDownTo = 6;
    scene.cloud.restock(A, 'n2');
    const stop = scene.cloud.intercept(({ rpc }) => {
      if (rpc !== ADD) return undefined;
      stop();
      scene.cloud.at(scene.cloud.now() + 1, () => void scene.owner.setZones(pool, [F, B, C]));
      return 'drop-reply';
    });

    await scene.run('8h');

    expect(scene.replies('you pay for 2 nodes above')).toHaveLength(1);
    expect(view().nodesByZone).toEqual({ [A]: 2, [B]: 2, [C]: 2 });
  });

  it('gives up, and calls people about the surplus, when GKE refuses the resize', async () => {
    const { scene, since, view } = await shifted();
    scene.cloud.restock(EA, 'n2');
    scene.cloud.addConstraint({
      name: 'custom.frozen',
      scope: 'projects/shop',
      methods: ['UPDATE'],
      denies: () => true,
    });

    await scene.run('3d');

    expect(view().runningNodes).toBe(18);
    expect(since().filter((rpc) => rpc === ADD)).toHaveLength(1);
    expect(scene.replies('you pay for 3 nodes above')).toEqual([
      expect.objectContaining({ reply_broadcast: true }),
    ]);
  });
});

describe('a request', () => {
  it('to restore needs no opt-in, and no wait', async () => {
    const { scene, pool, view } = await shifted({ policy: policyWith('shift-nodes') });
    scene.cloud.restock(EA, 'n2');

    await ask(scene, 'restore', pool);
    await scene.run('20m');

    expect(view().nodesByZone).toEqual(EVEN);
  });

  it('to restore is tried once, and says so if the zone is still short', async () => {
    const { scene, pool, since, view } = await shifted({ policy: policyWith('shift-nodes') });

    await ask(scene, 'restore', pool);
    await scene.run('1d');

    expect(since()).toEqual([ADD, WITHDRAW]);
    expect(view().wantedByZone).toEqual(UNEVEN);
    expect(scene.replies(`${EA} is still short`)).toHaveLength(1);
  });

  it('to adopt keeps the pool as it is for good', async () => {
    const { scene, pool, since } = await shifted();
    scene.cloud.restock(EA, 'n2');

    await ask(scene, 'adopt', pool);
    await scene.run('3d');

    expect(since()).toEqual([]);
    expect(scene.replies('operator adopted our change')).toHaveLength(1);
    expect(scene.headline).not.toContain('temporary');
  });

  it('to adopt that comes while the repair is still open is carried out after it', async () => {
    const { scene, pool, view } = shortPool({ policy: NO_RESERVATIONS });
    await scene.until(() => scene.changes.includes(WITHDRAW));

    await ask(scene, 'adopt', pool);
    await scene.run('1h');
    scene.cloud.restock(EA, 'n2');
    await scene.run('1d');

    expect(view().nodesByZone).toEqual({ [EA]: 0, [EB]: 3, [EC]: 3 });
  });
});

it('is not held up by a later failure that leaves only a status which nothing clears', async () => {
  const { scene, pool, view } = await shifted({
    switches: { staleStatusClearedBy: 'nothing', updateBrokenPool: 'accepted' },
  });
  scene.cloud.failNextOperation(pool, STOCKOUT.replace(A, EA));
  scene.owner.setZones(pool, [EA, EB, EC]);
  await scene.run('30m');
  expect(scene.threads).toHaveLength(2);

  scene.cloud.restock(EA, 'n2');
  await scene.run('6h');

  expect(view().nodesByZone).toEqual(EVEN);
});

it('ends as restored if the pool is level when something else happens to it', async () => {
  const { scene, pool, view } = await shifted();
  scene.cloud.restock(EA, 'n2');
  await scene.until(() => scene.changes.includes(LEVEL), '5h');
  scene.cloud.onOperationEnd(() => {
    if (
      view().wantedNodes === 15 &&
      !scene.cloud.operations(pool).some(({ type }) => type === 'UPGRADE_NODES')
    )
      scene.cloud.autoUpgrade(pool);
  });

  await scene.run('3h');

  expect(scene.cloud.operations(pool).at(-1)).toMatchObject({ type: 'UPGRADE_NODES' });
  expect(scene.headline).toMatch(/^\*Restored/);
  expect(scene.slack).not.toContain('Our change stays');
});
