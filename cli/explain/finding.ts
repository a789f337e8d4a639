import { type Failure, joinFailures, type LoggedFailure } from '../../shared/core/audit/failures';
import { idOf } from '../../shared/core/audit/log-entry';
import { mergeCauses } from '../../shared/core/diagnosis/merge';
import { type Cause, namesNoCause } from '../../shared/model/cause';
import { hiddenIn, type Hide, hidingValuesOf } from '../../shared/model/secrets';
import { cutToDepth } from './nested';

/** What failed, where it is not a node pool that the reader can edit. */
export type About = 'autopilot' | 'auto-provisioning' | 'compute-class' | 'volume';

/** What `explain` knows of a failure beyond what the functions store. */
interface Context {
  about?: About;
  /** GKE's type for the operation, such as `CREATE_CLUSTER`. */
  operationType?: string;
  /** The Pods, requests or instance groups that the failure is about, where no node pool is named. */
  subjects?: string[];
  /** A request that waits for its nodes, and has not given up. */
  queued?: boolean;
  /** 1 for why the autoscaler did not try, 2 for why the scheduler found no node. Both follow a failed scale-up. */
  remoteness?: number;
  /** The settings that were asked for or described. Google's error may repeat a secret from them. */
  spec?: unknown;
}
export type Finding = LoggedFailure & Context;
export type Explained = Failure & Context;

/** A failure to add nodes that has no GKE operation. Those with the same subject are joined. */
export function scaleUpFinding(
  subject: string | undefined,
  causes: Cause[],
  more: Partial<Finding> = {},
): Finding {
  const subjects = subject ? [subject.slice(0, 200).replace(/\p{C}/gu, '?')] : [];
  return { type: 'scale-up-failed', id: idOf(subjects), target: null, at: null, subjects, causes, ...more };
}

export function isKnown({ kind }: Cause): boolean {
  return kind !== 'other';
}

/** Whether the finding is about nodes at all. Most of what other tools log is not. */
export function isTelling(cause: Cause): boolean {
  return isKnown(cause) || namesNoCause(cause);
}

/** One item for each failure. A hundred Pods that wait for the same reason are one. */
export function joinFindings(findings: Finding[]): Explained[] {
  const nearest = new Map<string, number>();
  for (const { id, remoteness = 0 } of findings)
    nearest.set(id, Math.min(remoteness, nearest.get(id) ?? remoteness));
  const joined: Explained[] = joinFailures(
    findings.filter(({ id, remoteness = 0 }) => remoteness === nearest.get(id)),
  );

  const alike = new Map<unknown, Explained>();
  for (const failure of withSecretsHidden(joined)) {
    const { subjects, target, queued = false, about } = failure;
    const causes = subjects ? mergeCauses(failure.causes) : failure.causes;
    const key = subjects ? JSON.stringify([target, queued, about, causes]) : failure;
    const first = alike.get(key);
    if (first) first.subjects?.push(...(subjects ?? []));
    else alike.set(key, { ...failure, causes });
  }
  const all = [...alike.values()];
  // In a whole cluster's events, the scheduler's complaints about other Pods would bury the failure.
  const failed = all.filter(({ remoteness = 0 }) => remoteness < 2);
  return failed.length > 0 ? failed : all;
}

/** The failed pools of a described cluster share its spec, which is read once. */
function withSecretsHidden(failures: Explained[]): Explained[] {
  const hiders = new Map<unknown, Hide>();
  return failures.map(({ spec, ...failure }) => {
    if (!spec || !failure.causes.some(({ text }) => text)) return failure;
    const hide = hiders.get(spec) ?? hidingValuesOf(JSON.stringify(cutToDepth(spec)));
    hiders.set(spec, hide);
    return { ...failure, causes: hiddenIn(failure.causes, hide) };
  });
}

/** The causes to show people: a symptom only while it is all that is known. */
export function shownCauses({ causes }: Explained): Cause[] {
  return causes.every(namesNoCause) ? causes : causes.filter((cause) => !namesNoCause(cause));
}
