import { overHttp } from '../../harness/link';
import { Cloud, LIFEGUARD_PRINCIPAL } from '../../simulator';
import { A, MOVE, NO_SPARE_ZONE, REGION, Scene, type SceneOptions, STOCKOUT } from './setting';

interface Story extends SceneOptions {
  name: string;
  /** The calls that heal it when nothing is lost. */
  changes: string[];
  ending: RegExp;
  start(scene: Scene): unknown;
}

/** Fails the create within a minute, which saves half an hour of reads through the real clients. */
function quickStockout(scene: Scene) {
  scene.cloud.failNextOperation(scene.cluster, STOCKOUT);
  scene.stockout();
}

const STORIES: Story[] = [
  { name: 'a move', changes: MOVE, ending: /^\*Healed/, start: quickStockout },
  {
    name: 'a recreate',
    switches: { updateBrokenPool: 'refused' },
    changes: ['DeleteNodePool', 'CreateNodePool'],
    ending: /^\*Healed/,
    start: quickStockout,
  },
  {
    name: 'clearing a status',
    changes: ['SetNodePoolManagement', 'UpdateNodePool', 'SetNodePoolSize'],
    ending: /^\*Status cleared/,
    start: (scene) => scene.stalePool(),
  },
  {
    name: 'removing a pool',
    policy: `${NO_SPARE_ZONE}\norphans: { poolAfter: 5m }`,
    changes: ['DeleteNodePool'],
    ending: /^\*Removed/,
    start: quickStockout,
  },
  {
    name: 'removing a cluster',
    policy: 'orphans: { clusterAfter: 5m }',
    changes: ['DeleteCluster'],
    ending: /^\*Removed/,
    start: (scene) => scene.deadCluster(),
  },
  {
    name: 'widening',
    policy: 'optIn: [widen-autoscaled]',
    cluster: {
      zones: [A],
      pools: [{ name: 'workers', machineType: 'n2-standard-8', autoscaling: { maxNodeCount: 5 } }],
    },
    changes: ['SetNodePoolAutoscaling', 'UpdateNodePool'],
    ending: /^\*(Healed|Recovered)[^]*To undo our change/,
    start({ cloud, cluster }) {
      cloud.exhaust(A, 'n2');
      for (const minutes of [0, 6, 12, 18])
        cloud.at(cloud.now() + minutes * 60_000, () => cloud.autoscale(`${cluster}/nodePools/workers`, A, 3));
    },
  },
  {
    name: 'a quota request',
    policy: 'optIn: [request-quota]\nquota: { contactEmail: ops@example.com, ceilings: { N2_CPUS: 99 } }',
    switches: { staleStatusClearedBy: 'itself' },
    changes: ['CreateQuotaPreference'],
    ending: /^\*Healed/,
    start: (scene) => [scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 8), scene.createPool()],
  },
  {
    name: 'replacing nodes',
    policy: 'optIn: [replace-nodes]',
    switches: { staleStatusClearedBy: 'upgrade' },
    cluster: {
      cluster: { maintenancePolicy: { window: { dailyMaintenanceWindow: { startTime: '09:00' } } } },
    },
    changes: ['SetNodePoolManagement', 'UpdateNodePool', 'SetNodePoolSize', 'UpdateNodePool'],
    ending: /^\*Status cleared/,
    start: (scene) => Object.assign(scene, { mayLoseNodesTo: 'UpdateNodePool' }).stalePool(),
  },
];

/** Plays a story in which the first try of every write meets the fault. Gives the calls that Google received. */
async function received(scene: Scene, story: Story, fault: 'drop-reply' | 'drop-request' | 'error-after') {
  const calls: string[] = [];
  const tried = new Set<string>();
  scene.cloud.intercept(({ rpc, write, principal, body }) => {
    if (!write || principal !== LIFEGUARD_PRINCIPAL || !story.changes.includes(rpc)) return;
    calls.push(rpc);
    const call = JSON.stringify([rpc, Object.keys(Object(body)), Object(body).locations]);
    return tried.has(call) ? undefined : tried.add(call) && fault;
  });

  await story.start(scene);
  await scene.until(() => story.ending.test(scene.headline), '4h');

  expect(scene.changes).toEqual(story.changes);
  expect(scene.threads).toHaveLength(1);
  expect(scene.slack).not.toMatch(/deletion is off|Someone|Alarm/);
  return calls;
}

describe.each(STORIES)('$name', (story) => {
  it('sends each write once through the real clients when its reply is lost', async () => {
    const cloud = new Cloud({ seed: 1, switches: story.switches });
    const link = await overHttp(cloud);
    const scene = new Scene({ ...story, over: [cloud, link] });

    expect(await received(scene, story, 'drop-reply').finally(link.close)).toEqual(story.changes);
  });

  it('sends each write once when it takes effect and then answers 503', async () => {
    expect(await received(new Scene(story), story, 'error-after')).toEqual(story.changes);
  });

  it('sends each write a second time when the request is lost', async () => {
    const twice = story.changes.flatMap((rpc) => [rpc, rpc]);

    expect(await received(new Scene(story), story, 'drop-request')).toEqual(twice);
  });
});

describe("GKE's own upgrade, begun just as our call is lost", () => {
  function upgradeInPlaceOf({ cloud }: Scene, pool: string, lost: string) {
    const stop = cloud.intercept(({ rpc }) => {
      if (rpc !== lost) return undefined;
      stop();
      cloud.autoUpgrade(pool);
      return 'drop-request';
    });
  }

  it.each([
    ['SetNodePoolManagement', []],
    ['SetNodePoolSize', ['SetNodePoolManagement', 'UpdateNodePool']],
  ])('is not taken for our %s', async (lost, earlier) => {
    const scene = new Scene({ policy: NO_SPARE_ZONE });
    upgradeInPlaceOf(scene, await scene.stalePool(), lost);

    await scene.run('1h');

    expect(scene.changes).toEqual(earlier);
    expect(scene.entries('Re-sending')).toHaveLength(earlier.length);
  });

  it('is not taken for our switch of machine type', async () => {
    const policy = `${NO_SPARE_ZONE}\noptIn: [switch-machine]\nmachines: { fallbacks: { n2: [n2d] } }`;
    const scene = new Scene({ policy });
    upgradeInPlaceOf(scene, scene.stockout(), 'UpdateNodePool');

    await scene.run('2h');

    const switches = scene.changes.filter((rpc) => rpc === 'UpdateNodePool');
    expect(scene.entries('Switching the pool')).toHaveLength(switches.length);
  });
});

describe('when our delete of a pool is lost on its way,', () => {
  async function lost(ownerDeletesAfter?: number) {
    const scene = new Scene({ switches: { updateBrokenPool: 'refused' } });
    const pool = scene.stockout();
    const stop = scene.cloud.intercept(({ rpc }) => {
      if (rpc !== 'DeleteNodePool') return undefined;
      stop();
      if (ownerDeletesAfter)
        scene.cloud.at(scene.cloud.now() + ownerDeletesAfter * 1000, () => void scene.owner.deletePool(pool));
      return 'drop-request';
    });
    await scene.run('1h');
    return scene.changes;
  }

  it('we delete it and create it again', async () => {
    expect(await lost()).toEqual(['DeleteNodePool', 'CreateNodePool']);
  });

  it.each([10, 40, 70, 100, 115])(
    'we do not bring back what its owner deletes %i seconds later',
    async (seconds) => {
      expect(await lost(seconds)).toEqual([]);
    },
  );
});
