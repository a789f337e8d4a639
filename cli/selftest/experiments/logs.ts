import { z } from 'zod';
import { quote, quoteTime } from '../../../shared/adapters/gcp/log-query';
import { readEntry } from '../../../shared/core/audit/entry';
import { ENTRY_FILTER } from '../../../shared/core/audit/filter';
import { METHODS } from '../../../shared/core/audit/methods';
import { LOG_MARGIN } from '../../../shared/core/incident/timing';
import { count, list } from '../../../shared/core/text/words';
import { namesNoCause } from '../../../shared/model/cause';
import type { Operation } from '../../../shared/model/gke';
import { OUR_AGENT } from '../../../shared/model/owner';
import { targetName } from '../../../shared/model/target';
import { NotTried } from '../findings';
import type { Sandbox } from '../sandbox';
import { POOLS } from '../specs';
import { StepFailed } from '../waiter';
import type { Started } from '../writes';
import type { Experiment } from './experiment';

/** Logging allows a project 60 queries a minute, so entries are awaited in a few rounds, not by polling. */
const ROUNDS = 5;
const MAX_PAGES = 20;

const Marks = z.object({
  insertId: z.string().optional(),
  operation: z.object({ id: z.string(), first: z.boolean().optional(), last: z.boolean().optional() }),
});
type Entry = z.infer<typeof Marks> & { json: unknown };
type Ended = Started & { ended: Operation };

async function search({ cloud, plan, wait }: Sandbox, filter: string): Promise<Entry[]> {
  const found: Entry[] = [];
  let pageToken: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { resourceNames: [`projects/${plan.project}`], filter, pageToken };
    const { entries, nextPageToken } = await wait.retried(() => cloud.logs.entries(query));
    for (const json of entries) {
      const marks = Marks.safeParse(json).data;
      if (marks) found.push({ ...marks, json });
    }
    if (!nextPageToken) return found;
    pageToken = nextPageToken;
  }
  throw new StepFailed('the search of the log did not finish');
}

/** Reads until it has all that it expects, or `waits.settle` has passed. */
async function awaitEntries<T>(
  { plan, wait }: Sandbox,
  read: () => Promise<T>,
  isAll: (found: T) => boolean,
): Promise<T> {
  for (let round = 0; ; round++) {
    const found = await read();
    if (isAll(found) || round === ROUNDS) return found;
    await wait.sleep(Math.max(plan.waits.settle / ROUNDS, wait.poll));
  }
}

/** What the parser makes of an entry that is not what the operation was. */
function misreading(sandbox: Sandbox, { pool, ended }: Ended, { json, operation }: Entry): string | null {
  const reading = readEntry(json);
  const [signal] = 'signals' in reading ? reading.signals : [];
  if (!signal) return 'gave no signal';
  if (targetName(signal.target) !== targetName({ ...sandbox.cluster, pool: pool ?? undefined }))
    return 'gave another target';
  if (signal.type !== (operation.last ? ended.state : 'started')) return `was read as ${signal.type}`;
  if (!operation.last) return signal.userAgent?.includes(OUR_AGENT) ? null : 'did not show the call as ours';
  const kinds = ended.causes.filter((cause) => !namesNoCause(cause)).map(({ kind }) => kind);
  return kinds.length === 0 || signal.causes.some(({ kind }) => kinds.includes(kind))
    ? null
    : 'gave another cause';
}

export const AUDIT_LOG: Experiment = {
  doing: "Passing the audit entries of this run through our sink's filter and our parser",
  basis: 'direct',
  finds: ['operationsLogged', 'sinkFilterPasses', 'entriesParse', 'stockoutLogged'],
  async run(sandbox, findings) {
    const ours = sandbox.writes.started.filter(
      (it): it is Ended => METHODS.has(it.method) && it.ended !== undefined,
    );
    const since = Math.min(...ours.map(({ ended }) => ended.startedAt)) - LOG_MARGIN;
    const ofOurs = `operation.id=(${ours.map(({ name }) => quote(name)).join(' OR ')}) AND timestamp>=${quoteTime(since)}`;
    const of = (entries: Entry[], { name }: Started): Entry[] =>
      entries.filter(({ operation }) => operation.id === name);
    const lacking = (entries: Entry[]): Ended[] =>
      ours.filter(
        (it) =>
          !(['first', 'last'] as const).every((end) =>
            of(entries, it).some(({ operation }) => operation[end]),
          ),
      );
    const methods = (operations: Started[]): string =>
      list([...new Set(operations.map(({ method }) => method))]);

    const all = await awaitEntries(
      sandbox,
      () => search(sandbox, ofOurs),
      (entries) => lacking(entries).length === 0,
    );
    const unlogged = lacking(all);
    findings.found(
      'operationsLogged',
      unlogged.length === 0,
      unlogged.length === 0
        ? `the log had both for ${count(ours.length, 'operation')}`
        : `${unlogged.length} of ${ours.length} operations lacked one: ${methods(unlogged)}`,
    );
    if (all.length === 0) throw new NotTried("the project's log had no entry of this run");

    const passed = new Set(
      (await search(sandbox, `(${ENTRY_FILTER}) AND ${ofOurs}`)).map(({ insertId }) => insertId),
    );
    const dropped = ours.filter((it) => of(all, it).some(({ insertId }) => !passed.has(insertId)));
    findings.found(
      'sinkFilterPasses',
      dropped.length === 0,
      dropped.length === 0
        ? `Cloud Logging matched all ${all.length} entries with it`
        : `it drops entries of ${methods(dropped)}`,
    );
    const faultsOf = (it: Ended): string[] =>
      of(all, it).flatMap((entry) => {
        const fault = misreading(sandbox, it, entry);
        return fault ? `an entry of ${it.method} ${fault}` : [];
      });
    const faults = [...new Set(ours.flatMap(faultsOf))];
    findings.found(
      'entriesParse',
      faults.length === 0,
      faults.join('; ') || `all ${all.length} entries agreed with their operations`,
    );

    const stockout = ours.find(({ pool, ended }) => pool === POOLS.scarce && ended.state === 'failed');
    if (!stockout || !findings.has('stockoutFailsInTime'))
      throw new NotTried('it needs a real stockout: see --scarce');
    const isRead =
      !unlogged.includes(stockout) && !dropped.includes(stockout) && faultsOf(stockout).length === 0;
    findings.basis = 'stockout';
    findings.found(
      'stockoutLogged',
      isRead,
      `its entries ${isRead ? 'passed' : 'did not pass'} the filter and the parser`,
    );
  },
};

export const GROUP_LOG: Experiment = {
  doing: "Looking for the swap in Compute Engine's audit log",
  basis: 'direct',
  finds: ['groupChangesLogged'],
  async run(sandbox, findings, { swap }) {
    const { cloud, wait, plan } = sandbox;
    const operation = swap?.ended;
    const [like] = (await sandbox.findPool(POOLS.healthy))?.groups ?? [];
    if (!operation || !like) throw new NotTried('no zone was swapped');
    const during = {
      start: operation.startedAt - LOG_MARGIN,
      end: (operation.endedAt ?? wait.now()) + LOG_MARGIN,
    };
    const read = async (): Promise<boolean> =>
      Boolean(
        (await wait.retried(() => cloud.logs.zonesOfDeletedGroups(like, during)))?.includes(plan.zones[1]),
      );
    const isLogged = await awaitEntries(sandbox, read, Boolean);
    if (!isLogged && !findings.is('operationsLogged', true))
      throw new NotTried("the log lacks GKE's own entries too");
    findings.found(
      'groupChangesLogged',
      isLogged,
      `the log ${isLogged ? 'showed' : 'did not show'} the group in ${plan.zones[1]} being deleted`,
    );
  },
};

export const KUBERNETES_LOG: Experiment = {
  doing: 'Reading who wrote to the Kubernetes API',
  basis: 'direct',
  finds: ['kubernetesWritesLogged', 'systemIdentitiesKnown'],
  async run({ cloud, cluster, wait, writes }, findings) {
    const since = (writes.started[0]?.ended?.startedAt ?? 0) - LOG_MARGIN;
    const { systemWrote, otherWriters, complete } = await wait.retried(() =>
      cloud.logs.clusterUse(cluster, since),
    );
    const isLogged = systemWrote || otherWriters.length > 0;
    if (!complete && otherWriters.length === 0) {
      if (systemWrote) findings.found('kubernetesWritesLogged', true, 'the log had some');
      throw new NotTried('the search of the log did not finish');
    }
    findings.found('kubernetesWritesLogged', isLogged, `the log had ${isLogged ? 'some' : 'none'}`);
    if (!isLogged) throw new NotTried('the log had no Kubernetes write');
    findings.found(
      'systemIdentitiesKnown',
      otherWriters.length === 0,
      otherWriters.length === 0
        ? 'the cluster counted as unused'
        : `these would count as users: ${list(otherWriters)}`,
    );
  },
};
