import { USER_AGENTS } from '../../../simulator';
import { A, B, C, F, Scene, words } from '../setting';
import { ADD, afterFirst, EA, EB, EC, inThreeZones, ON, shortPool, sums, WITHDRAW } from './setting';

/** Our first such call is lost, someone acts at once, and we can read no instance group for ten minutes. */
function loseBefore(scene: Scene, call: string, fate: 'drop-reply' | 'drop-request', act: () => unknown) {
  const stop = scene.cloud.intercept(({ rpc }) => {
    if (rpc !== call) return undefined;
    stop();
    const resume = scene.cloud.intercept(({ service }) =>
      service === 'compute' ? { status: 503 } : undefined,
    );
    scene.cloud.at(scene.cloud.now() + 1, () => void act());
    scene.cloud.at(scene.cloud.now() + 10 * 60_000, resume);
    return fate;
  });
}

describe('a shift that is stopped halfway', () => {
  it('by a pause still withdraws its surplus, and goes on after the resume', async () => {
    const { scene, view } = shortPool({}, { nodes: 6 });
    await scene.until(() => scene.changes.includes(ADD));
    await scene.lifeguard('pause');
    await scene.run('30m');
    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(view().wantedNodes).toBe(18);

    await scene.lifeguard('resume');
    await scene.run('40m');

    expect(view().runningNodes).toBe(18);
  });

  it('by a freeze still withdraws its surplus', async () => {
    const policy = `${ON}\nfreezes: [{ from: 2026-01-05T09:35:12Z, until: 2026-02-01T00:00:00Z }]`;
    const { scene, view } = shortPool({ policy }, { nodes: 6 });

    await scene.run('1h');

    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(view().wantedNodes).toBe(18);
  });

  it('by the label `off` still withdraws its surplus', async () => {
    const { scene, view } = shortPool({}, { nodes: 6 });
    afterFirst(scene, ADD, () => scene.owner.setLabels(scene.cluster, { lifeguard: 'off' }));

    await scene.run('1h');

    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(view().wantedNodes).toBe(18);
  });

  it("by the pool's own label `off` withdraws its surplus once that update has ended", async () => {
    const { scene, pool, view } = shortPool({}, { nodes: 6 });
    await scene.until(() => scene.changes.includes(ADD));
    const stop = scene.cloud.intercept(({ service }) => {
      if (service !== 'container') return;
      stop();
      scene.owner.setNodeLabels(pool, { lifeguard: 'off' });
    });

    await scene.run('1h');

    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(view().wantedNodes).toBe(18);
    expect(scene.headline).toContain(words('mode-off'));
  });

  it.each([ADD, WITHDRAW])('by a lost reply to %s makes no call twice', async (rpc) => {
    const { scene, pool, view } = shortPool({}, { nodes: 4 });
    scene.cloud.intercept((call) => (call.rpc === rpc ? 'drop-reply' : undefined));

    await scene.run('1h');

    expect(view()).toMatchObject({ runningNodes: 12, wantedNodes: 12 });
    expect(Math.min(...sums(scene, pool))).toBe(12);
    expect(Math.max(...sums(scene, pool))).toBe(14);
  });
});

it('keeps the surplus, and says so, when the short zone fills in mid-batch', async () => {
  const { scene, view } = shortPool({}, { nodes: 4 });
  afterFirst(scene, ADD, () => scene.cloud.restock(EA, 'n2'));

  await scene.run('1h');

  expect(view().runningNodes).toBe(14);
  expect(scene.changes).not.toContain(WITHDRAW);
  expect(scene.replies('keeps a surplus of 2 nodes')).toHaveLength(1);
});

function shortInTwoZones(nodes: number) {
  const scene = inThreeZones();
  for (const zone of [EB, EC]) scene.cloud.exhaust(zone, 'n2');
  return { scene, pool: scene.createPool({ zones: [EA, EB, EC], nodes }) };
}

it("takes a surplus from another short zone, though someone's operation has ended the shift", async () => {
  const { scene, pool } = shortInTwoZones(2);
  afterFirst(scene, ADD, () => {
    scene.cloud.restock(EB, 'n2');
    scene.owner.setNodeLabels(pool, { team: 'search' });
  });

  await scene.run('1h');

  expect(scene.changes.slice(0, 2)).toEqual([ADD, WITHDRAW]);
  expect(scene.cloud.pool(pool)!.wantedNodes).toBe(6);
});

it('tells of a surplus that no later batch will take, once the pool is labelled off', async () => {
  const { scene, pool } = shortInTwoZones(1);
  afterFirst(scene, ADD, () => {
    scene.cloud.restock(EC, 'n2');
    scene.owner.setLabels(scene.cluster, { lifeguard: 'off' });
  });

  await scene.run('1h');

  expect(scene.cloud.pool(pool)!.wantedNodes).toBe(4);
  expect(scene.replies('has a surplus of 1 node')).toHaveLength(1);
});

it('keeps the last request of the short zone, and says so, when a volume appears there in mid-batch', async () => {
  const { scene, view } = shortPool({}, { nodes: 2 });
  await scene.until(() => scene.changes.filter((rpc) => rpc === ADD).length === 2);
  scene.cloud.addDisk({ project: 'shop', zone: EA });

  await scene.run('1h');

  expect(view().wantedByZone).toEqual({ [EA]: 1, [EB]: 3, [EC]: 3 });
  expect(scene.replies(`A volume now waits in ${EA}`)).toHaveLength(1);
  expect(scene.headline).toContain('a volume needs a node in the short zone');
});

describe('when someone else', () => {
  it('resizes the pool in mid-batch, we withdraw nothing from its new size', async () => {
    const { scene, pool, view } = shortPool({}, { nodes: 4 });
    afterFirst(scene, ADD, () => scene.cloud.as({ userAgent: USER_AGENTS.gcloud }).resize(pool, 7));

    await scene.run('65m');

    expect(scene.changes).toEqual([ADD]);
    expect(view().wantedByZone).toEqual({ [EA]: 7, [EB]: 7, [EC]: 7 });
  });

  it('drops the zone that our unanswered call was to, and GKE rolls that back, no surplus stays', async () => {
    const scene = new Scene({
      policy: `${ON}\nzones: { allow: [${A}, ${B}, ${C}] }`,
      switches: { failedZoneChange: 'rolled-back', swapOrder: 'remove-first' },
    });
    scene.cloud.exhaust(F, 'n2');
    const pool = scene.stockout({ zones: [A, B, C] });
    const stop = scene.cloud.intercept(({ rpc, resource }) => {
      if (rpc !== ADD) return undefined;
      stop();
      const swapped = [A, B, C].map((zone) => (resource.includes(zone) ? F : zone));
      scene.cloud.at(scene.cloud.now() + 1, () => void scene.owner.setZones(pool, swapped));
      return 'drop-reply';
    });

    await scene.run('3h');

    expect(scene.changes).toContain(ADD);
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A, B, C], wantedNodes: 6 });
  });

  it('keeps only the zone that we shifted from, our move out of it is finished', async () => {
    const { scene, pool, view } = shortPool({ policy: `${ON}\nshift: { maxNodes: 2 }` }, { nodes: 3 });
    await scene.run('50m');
    expect(view().wantedByZone[EA]).toBe(1);

    scene.owner.setZones(pool, [EA]);
    await scene.run('1h');

    expect(view().zones).toHaveLength(1);
    expect(view().runningNodes).toBe(3);
  });

  it.each(['drop-reply', 'drop-request'] as const)(
    'upgrades the pool, which renames its instances, after our call met %s, no surplus stays',
    async (fate) => {
      const { scene, pool, view } = shortPool();
      loseBefore(scene, ADD, fate, () => scene.cloud.autoUpgrade(pool));

      await scene.run('3h');

      expect(view().wantedNodes).toBe(6);
    },
  );

  it.each([
    ['drop-request', 1],
    ['drop-reply', 0],
  ] as const)('sets a machine type after a withdrawal met %s, %i surplus is told', async (fate, told) => {
    const { scene, pool, view } = shortPool({
      switches: { machineChangeInError: 'accepted', machineChangeOfUncreated: 'one-at-a-time' },
    });
    loseBefore(scene, WITHDRAW, fate, () => scene.owner.setMachineType(pool, 'e2-standard-8'));

    await scene.run('4h');

    expect(view().runningNodes).toBe(6 + told);
    expect(scene.replies('a surplus of 1 node')).toHaveLength(told);
  });

  it('changes the pool in another way, we finish the batch and stop', async () => {
    const { scene, pool, view } = shortPool({}, { nodes: 6 });
    afterFirst(scene, ADD, () => scene.owner.setManagement(pool, { autoRepair: false }));

    await scene.run('2h');

    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(view().wantedNodes).toBe(18);
    expect(scene.headline).toContain(words('shift-interrupted'));
  });

  it('changes the pool after GKE has undone an early shift, we do not begin again', async () => {
    const switches = { targetsChangedMidOperation: 'size-reapplied' } as const;
    const { scene, pool } = shortPool({ policy: `${ON}\nshift: { early: true }`, switches });
    await scene.run('20m');
    const early = scene.changes;
    const stop = scene.cloud.onOperationEnd(() => {
      stop();
      scene.cloud.at(scene.cloud.now(), () => scene.owner.setManagement(pool, { autoRepair: false }));
    });

    await scene.run('3h');

    expect(early).toContain(ADD);
    expect(scene.changes).toEqual(early);
    expect(scene.headline).toContain(words('shift-interrupted'));
  });

  it('changes one of its instance groups, we stop', async () => {
    const { scene, pool } = shortPool({}, { nodes: 6 });
    afterFirst(scene, WITHDRAW, () => scene.owner.createInstances(pool, EC, 1));

    await scene.run('2h');

    expect(scene.changes).toEqual([ADD, WITHDRAW]);
    expect(scene.headline).toContain(words('shift-interrupted'));
  });
});
