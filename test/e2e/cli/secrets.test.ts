import { serve, type Served } from '../../../simulator';
import { CANARY, ECHOES, SECRET_CONFIG as config } from '../../support/canaries';
import { inGroup, noStock } from '../../support/messages';
import { scratchCli } from '../../support/run-cli';
import { A, B, CLUSTER, planOf, POOL, poolChange, TAINTED, world } from '../../support/terraform-plans';

const { save, run } = scratchCli();

let served: Served;

beforeAll(async () => {
  const { cloud, create } = world();
  cloud.failNextOperation(
    POOL,
    `(1) ${inGroup('GCE_STOCKOUT', noStock(A))} (2) [INVALID_USAGE]: ${ECHOES[0]}`,
  );
  create([A, B], { config });
  served = await serve(cloud);
  const log = JSON.stringify(cloud.logEntries);
  expect(log).toContain('CanaryInScript0123');
  save('log.json', log);
  save(
    'cluster.json',
    await (await fetch(`${served.url}/v1/${CLUSTER}`, { headers: { authorization: 'Bearer x' } })).text(),
  );
  const spec = { node_config: [config] };
  const paths = [['node_config', 0, 'metadata']];
  const after = { node_config: [{ ...config, metadata: { bootstrap: 'CanaryAfterTheApply' } }] };
  save('plan.json', planOf([poolChange({ ...TAINTED, before: spec, after, paths })]));
});
afterAll(() => served.close());

describe.each([
  ['explain log.json', 'Rejected'],
  ['explain cluster.json', 'Rejected'],
  ['replay log.json', 'shop-prod'],
  ['replay --project shop-prod --since 400d', 'shop-prod'],
  ['terraform check plan.json', 'workers'],
  ['readiness --project shop-prod', 'workers'],
  ['scan --project shop-prod', 'workers'],
])('`lifeguard %s`', (command, expected) => {
  it.each(['', ' --json'])("shows nothing of a pool's spec, or of Google's echo of it%s", async (flag) => {
    const { stdout, stderr } = await run((command + flag).split(' '), { endpoint: served.url });

    expect(stdout).toContain(expected);
    expect(stdout + stderr).not.toMatch(CANARY);
  });
});
