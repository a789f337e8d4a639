import sinon from 'sinon';
import { isRouted } from '../../harness/rig';
import type { IncidentEvent } from '../../shared/model/event';
import { USER_AGENTS } from '../../simulator';
import { A, B, C, NO_SPARE_ZONE, Scene, type SceneOptions } from './setting';

const WIDEN = 'optIn: [widen-autoscaled]';
const AUTOSCALED = { nodes: 1, autoscaling: { minNodeCount: 0, maxNodeCount: 5 } };

function withEvents(options: SceneOptions = {}) {
  const events: IncidentEvent[] = [];
  const scene = new Scene({
    ...options,
    adapt: (parts) => ({
      ...parts,
      events: { publish: (event) => (events.push(event), parts.events.publish(event)) },
    }),
  });
  return { scene, events };
}

/** By then GKE has forgotten the operations, and the store has dropped what expired. */
async function daysLater(scene: Scene, days: number) {
  await scene.run(`${days}d`);
  scene.cloud.forgetOperations(scene.cluster);
  scene.rig.store.dropExpired(scene.cloud.now());
}

/** The owner's create runs short, and stock returns before it fails. */
async function briefShortage(scene: Scene) {
  const pool = scene.stockout(AUTOSCALED);
  await scene.run('10m');
  scene.cloud.restock(A, 'n2');
  await scene.run('2h');
  return pool;
}

async function scaleUpsFail(scene: Scene, pool: string, zones = [A], part = 'n2') {
  for (const zone of zones) scene.cloud.exhaust(zone, part);
  for (let tries = 0; tries < 10; tries++) {
    for (const zone of zones) scene.cloud.autoscale(pool, zone, 3);
    await scene.run('6m');
  }
  for (const zone of zones) scene.cloud.restock(zone, part);
  await scene.run('2h');
}

describe("a pool's owner", () => {
  it.each([
    ['Crossplane, 89 days before', USER_AGENTS.crossplane, 89, false],
    ['Crossplane, 92 days before', USER_AGENTS.crossplane, 92, true],
    ['a person', USER_AGENTS.gcloud, 20, true],
  ])(
    'shown only by the user agent of %s, decides whether the pool is widened',
    async (_, agent, days, isWidened) => {
      const scene = new Scene({ policy: WIDEN, agent });
      const pool = await briefShortage(scene);
      await daysLater(scene, days);

      await scaleUpsFail(scene, pool);

      expect(scene.threads).toHaveLength(2);
      expect(scene.changes.length > 0).toBe(isWidened);
    },
  );

  it.each([
    ['configConnector', false],
    ['gcloud', true],
  ] as const)('is remembered from a request whose failure named no shortage: %s', async (tool, isWidened) => {
    const pools = [{ name: 'workers', machineType: 'n2-standard-8', zones: [A], ...AUTOSCALED }];
    const scene = new Scene({ policy: WIDEN, agent: USER_AGENTS[tool], cluster: { pools } });
    const pool = `${scene.cluster}/nodePools/workers`;
    const mend = scene.cloud.exhaustIps(scene.cluster);
    scene.owner.resize(pool, 2);
    await scene.run('1h');
    expect(scene.threads).toEqual([]);
    mend();
    scene.cloud.as({ userAgent: USER_AGENTS.gcloud }).resize(pool, 1);
    await daysLater(scene, 20);

    await scaleUpsFail(scene, pool);

    expect(scene.changes.includes('SetNodePoolAutoscaling')).toBe(isWidened);
  });

  it('is remembered from a request that GKE refused', async () => {
    const pools = [{ name: 'workers', machineType: 'n2-standard-8', zones: [A], ...AUTOSCALED }];
    const scene = new Scene({
      policy: WIDEN,
      agent: USER_AGENTS.configConnector,
      switches: { quotaFailure: 'refused' },
      cluster: { pools },
    });
    const pool = `${scene.cluster}/nodePools/workers`;
    scene.cloud.setQuota('shop', 'us-central1', 'N2_CPUS', 8);
    expect(() => scene.owner.resize(pool, 2)).toThrow(/quota/i);
    await scene.run('10m');
    scene.cloud.setQuota('shop', 'us-central1', 'N2_CPUS', 800);
    await daysLater(scene, 20);

    await scaleUpsFail(scene, pool);

    expect(scene.threads).toHaveLength(2);
    expect(scene.changes).toEqual([]);
  });

  it.each(['arrive', 'are lost'])(
    'is forgotten when someone else replaces the pool, and the entries %s',
    async (fate) => {
      const scene = new Scene({ policy: WIDEN, agent: USER_AGENTS.crossplane });
      const pool = await briefShortage(scene);
      await daysLater(scene, 20);
      const push = sinon.stub(scene.rig, 'push');
      if (fate === 'arrive') push.restore();
      scene.owner.deletePool(pool);
      await scene.run('10m');
      scene.cloud.as().createPool(scene.cluster, {
        name: 'workers',
        machineType: 'n2-standard-8',
        zones: [A],
        ...AUTOSCALED,
      });
      await daysLater(scene, 12);
      push.restore();

      await scaleUpsFail(scene, pool);

      expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
    },
  );

  it('is not taken from a forged entry', async () => {
    const scene = new Scene({ policy: WIDEN });
    scene.cloud.onLogEntry((entry) => {
      const forged = JSON.stringify(entry).replace(USER_AGENTS.gcloud, 'upbound-provider-gcp/v2');
      if (forged.includes('upbound')) scene.rig.push({ ...JSON.parse(forged), insertId: 'forged' });
    });
    const pool = await briefShortage(scene);
    expect(scene.rig.incidents()[0]?.owner).toBe('crossplane');
    await daysLater(scene, 20);

    await scaleUpsFail(scene, pool);

    expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
  });

  it("is named in a scale-up's thread, when it is Terraform", async () => {
    const scene = new Scene({ policy: WIDEN, agent: USER_AGENTS.terraform });
    const pool = await briefShortage(scene);
    await daysLater(scene, 40);

    await scaleUpsFail(scene, pool);

    expect(scene.headline).toContain('Terraform owns this pool.');
    expect(scene.headline).not.toContain('If a tool manages');
  });
});

describe('what the owner declared', () => {
  async function widened() {
    const pools = [{ name: 'workers', machineType: 'n2-standard-8', zones: [A], ...AUTOSCALED }];
    const { scene, events } = withEvents({ policy: WIDEN, cluster: { pools } });
    const pool = `${scene.cluster}/nodePools/workers`;
    await scaleUpsFail(scene, pool);
    expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
    return { scene, events, pool };
  }

  it('survives a second repair, however much later', async () => {
    const { scene, events, pool } = await widened();
    await daysLater(scene, 120);

    await scaleUpsFail(scene, pool, [A, B]);

    expect(scene.headline).toContain(`Its zones were ${A}, and are now ${A}, ${B} and ${C}.`);
    expect(await scene.shown()).toMatch(new RegExp(`--node-locations=${A}\n.* --max-nodes=5`));
    expect(events.at(-1)?.outstanding).toEqual([
      {
        field: 'autoscaling',
        declared: { minNodeCount: 0, maxNodeCount: 5, locationPolicy: 'BALANCED' },
        current: { totalMinNodeCount: 0, totalMaxNodeCount: 5, locationPolicy: 'ANY' },
        since: new Date(scene.writes[0]!.at).toISOString(),
      },
      {
        field: 'zones',
        declared: [A],
        current: [A, B, C],
        since: new Date(scene.writes[1]!.at).toISOString(),
      },
    ]);
  });

  it('is what someone else sets, for that field alone, even if they then set our value', async () => {
    const { scene, events, pool } = await widened();
    for (const zones of [
      [A, B, C],
      [A, B],
    ]) {
      scene.owner.setZones(pool, zones);
      await scene.run('20m');
    }
    await daysLater(scene, 40);

    await scaleUpsFail(scene, pool, [A, B]);

    expect(events.at(-1)?.outstanding).toMatchObject([
      { field: 'autoscaling' },
      { field: 'zones', declared: [A, B] },
    ]);
  });

  it("outlasts someone's change that GKE rolls back", async () => {
    const { scene, events } = withEvents({ switches: { failedZoneChange: 'rolled-back' } });
    const pool = scene.stockout();
    await scene.until(() => scene.headline.startsWith('*Healed'));

    scene.owner.setZones(pool, [B, A]);
    await scene.run('50m');

    expect(scene.threads).toHaveLength(2);
    expect(events.at(-1)?.outstanding).toMatchObject([{ field: 'zones', declared: [A], current: [B] }]);
  });

  it.each([
    ['deleted', (scene: Scene, pool: string) => scene.owner.deletePool(pool), false],
    ['deleted with its cluster', (scene: Scene) => scene.owner.deleteCluster(scene.cluster), false],
    ['left alone', () => {}, true],
  ])('is checked daily only while it differs: the pool is %s', async (_, happens, isStillRead) => {
    const { scene, pool } = await widened();
    happens(scene, pool);
    await scene.run('3d');
    let reads = 0;
    scene.cloud.intercept(() => void reads++);

    await scene.run('3d');

    expect(reads > 0).toBe(isStillRead);
    expect(reads).toBeLessThan(30);
  });

  it('is given for a switch of machine type', async () => {
    const { scene, events } = withEvents({
      policy: `${NO_SPARE_ZONE}\noptIn: [switch-machine]\nmachines: { fallbacks: { n2: [n2d] } }`,
    });
    scene.stockout();

    await scene.until(() => scene.headline.startsWith('*Healed'));

    expect(events.at(-1)?.outstanding).toMatchObject([
      { field: 'machineType', declared: 'n2-standard-8', current: 'n2d-standard-8' },
    ]);
  });

  it("is given for a shift, until the owner's resize", async () => {
    const { scene, events } = withEvents({ policy: 'optIn: [shift-nodes]\nzones: { maxMoves: 0 }' });
    const pool = scene.stockout({ zones: [A, B, C] });
    await scene.run('2h');
    expect(events.at(-1)?.outstanding).toMatchObject([
      { field: 'sizes', declared: 2, current: { [A]: 0, [B]: 3, [C]: 3 } },
    ]);

    scene.cloud.restock(A, 'n2');
    scene.owner.resize(pool, 3);
    await scene.run('1h');
    scene.cloud.exhaust(A, 'n2');
    scene.owner.resize(pool, 4);
    await scene.run('10m');

    expect(events.at(-1)).toMatchObject({ reason: 'shortage-seen', outstanding: [] });
  });
});

it.each([
  ['has set other zones since our last read', [C], false],
  ['has left them alone', null, true],
])('while a request runs, our zones are handed back unless the owner %s', async (_, zones, isHandedBack) => {
  const { scene, events } = withEvents({ agent: USER_AGENTS.terraform, sink: false });
  const connectSink = () =>
    scene.cloud.onLogEntry((entry) => void (isRouted(entry) && scene.rig.push(entry)));
  const loseEntries = connectSink();
  const pool = scene.stockout();
  await scene.run('2h');
  await daysLater(scene, 16);
  loseEntries();
  if (zones) scene.owner.setZones(pool, zones);
  await scene.run('1h');
  connectSink();
  events.length = 0;

  scene.owner.setZones(pool, [...(zones ?? [B]), A]);
  await scene.run('10m');

  expect(events.length).toBeGreaterThan(0);
  expect(events.some(({ outstanding }) => outstanding.length > 0)).toBe(isHandedBack);
});
