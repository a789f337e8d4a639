import { z } from 'zod';
import { idOf, maybeText as text } from '../../shared/core/audit/log-entry';
import { parseTarget, Target } from '../../shared/model/target';
import { causesOf, otherCause } from './cause-details';
import type { Finding } from './finding';
import { hasField } from './nested';

const conditions = z.array(z.object({ code: text.catch(undefined), message: text })).default([]);

/** An Operation, a cluster or pool as described, or an API's error: all tell of a failure in these fields. */
const Status = z.object({
  name: text,
  status: text,
  operationType: text,
  targetLink: text,
  selfLink: text,
  endTime: text,
  detail: text,
  statusMessage: text,
  error: z.object({ code: z.unknown().optional(), message: text }).optional(),
  conditions,
  clusterConditions: conditions,
  nodepoolConditions: conditions,
});
type Status = z.infer<typeof Status>;
const Described = Status.extend({
  nodePools: z.array(Status).optional(),
  autopilot: z.object({ enabled: z.boolean() }).optional().catch(undefined),
});

/** The failures in what `gcloud container … describe` prints. Null for a record of any other sort. */
export function describedFindings(record: unknown): Finding[] | null {
  if (!hasField(record, 'operationType', 'selfLink', 'error', 'nodePools')) return null;
  const described = Described.safeParse(record).data;
  if (!described) return null;
  const { operationType, targetLink, selfLink, error, nodePools } = described;
  if (!(operationType ?? parseTarget(selfLink ?? '') ?? error ?? nodePools)) return null;

  const target = parseTarget(targetLink ?? selfLink ?? '');
  const own = findingsIn(described, target);
  const told = new Set(own.flatMap(({ causes }) => causes.map((cause) => JSON.stringify(cause))));
  const pools = (nodePools ?? []).flatMap((pool) => {
    const named = parseTarget(pool.selfLink ?? '') ?? Target.safeParse({ ...target, pool: pool.name }).data;
    const subjects = /^[a-z0-9-]{1,63}$/.exec(pool.name ?? '')?.map((name) => `node pool ${name}`);
    return findingsIn(pool, named ?? null).map((finding) => (named ? finding : { ...finding, subjects }));
  });
  // A cluster in ERROR repeats the errors of its pools, and stands for them.
  const isTold = ({ causes }: Finding): boolean =>
    described.status === 'ERROR' && causes.every((cause) => cause.symptom || told.has(JSON.stringify(cause)));
  const spec = hasField(record, 'config', 'nodePools') ? record : undefined;
  const findings = [...own, ...pools.filter((pool) => !isTold(pool))].map((finding) => ({
    ...finding,
    spec,
  }));
  return described.autopilot?.enabled
    ? findings.map((finding) => ({ ...finding, about: 'autopilot' }))
    : findings;
}

function findingsIn(described: Status, target: Target | null): Finding[] {
  const { name, status, operationType, error, statusMessage, detail } = described;
  // While an operation runs, its status message reports progress and not a failure.
  if (operationType && status !== 'DONE' && !error) return [];
  const causes = causesOf([
    { message: error?.message },
    { message: statusMessage },
    ...described.conditions,
    ...described.clusterConditions,
    ...described.nodepoolConditions,
  ]);
  if (causes.length === 0 && error?.code)
    causes.push(...causesOf([{ message: detail || 'No reason was given.' }]));
  if (causes.length === 0 && /^(?:ERROR|RUNNING_WITH_ERROR)$/.test(status ?? ''))
    causes.push(...otherCause(`Its status is ${status}.`, true));
  if (causes.length === 0) return [];

  const operation = operationType && /^[\w.-]{1,128}$/.exec(name ?? '')?.[0];
  const at = Date.parse(described.endTime ?? '') || null;
  return [
    {
      type: 'failed',
      id: idOf(described, target),
      target,
      at,
      ...(operation && { operation }),
      ...(operationType && { operationType }),
      causes,
    },
  ];
}
