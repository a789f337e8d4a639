import { USER_AGENTS } from '../../simulator';
import { A, B, C, F, Scene, type SceneOptions, settingsOf, words, zonesAskedFor } from './setting';

function regionOut(options: SceneOptions = {}, zones = [B, C, F]) {
  const scene = new Scene(options);
  for (const zone of zones) scene.cloud.exhaust(zone, 'n2');
  return { scene, pool: scene.stockout() };
}

const thereAndBack = [`${A},${B}`, A];

const untilOurMoveRuns = (scene: Scene) => scene.until(() => scene.writes.length > 0);

describe('a pool whose moves all fail', () => {
  it.each(settingsOf('updateBrokenPool', 'failedZoneChange', 'swapOrder'))(
    'ends in its own zone and gets the stock that returns there, under %j',
    async (switches) => {
      const { scene, pool } = regionOut({ switches });
      await scene.run('5h');
      expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A], nodes: 0 });

      scene.cloud.restock(A, 'n2');
      await scene.run('1h');

      expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A], runningNodes: 2 });
      expect(scene.everSaid).not.toContain(words('owner-reverted'));
    },
  );

  it('goes back outside `zones.maxMoves`, as soon as its last move has failed', async () => {
    const { scene, pool } = regionOut({ policy: 'zones: { maxMoves: 1 }' });

    await scene.run('3h');

    expect(zonesAskedFor(scene)).toEqual(thereAndBack);
    expect(scene.writes[1]!.at - scene.cloud.operations(pool)[1]!.endedAt!).toBeLessThan(60_000);
    expect(scene.replies(`Removing ${B} again`)).toHaveLength(1);
    expect(await scene.shown()).not.toContain('To move it back');
  });

  it.each(settingsOf('updateBrokenPool'))(
    'goes back when what a further move needs cannot be read, under %j',
    async (switches) => {
      const { scene, pool } = regionOut({ switches });
      await scene.until(() => scene.cloud.pool(pool)?.zones.includes(B));
      scene.cloud.intercept(({ rpc }) => (rpc === 'disks.list' ? { status: 503 } : undefined));

      await scene.run('90m');

      expect(zonesAskedFor(scene)).toEqual(switches.updateBrokenPool === 'refused' ? [B, A] : thereAndBack);
    },
  );

  it('is not deleted to be moved back once its owner has tried a change, even one that failed', async () => {
    const { scene, pool } = regionOut({
      policy: 'zones: { maxMoves: 1 }',
      switches: {
        updateBrokenPool: 'refused',
        machineChangeWhenEmpty: 'accepted',
        machineChangeInError: 'accepted',
      },
    });
    scene.cloud.exhaust(B, 'n2d');
    await scene.until(() => scene.changes.includes('CreateNodePool'));
    const { startedAt } = scene.cloud.operations(pool).at(-1)!;
    scene.cloud.at(startedAt + scene.cloud.timings.stockout + 1, () =>
      scene.owner.setMachineType(pool, 'n2d-standard-8'),
    );

    await scene.run('3h');

    expect(scene.changes).toEqual(['DeleteNodePool', 'CreateNodePool']);
    expect(scene.headline).toContain(`--node-locations=${A}`);
  });

  it('is not called healed when its own zone fills it', async () => {
    const { scene } = regionOut({ policy: 'zones: { maxMoves: 1 }' });
    await untilOurMoveRuns(scene);
    scene.cloud.restock(A, 'n2');

    await scene.run('1h');

    expect(scene.headline).toMatch(/^\*Recovered/);
  });

  it('gets no deletion warning until it is back', async () => {
    const { scene, pool } = regionOut({ policy: 'zones: { maxMoves: 1 }\norphans: { poolAfter: 1h }' });

    await scene.until(() => scene.replies('Deletion warning').length, '4h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
  });

  it('is kept, with the command to move it back, if GKE will not let us', async () => {
    const { scene, pool } = regionOut({ policy: 'zones: { maxMoves: 1 }\norphans: { poolAfter: 1h }' });
    await untilOurMoveRuns(scene);
    scene.cloud.addConstraint({ name: 'custom.zones', denyZones: [A] });

    await scene.run('6h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A, B]);
    expect(scene.headline).toContain(words('zone-not-removed'));
    expect(scene.everSaid).not.toContain('Deletion warning');
    expect(scene.headline).toContain(`--node-locations=${A}`);
  });

  it("does not take GKE's own upgrade for a move back that never arrived", async () => {
    const { scene, pool } = regionOut({ policy: 'zones: { maxMoves: 1 }' });
    await untilOurMoveRuns(scene);
    const stop = scene.cloud.intercept(({ rpc }) => {
      if (rpc !== 'UpdateNodePool') return undefined;
      stop();
      scene.cloud.autoUpgrade(pool);
      return 'drop-request';
    });

    await scene.run('2h');

    expect(zonesAskedFor(scene)).toEqual(thereAndBack);
    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
  });

  it('goes back to a zone that the policy would not let it enter', async () => {
    const { scene, pool } = regionOut({ policy: `zones: { allow: [${B}] }` });

    await scene.run('3h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
  });

  it.each<[string, SceneOptions, (scene: Scene) => unknown]>([
    ['a pause', {}, (scene) => scene.lifeguard('pause')],
    ['a ceiling', { policy: 'limits: { changesPerHour: 1 }' }, () => undefined],
    [
      'a freeze',
      { policy: 'freezes: [{ from: 2026-01-05T09:50:00Z, until: 2026-02-01T00:00:00Z }]' },
      () => undefined,
    ],
    ['the label `observe`', {}, (scene) => labelLater(scene, 'observe')],
    ['the label `off`', {}, (scene) => labelLater(scene, 'off')],
  ])('goes back when %s holds its next move', async (_, options, hold) => {
    const { scene, pool } = regionOut(options, [B]);
    await untilOurMoveRuns(scene);
    await hold(scene);

    await scene.run('45m');

    expect(zonesAskedFor(scene)).toEqual(thereAndBack);
    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
  });

  /** GKE takes no other change while our move runs. */
  function labelLater(scene: Scene, lifeguard: string) {
    const stop = scene.cloud.onOperationEnd(() => {
      stop();
      scene.cloud.at(scene.cloud.now(), () => scene.owner.setLabels(scene.cluster, { lifeguard }));
    });
  }

  it('waits in its own zone for the approval of its next move', async () => {
    const { scene, pool } = regionOut({ policy: 'mode: approve' }, [B]);
    await scene.until(() => scene.slack.includes('Approval needed'));
    await scene.lifeguard(scene.offered('approve'));
    await scene.until(() => scene.slack.includes('and that failed'));

    await scene.run('5m');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
    expect(scene.headline).toContain(`May we move the pool from ${A} to ${C}?`);
  });

  it('stays where its owner has since put it', async () => {
    const { scene, pool } = regionOut({ policy: 'zones: { maxMoves: 1 }' });
    await untilOurMoveRuns(scene);
    const stop = scene.cloud.onOperationEnd(() => {
      stop();
      scene.cloud.at(scene.cloud.now(), () => scene.owner.setZones(pool, [B, C]));
    });

    await scene.run('4h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([B, C]);
  });

  it('keeps the zone that a move of two did fill, and takes back only the other', async () => {
    const scene = new Scene({ policy: 'zones: { maxMoves: 1 }' });
    for (const zone of [B, F]) scene.cloud.exhaust(zone, 'n2');
    const pool = scene.stockout({ zones: [A, B] });

    await scene.run('3h');

    expect(scene.cloud.pool(pool)?.nodesByZone).toEqual({ [B]: 0, [C]: 2 });
  });
});

describe('a move whose only VM is preempted as it boots, and stays listed', () => {
  it('is not handed to the config', async () => {
    const scene = new Scene({ agent: USER_AGENTS.terraform, switches: { preemptedVmListed: 'terminated' } });
    const pool = scene.stockout({ spot: true, nodes: 1 });
    await untilOurMoveRuns(scene);
    await scene.run('1m');
    scene.cloud.exhaust(B, 'n2');
    scene.cloud.preempt(pool);

    await scene.run('1h');

    expect(scene.cloud.pool(pool)).toMatchObject({ zones: [A, B], runningNodes: 0 });
    expect(scene.headline).not.toContain('node_locations');
  });
});

describe('a recreate that an organisation policy refuses', () => {
  it('is made in the zones that the pool had', async () => {
    const scene = new Scene({ switches: { updateBrokenPool: 'refused' } });
    scene.cloud.addConstraint({ name: 'custom.zones', methods: ['CREATE'], denyZones: [B, C, F] });
    const pool = scene.stockout();

    await scene.run('3h');

    expect(scene.cloud.pool(pool)?.zones).toEqual([A]);
    expect(scene.slack).toContain('custom.zones');
  });
});

it("tries a recreated pool's own zone again when its only VM is preempted as it boots, and stays listed", async () => {
  const scene = new Scene({ switches: { updateBrokenPool: 'refused', preemptedVmListed: 'terminated' } });
  const pool = scene.stockout({ nodes: 1, spot: true });
  await scene.until(() => scene.cloud.pool(pool)?.nodesByZone[B]);
  scene.cloud.exhaust(B, 'n2');
  scene.cloud.preempt(pool, B);

  await scene.run('2h');

  expect(scene.replies(`Our call to put the pool back in ${A} was refused`)).toHaveLength(1);
  expect(scene.changes).toEqual(['DeleteNodePool', 'CreateNodePool']);
  expect(scene.headline).toContain(`--node-locations=${A}`);
});
