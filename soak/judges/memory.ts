import { clusterOf, isOurs, lifeOf } from '../changes';
import { NEW_OWNER } from '../history';
import type { Published } from '../scene';
import { changesSpec, type Evidence, type Judge, LAST_SECONDS, named, repairs, timeOf } from './evidence';

const CONTROLLERS = ['config-connector', 'crossplane'];

/** Values for a config, or the doubt whether the pool has one. */
const SPEAKS_OF_CONFIG = /node_locations =|machine_type =|total_max_node_count =|If a tool manages this pool/;

/** The events of the incidents that began since someone else last created the pool, up to this time. */
export function shownOf({ events, writes }: Evidence, pool: string, until: number): Published[] {
  const [first] = lifeOf(
    pool,
    writes.filter(({ at }) => at <= until),
  );
  const bornAt = first && !isOurs(first) && first.rpc.startsWith('Create') ? first.at : 0;
  const ofPool = events.filter(({ target, at }) => target === pool && at <= until);
  const earlier = ofPool.filter(({ time }) => Date.parse(time) < bornAt).map(({ incident }) => incident);
  return ofPool.filter(({ incident }) => !earlier.includes(incident));
}

/** A scale-up, or a request by a person, says nothing of the controller that an earlier incident showed. */
export const remembersAController: Judge = function* (evidence) {
  for (const change of repairs(evidence.changes).filter(changesSpec)) {
    const shown = shownOf(evidence, change.resource, change.at - LAST_SECONDS).find(({ owner }) =>
      CONTROLLERS.includes(owner),
    );
    if (shown) yield `${named(change)}, though we had shown at ${shown.time} that ${shown.owner} owns it`;
  }
};

export const remembersTerraform: Judge = function* (evidence) {
  const wasShown = (pool: string, by: number): boolean =>
    shownOf(evidence, pool, by).some(({ owner, state }) => owner === 'terraform' && hasEnded(state));
  for (const { target, text, writtenAt, message } of evidence.channel.posts()) {
    const isForgotten = SPEAKS_OF_CONFIG.test(text) && !/Terraform owns this (pool|cluster)/.test(text);
    if (isForgotten && wasShown(target, writtenAt))
      yield `the message of ${timeOf(message.at)} on ${target} does not say that Terraform owns it, as an earlier one showed`;
  }
  // A thread about a person's request is silent on the config if it takes the pool for theirs.
  for (const { target, owner, configChange, incident, at } of evidence.events) {
    if (configChange && owner === 'unknown' && wasShown(target, at))
      yield `the incident ${incident} on ${target} gives no owner, though an earlier one showed Terraform`;
  }
};

const hasEnded = (state: Published['state']): boolean => !['watching', 'open', 'advised'].includes(state);

/** What was known of a pool says nothing of one that a person has made under its name. */
export const forgetsAFormerOwner: Judge = function* (evidence) {
  const { history, writes, cloud, userActions } = evidence;
  const create = writes.find(({ principal, rpc }) => principal === NEW_OWNER && rpc === 'CreateNodePool');
  if (!create || history.second?.newOwner !== 'gcloud') return;
  const labels = Object.keys(cloud.cluster(clusterOf(create.resource))?.labels ?? {});
  if (labels.some((label) => /terraform|cnrm/.test(label))) return;
  // Any node can forge the entry of a create, so one never overrules the stricter owner that a repeated entry names.
  if (userActions.some(({ what, at }) => what === 'entries-repeated' && at > create.at)) return;
  // A tool that changes the new pool is its owner by right.
  const byTool = writes.find(
    ({ resource, principal, at }) =>
      resource === create.resource && at > create.at && principal.startsWith('owner'),
  );
  const shown = shownOf(evidence, create.resource, byTool?.at ?? Infinity).find(
    ({ owner }) => owner !== 'unknown',
  );
  if (shown)
    yield `${shown.target} was given the owner ${shown.owner} at ${shown.time}, after a person replaced it`;
};
