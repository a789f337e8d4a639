import { isDeepStrictEqual } from 'node:util';
import { HOUR } from '../../shared/model/time';
import type { PoolView } from '../../simulator';
import { type Change, isOurs, isSameZones, zonesAskedFor } from '../changes';
import {
  type Evidence,
  isMove,
  isRecreate,
  isShift,
  type Judge,
  named,
  repairs,
  withCluster,
} from './evidence';

const TAKEN_BACK_BY: Partial<Record<Change['kind'], Change['kind']>> = {
  limits: 'limits-back',
  'add-zone': 'remove-added-zone',
};

/** Moves, switches and the calls of a shift come in series, which other judges bound. So do the zones of a widening. */
export const nothingLandsTwice: Judge = function* ({ changes, channel, events }) {
  const isSingle = (change: Change): boolean =>
    !isMove(change) && !isShift(change) && !['scale-to-zero', 'switch', 'drop-zone'].includes(change.kind);
  for (const change of repairs(changes).filter(isSingle)) {
    const { kind, rpc, resource, at, past } = change;
    const since = past.slice(
      past.findLastIndex((write) => !isOurs(write) && write.resource === resource) + 1,
    );
    const earlier = changes.findLast(
      (each) =>
        each.kind === kind &&
        each.rpc === rpc &&
        (kind !== 'add-zone' || isSameZones(each.entered, change.entered)) &&
        since.some(({ operation }) => operation === each.operation),
    );
    // Slack may hear of a new incident as much as an outage later.
    const hasEnded = events.some(
      (event) =>
        event.target === resource &&
        event.kind === 'outcome' &&
        event.at >= (earlier?.at ?? at) &&
        event.at <= at,
    );
    // A widening that we or GKE have taken back is needed again if the scale-ups fail again.
    const isRolledBack = kind === 'add-zone' && earlier?.outcome?.error !== undefined;
    const isTakenBack =
      isRolledBack ||
      changes.some(
        (each) =>
          each.resource === resource &&
          each.kind === TAKEN_BACK_BY[kind] &&
          each.at > (earlier?.at ?? at) &&
          each.at < at,
      );
    if (earlier && !hasEnded && !isTakenBack && !channel.hasNewThread(resource, earlier.at, at + HOUR))
      yield `${named(change)} landed twice`;
  }
};

const specOf = ({
  machineType,
  initialNodeCount,
  autoscaling,
  labels,
  resourceLabels,
}: PoolView): unknown => [machineType, initialNodeCount, autoscaling, labels, resourceLabels];

export const recreateIsFinished: Judge = function* (evidence) {
  const { changes, writes, channel, recorder } = evidence;
  for (const change of changes.filter(isRecreate)) {
    const { at, resource, before, outcome } = change;
    const next = writes.find(
      (write) =>
        write.at > at &&
        /^(Create|DeleteCluster)/.test(write.rpc) &&
        withCluster(change).includes(write.resource),
    );
    const created = next && isOurs(next) ? recorder.created.get(next.operation ?? '') : undefined;
    if (created && before && !isDeepStrictEqual(specOf(created), specOf(before)))
      yield `${named(change)} brought back a different pool`;
    if (next || outcome?.error) continue;

    const isTold = channel
      .posts(resource)
      .some(({ headline, text }) => headline === 'Alarm' && /Its spec was|prints its spec/.test(text));
    if (!isTold) yield `${named(change)} was neither undone nor told`;
    if (!isForbiddenUnseen(evidence, change)) yield `${named(change)} lost the pool`;
  }
};

/**
 * No read shows that a create would be refused. One constraint on the zones that a pool keeps forbids both creates, but
 * GKE names it when it refuses an update, unless it came after that.
 */
function isForbiddenUnseen({ userActions, recorder }: Evidence, { resource, at, before }: Change): boolean {
  const triedOldZones = recorder.attempts.some(
    (attempt) =>
      attempt.rpc === 'CreateNodePool' &&
      attempt.at > at &&
      attempt.resource === resource &&
      isSameZones(zonesAskedFor(attempt) ?? [], before?.zones ?? []),
  );
  const constraints = userActions.filter(({ what, on }) => what === 'constraint' && on === resource);
  const update = recorder.attempts.findLast(
    (attempt) => attempt.resource === resource && attempt.rpc === 'UpdateNodePool' && attempt.at <= at,
  );
  const isNew = constraints.some((constraint) => constraint.at > (update?.at ?? Infinity));
  return constraints.length > 1 || (isNew && triedOldZones);
}
