import { readArguments } from '../../src/cli/arguments.ts'
import { readSettings } from '../../src/inputs/read-settings.ts'
import { parseImageRule } from '../../src/model/image.ts'
import { refusedReport } from '../../src/model/run-report.ts'
import { oneOffJob } from '../../src/plan/one-off-job.ts'
import { refreshedImages, runningImages } from '../../src/images/rules/running-images.ts'
import { isSameValue } from '../../src/drift/rules/same-value.ts'
import { reportMarkdown } from '../../src/report/markdown.ts'
import { Redactor } from '../../src/report/redactor.ts'
import { reportLines } from '../../src/report/text.ts'
import { deployment, job, object, service, statefulSet } from '../support/objects.ts'

const [one, two] = ['1', '2'].map((digit) => `sha256:${digit.repeat(64)}`)

const pod = (image, imageID, metadata = {}) => ({
  metadata: { creationTimestamp: '2026-01-01T00:00:00Z', ...metadata },
  spec: { containers: [{ name: 'app', image }] },
  status: { containerStatuses: [{ name: 'app', imageID }] }
})

const using = (image, ...pods) => ({ object: deployment('web', { container: { image } }), pods })

const later = { creationTimestamp: '2026-01-02T00:00:00Z' }

test.each([
  ['a pod that was sent to a mirror', [using('a:1', pod('mirror.io/a:1', `mirror.io/a@${one}`))], [], [`a@${one}`]],
  ["Docker's form of the id", [using('a', pod('a:latest', `docker-pullable://a@${one}`))], [], [`a@${one}`]],
  ['an id that only the node knows', [using('a:1', pod('a:1', one))], [], ['a:1']],
  ['a pod of the version before', [using('a:2', pod('a:1', `a@${one}`))], [], ['a:2']],
  [
    'a pod that is ending',
    [using('a:1', pod('a:1', `a@${one}`), pod('a:1', `a@${two}`, { ...later, deletionTimestamp: 'now' }))],
    [],
    [`a@${one}`]
  ],
  ['a tag that has moved', [using('a:1', pod('a:1', `a@${one}`), pod('a:1', `a@${two}`, later))], [], [`a@${two}`]],
  [
    'two tags of one build',
    [using('a:1', pod('a:1', `a@${one}`)), using('docker.io/library/a:2', pod('a:2', `a@${one}`))],
    [],
    [`a@${one}`]
  ],
  ['two versions', [using('a:1', pod('a:1', `a@${one}`)), using('a:2')], [], []],
  ['two versions under a new name', [using('b:1'), using('b:2')], ['a=b'], ['a=b']],
  [
    'two repositories moved into one',
    [using('m:1', pod('m:1', `m@${one}`)), using('m:2')],
    ['a=m:1', 'b=m:2'],
    [`a=m@${one}`, 'b=m:2']
  ]
])('images, with %s', (_name, workloads, rules, lines) => {
  expect(runningImages(workloads, rules.map(parseImageRule)).lines).toEqual(lines)
})

test('stored images keep their old names and Jobs, and take the digests that run now', () => {
  const stored = [`a=b@${one}`, `migrate@${one}`, `idle@${one}`]
  expect(refreshedImages(stored, [using('b:1', pod('b:1', `b@${two}`)), using('idle:1'), using('other:1')])).toEqual([
    `a=b@${two}`,
    ...stored.slice(1)
  ])
})

test.each([
  [0.5, '500m', true],
  ['1024Mi', '1Gi', true],
  ['1e3', '1k', true],
  ['1E', '1e18', true],
  ['1G', '1Gi', false],
  ['some', 'other', false]
])('the quantities %s and %s are the same: %s', (a, b, isSame) => {
  expect([isSameValue(a, b, ['spec', 'hard', 'cpu']), isSameValue(a, b, ['data', 'limits'])]).toEqual([isSame, false])
})

describe('the Job of run', () => {
  const templateOf = (source, request = {}) =>
    oneOffJob({
      release: { name: 'shop' },
      source,
      args: ['task'],
      timeoutMs: 1000,
      services: [],
      networkPolicies: [],
      ...request
    }).job.spec.template
  const web = deployment('web')
  web.spec.template.metadata.labels = { app: 'web', tier: 'front', team: 'shop' }
  const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'db', {
    spec: { podSelector: {}, ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }] }] }
  })

  test.each([
    ['its workload', {}, ['tier', 'team']],
    [
      'any Service',
      { services: [service('all', { selector: { tier: 'front' } }), service('x', { selector: { team: 'x' } })] },
      ['team']
    ],
    [
      'what no policy names',
      { services: [service('web', { selector: { app: 'web', tier: 'front' } })], networkPolicies: [policy] },
      ['app', 'team']
    ],
    [
      'a Service that ignores readiness',
      { services: [service('web', { publishNotReadyAddresses: true })], networkPolicies: [policy] },
      ['tier', 'team']
    ]
  ])('loses the labels of %s', (_name, request, kept) => {
    const { metadata, spec } = templateOf(web, request)
    expect([Object.keys(metadata.labels), spec.readinessGates.length]).toEqual([[...kept, 'kube-release/run-of'], 1])
  })

  test("runs in the default container, and has a folder in place of a StatefulSet's claim", () => {
    const db = statefulSet('db', { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }] } })
    db.spec.template.spec.containers.unshift({ name: 'proxy', ports: [{ containerPort: 1, hostPort: 1 }] })
    db.spec.template.metadata.annotations = { 'kubectl.kubernetes.io/default-container': 'app' }
    const { containers, initContainers, volumes } = templateOf(db).spec
    expect([containers.map(({ name }) => name), initContainers, volumes]).toEqual([
      ['app'],
      [{ name: 'proxy', ports: [{ containerPort: 1 }], restartPolicy: 'Always' }],
      [{ name: 'data', emptyDir: {} }]
    ])
  })

  test("drops the labels that another Job's controller set", () => {
    const migrate = job('migrate')
    Object.assign(migrate.spec.template.metadata.labels, {
      'job-name': 'migrate',
      'batch.kubernetes.io/controller-uid': '1'
    })
    expect(templateOf(migrate).metadata.labels).toEqual({ app: 'migrate', 'kube-release/run-of': 'shop' })
  })
})

const settingsOf = (inputs) => readSettings(new Map(Object.entries({ release: 'shop', ...inputs })), {})

test.each([
  [{ command: 'run' }, 'Input from is required'],
  [{ command: 'run', from: 'web' }, '"web" is not Kind/name'],
  [{ command: 'run', from: 'Job/a', wait: 'false' }, 'Input wait cannot be false'],
  [{ command: 'status', args: 'a' }, 'Input args is for run, not for status'],
  [{ command: 'uninstall', only: 'Deployment/a' }, 'Input only is for restart'],
  [{ command: 'drift', 'all-namespaces': 'true' }, 'Input all-namespaces is for list'],
  [{ command: 'restart', 'expect-plan': 'a' }, 'not for restart']
])('%j is refused', (inputs, message) => {
  expect(() => settingsOf(inputs)).toThrow(message)
})

test('arguments stay as they are, with CRLF and on the command line too', () => {
  expect(settingsOf({ command: 'run', from: 'Job/a', args: ' a\r\n- b\r\n# c \r\n' }).args).toEqual([
    ' a',
    '- b',
    '# c '
  ])
  const { jobArgs, switches } = readArguments(
    ['run', '--args', '--json', '--args=-x', '--', '--help', '--', 'a\nb'],
    {}
  )
  expect([jobArgs, [...switches]]).toEqual([['--json', '-x', '--help', '--', 'a\nb'], []])
})

test("a rollout's steps hide secrets, and stay text", () => {
  const redactor = new Redactor()
  redactor.hide('hunter2-hunter2')
  const checks = [{ name: 'https://a/?key=hunter2-hunter2|<b>', passed: false, summary: 'hunter2-hunter2' }]
  const steps = [{ name: '10% 1m', share: '10%', state: 'failed', checks }]
  const report = redactor.report({ ...refusedReport([], new Map()), rollout: { strategy: 'canary', steps } })
  expect(JSON.stringify(report)).not.toContain('hunter2')
  expect(reportLines(report)[1]).toMatch(/^10% 1m +10% +https:\/\/a\/\?key=\*\*\*\|<b> failed +failed$/)
  expect(reportMarkdown(report, { limit: 60_000 })).toContain('\\|&#60;b&#62; failed | ❌&nbsp;failed |')
})
