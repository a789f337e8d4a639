import { stripVTControlCharacters } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import { stringify } from 'yaml';
import { failuresIn } from '../../../cli/explain/input';
import { asJson, asText } from '../../../cli/explain/render';
import { UsageError } from '../../../cli/usage-error';
import {
  CLUSTER,
  first,
  last,
  operationAt,
  POOL,
  refusal,
  scaleUpResult,
  START,
} from '../../support/entries';
import { noStock, overQuota, quota, stockout, tooLittleQuota } from '../../support/messages';

const [A, B] = ['europe-west4-a', 'europe-west4-b'];
const OPERATION = operationAt(START);
const NO_STOCK = [{ kind: 'stockout', zones: [A] }];
const NO_QUOTA = [{ kind: 'quota', zones: [], metric: 'CPUS', scope: 'europe-west4', limit: 24 }];
const LINK = `https://container.googleapis.com/v1/${POOL}`;

const explain = (text: string, warn = (_: string) => void _) =>
  JSON.parse(asJson(failuresIn(text, 'the file', warn)));
const json = (value: unknown) => JSON.stringify(value, null, 2);
const lines = (values: unknown[]) => values.map((value) => JSON.stringify(value)).join('\n');
const message = (entry: object) => ({
  data: Buffer.from(JSON.stringify(entry)).toString('base64'),
  messageId: '17',
});

describe('a log', () => {
  const failure = last(stockout(A));
  const log = [failure, first(), failure, last(null, { at: START + 1 })];
  const operation = { name: OPERATION, operationType: 'CREATE_NODE_POOL', status: 'DONE', targetLink: LINK };
  const forms = {
    JSON: json(log),
    YAML: log.map((entry) => `---\n${stringify(entry)}`).join(''),
    'a YAML list': stringify(log, { aliasDuplicateObjects: false }),
    'JSON lines': lines(log),
    'values one after another': log.map(json).join('\n'),
    "the API's answer": json({ entries: log }),
    'a push': json({ message: message(failure), subscription: 'projects/p/subscriptions/s' }),
    'a CloudEvent': json({ specversion: '1.0', data: { message: message(failure) } }),
    'a pull in JSON': json(log.map((entry) => ({ ackId: 'a', message: message(entry) }))),
    'a pull in YAML': stringify({ ackId: 'a', message: message(failure) }),
    "a pull's table": `┌──┬──┐\n│ DATA │ MESSAGE_ID │\n├──┼──┤\n│ ${lines([failure])}   │ 17 │  │\n│  │  │\n└──┴──┘`,
    'an operation in JSON': json({
      ...operation,
      error: { code: 8, message: noStock(A) },
      statusMessage: stockout(A),
    }),
    'an operation in YAML': stringify({
      ...operation,
      clusterConditions: [{ code: 'GCE_STOCKOUT', message: noStock(A) }],
    }),
    'a list of operations': json([
      operation,
      { ...operation, status: 'RUNNING', statusMessage: 'Busy' },
      { ...operation, statusMessage: noStock(A) },
    ]),
  };
  it.each(Object.entries(forms))('gives one item for its failed operation as %s', (_, text) => {
    const expected = [{ target: POOL, operation: OPERATION, causes: NO_STOCK }];
    expect(explain(text)).toEqual(expected);
    expect(explain(`\r\n${text.replaceAll('\n', '\r\n')}\r\n\r\n`)).toEqual(expected);
    expect(explain(text.replaceAll('\n', '\r'))).toEqual(expected);
    expect(explain(['```text', text, '```'].join('\n'))).toEqual(expected);
  });

  it.each(['2026-03-04 10:30:00 UTC', '2026-03-04 10:30:00Z', '2026-03-04T11:30:00+0100'])(
    'may give its time as %s',
    (timestamp) => {
      const failures = failuresIn(json({ ...failure, timestamp }), 'the file', () => null);
      expect(failures).toMatchObject([{ at: Date.parse('2026-03-04T10:30:00Z') }]);
    },
  );

  it('may hold null for the fields that are not set', () => {
    const protoPayload = { ...failure.protoPayload, status: { code: 13, message: null }, request: null };
    const operation = { ...failure.operation, first: null };
    expect(explain(json({ ...failure, protoPayload, operation, jsonPayload: null, resource: null }))).toEqual(
      [{ target: POOL, operation: OPERATION, causes: [{ kind: 'other', zones: [] }] }],
    );
  });

  it('lists failures of every cause and method in the order of the input', () => {
    const entries = [
      last('The webhook said no.', { at: START + 2, method: 'SetNodePoolManagement' }),
      refusal(tooLittleQuota('CPUS')),
      failure,
      { ...scaleUpResult(['out.of.resources', B]), resource: undefined },
    ];
    expect(explain(json(entries))).toMatchObject([
      { target: POOL, operation: operationAt(START + 2), causes: [{ kind: 'other' }] },
      { target: POOL, operation: null, causes: [{ kind: 'quota' }] },
      { target: POOL, operation: OPERATION },
      { target: null, operation: null, causes: [{ kind: 'stockout', zones: [B] }] },
    ]);
  });

  it("takes the pool of a cluster's update from the first entry", () => {
    const call = {
      method: 'UpdateCluster',
      name: CLUSTER,
      request: { update: { desiredNodePoolId: 'workers' } },
    };
    expect(explain(json([last(stockout(A), call), first(call)]))).toMatchObject([{ target: POOL }]);
  });

  it.each(['', '[]', json([first(), last(null)])])('with no failure gives an empty array (%#)', (text) => {
    expect(explain(text)).toEqual([]);
  });

  it('says which record it left out, and keeps the others', () => {
    const warnings: string[] = [];
    expect(
      explain(json([failure, { ...first(), timestamp: 1 }]), (line) => void warnings.push(line)),
    ).toHaveLength(1);
    expect(warnings).toEqual([expect.stringMatching(/1 of 2 records.*record 2: timestamp/)]);
  });

  it.each([
    [json(log).slice(0, 700), /JSON is broken or cut short/],
    [`${lines(log)}\n{"insertId": "cut`, /on line 5/],
    [json(log).slice(20), /does not start with/],
    [`$ gcloud logging read\n${json(log)}`, /does not start with/],
    [`// saved on Monday\n${forms['a push']}`, /does not start with/],
    [stringify(failure) + stringify(first()), /line \d+ .*put --- between entries/],
    ['insertId: &id a\nlogName: *id', /line 2 .*aliases/],
    [`insertId: ${'a'.repeat(2 ** 24)}`, /16 MiB.*--format=json/],
    [`${stringify(failure)}logName: "cut`, /YAML is broken on line \d+/],
    [`│ DATA │ MESSAGE_ID │\n│ ${lines([failure]).slice(0, 80)} │ 17 │`, /--format=json/],
    [json({ message: { data: 'aGVsbG8=' } }), /not a log entry/],
    ['['.repeat(50_000) + ']'.repeat(50_000), /not a log entry/],
    ['\u001f\ufffd\b\0', /not text/],
    ['word '.repeat(300_000), /limited to 1 MiB/],
  ])('is refused with the cause, and not read as prose (%#)', (text, why) => {
    expect(() => explain(text)).toThrow(why);
    expect(() => explain(text)).toThrow(UsageError);
  });
});

describe('a pasted error', () => {
  const box = (error: string, width = 76) =>
    [
      '╷',
      ...`${wrapAnsi(`Error: ${error}`, width)}\n\n  with google_container_node_pool.invalid,\n  on main.tf line 9, in resource "google_container_node_pool" "invalid":\n   9: resource "google_container_node_pool" "invalid" {`
        .split('\n')
        .map((line) => `│ ${line}`),
      '╵',
    ]
      .map((line) => `\u001b[31m${line[0]}\u001b[0m${line.slice(1)}`)
      .join('\n');
  const waiting = `Error waiting for creating GKE NodePool: ${stockout(A)}`;

  it.each([
    ['bare', stockout(A)],
    ['with a code first', `[GCE_STOCKOUT]: ${noStock(A)}`],
    [
      'among progress and warnings',
      `pool: Still creating... [10s elapsed]\n╷\n│ Warning: Deprecated\n╵\n${box(waiting)}\nError: Process completed with exit code 1.`,
    ],
    [
      "in a CI job's log",
      `Creating...\n${box(waiting)}\n##[error]Terraform exited with code 1.`.replace(
        /^/gm,
        '2026-03-04T10:00:00.1234567Z ',
      ),
    ],
    ['quoted in a message', wrapAnsi(stockout(A), 60).replace(/^/gm, '> ')],
    [
      'from Pulumi',
      `Diagnostics:\n  pulumi:pulumi:Stack (prod):\n    error: update failed\n\n  gcp:container:NodePool (workers):\n    error: 1 error occurred:\n    \t* ${waiting}\n\nResources:\n    1 unchanged`,
    ],
  ])('is read %s', (_, text) =>
    expect(explain(text)).toEqual([{ target: null, operation: null, causes: NO_STOCK }]),
  );

  it('is read at any width, wrapped between words or cut within them', () => {
    const error = `ERROR: (gcloud.container.node-pools.create) ${quota('CPUS')}`;
    for (let width = 40; width <= 160; width += 1) {
      const cut = error.replace(new RegExp(`.{${width}}`, 'g'), '$&\n');
      expect([width, explain(cut)[0].causes]).toEqual([width, NO_QUOTA]);
      expect([width, explain(cut.replace(/$/gm, '  '))[0].causes]).toEqual([width, NO_QUOTA]);
      expect([width, explain(box(waiting, width))[0].causes]).toEqual([width, NO_STOCK]);
    }
  });

  it("gives an item for each of Terraform's errors", () => {
    const items = explain(
      [box(waiting), box('Error creating NodePool: Bad image.'), box(quota('CPUS'))].join('\n'),
    );
    expect(items).toMatchObject([
      { causes: NO_STOCK },
      { causes: [{ kind: 'other' }] },
      { causes: NO_QUOTA },
    ]);
  });

  it('names the target and the operation that gcloud printed', () => {
    const text = [
      'WARNING: Some flags are not supported here.',
      'Creating node pool workers...done.',
      'ERROR: (gcloud.container.node-pools.create) Operation [<Operation',
      ' clusterConditions: [<StatusCondition',
      ' canonicalCode: CanonicalCodeValueValuesEnum(RESOURCE_EXHAUSTED, 9)',
      ' code: CodeValueValuesEnum(GCE_QUOTA_EXCEEDED, 3)',
      ` message: "${overQuota('CPUS')}">]`,
      " detail: 'Cluster is being health-checked'",
      ` name: '${OPERATION}'`,
      ' operationType: OperationTypeValueValuesEnum(CREATE_NODE_POOL, 7)',
      ` statusMessage: '${quota('CPUS').replaceAll("'", "\\'")}'`,
      ` targetLink: '${LINK}'`,
      ` zone: '${A}'>] finished with error: ${overQuota('CPUS')}`,
    ].join('\n');
    expect(explain(text)).toEqual([{ target: POOL, operation: OPERATION, causes: NO_QUOTA }]);
  });

  it('does not take the operation that is in the way for the one that failed', () => {
    expect(explain(`Operation ${OPERATION} is currently upgrading ${CLUSTER}`)).toMatchObject([
      { target: null, operation: null },
    ]);
  });
});

describe('the text for people', () => {
  const shown = (entries: object[]) =>
    asText(
      failuresIn(json(entries), 'the file', () => null),
      200,
    );

  it('says who asked, what the cause means and what to do', () => {
    const text = stripVTControlCharacters(shown([first(), last(quota('N2_CPUS'))]));
    expect(text).toContain('by deployer@example.com, with terraform');
    expect(text).toContain('Quota too low: N2_CPUS in europe-west4 (limit 24)');
    expect(text).toContain('iam-admin/quotas?project=shop-prod');
    expect(text).toContain(`lifeguard heal ${POOL}`);
  });

  it('stops at 500 failures and says how many more there are', () => {
    const text = shown(Array.from({ length: 503 }, (_, n) => last('No.', { at: START + n })));
    expect(text.match(/Another cause/g)).toHaveLength(500);
    expect(text).toMatch(/And 3 more \(see --json\)\.$/);
  });

  it('offers no repair when another cause is mixed in, and passes no escape sequence on', () => {
    const text = shown([last(`(1) ${stockout(A)} (2) Odd \u001b]0;title\u0007 \u001b[2J\u202e fault`)]);
    expect(text).not.toContain('lifeguard heal');
    for (const sequence of ['\u001b]', '\u001b[2J', '\u0007', '\u202e']) expect(text).not.toContain(sequence);
  });
});

it('reads a pool whose config is nested far deeper than any real one', () => {
  const config = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  const pool = `{"selfLink":"${LINK}","status":"ERROR","statusMessage":"An odd fault","config":${config}}`;

  expect(explain(pool)).toMatchObject([{ causes: [{ text: 'An odd fault' }] }]);
});
