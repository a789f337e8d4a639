import { type PoolOptions, USER_AGENTS } from '../../simulator';
import { A, B, C, F, Scene, type SceneOptions } from './setting';

const UNTAINT = 'terraform untaint';
const THREE_ZONES = `zones: { allow: [${A}, ${B}, ${C}] }`;

/** Fails the test if the thread ever offers an untaint, or hands back zones, while the pool is short. */
function terraformPool(options: SceneOptions, pool: Partial<PoolOptions> = {}, alsoOut: string[] = []) {
  const scene = new Scene({ agent: USER_AGENTS.terraform, ...options });
  for (const zone of alsoOut) scene.cloud.exhaust(zone, 'n2');
  const name = scene.stockout({ zones: [A, B, C], ...pool });
  const everSays = async (pattern: RegExp, minutes: number) => {
    for (let minute = 0; minute < minutes; minute++) {
      await scene.run('1m');
      if (pattern.test(scene.slack)) return true;
    }
    return false;
  };
  return { scene, pool: name, everSays };
}

describe('the hand-back for a Terraform pool whose create failed', () => {
  it('offers no untaint and no zones at any time while the whole region is out', async () => {
    const { scene, pool, everSays } = terraformPool({}, {}, [B, C, F]);

    expect(await everSays(/terraform untaint|node_locations/, 240)).toBe(false);

    expect(scene.cloud.pool(pool)?.zones.toSorted()).toEqual([A, B, C]);
    expect(scene.headline).toContain('Do not untaint');
    expect(scene.headline).not.toMatch(/Do not apply|terraform fix/);
  });

  it('says not to apply while a short pool has nodes, and gives the command that can tell from the plan', async () => {
    const { scene } = terraformPool({ policy: THREE_ZONES });

    await scene.run('1h');

    expect(scene.headline).toMatch(
      /run `lifeguard terraform fix`.*Do not untaint.*Do not apply.*replaces no other pool/,
    );
    expect(scene.slack).not.toContain(UNTAINT);
  });

  it("says not to apply once an empty pool gets a node, while its owner's next operation still runs", async () => {
    const { scene, pool } = terraformPool({ policy: THREE_ZONES }, {}, [B, C]);
    await scene.run('40m');
    scene.owner.resize(pool, 3);
    await scene.run('5m');
    expect(scene.headline).not.toContain('Do not apply');

    scene.cloud.restock(B, 'n2');
    await scene.run('25m');

    expect(scene.headline).toMatch(/still running[^]*Do not apply/);
  });

  it('offers the untaint and the zones once our move has filled the pool', async () => {
    const { scene } = terraformPool({});

    await scene.run('1h');

    expect(scene.headline).toContain(UNTAINT);
    expect(scene.headline).toContain(`node_locations = ["${F}", "${B}", "${C}"]`);
    expect(scene.headline).not.toContain('Do not');
  });

  it.each([
    [{ maxNodeCount: 3 }, true],
    [{ maxNodeCount: 2 }, false],
    [{ totalMaxNodeCount: 6 }, true],
  ])('with autoscaling %j and one zone of three out, offers it: %s', async (autoscaling, isOffered) => {
    const { scene } = terraformPool({ policy: THREE_ZONES }, { autoscaling });

    await scene.run('1h');

    expect(scene.headline.includes(UNTAINT)).toBe(isOffered);
  });

  it('is not fooled by an autoscaler that takes the short zone down to 0', async () => {
    const { scene, pool } = terraformPool({ policy: THREE_ZONES }, { autoscaling: { maxNodeCount: 2 } });
    await scene.run('40m');
    scene.cloud.autoscale(pool, A, 0);

    await scene.run('2h');

    expect(scene.slack).not.toContain(UNTAINT);
  });

  it('still speaks of the taint after a later operation has failed too', async () => {
    const { scene, pool } = terraformPool({ policy: THREE_ZONES });
    await scene.run('40m');
    scene.owner.resize(pool, 3);

    await scene.run('45m');

    expect(scene.headline).toContain('The resize');
    expect(scene.headline).toMatch(/Do not untaint.*Do not apply/);
  });

  it('takes the offer back when the pool runs short again', async () => {
    const options = { policy: THREE_ZONES, switches: { staleStatusClearedBy: 'nothing' } } as const;
    const { scene, pool } = terraformPool(options, { spot: true });
    await scene.run('40m');
    scene.cloud.restock(A, 'n2');
    await scene.until(() => scene.headline.includes(UNTAINT));

    scene.cloud.exhaust(A, 'n2');
    scene.cloud.preempt(pool, A);
    await scene.run('35m');

    expect(scene.headline).not.toContain(UNTAINT);
  });
});

describe('the untaint that a closed thread offers', () => {
  const TAKEN_BACK = 'we take back the untaint';

  async function healed(pool: Partial<PoolOptions> = {}) {
    const scene = new Scene({ agent: USER_AGENTS.terraform, scopes: ['projects/shop'] });
    const name = scene.stockout(pool);
    await scene.run('1h');
    expect(scene.threads).toEqual([expect.stringMatching(/^\*Healed[^]*terraform untaint/)]);
    return { scene, pool: name, thread: scene.cloud.slack.messages[0]!.ts };
  }

  it.each<[string, Partial<PoolOptions>, (scene: Scene, pool: string) => unknown]>([
    ['a resize', {}, ({ owner }, pool) => owner.resize(pool, 4)],
    ['a preemption', { spot: true }, ({ cloud }, pool) => cloud.preempt(pool, B)],
    ['a scale-up', { autoscaling: { maxNodeCount: 5 } }, ({ cloud }, pool) => cloud.setDemand(pool, 4)],
  ])('is taken back there, once, when %s leaves the pool short', async (_, options, runShort) => {
    const { scene, pool, thread } = await healed(options);
    scene.cloud.exhaust(B, 'n2');

    runShort(scene, pool);
    await scene.run('1h');

    expect(scene.threads[0]).toContain(TAKEN_BACK);
    expect(scene.replies(TAKEN_BACK)).toMatchObject([{ thread_ts: thread, reply_broadcast: true }]);

    scene.cloud.restock(B, 'n2');
    await scene.run('2d');

    expect(scene.replies('If you have already updated the config')).not.toEqual([]);
    expect(scene.slack).not.toContain(UNTAINT);
    expect(scene.replies(/^\*Reminder.*\nThe pool has run short again/)).toHaveLength(1);
  });

  it('stands, also in the reminder, after a resize that gets its nodes', async () => {
    const { scene, pool } = await healed();

    scene.owner.resize(pool, 4);
    await scene.run('2d');

    expect(scene.threads).toEqual([expect.stringContaining(UNTAINT)]);
    expect(scene.replies(UNTAINT)).toHaveLength(1);
    expect(scene.slack).not.toContain(TAKEN_BACK);
  });

  it('is still taken back after the reminder has repeated it', async () => {
    const { scene, pool } = await healed();
    await scene.run('10d');
    scene.cloud.exhaust(B, 'n2');

    scene.owner.resize(pool, 4);
    await scene.run('10m');

    expect(scene.threads[0]).not.toContain(UNTAINT);
    expect(scene.replies(TAKEN_BACK)).toMatchObject([{ reply_broadcast: true }]);
  });

  it('is taken back quietly once the pool is deleted, since it would fit the next of that name', async () => {
    const { scene, pool } = await healed();

    scene.owner.deletePool(pool);
    await scene.run('1h');

    expect(scene.threads[0]).not.toContain(UNTAINT);
    expect(scene.replies(TAKEN_BACK).map(({ reply_broadcast }) => Boolean(reply_broadcast))).toEqual([false]);
  });
});

it('does not call a pool restored when a part was given back, and its owner has ended the rest', async () => {
  const scene = new Scene({
    policy: 'optIn: [shift-nodes, restore]\nshift: { minZones: 1 }',
    switches: { updateBrokenPool: 'refused', partialPoolStatus: 'RUNNING_WITH_ERROR' },
    agent: USER_AGENTS.terraform,
  });
  scene.mayDrainDownTo = 4;
  for (const zone of [B, C]) scene.cloud.exhaust(zone, 'n2');
  const pool = scene.stockout({ zones: [A, B] });
  await scene.run('3h');
  scene.cloud.restock(A, 'n2');
  await scene.run('6h');
  expect(scene.headline).toMatch(/^\*Healed[^]*Part of our change is undone[^]*Its zones were/);

  scene.owner.deletePool(pool);
  await scene.run('1d');

  expect(scene.headline).toMatch(/^\*Healed[^]*we take back the untaint/);
  expect(scene.headline).not.toContain('Its zones were');
});
