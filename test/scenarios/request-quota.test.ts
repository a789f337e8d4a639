import { LIFEGUARD_PRINCIPAL, USER_AGENTS } from '../../simulator';
import { A, REGION, Scene, type SceneOptions, settingsOf, words } from './setting';

const HEALED = { status: 'RUNNING', runningNodes: 2 };
const LINK = 'console.cloud.google.com/iam-admin/quotas?project=shop';

/** Each kind of quota, with a pool of two nodes that needs 16 of it. */
const QUOTAS = [
  { metric: 'N2_CPUS', scope: REGION, machineType: 'n2-standard-8', key: 'N2_CPUS' },
  { metric: 'CPUS_ALL_REGIONS', scope: 'global', machineType: 'n2-standard-8', key: 'CPUS_ALL_REGIONS' },
  {
    metric: 'CPUS_PER_VM_FAMILY',
    scope: REGION,
    family: 'N4',
    machineType: 'n4-standard-8',
    key: '"CPUS_PER_VM_FAMILY:N4"',
  },
];

/** A cluster with no nodes, so that only the new pool uses quota. */
const bare = (options: SceneOptions = {}) =>
  new Scene({ cluster: { pools: [{ name: 'default-pool', nodes: 0 }] }, ...options });

describe.each(QUOTAS)('a pool short of $metric', ({ metric, scope, family, machineType, key }) => {
  // Google's APIs give a per-family quota's limit, and not its usage.
  const inUse = (usage: number) => (family ? '(in use \\d+, )?' : `in use ${usage}, `);

  it('tries no zone, gives the figures and the link, and is healed after the raise', async () => {
    const scene = bare();
    scene.cloud.setQuota('shop', scope, metric, 8, family);
    const pool = scene.createPool({ machineType });

    await scene.run('3h');
    expect(scene.changes).toEqual([]);
    expect(scene.headline).toMatch(new RegExp(`${metric}.*${scope}.*limit 8, ${inUse(8)}8 more needed`));
    expect(scene.headline).toContain(LINK);

    scene.cloud.setQuota('shop', scope, metric, 16, family);
    await scene.run('2h');
    expect(scene.cloud.pool(pool)).toMatchObject({ ...HEALED, zones: [A] });
    expect(scene.headline).toMatch(/^\*Status cleared/);
  });

  it('is not moved when a stockout hides the quota', async () => {
    const scene = bare();
    scene.cloud.setQuota('shop', scope, metric, 8, family);
    scene.stockout({ machineType });

    await scene.run('3h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toMatch(new RegExp(`${metric}.*limit 8, ${inUse(0)}16 more needed`));
    expect(scene.everSaid).not.toContain('plan is to move');
  });

  it('is moved once the hidden quota is just enough', async () => {
    const scene = bare();
    scene.cloud.setQuota('shop', scope, metric, 8, family);
    const pool = scene.stockout({ machineType });
    await scene.run('1h');

    scene.cloud.setQuota('shop', scope, metric, 16, family);
    await scene.run('1h');

    expect(scene.cloud.pool(pool)).toMatchObject(HEALED);
  });

  it('is healed by one request for what is missing plus headroom, under `request-quota`', async () => {
    const scene = bare({ policy: requesting(`${key}: 100`) });
    scene.cloud.setQuota('shop', scope, metric, 8, family);
    const pool = scene.createPool({ machineType });

    await scene.run('3h');

    expect(requests(scene)).toHaveLength(1);
    expect(scene.cloud.quota('shop', scope, metric, family).limit).toBe(20);
    expect(scene.cloud.pool(pool)).toMatchObject(HEALED);
  });

  it('is told when there is room to try again, after GKE refused it at once', async () => {
    const scene = bare({ switches: { quotaFailure: 'refused' } });
    scene.cloud.setQuota('shop', scope, metric, 8, family);
    expect(() => scene.createPool({ machineType })).toThrow('Insufficient');
    await scene.run('1h');
    expect(scene.headline).toContain(words('request-refused'));
    expect(scene.headline).toContain(metric);

    scene.cloud.setQuota('shop', scope, metric, 12, family);
    await scene.run('1h');
    expect(scene.everSaid).not.toContain(words('quota-has-room'));

    scene.cloud.setQuota('shop', scope, metric, 16, family);
    await scene.run('1h');
    expect(scene.replies(words('quota-has-room'))).toHaveLength(1);
    expect(scene.headline).not.toMatch(/too low: limit 16/);
    expect(scene.changes).toEqual([]);
  });
});

function requesting(ceilings: string): string {
  return `optIn: [request-quota]\nquota: { contactEmail: ops@example.com, ceilings: { ${ceilings} } }`;
}

function requests({ writes }: Scene) {
  return writes.filter(({ service }) => service === 'cloudquotas');
}

function shortOfN2(options: SceneOptions, limit = 8) {
  const scene = bare(options);
  scene.cloud.setQuota('shop', REGION, 'N2_CPUS', limit);
  return { scene, pool: scene.createPool() };
}

describe('quota that a stockout may hide', () => {
  it.each(settingsOf('groupErrors', 'stockoutCode'))('is found under %j', async (switches) => {
    const scene = bare({ switches });
    scene.cloud.setQuota('shop', REGION, 'NVIDIA_T4_GPUS', 1);
    scene.stockout({ machineType: 'n1-standard-8', accelerators: [{ type: 'nvidia-tesla-t4' }] });

    await scene.run('2h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain('NVIDIA_T4_GPUS');
  });

  it('is not the preemptible quota of 0 that most projects have', async () => {
    const scene = bare();
    const pool = scene.stockout({ spot: true });

    await scene.run('1h');

    expect(scene.cloud.pool(pool)).toMatchObject(HEALED);
  });
});

describe('a request that GKE refuses at once', () => {
  it('makes one thread however often it is retried, which the retry that works closes', async () => {
    const scene = bare({ switches: { quotaFailure: 'refused' } });
    scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 8);
    for (let tries = 0; tries < 5; tries++) {
      expect(() => scene.createPool()).toThrow('Insufficient');
      await scene.run('5m');
    }

    scene.createPool({ nodes: 1 });
    await scene.run('1h');

    expect(scene.threads).toEqual([expect.stringMatching(/^\*Closed/)]);
    expect(scene.posts(words('request-refused'))).toHaveLength(1);
    expect(scene.changes).toEqual([]);
  });
});

describe('request-quota', () => {
  it('asks for no more than the ceiling', async () => {
    const { scene, pool } = shortOfN2({ policy: requesting('N2_CPUS: 17') });

    await scene.run('3h');

    expect(scene.cloud.quota('shop', REGION, 'N2_CPUS').limit).toBe(17);
    expect(scene.cloud.pool(pool)).toMatchObject(HEALED);
  });

  it.each([
    ['partial', 'quota-partly-granted', 'a limit of 20, and Google granted 14'],
    ['deny', 'quota-denied', 'a limit of 20.'],
  ] as const)('tells the answer "%s" once, and does not ask again', async (answer, reason, figures) => {
    const { scene } = shortOfN2({ policy: requesting('N2_CPUS: 100') });
    scene.cloud.answerQuotaRequests(answer);

    await scene.run('4h');

    expect(scene.changes).toHaveLength(1);
    expect(scene.replies(words(reason))).toHaveLength(1);
    expect(scene.headline).toContain(figures);
  });

  it('takes no credit for a pool that its owner mends after a denial', async () => {
    const { scene, pool } = shortOfN2({ policy: requesting('N2_CPUS: 100') });
    scene.cloud.answerQuotaRequests('deny');
    await scene.run('4h');

    scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 16);
    scene.owner.resize(pool, 2);
    await scene.run('1h');

    expect(scene.cloud.pool(pool)).toMatchObject(HEALED);
    expect(scene.headline).toMatch(/^\*Closed/);
  });

  it('files one request for two pools that lack the same quota', async () => {
    const { scene } = shortOfN2({ policy: requesting('N2_CPUS: 100') }, 0);
    await scene.run('5m');
    scene.createPool({ name: 'batch' });

    await scene.run('10m');

    expect(requests(scene)).toHaveLength(1);
  });

  it.each<[string, SceneOptions, string]>([
    ['the ceiling is too low to help', { policy: requesting('N2_CPUS: 15') }, words('quota-over-ceiling')],
    ['the metric has no ceiling', { policy: requesting('C2_CPUS: 100') }, words('quota-over-ceiling')],
    [
      'a controller owns the pool',
      { policy: requesting('N2_CPUS: 100'), agent: USER_AGENTS.configConnector },
      LINK,
    ],
    ['the mode is observe', { policy: `${requesting('N2_CPUS: 100')}\nmode: observe` }, 'from 8 to 20'],
    [
      'the policy gives no contact address',
      { policy: 'optIn: [request-quota]\nquota: { ceilings: { N2_CPUS: 100 } }' },
      'quota.contactEmail',
    ],
  ])('holds back when %s', async (_, options, why) => {
    const { scene } = shortOfN2(options);

    await scene.run('2h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toContain(why);
  });

  it.each([
    ['has a node', 8],
    ['is empty', 0],
  ])('is named in the thread when it is off and the pool %s', async (_, limit) => {
    const { scene } = shortOfN2({}, limit);

    await scene.run('1h');

    expect(scene.changes).toEqual([]);
    expect(scene.headline).toMatch(/opt in to `request-quota`/);
  });
});

it('follows the pool on when a request gets no reply, and we may no longer read whether it landed', async () => {
  const scene = bare({ policy: requesting('N2_CPUS: 100') });
  scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 8);
  const stop = scene.cloud.intercept(({ rpc }) => {
    if (rpc !== 'CreateQuotaPreference') return undefined;
    stop();
    scene.cloud.iam.deny(LIFEGUARD_PRINCIPAL, 'cloudquotas.quotas.get');
    return 'drop-request';
  });
  scene.createPool();
  await scene.run('1h');
  expect(scene.slack).toContain('cloudquotas.quotas.get');

  scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 16);
  await scene.run('2h');

  expect(scene.headline).toMatch(/^\*Status cleared/);
});

it('neither asks for a quota nor calls it too low once it has room, while the old error is still listed', async () => {
  const scene = bare({ policy: `mode: approve\n${requesting('N2_CPUS: 100')}` });
  scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 8);
  scene.createPool();
  await scene.run('1h');
  expect(scene.everSaid).toContain('from 8 to');

  scene.cloud.intercept(({ rpc }) => {
    if (rpc === 'regions.get') scene.cloud.setQuota('shop', REGION, 'N2_CPUS', 5000);
  });
  await scene.run('1h');

  expect(scene.cloud.quota('shop', REGION, 'N2_CPUS').limit).toBe(5000);
  expect(scene.everSaid).not.toContain('from 5000 to');
  expect(scene.everSaid).not.toContain('but not enough');
});
