import { LIFEGUARD_PRINCIPAL } from '../../simulator';
import { A, B, C, MOVE, Scene, type SceneOptions, settingsOf, words } from './setting';

const refusing = (options: SceneOptions = {}) =>
  new Scene({ ...options, switches: { updateBrokenPool: 'refused', ...options.switches } });

const RECREATED = ['DeleteNodePool', 'CreateNodePool'];

describe('when GKE refuses to update a broken pool', () => {
  it.each(settingsOf('etagFollowsStatus', 'otherPoolsBlocked'))(
    'the empty pool is created again under its name, with its spec, in another zone, under %j',
    async (switches) => {
      const scene = refusing({ switches });
      const config = {
        labels: { team: 'search' },
        taints: [{ key: 'gpu', value: 'no', effect: 'NO_SCHEDULE' }],
        diskSizeGb: 250,
      };
      const pool = scene.stockout({ config });

      await scene.run('1h');

      expect(scene.changes).toEqual(RECREATED);
      expect(scene.writes[1]?.body).toMatchObject({ nodePool: { name: 'workers', config } });
      expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: 2, zones: [B] });
      expect(scene.threads).toEqual([expect.stringMatching(/^\*Healed/)]);
    },
  );

  it('the spec is in the store before the delete is sent', async () => {
    const scene = refusing();
    const pool = scene.stockout();
    let stored;
    scene.cloud.intercept(({ rpc }) => {
      if (rpc === 'DeleteNodePool') stored = scene.rig.incidents(pool)[0]?.archive?.spec;
    });

    await scene.run('1h');

    expect(JSON.parse(stored ?? '{}')).toMatchObject({ name: 'workers', locations: [A] });
  });

  it('a pool with a node is not deleted', async () => {
    const scene = refusing({ switches: { partialPoolStatus: 'ERROR' } });
    scene.stockout({ zones: [A, B] });

    await scene.run('3h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain(words('update-refused'));
  });

  it('a pool that has had a node is not deleted once it has lost it', async () => {
    const scene = refusing({ switches: { partialPoolStatus: 'ERROR' } });
    const pool = scene.stockout({ zones: [A, B], config: { spot: true } });
    await scene.until(() => scene.slack.includes(words('had-nodes')));

    scene.cloud.exhaust(B, 'n2');
    scene.cloud.preempt(pool, B, 2);
    await scene.run('3h');

    expect(scene.cloud.pool(pool)?.nodes).toBe(0);
    expect(scene.changes).toEqual([]);
  });

  it('an empty pool is not deleted when what failed was not its own create', async () => {
    const pools = [{ name: 'system' }, { name: 'workers', machineType: 'n2-standard-8', zones: [B] }];
    const scene = refusing({ cluster: { pools }, policy: 'orphans: { poolAfter: 1h }' });
    scene.cloud.exhaust(A, 'n2');
    scene.owner.setZones(`${scene.cluster}/nodePools/workers`, [A]);

    await scene.run('4h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain(words('update-refused'));
  });

  it('a busy cluster is no refusal', async () => {
    const scene = new Scene({ switches: { otherPoolsBlocked: true }, policy: 'waits: { settle: 40m }' });
    const pool = scene.stockout();
    await scene.run('39m');
    scene.owner.createPool(scene.cluster, { name: 'other' });

    await scene.run('1h');

    expect(scene.changes).toEqual(MOVE);
    expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: 2 });
  });

  it('a pool that we may not create again is not deleted', async () => {
    const scene = refusing();
    scene.cloud.iam.deny(LIFEGUARD_PRINCIPAL, 'iam.serviceAccounts.actAs');
    scene.stockout({ config: { serviceAccount: 'nodes@shop.iam.gserviceaccount.com' } });

    await scene.run('3h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain(words('cannot-recreate'));
    expect(scene.headline).toContain('nodes@shop.iam.gserviceaccount.com');
    expect(scene.headline).not.toMatch(/we do not delete it.*we delete the empty pool/);
  });

  it('a pool with a field that we cannot copy is not deleted', async () => {
    const scene = refusing();
    scene.stockout({ config: { featureOfNextYear: { enabled: true } } });

    await scene.run('3h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain('featureOfNextYear');
  });

  it('it counts as the one deletion of its name, bar the one that takes the pool back', async () => {
    const scene = refusing({ policy: 'orphans: { poolAfter: 1h }' });
    scene.cloud.exhaust(B, 'n2');
    const pool = scene.stockout();

    await scene.run('4h');

    expect(scene.changes).toEqual([...RECREATED, ...RECREATED]);
    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A] });
    expect(scene.headline).toMatch(/^\*Needs you/);
  });

  it('it waits under `limits.deletionsPerHour`', async () => {
    const scene = refusing({ policy: 'limits: { deletionsPerHour: 0 }' });
    scene.stockout();

    await scene.run('2h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain(words('over-ceiling'));
  });
});

describe('once the delete is sent', () => {
  it('a pause does not hold the create', async () => {
    const scene = refusing();
    const pool = scene.stockout();
    await scene.until(() => scene.changes.length > 0);

    await scene.lifeguard('pause');
    await scene.run('15m');

    expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: 2 });
  });

  it('no ceiling holds the create', async () => {
    const scene = refusing({ policy: 'limits: { changesPerHour: 1 }' });
    const pool = scene.stockout();
    await scene.until(() => scene.changes.length > 0);

    await scene.run('15m');

    expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: 2 });
  });

  it("the owner's own new pool takes the place of ours", async () => {
    const scene = refusing();
    const pool = scene.stockout();
    await scene.until(() => !scene.cloud.pool(pool));

    scene.createPool({ zones: [C] });
    await scene.run('1h');

    expect(scene.changes).toEqual(['DeleteNodePool']);
    expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', zones: [C] });
    expect(scene.slack).not.toContain('Alarm');
  });

  it.each<[string, (scene: Scene, pool: string) => unknown]>([
    [
      'is refused',
      ({ cloud }) => cloud.intercept(({ rpc }) => (rpc === 'CreateNodePool' ? { status: 400 } : undefined)),
    ],
    ['is denied', ({ cloud }) => cloud.iam.deny(LIFEGUARD_PRINCIPAL, 'container.clusters.update')],
    ['fails', ({ cloud }, pool) => cloud.failNextOperation(pool, 'Internal error.')],
  ])('a create that %s raises one alarm in the channel, which says where the spec is', async (_, breakIt) => {
    const scene = refusing();
    const pool = scene.stockout();
    await scene.until(() => scene.changes.length > 0);

    breakIt(scene, pool);
    await scene.run('3h');

    const alarms = scene.replies('Alarm');
    expect(alarms).toMatchObject([{ reply_broadcast: true }]);
    expect(alarms[0]?.text).toMatch(/`lifeguard incidents show \w+` prints its spec/);
    expect(scene.rig.logs).toContainEqual(
      expect.objectContaining({ severity: 'ERROR', reason: 'recreate-failed' }),
    );
  });

  it('a create that GKE keeps answering with 503 raises the alarm too, and is made when GKE is back', async () => {
    const scene = refusing();
    const pool = scene.stockout();
    const recover = scene.cloud.intercept(({ rpc }) =>
      rpc === 'CreateNodePool' ? { status: 503 } : undefined,
    );

    await scene.run('3h');
    expect(scene.replies('Alarm')).toHaveLength(1);

    recover();
    await scene.run('1h');
    expect(scene.cloud.pool(pool)).toMatchObject({ status: 'RUNNING', runningNodes: 2 });
  });
});
