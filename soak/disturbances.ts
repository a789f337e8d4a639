import { isRouted } from '../harness/rig';
import { MINUTE } from '../shared/model/time';
import { type DiskOptions, LIFEGUARD_PRINCIPAL } from '../simulator';
import { type Disturbance, machineOf, REGION, ZONES } from './history';
import type { Part } from './organisation';
import { askAbout, pauseProject, respond } from './people/operator';
import type { Scene } from './scene';
import { AMPLE_QUOTA } from './trouble';

const OUTAGE = 40 * MINUTE;

/** Begins the name of a disk that someone made by hand, so that no driver has described it. */
export const HANDMADE = 'handmade-';

export function scheduleDisturbance(scene: Scene, part: Part, disturbance: Disturbance): void {
  const { cloud } = scene;
  const happen = (): void => scene.attempt(0, () => perform(scene, part, disturbance));
  cloud.at(cloud.now() + disturbance.after * MINUTE, () => {
    if (disturbance.calls === 0) return happen();
    let calls = 0;
    const stop = cloud.intercept(({ principal }) => {
      if (principal !== LIFEGUARD_PRINCIPAL || ++calls < disturbance.calls) return;
      stop();
      happen();
    });
  });
}

function perform(scene: Scene, part: Part, { what, pick }: Disturbance): unknown {
  const { cloud, rig } = scene;
  const { episode, project, cluster, pool, oldPool, owner, zones, metric, create } = part;
  if (['preempt', 'lose-every-node', 'stop-node', 'grow-one-group'].includes(what))
    scene.note('nodes-taken', pool);
  const view = cloud.pool(pool);
  const anyZone = ZONES[pick] ?? '';
  const ownZone = view?.zones[pick % view.zones.length];
  const isCluster = episode.request === 'create-cluster';
  const remove = (): unknown =>
    isCluster ? cloud.cluster(cluster) && owner.deleteCluster(cluster) : view && owner.deletePool(pool);
  const addVolume = (options: Partial<DiskOptions> = {}): void =>
    scene.note('volume', cloud.addDisk({ project, zone: ownZone ?? anyZone, ...options }));
  const forbid = (isForbidden: (zone: string) => boolean, methods?: ['CREATE']): void => {
    scene.note('constraint', pool);
    cloud.addConstraint({
      name: 'custom.allowedZones',
      methods,
      denies: ({ name, locations = [] }) => pool.endsWith(`/${name}`) && locations.some(isForbidden),
    });
  };

  switch (what) {
    case 'restock': {
      // The zones that the owner asked for come first, even if a recreate has left them.
      const inPlay = [...new Set([...zones, ...(view?.zones ?? [])])];
      return cloud.restock(inPlay[pick % inPlay.length] ?? anyZone, episode.family);
    }
    case 'run-out':
      scene.reliefs.push(() => cloud.restock(anyZone, episode.family));
      return cloud.exhaust(anyZone, episode.family);
    case 'resize':
      return view && owner.resize(pool, pick);
    case 'grow-one-group':
      scene.note('group-resized', pool);
      return ownZone && cloud.autoscale(pool, ownZone, (view?.wantedByZone[ownZone] ?? 0) + 1);
    case 'rezone':
      return view && owner.setZones(pool, [anyZone]);
    case 'change-machine':
      return view && owner.setMachineType(pool, machineOf(pick % 2 === 0 ? episode.family : 'e2'));
    case 'upgrade':
      return view && (pick % 2 === 0 ? owner.upgrade(pool) : cloud.autoUpgrade(pool));
    case 'upgrade-cluster':
      return cloud.cluster(cluster) && owner.upgrade(cluster);
    case 'label':
      return view && owner.setNodeLabels(pool, { ...view.labels, lifeguard: pick === 0 ? 'off' : 'observe' });
    case 'touch':
      return view && owner.setManagement(pool, { autoRepair: pick % 2 === 0, autoUpgrade: true });
    case 'delete':
      return remove();
    case 'retry':
      remove();
      return create && scene.attempt(2.1, create);
    case 'scale-up':
    case 'scale-down':
      if (episode.hasDemand && view?.autoscaling?.enabled)
        return cloud.setDemand(pool, what === 'scale-up' ? 3 * (pick + 1) : 0);
      return (
        view?.autoscaling?.enabled && ownZone && cloud.autoscale(pool, ownZone, what === 'scale-up' ? 3 : 0)
      );
    case 'preempt':
      return episode.kind === 'spot' && ownZone && cloud.preempt(pool, ownZone);
    case 'lose-every-node':
      for (const zone of view?.zones ?? []) {
        scene.reliefs.push(() => cloud.restock(zone, episode.family));
        cloud.exhaust(zone, episode.family);
      }
      return view && cloud.preempt(pool);
    case 'stop-node':
      return view && cloud.stopNode(pool);
    case 'add-volume':
      return addVolume();
    case 'add-regional-volume':
      return addVolume({ replicaZone: ZONES.findLast((zone) => zone !== (ownZone ?? anyZone)) });
    case 'attach-volume': {
      const others = (cloud.cluster(cluster)?.pools ?? []).map((name) => `${cluster}/nodePools/${name}`);
      const holder = [...(oldPool ? [oldPool] : []), ...others].find(
        (other) => other !== pool && hasRunningNode(scene, other, ownZone ?? anyZone),
      );
      const byHand = { name: `${HANDMADE}${cloud.volumes().length}`, description: '' };
      return holder && addVolume({ pool: holder, ...(pick % 2 === 0 && byHand) });
    }
    case 'deploy': {
      const id = cloud.cluster(cluster)?.id;
      if (id) scene.note('deploy', id);
      return (
        id &&
        cloud.kubernetesWrite(
          cluster,
          pick % 2 === 0 ? 'developer@example.com' : 'system:serviceaccount:argocd:argocd-server',
        )
      );
    }
    case 'cut-quota':
      scene.reliefs.push(() => cloud.setQuota(project, REGION, metric, AMPLE_QUOTA));
      scene.note('quota-cut', project);
      return cloud.setQuota(project, REGION, metric, cloud.quota(project, REGION, metric).usage);
    case 'ask-for-quota':
      owner.requestQuota(project, REGION, metric, AMPLE_QUOTA);
      return scene.note('quota-request', pool);
    case 'forbid-other-zones':
      return forbid((zone) => !zones.includes(zone));
    case 'forbid-own-zones':
      return forbid((zone) => zones.includes(zone));
    case 'forbid-creates-elsewhere':
      return forbid((zone) => !zones.includes(zone), ['CREATE']);
    case 'repeat-entries':
      scene.note('entries-repeated', pool);
      return cloud.logEntries.filter(isRouted).forEach((entry) => rig.push(entry));
    case 'forget-operations':
      return cloud.forgetOperations(cluster);
    case 'pause':
      return pauseProject(scene, project, OUTAGE);
    case 'keep':
      return respond(scene, isCluster ? cluster : pool, 'keep');
    case 'restore':
    case 'adopt':
      return askAbout(scene, pool, what);
    case 'slack-outage':
      cloud.slack.down = true;
      scene.suffer('slack-outage', OUTAGE);
      return cloud.at(cloud.now() + OUTAGE, () => (cloud.slack.down = false));
  }
}

function hasRunningNode({ cloud }: Scene, pool: string, zone: string): boolean {
  const view = cloud.pool(pool);
  return view !== undefined && view.runningNodes === view.nodes && (view.nodesByZone[zone] ?? 0) > 0;
}
