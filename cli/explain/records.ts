import { z } from 'zod';
import { causesIn, ComputeError } from '../../shared/adapters/gcp/compute-errors';
import { readEntry } from '../../shared/core/audit/entry';
import { idOf, maybeText } from '../../shared/core/audit/log-entry';
import { ZONE } from '../../shared/core/diagnosis/places';
import type { Cause } from '../../shared/model/cause';
import { autoscalerFindings } from './autoscaler-log';
import { otherCause, withDetails } from './cause-details';
import { inRecord } from './context';
import { describedFindings } from './described';
import { type Finding, isTelling, scaleUpFinding } from './finding';
import { objectFindings } from './kubernetes/objects';
import { fieldsIn, hasField } from './nested';
import { MAX_PASTE_LENGTH, readPaste } from './paste';
import { MAY_NAME_CAUSE, messagesOf } from './tool-logs';

const AuditEntry = z.object({
  protoPayload: z.object({
    methodName: z.string().nullish(),
    request: z.unknown().optional(),
  }),
});

/** Other services have the same codes, so they count only in what Compute Engine wrote. */
const COMPUTES_FIELDS = [
  'bulkInstanceOperation',
  'lastProgressCheck',
  'lastAttempt',
  'instanceActionDetails',
];
const COMPUTES_LINK = /^compute#|^https:\/\/\w{1,20}\.googleapis\.com\/compute\//;
const LenientError = ComputeError.extend({ message: maybeText });
const IN_ZONE = new RegExp(`/zones/(${ZONE})(?:/|$)`);
const GROUP = /\/instanceGroup(?:Manager)?s\/([a-z][a-z0-9-]{0,62})/;

/** A line break and the margin after it. A terminal may have put the break within a word. */
const LINE_BREAK = /\n(?:\S{20,30}Z )?[ \t>│]{0,80}/g;

const LEVEL_FIELDS = ['level', '@level', 'severity', 'levelname'];
const IsObject = z.object({ apiVersion: z.string(), kind: z.string() });

/** An application's own log has rate limits and failures of every sort, and they are not GKE's. */
const ABOUT_NODES: Cause['kind'][] = ['stockout', 'quota', 'ip-exhausted', 'unavailable-in-zone'];

/** The failures in one record, or why it cannot be read. `mayBeCut`: look for words that a terminal cut in two. */
export function readRecord(record: unknown, mayBeCut: boolean): Finding[] | { why: string } {
  const reading = findingsOf(record, mayBeCut);
  return Array.isArray(reading) ? inRecord(reading, record) : reading;
}

function findingsOf(record: unknown, mayBeCut: boolean): Finding[] | { why: string } {
  const reading = readEntry(record, { everyFailure: true });
  const audit = hasField(record, 'protoPayload') ? AuditEntry.safeParse(record).data?.protoPayload : null;
  if (audit?.methodName) {
    if (audit.methodName.includes('.computeclasses.')) return objectFindings(audit.request) ?? [];
    if (!('signals' in reading)) return reading.ignored === 'irrelevant' ? [] : reading;
    return reading.signals.map((signal) => ({
      ...signal,
      causes: withDetails(signal.causes),
      ...(audit.request !== undefined && { spec: audit.request }),
    }));
  }

  const shortages = 'signals' in reading ? reading.signals : [];
  const scaleUps = autoscalerFindings(record, shortages.length > 0);
  if (scaleUps) return [...shortages, ...scaleUps];
  if ('signals' in reading) return shortages;
  if (reading.ignored === 'irrelevant') return objectFindings(record) ?? loggedToolFindings(record, mayBeCut);

  const compute = computeFindings(record);
  if (compute.length > 0) return compute;
  return describedFindings(record) ?? objectFindings(record) ?? toolFindings(record, mayBeCut) ?? reading;
}

/** The errors of an instance group, its instances or its resize request, or of a Compute operation. */
function computeFindings(record: unknown): Finding[] {
  const fields = [...fieldsIn(record)];
  const links = fields.flatMap(([, value]) =>
    typeof value === 'string' && COMPUTES_LINK.test(value) ? value : [],
  );
  if (links.length === 0 && !fields.some(([name]) => COMPUTES_FIELDS.includes(name))) return [];

  const errors = fields
    .flatMap(([name, value]) => (/^errors?$/.test(name) && LenientError.safeParse(value).data) || [])
    .filter(({ code }) => code);
  if (errors.length === 0) return [];
  const zone = links.map((link) => IN_ZONE.exec(link)?.[1]).find(Boolean);
  const group = links.map((link) => GROUP.exec(link)?.[1]).find(Boolean);
  const said = errors.map(({ message }) => message).join('\n');
  const causes = causesIn(zone ?? IN_ZONE.exec(said.replace(/['"]/g, '/'))?.[1] ?? '', errors).map(
    (cause) => ({
      ...cause,
      zones: cause.zones.filter(Boolean),
    }),
  );
  return [scaleUpFinding(group && `instance group ${group}`, withDetails(causes))];
}

/** The errors in a record of another tool's JSON, such as `terraform apply -json`. Null if it holds no message. */
function toolFindings(record: unknown, mayBeCut: boolean): Finding[] | null {
  const messages = messagesOf(record);
  if (messages.length === 0)
    return hasField(record, 'apiVersion') && IsObject.safeParse(record).success ? [] : null;
  const found = findingsIn(messages, mayBeCut);
  if (found.length > 0 || !isError(record)) return found;
  const causes = otherCause(messages.join(': '));
  return [{ type: 'failed', id: idOf(causes), target: null, at: null, causes }];
}

/** The errors in a Cloud Logging entry that GKE did not write, such as a line of a build's output. */
function loggedToolFindings(entry: unknown, mayBeCut: boolean): Finding[] {
  return findingsIn(messagesOf(entry), mayBeCut).filter(({ causes }) =>
    causes.some(({ kind }) => ABOUT_NODES.includes(kind)),
  );
}

/** A tool logs one error again at each level and each retry, so the id is made of what it says. */
function findingsIn(messages: string[], mayBeCut: boolean): Finding[] {
  return messages
    .filter(
      (message) => message.length <= MAX_PASTE_LENGTH && MAY_NAME_CAUSE.test(message.replace(LINE_BREAK, '')),
    )
    .map((message) => readPaste(message, mayBeCut))
    .filter((findings) => findings.some(({ causes }) => causes.some(isTelling)))
    .flat()
    .map((finding) => ({ ...finding, id: idOf(finding.target, finding.causes) }));
}

function isError(record: unknown): boolean {
  return Object.entries(record ?? {}).some(
    ([name, level]) =>
      LEVEL_FIELDS.includes(name) && typeof level === 'string' && /^(?:error|fatal|critical)$/i.test(level),
  );
}
