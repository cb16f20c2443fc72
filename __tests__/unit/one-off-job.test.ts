import { overlay } from '../../src/model/object.ts'
import { oneOffJob } from '../../src/plan/one-off-job.ts'
import { jobsAhead } from '../../src/plan/one-off/turns.ts'
import { claim, deployment, job, object, service } from '../support/objects.ts'

const taskOf = (source, request = {}) =>
  oneOffJob({
    release: { name: 'shop' },
    source,
    args: ['task'],
    timeoutMs: 1000,
    services: [],
    networkPolicies: [],
    ...request
  })

const podSpecOf = (source, request) => taskOf(source, request).job.spec.template.spec

const by = (labels) => ({ matchLabels: labels })

const [app, tier] = [by({ app: 'web' }), by({ tier: 'front' })]

const web = (pod = {}) =>
  overlay(deployment('web', { pod }), { spec: { template: { metadata: { labels: { tier: 'front' } } } } })

const podOn = (nodeName, source = web(), phase = 'Running') => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    name: 'web-abc-1',
    labels: { ...source.spec.template.metadata.labels, 'pod-template-hash': 'abc' },
    ownerReferences: [{ kind: 'ReplicaSet', name: `${source.metadata.name}-abc` }]
  },
  spec: { ...source.spec.template.spec, nodeName },
  status: { phase }
})

const required = (labelSelector) => ({ requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector }] })

describe('containers', () => {
  const probe = { httpGet: { port: 80 } }
  const serving = (name, more) => ({
    name,
    startupProbe: probe,
    livenessProbe: probe,
    readinessProbe: probe,
    lifecycle: { postStart: probe, preStop: probe },
    ...more
  })
  const pod = {
    initContainers: [serving('native', { restartPolicy: 'Always' })],
    containers: ['before', 'app', 'after'].map((name) => serving(name))
  }
  const annotations = { 'kubectl.kubernetes.io/default-container': 'app', 'prometheus.io/scrape': 'true' }
  const annotated = (source) => overlay(source, { spec: { template: { metadata: { annotations } } } })
  const waits = ({ initContainers, containers }) =>
    Object.fromEntries(
      [...initContainers, ...containers].map(({ name, lifecycle, ...rest }) => [
        name,
        [...Object.keys(rest).filter((field) => field.endsWith('Probe')), ...Object.keys(lifecycle ?? {})]
      ])
    )

  test.each([deployment('web', { pod }), job('web', '', { pod })])(
    'of a $kind keep only what the app waited for',
    (source) => {
      expect(waits(podSpecOf(annotated(source)))).toEqual({
        native: ['startupProbe', 'postStart'],
        before: ['postStart'],
        app: [],
        after: []
      })
    }
  )

  test('of a Job that runs its own command stay as they are', () => {
    expect(podSpecOf(job('web', '', { pod }), { args: [] })).toMatchObject(pod)
  })

  test('are not scraped', () => {
    expect(taskOf(annotated(web(pod))).job.spec.template.metadata.annotations).not.toHaveProperty([
      'prometheus.io/scrape'
    ])
  })

  test.each([
    [[], true],
    [[{ name: 'proxy', ports: [{ containerPort: 80 }] }], undefined]
  ])("with the sidecars %j stay on the node's network: %s", (sidecars, hostNetwork) => {
    const containers = [{ name: 'app', ports: [{ containerPort: 81 }] }, ...sidecars]
    expect(podSpecOf(web({ hostNetwork: true, containers })).hostNetwork).toBe(hostNetwork)
  })
})

describe('labels', () => {
  const policy = (spec, namespace) =>
    object('networking.k8s.io/v1', 'NetworkPolicy', 'db', {
      metadata: { namespace },
      spec: { podSelector: by({ app: 'db' }), policyTypes: ['Ingress', 'Egress'], ...spec }
    })
  const admitting = (podSelector) => policy({ ingress: [{ from: [{ podSelector }] }] })
  const budget = (selector, spec = { maxUnavailable: 1 }) =>
    object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector, ...spec } })
  const apart = (selector) => web({ affinity: { podAntiAffinity: required(selector) } })
  const conflict = { budgets: [budget(app)], networkPolicies: [admitting(app)] }
  const mayCopy = { ...conflict, mayCreatePolicies: true }
  const alsoWith = (one) => ({ ...mayCopy, networkPolicies: [admitting(app), one] })
  const toElsewhere = (port) =>
    policy({ podSelector: app, egress: [{ ports: [{ port }], to: [{ namespaceSelector: {} }] }] })
  const fromElsewhere = (namespaceSelector) =>
    policy({ ingress: [{ from: [{ namespaceSelector, podSelector: app }] }] }, 'data')
  const notOfJobs = { ...app, matchExpressions: [{ key: 'job-name', operator: 'DoesNotExist' }] }

  test.each(
    [
      ['a budget', { budgets: [budget(tier)] }, ''],
      ['an expression', { budgets: [budget({ matchExpressions: [{ key: 'tier', operator: 'Exists' }] })] }, ''],
      ['its own anti-affinity', { source: apart(tier) }, ''],
      ["another pod's anti-affinity", { pods: [podOn('a', apart(tier))] }, ''],
      ['a spread rule', { source: web({ topologySpreadConstraints: [{ labelSelector: tier }] }) }, ''],
      ['a budget, and a policy for other pods', { ...conflict, networkPolicies: [policy({})] }, 'tier'],
      ['a budget and a policy', conflict, 'app tier', /^PodDisruptionBudget\/web allows no eviction/],
      ['a budget, and a policy that can be copied', mayCopy, 'tier', undefined, 1],
      ['a budget in per cent', { ...mayCopy, budgets: [budget(app, { minAvailable: '50%' })] }, 'tier', undefined, 1],
      ['a budget that counts ready pods', { ...mayCopy, budgets: [budget(app, { minAvailable: 1 })] }, 'app tier'],
      ['a budget that leaves Jobs out', { ...mayCopy, budgets: [budget(notOfJobs)] }, 'app tier'],
      ['a budget of all pods', { budgets: [budget({})] }, 'tier', /allows no eviction/],
      ["another namespace's policy", alsoWith(fromElsewhere({})), 'app tier', /allows no eviction/],
      [
        'one for a third namespace',
        alsoWith(fromElsewhere(by({ 'kubernetes.io/metadata.name': 'x' }))),
        'tier',
        undefined,
        1
      ],
      ['a way to unseen policies', alsoWith(toElsewhere(5432)), 'app tier', /allows no eviction/],
      ['a way to DNS', alsoWith(toElsewhere(53)), 'tier', undefined, 2],
      [
        'a policy that would admit it to more',
        alsoWith(admitting({ matchExpressions: [{ key: 'app', operator: 'NotIn', values: ['web'] }] })),
        'app tier',
        /allows no eviction/
      ],
      [
        'an anti-affinity and a policy',
        { ...mayCopy, budgets: [], source: apart(app) },
        'app tier',
        /^An anti-affinity/
      ],
      [
        'a Service that ignores readiness',
        { ...conflict, services: [service('web', { publishNotReadyAddresses: true })] },
        'tier',
        /^NetworkPolicy\/db does not treat/
      ]
    ].map(([name, request, kept, warning, copies = 0]) => ({ name, request, kept, warning, copies }))
  )('with $name, it keeps "$kept"', ({ request, kept, warning, copies }) => {
    const { job, warnings, policiesFor } = taskOf(web(), request)
    expect(Object.keys(job.spec.template.metadata.labels).join(' ')).toBe(`${kept} kube-release/run-of`.trim())
    expect([warnings, policiesFor('task').length]).toEqual([warning ? [expect.stringMatching(warning)] : [], copies])
  })

  test("the copies give the task the app's access and limits, and nobody else any", () => {
    const [ports, task, other] = [[{ port: 5432 }], by({ 'job-name': 'task' }), { podSelector: by({ app: 'other' }) }]
    const limits = { podSelector: app, policyTypes: ['Egress'], egress: [{ to: [other] }] }
    const access = {
      policyTypes: ['Ingress'],
      ingress: [{ ports, from: [other, { podSelector: app }] }, { from: [other] }, { ports }],
      egress: [{ to: [{ podSelector: app }] }]
    }
    const { policiesFor } = taskOf(web(), { ...mayCopy, networkPolicies: [policy(limits), policy(access)] })
    expect(policiesFor('task')).toEqual([
      { ...limits, podSelector: task },
      { podSelector: by({ app: 'db' }), policyTypes: ['Ingress'], ingress: [{ ports, from: [{ podSelector: task }] }] }
    ])
  })

  test('a pod that must keep a label which repels it can go beside the app', () => {
    const pods = [podOn('a', deployment('other')), podOn('b')]
    expect(taskOf(apart(app), { pods, networkPolicies: [admitting(app)] }).lastResortNode).toBe('b')
    expect(taskOf(apart(app), { pods }).lastResortNode).toBeUndefined()
  })
})

test.each([
  ['its own pods, of which none runs', app, [], 0],
  ['its own pods', app, [podOn('a')], 1],
  ['other pods', by({ app: 'cache' }), [], 1]
])('an affinity to %s', (_name, selector, pods, kept) => {
  const { podAffinity } = podSpecOf(web({ affinity: { podAffinity: required(selector) } }), { pods }).affinity
  expect(podAffinity.requiredDuringSchedulingIgnoredDuringExecution).toHaveLength(kept)
})

describe('claims', () => {
  const mounting = (...names) => ({
    volumes: names.map((name) => ({ name, persistentVolumeClaim: { claimName: name } }))
  })
  const source = web(mounting('data'))
  const termsOf = ({ affinity }) =>
    affinity?.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms

  test.each([
    [['ReadWriteOnce'], ['a'], 'a'],
    [undefined, ['a'], 'a'],
    [['ReadWriteOnce'], [], undefined],
    [['ReadWriteOnce', 'ReadWriteMany'], ['a'], undefined],
    [['ReadOnlyMany'], ['a'], undefined],
    [undefined, ['a', 'b'], undefined],
    [['ReadWriteOncePod'], [], undefined]
  ])('%j in use on %j puts the task on %s', (accessModes, nodes, node) => {
    const claims = accessModes ? [claim('data', { accessModes })] : []
    const spec = podSpecOf(source, { claims, pods: nodes.map((one) => podOn(one, source)) })
    expect([termsOf(spec)?.[0].matchFields[0].values[0], spec.volumes]).toEqual([node, mounting('data').volumes])
  })

  test("the node is the running pod's, in each of the app's own terms", () => {
    const nodeSelectorTerms = ['x', 'y'].map((key) => ({ matchExpressions: [{ key, operator: 'Exists' }] }))
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } }
    const pods = [podOn('stuck', source, 'Pending'), podOn('a', source)]
    const matchFields = [{ key: 'metadata.name', operator: 'In', values: ['a'] }]
    expect(termsOf(podSpecOf(web({ ...mounting('data'), affinity }), { pods }))).toEqual(
      nodeSelectorTerms.map((term) => ({ ...term, matchFields }))
    )
  })

  test("one for a single pod becomes a folder, with a warning, but not for a Job's own work", () => {
    const request = { claims: [claim('data', { accessModes: ['ReadWriteOncePod'] })], pods: [podOn('a', source)] }
    expect(podSpecOf(source, request).volumes).toEqual([{ name: 'data', emptyDir: {} }])
    expect(taskOf(source, request).warnings).toEqual([expect.stringContaining('in use by Pod/web-abc-1')])
    expect(podSpecOf(job('backup', '', { pod: mounting('data') }), request)).toMatchObject(mounting('data'))
  })

  test('two on different nodes are refused', () => {
    const pods = [podOn('a', source), podOn('b', web(mounting('logs')))]
    expect(() => taskOf(web(mounting('data', 'logs')), { pods })).toThrow('No node can mount all')
  })
})

describe('a task from a CronJob', () => {
  const task = (name, second, cronJob = 'backup') => ({
    metadata: { name, creationTimestamp: `2026-01-01T00:00:0${second}Z`, labels: { 'kube-release/turn-of': cronJob } }
  })
  const scheduled = (type, uid = 'cron') => ({
    metadata: { name: 'z', creationTimestamp: '2026-01-02T00:00:00Z', ownerReferences: [{ uid }] },
    status: { conditions: [{ type, status: 'True' }] }
  })

  test.each([
    ['a scheduled Job', scheduled('Other'), true],
    ['one whose pods are still ending', scheduled('FailureTarget'), true],
    ['one that has failed', scheduled('Failed'), false],
    ['one that is complete', scheduled('Complete'), false],
    ["another CronJob's", scheduled('Other', 'other'), false],
    ['an earlier task', task('z', 4), true],
    ['the first of the same second', task('a', 5), true],
    ['itself', task('m', 5), false],
    ['a later task', task('a', 6), false],
    ["another CronJob's task", task('a', 4, 'other'), false]
  ])('and %s', (_name, other, waits) => {
    expect(jobsAhead(task('m', 5), { metadata: { name: 'backup', uid: 'cron' } }, [other]).length > 0).toBe(waits)
  })
})
