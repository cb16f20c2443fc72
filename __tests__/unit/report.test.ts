import * as fc from 'fast-check'
import { escapeCommands } from '../../src/github/log.ts'
import { refusedReport } from '../../src/model/run-report.ts'
import { reportMarkdown } from '../../src/report/markdown.ts'
import { outputValues } from '../../src/report/outputs.ts'
import { reportLines } from '../../src/report/text.ts'
import { code, fenced, link, prose } from '../../src/report/markdown-text.ts'
import { Redactor } from '../../src/report/redactor.ts'
import { listRepeats, mergeRepeats } from '../../src/report/repeats.ts'
import { configMap, secret } from '../support/objects.ts'

const reportOf = (parts) => ({ ...refusedReport([], new Map()), ...parts })

function redacted(value, text) {
  const redactor = new Redactor()
  redactor.showOpenly([configMap('postgres', { url: 'http://api.example.com/v1', port: 5432, note: 'hunter223' })])
  redactor.learn(secret('s', { value }))
  return redactor.text(text)
}

test.each([
  ['a"b\\c-secret', 'json: "a\\"b\\\\c-secret"', 'json: "***"'],
  ['p@ss word/1', 'url: p%40ss%20word%2F1', 'url: ***'],
  ['-----BEGIN\nMIIEvQIBADANBg\n-----END\n', 'line MIIEvQIBADANBg', 'line ***'],
  ['postgres://app:s3cretpw@db', 'denied for s3cretpw', 'denied for ***'],
  ['hunter22', 'hun\x1b[31mter22', '***'],
  ['prod', 'prod, but production', '***, but production'],
  ['postgres', 'StatefulSet/postgres', 'StatefulSet/postgres'],
  ['api.example.com', 'https://api.example.com/', 'https://api.example.com/'],
  ['https://api.example.com', 'https://api.example.com', 'https://api.example.com'],
  ['https://api.example.com/hook/T0K3N', 'to https://api.example.com/hook/T0K3N', 'to ***'],
  ['5432', 'port 5432', 'port 5432'],
  ['hunter22', 'is hunter22', 'is ***'],
  ['true', 'paused: true', 'paused: true']
])('with the secret %j, %j', (value, text, shown) => {
  expect(redacted(value, text)).toBe(shown)
})

test('neither a live object, nor a Secret, nor a later change to a manifest puts a value in the open', () => {
  const [redactor, manifest] = [new Redactor(), configMap('a')]
  redactor.showOpenly([manifest, secret('s', { key: 'hunter22' }, { note: 'hunter22' })])
  manifest.data.a = 'hunter22'
  for (const live of [secret('s', { key: 'hunter22' }), configMap('hunter22', { a: 'hunter22' })]) redactor.learn(live)
  expect(redactor.text('is hunter22')).toBe('is ***')
})

test('a report keeps what later steps need, and hides the rest', () => {
  const redactor = new Redactor()
  redactor.hide('registry.internal')
  redactor.showOpenly([configMap('a', { a: 'registry.internal' })])
  redactor.learn(secret('s', { user: 'acme', commit: '0123abcd', job: 'migrate', key: 'hunter22' }))
  const parts = {
    commit: '0123abcd',
    images: ['ghcr.io/acme/shop:0123abcd', 'registry.internal/db:1'],
    jobs: { migrate: { name: 'migrate', state: 'failed', status: { conditions: [{ message: 'no hunter22' }] } } },
    checks: [{ name: 'web', passed: false, summary: 'said hunter22' }]
  }
  expect(redactor.report(reportOf(parts))).toMatchObject({
    commit: '0123abcd',
    images: ['ghcr.io/acme/shop:0123abcd', '***/db:1'],
    jobs: { migrate: { name: 'migrate', status: { conditions: [{ message: 'no ***' }] } } },
    checks: [{ summary: 'said ***' }]
  })
})

test('a field that the redactor does not know is dropped, at any depth', () => {
  const [redactor, stray] = [new Redactor(), { stray: 'hunter22' }]
  const id = { apiVersion: 'v1', kind: 'Pod', namespace: 'a', name: 'b', ...stray }
  const place = { file: 'k8s.yaml', line: 1, ...stray }
  const problem = { message: 'no', place, ...stray }
  const checks = [{ name: 'web', passed: true, summary: '200', ...stray }]
  const result = {
    checks,
    problems: [problem],
    resources: [{ ...id, change: 'created', state: 'ready', details: [] }],
    jobs: { migrate: { name: 'migrate', state: 'complete', status: {}, ...stray } },
    failures: [{ headline: 'no', place, explanations: [{ text: 'why', ...stray }], events: [], ...stray }],
    rollout: { strategy: 'canary', steps: [{ name: '10%', checks, ...stray }], ...stray },
    history: [{ revision: 1, ...stray }],
    releases: [{ release: 'shop', ...stray }],
    drift: [{ ...id, expected: '1', found: '2' }],
    ...stray
  }
  const release = { name: 'shop', namespace: 'a', ...stray }
  const report = reportOf({ ...result, release, warnings: [problem] })
  const events = [
    { type: 'connected', release, cluster: { authority: 'a', route: 'b', ...stray }, ...stray },
    { type: 'warning', problem, ...stray },
    { type: 'starting-job', job: id, ...stray },
    { type: 'swept', preview: { pullRequest: 7, ...stray }, report, ...stray },
    { type: 'debug', text: 'GET /', ...stray }
  ]
  const declared = JSON.parse(JSON.stringify([report, events], (key, value) => (key === 'stray' ? undefined : value)))
  expect([redactor.report(report), events.map(redactor.progress)]).toEqual(declared)
})

test.each([
  [
    'a denial that names each object',
    50,
    (name) => `configmaps "${name}" is forbidden: no`,
    ', ConfigMap/c2 and 47 more'
  ],
  ['one text', 4, () => 'the webhook is down', ', ConfigMap/c2 and 1 more'],
  ['one text, on three objects', 3, () => 'the webhook is down', undefined],
  ['different texts', 5, (name) => `data.${name} is refused`, undefined]
])('%s is merged only where many objects share it', (_what, amount, textOf, rest) => {
  const problems = Array.from({ length: amount }, (_item, index) => ({
    message: `Not restored: ConfigMap/c${index}: ${textOf(`c${index}`)}`,
    subject: `ConfigMap/c${index}`,
    place: { file: 'k8s.yaml', line: index + 1 }
  }))
  const merged = {
    message: `Not restored: ConfigMap/c0, ConfigMap/c1${rest}: ${textOf('c0').replace('configmaps "c0"', 'each')}`,
    place: problems[0].place
  }
  const [first, last] = [{ message: 'first' }, { message: 'last' }]
  expect(mergeRepeats([first, ...problems, last])).toEqual([first, ...(rest ? [merged] : problems), last])
})

test("a Role's denials of several kinds are one error that names each kind", () => {
  const denial = ([subject, resource, group], verb = 'get') => ({
    subject,
    message: `${subject}: ${resource} "web" is forbidden: User "ci" cannot ${verb} resource "${resource}" in API group "${group}" in the namespace "shop".`
  })
  const kinds = [
    ['Service/web', 'services', ''],
    ['Deployment/web', 'deployments', 'apps'],
    ['ConfigMap/web', 'configmaps', ''],
    ['Job/web', 'jobs', 'batch']
  ]
  const otherVerb = denial(kinds[0], 'patch')
  expect(mergeRepeats([...kinds.map((one) => denial(one)), otherVerb])).toEqual([
    {
      message:
        'Service/web, Deployment/web, ConfigMap/web and 1 more: each is forbidden: User "ci" cannot get configmaps, deployments.apps, jobs.batch, services in the namespace "shop".'
    },
    otherVerb
  ])
})

test('one mistake in many files is one error, and every place can be listed', () => {
  const problems = [...'abcde'].map((name) => ({ message: 'It is not set.', place: { file: name, line: 4 } }))
  expect(mergeRepeats(problems)).toEqual([
    { message: 'It is not set. The same is at b:4, c:4, d:4 and 1 more.', place: problems[0].place }
  ])
  expect(listRepeats([...problems, { message: 'other' }])).toEqual([
    { title: 'All of a:4, b:4, c:4 and 2 more', lines: ['  a:4', '  b:4', '  c:4', '  d:4', '  e:4'] }
  ])
})

test('checks and a refused delete are shown in the log, the comment and the outputs', () => {
  const refused = { apiVersion: 'v1', kind: 'ConfigMap', namespace: '', name: 'old', details: ['forbidden'] }
  const report = reportOf({
    resources: [{ ...refused, change: 'deleted', state: 'undeleted' }],
    checks: [{ name: 'web', passed: false, summary: '500 @all' }],
    images: ['a:1', 'b:2']
  })
  const [log, comment] = [reportLines(report).join('\n'), reportMarkdown(report, { limit: 9000, withLogs: false })]
  expect(log).toMatch(/^not deleted ConfigMap\/old \(forbidden\)\n✗ Check web: 500 @all\n.*\(1 not deleted\)$/)
  expect(comment).toMatch(/not&nbsp;deleted \| `ConfigMap\/old` \| forbidden[^]*\| ❌ \| `web` \| 500 @&#8203;all \|/)
  expect(outputValues(report)).toMatchObject({
    changed: false,
    images: 'a:1\nb:2',
    resources: [{ change: 'unchanged', state: 'undeleted' }]
  })
})

test('no secret of eight characters or more survives, plain or as base64', async () => {
  await fc.assert(
    fc.property(
      fc.string({ minLength: 8 }).filter((text) => !text.includes('*')),
      fc.string(),
      (value, around) => {
        const shown = redacted(value, around + value + around + btoa(value))
        expect([shown.includes(value), shown.includes(btoa(value))]).toEqual([false, false])
      }
    ),
    { seed: 1, numRuns: 500 }
  )
})

const hostile = fc
  .array(
    fc.constantFrom('::', ':', '##[', '#', '[', 'error', ']', '\r', '\n', ' ', '\t', '`', '```', '@a', '<b>', '|', '\\')
  )
  .map((parts) => parts.join(''))

test('no text becomes a command for the runner', async () => {
  await fc.assert(
    fc.property(hostile, (text) => void expect(escapeCommands(text)).not.toMatch(/^\s*::|##\[|\r/m)),
    { seed: 1, numRuns: 2000 }
  )
})

test('no text breaks out of its place in Markdown', async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(prose(text).replace(/\\./g, '')).not.toMatch(/[<>`|[\]\r\n]|@\w/)
      expect(text).not.toContain(/^`+/.exec(fenced(text))[0])
      expect(code(text)).not.toMatch(/[|\r\n]/)
    }),
    { seed: 1, numRuns: 2000 }
  )
})

test('only a web address becomes a link', () => {
  expect([link('x', 'javascript:alert(1)'), link('x', 'https://a.example/(b)')]).toEqual([
    '`javascript:alert(1)`',
    '[x](https://a.example/%28b%29)'
  ])
})
