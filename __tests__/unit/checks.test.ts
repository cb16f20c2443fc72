import { judgeHttp, judgePrometheus } from '../../src/checks/answers.ts'
import type { Reply } from '../../src/checks/requests.ts'
import { publicPartOf, readChecks } from '../../src/checks/rules/read-checks.ts'
import { resolveDeferred } from '../../src/manifest/deferred.ts'
import { readManifests } from '../../src/manifest/documents.ts'
import { substituteInManifest } from '../../src/manifest/object-references.ts'
import type { Variables } from '../../src/manifest/references.ts'
import { newReading } from '../../src/manifest/yaml.ts'
import type { Check } from '../../src/model/check.ts'
import { collect, formatPlace, type Problem } from '../../src/model/problem.ts'
import { configMap } from '../support/objects.ts'

const variables: Variables = {
  vars: new Map([['PORT', '80']]),
  secrets: new Map([['TOKEN', 'hunter2-hunter2\n']]),
  release: { name: 'shop', namespace: 'ns' },
  allowsMissingSecrets: true
}

const head = 'apiVersion: kube-release/v1\nkind: Check\nmetadata: {name: answers}\nspec:\n'

function read(spec: string | undefined, lines: string[] = []): { checks: Check[]; problems: string[] } {
  const problems: Problem[] = []
  const manifests =
    readManifests({ file: 'k8s.yaml', text: spec ? head + spec : '', kind: 'named' }, newReading()) ?? []
  const substituted = manifests.flatMap((one) => collect(problems, () => substituteInManifest(one, variables)) ?? [])
  const { checks } = readChecks(substituted, lines, variables, problems)
  return {
    checks,
    problems: problems.map(({ place, message }) => (place ? `${formatPlace(place)} ${message}` : message))
  }
}

test('a Check gets its defaults, and its secret stays out of the digest', () => {
  const { checks } = read(
    '  http: {service: web, port: "${vars.PORT}", headers: {Authorization: "Bearer ${secrets.TOKEN}"}}'
  )
  expect(checks).toEqual([
    {
      name: 'answers',
      place: { file: 'k8s.yaml', line: 1 },
      request: {
        service: { namespace: 'ns', name: 'web', port: 80 },
        path: '/',
        headers: { authorization: 'Bearer hunter2-hunter2' }
      },
      test: { type: 'http' },
      forMs: 0,
      intervalMs: 1000,
      failures: 3
    }
  ])
  expect(JSON.stringify(checks.map(publicPartOf))).not.toMatch(/hunter2|k8s/)
  expect(read('  prometheus: {service: monitoring/prometheus, query: up, min: 0}\n  for: 1m30s').checks).toMatchObject([
    { request: { service: { namespace: 'monitoring' } }, test: { min: 0 }, forMs: 90_000, intervalMs: 10_000 }
  ])
})

test('a dry run goes on without the secret of a header', () => {
  expect(read('  http: {url: "https://a.test", headers: {X-Key: "${secrets.LATER}"}}').problems).toEqual([])
})

test.each([
  ['  htpp: {}', /:5 .*Did you mean http/],
  ['  http: {service: a}\n  prometheus: {}', /:4 .*either http or prometheus/],
  ['  http: web', /:5 .*must be a mapping/],
  ['  http:\n    service: a\n    url: https://a.test', /:5 .*either service or url/],
  ['  http:\n    url: https://a.test\n    path: /a', /:7 .*part of the url/],
  ['  http:\n    url: file:///a', /:6 .*must start with https/],
  ['  http:\n    service: web:80', /:6 .*without a port/],
  ['  http:\n    service: a\n    port: 70000', /:7 .*from 1 to 65535/],
  ['  http:\n    service: a\n    path: healthz', /:7 .*start with "\/"/],
  ['  http:\n    service: a\n    path: /a/%2E./b', /:7 .*cannot hold "\.\."/],
  ['  http:\n    service: a\n    status: 2xx', /:7 .*from 200 to 599/],
  ['  http:\n    service: a\n    contains: true', /:7 .*in quotes/],
  ['  http:\n    service: a\n    contains: ${secrets.TOKEN}', /:7 .*only go into headers/],
  ['  http:\n    service: a\n    headers:\n      A: "b\\nc"', /:8 .*one line/],
  ['  http: {service: a}\n  for: 30', /:6 .*with its unit/],
  ['  http: {service: a}\n  interval: 0s', /:6 .*from 100ms/],
  ['  http: {service: a}\n  failures: 0', /:6 .*from 1 to/],
  ['  prometheus: {service: a, query: up}', /:5 .*Add min, max or both/],
  ['  prometheus: {service: a, query: up, min: 2, max: 1}', /:5 .*above max/],
  ['  prometheus: {service: a, query: "${check.pod}", min: 2}', /:5 .*\$\{check\.pods\}/],
  [`  http: {service: a}\n---\n${head}  http: {service: b}`, /:7 .*declared twice/]
])('%j is refused with its line', (spec, expected) => {
  expect(read(spec).problems[0]).toMatch(expected)
})

test.each([
  [
    'Service/web:80/healthz?deep=1',
    'Service/web:80/healthz',
    { service: { namespace: 'ns', name: 'web', port: 80 }, path: '/healthz?deep=1' }
  ],
  [
    'service/other/web:http',
    'service/other/web:http',
    { service: { namespace: 'other', name: 'web', port: 'http' }, path: '/' }
  ],
  ['Service/web', 'Service/web', { service: { namespace: 'ns', name: 'web' }, path: '/' }],
  ['https://me:pass@${release.name}.test/a?key=1', 'https://shop.test/a', { url: 'https://me:pass@shop.test/a?key=1' }],
  ['https://${ref:ConfigMap/a:data.a}/', 'https://${ref:ConfigMap/a:data.a}/', { url: 'https://1/' }]
])('the line %s is a check', (line, name, request) => {
  const { value } = resolveDeferred(read(undefined, [line]).checks, () => configMap('a'))
  expect(value.map((check) => [check.name, check.request])).toEqual([[name, { ...request, headers: {} }]])
})

test.each([
  'web:80',
  'Service/web/healthz',
  'Deployment/web:80/',
  'Service/web:0',
  'ftp://a.test',
  'https://a.test/${secrets.TOKEN}'
])('the line %s is refused', (line) =>
  expect(read(undefined, ['Service/a:1', line]).problems).toEqual([expect.stringMatching(/^Input checks, line 2: /)])
)

const reply = (text: string, status = 200): Reply => ({ status, text, isCut: false })

test.each([
  [{}, reply('', 204), true],
  [{}, reply('', 302), false],
  [{ status: 200 }, reply('', 204), false],
  [{ status: 401, contains: 'log in' }, reply('Please log in', 401), true],
  [{ contains: 'ok' }, reply('OK'), false]
])('%j on %j passes: %s', (wanted, answer, passed) => {
  expect(judgeHttp({ type: 'http', ...wanted }, answer).passed).toBe(passed)
})

test.each([
  [['0', '1'], true, 'gave 0 to 1'],
  [['0.5', '1.5'], false, 'gave 1.5 for {pod="1"}, which is above the max of 1'],
  [['-Inf'], false, 'gave -Infinity for {pod="0"}, which is below the min of 0'],
  [['0', 'NaN'], false, 'gave NaN for {pod="1"}, which is no data'],
  [[], false, 'gave no data']
])('the series %j pass: %s', (values, passed, text) => {
  const result = values.map((value, pod) => ({ metric: { pod: String(pod) }, value: [0, value] }))
  const answer = reply(JSON.stringify({ status: 'success', data: { resultType: 'vector', result } }))
  expect(judgePrometheus({ type: 'prometheus', query: 'q', min: 0, max: 1 }, answer)).toEqual({ passed, text })
})
