import { DAY, HOUR } from '../../shared/model/time';
import type { PoolView, Switches } from '../../simulator';
import { bodyOf, isOurs, isRestore, lifeOf, Limits, type PastWrite, zonesAskedFor } from '../changes';
import type { Post } from '../channel';
import type { Published } from '../scene';
import { deed, endOf, type Evidence, type Judge, mayBeLost, timeOf } from './evidence';

/** A part of a pool's spec that we may change. Each value is given as text that can be compared. */
interface Field {
  name: string;
  of: (pool: PoolView) => string;
  setBy: (write: PastWrite) => string | undefined;
  /** The simulator's switch for whether GKE keeps a failed change of this field. */
  onFailure?: keyof Switches;
  /** Each place where a message gives the owner's value: in words, or in the command that leads back. */
  asTheOwners: RegExp[];
  read: (match: string) => string;
  /** How a message hands our value to the owner's config. */
  asOurs: RegExp;
}

const zonesText = (zones: string[]): string => zones.toSorted().join();

function limitsText(autoscaling: unknown): string {
  const { minNodeCount, maxNodeCount, totalMinNodeCount, totalMaxNodeCount } = Limits.parse(
    autoscaling ?? {},
  );
  return totalMaxNodeCount > 0
    ? `--total-min-nodes=${totalMinNodeCount} --total-max-nodes=${totalMaxNodeCount}`
    : `--min-nodes=${minNodeCount} --max-nodes=${maxNodeCount}`;
}

const FIELDS: Record<'zones' | 'machineType' | 'autoscaling', Field> = {
  zones: {
    name: 'zones',
    of: ({ zones }) => zonesText(zones),
    setBy: (write) => zonesAskedFor(write)?.toSorted().join(),
    onFailure: 'failedZoneChange',
    asTheOwners: [
      /Its zones were (.*?), and are now/,
      /To (?:move it back|narrow it again)[^]*?--node-locations=([\w,-]+)\n/,
    ],
    read: (match) => zonesText(match.split(/, | and |,/)),
    asOurs: /node_locations =/,
  },
  machineType: {
    name: 'machine type',
    of: ({ machineType }) => machineType,
    setBy: (write) => bodyOf(write).machineType,
    onFailure: 'failedMachineChange',
    asTheOwners: [/Its machine type was ([\w-]+)/, /--machine-type=([\w-]+)/],
    read: String,
    asOurs: /machine_type =/,
  },
  autoscaling: {
    name: 'autoscaling limits',
    of: ({ autoscaling }) => limitsText(autoscaling),
    setBy: (write) => bodyOf(write).autoscaling && limitsText(bodyOf(write).autoscaling),
    asTheOwners: [/(--(?:total-)?min-nodes=\d+ --(?:total-)?max-nodes=\d+) --location-policy/],
    read: String,
    asOurs: /total_max_node_count =/,
  },
};

/** A thread may go on showing what we last read for this long after the owner's change has ended. */
const NOTICED_WITHIN = HOUR;

/** A message or an event which says that a field is ours, with the values that it gives as the owner's. */
interface Claim {
  source: string;
  target: string;
  at: number;
  field: Field;
  stated: string[];
}

/** In a second shortage we give as the owner's only what they last set, and as ours only what we have changed since. */
export const claimsOnlyOurChanges: Judge = function* (evidence) {
  const from = evidence.start + (evidence.history.second?.days ?? Infinity) * DAY;
  const claims = [
    ...evidence.channel
      .posts()
      .filter(({ writtenAt, target }) => writtenAt >= from && target.includes('/nodePools/'))
      .flatMap(claimsInPost),
    ...evidence.events.filter(({ at }) => at >= from).flatMap(claimsInEvent),
  ];
  for (const claim of claims) {
    const { source, target, field, stated } = claim;
    const declared = declaredBehind(evidence, claim);
    const wrong = stated.find((value) => !declared.includes(value));
    if (declared.length === 0)
      yield `${source} on ${target} claims its ${field.name} as ours, which its owner set`;
    else if (wrong)
      yield `${source} on ${target} gives ${wrong} as the owner's ${field.name}, and they set ${declared.join(' or ')}`;
  }
};

function claimsInPost({ text, target, writtenAt, message }: Post): Claim[] {
  return Object.values(FIELDS).flatMap((field) => {
    const stated = field.asTheOwners.flatMap((pattern) => pattern.exec(text)?.[1] ?? []).map(field.read);
    const source = `the message of ${timeOf(message.at)}`;
    return stated.length > 0 || field.asOurs.test(text)
      ? { source, target, at: writtenAt, field, stated }
      : [];
  });
}

function claimsInEvent({ outstanding, incident, target, at }: Published): Claim[] {
  return outstanding.flatMap((change) => {
    if (change.field === 'sizes') return [];
    const { field, declared } = change;
    const stated = [
      field === 'zones' ? zonesText(declared) : field === 'autoscaling' ? limitsText(declared) : declared,
    ];
    return { source: `an event of the incident ${incident}`, target, at, field: FIELDS[field], stated };
  });
}

/** The owner's values that a change of ours may have replaced, as far as the claim can know. Empty if the field is theirs. */
function declaredBehind(evidence: Evidence, { target, field, at: claimedAt }: Claim): string[] {
  const life = lifeOf(
    target,
    evidence.writes.filter(({ at }) => at <= claimedAt),
  ).filter(({ resource }) => resource === target);
  const isRolledBack = ({ outcome }: PastWrite): boolean =>
    outcome?.error !== undefined &&
    field.onFailure !== undefined &&
    evidence.history.switches[field.onFailure] === 'rolled-back';

  let declared: string[] = [];
  let isTheirs = true;
  for (const write of life) {
    const value = field.setBy(write);
    const before = write.before && field.of(write.before);
    if (isRestore(write)) {
      isTheirs ||= !write.outcome?.error && value !== undefined && declared.includes(value);
    } else if (isOurs(write)) {
      // The first half of a recreate sets nothing, but it alone shows what the pool had.
      const isChange = value === undefined ? write.rpc === 'DeleteNodePool' : value !== before;
      // What someone has adopted is the owner's from then on.
      if (isChange && before && deed(evidence, 'adopt', [target], write.at)) declared = [...declared, before];
      if (isChange && isTheirs && before) [declared, isTheirs] = [[...declared, before], false];
    } else if (value !== undefined && !isRolledBack(write)) {
      // Setting the value that the pool has changes nothing that we could read.
      const mayBeUnseen =
        value === before ||
        isUndoneBetweenReads(evidence, write, field) ||
        claimedAt - endOf(write) < NOTICED_WITHIN;
      [declared, isTheirs] = [mayBeUnseen ? declared : [], true];
    }
  }
  return declared;
}

/** Whether the owner changed the field and changed it back, and each read of the idle pool showed the same value. */
function isUndoneBetweenReads(evidence: Evidence, { resource, at }: PastWrite, field: Field): boolean {
  const made = evidence.recorder.clusterReads.filter(
    ({ name, status }) => name === resource && status !== 'RECONCILING',
  );
  // A read near a fault may have been stored or not.
  return [made, made.filter((seen) => !mayBeLost(evidence, seen))].some((reads) => {
    const [before, after] = [reads.findLast((seen) => seen.at <= at), reads.find((seen) => seen.at > at)];
    return before !== undefined && after !== undefined && field.of(before) === field.of(after);
  });
}
