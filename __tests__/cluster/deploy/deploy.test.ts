import { deny } from '../../support/admission.ts'
import { byHand, ownedBy } from '../../support/by-hand.ts'
import { kubeconfig, kubectl, sandbox, toYaml, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import {
  broken,
  claim,
  configMap,
  deployment,
  envFrom,
  idle,
  job,
  object,
  secret,
  service
} from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent('deploys, tags, waits and reports; a second run changes and writes nothing', async () => {
  const box = await sandbox()
  const app = [
    configMap('settings'),
    service('web'),
    deployment('web'),
    job('seed', 'echo seeded', { container: { image: 'registry.test/seed:1' } })
  ]
  // The namespace defaults to the context's.
  const fromContext = { namespace: '', kubeconfig: kubeconfig({ namespace: box.namespace }) }
  const first = await box.deploy(app, { labels: 'team=shop', ...fromContext })
  expect(first.outputs).toMatchObject({ release: 'shop', namespace: box.namespace, revision: '1', changed: 'true' })
  expect(first.resources).toContainEqual({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    namespace: box.namespace,
    name: 'web',
    change: 'created',
    state: 'ready'
  })
  expect(first.jobs.seed).toMatchObject({ name: 'seed', state: 'complete', status: { succeeded: 1 } })
  expect(first.log).toContain('Job/seed | seeded')
  expect(first.summary).toMatch(/^✅ \*\*Deployed\*\* `shop` in `test` · revision 1 · /)
  const web = await box.get('deployment', 'web')
  expect(web.status.availableReplicas).toBe(1)
  expect(web.metadata.labels).toEqual({
    'app.kubernetes.io/managed-by': 'Helm',
    'kube-release/name': 'shop',
    team: 'shop'
  })
  expect(web.spec.template.metadata.labels).toEqual({ app: 'web' })

  const proxy = await faultProxy()
  const second = await box.expect('unchanged', app, { labels: 'team=shop', kubeconfig: proxy.kubeconfig() })
  expect(second.outputs).toMatchObject({ revision: '1', changed: 'false' })
  const { uid } = (await box.get('job', 'seed')).metadata
  expect([first.jobs.seed.uid, second.jobs.seed.uid]).toEqual([uid, uid])
  const [{ status }] = await box.list('pod', '-l', 'app=seed')
  const pinned = `registry.test/seed@${status.containerStatuses[0].imageID.split('@')[1]}`
  for (const { outputs } of [first, second]) expect(outputs.images.split('\n')).toContain(pinned)
  expect(proxy.requests.filter(({ method }) => method !== 'GET')).toEqual([])

  const third = await box.deploy([configMap('settings', { a: '2' }), ...app.slice(1)], { labels: 'team=shop' })
  expect(third.changes).toEqual({
    'ConfigMap/settings': 'updated',
    'Service/web': 'unchanged',
    'Deployment/web': 'unchanged',
    'Job/seed': 'unchanged'
  })
})

test.concurrent('an unchanged release that is broken is not green', async () => {
  const box = await sandbox()
  await box.deploy(broken('web'), { wait: false })
  expect((await box.fail(broken('web'))).log).toContain('invalid image name')
  expect(await box.statuses()).toEqual(['deployed'])
})

test.concurrent('every problem comes in one report, with annotations, before any write', async () => {
  const box = await sandbox()
  await byHand(box).create(
    configMap('one'),
    configMap('two'),
    configMap('three'),
    ownedBy('other', box, configMap('theirs'))
  )
  await deny(box, {
    resource: 'secrets',
    operation: 'CREATE',
    message: 'not that name',
    unless: "object.metadata.name != 'denied'"
  })
  const denied = secret('denied', { key: 'hunter22' })
  await eventually(() => box.refuses(denied, 'not that name'))
  box.write({
    'k8s/a.yaml': toYaml(['one', 'two', 'three', 'theirs', 'fine'].map((name) => configMap(name))),
    'k8s/b.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  prots: []\n',
    'k8s/c.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: api}\nspec:\n  ports:\n  - port: 99999\n',
    'k8s/d.yaml': 'apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: g}\n',
    'k8s/e.yaml': toYaml([denied, object('kube-release/v1', 'check', 'answers', { spec: {} })])
  })
  const proxy = await faultProxy()
  const { log } = await box.fail(null, { manifests: 'k8s', kubeconfig: proxy.kubeconfig() })
  for (const name of ['one', 'two', 'three'])
    expect(log).toContain(`ConfigMap/${name}: It exists, and no release owns it`)
  expect(log).toContain(`ConfigMap/theirs: It belongs to release other in namespace ${box.namespace}`)
  expect(log).toContain('::error file=k8s/b.yaml,line=5::Service/web: spec.prots is not a field')
  expect(log).toContain('::error file=k8s/c.yaml,line=6::Service/api: spec.ports[0].port is refused')
  expect(log).toContain('k8s/d.yaml:1: Gadget/g: This cluster has no kind Gadget in example.com/v1')
  expect(log).toMatch(/Secret\/denied: .*not that name/)
  expect(log).toContain('kind: Check or ScriptBundle')
  expect(proxy.writes()).toEqual([])
  expect((await box.fail(configMap('theirs'), { adopt: true })).log).toContain('belongs to release other')
})

test.concurrent(
  'a missing namespace is an error unless it is to be created or is declared, and its default account can be patched',
  async () => {
    const box = await sandbox({ exists: false })
    expect((await box.fail(configMap('a'))).log).toContain('set create-namespace: true')
    const imagePullSecrets = [{ name: 'pull' }]
    const account = object('v1', 'ServiceAccount', 'default', { imagePullSecrets }, { mode: 'patch' })
    await box.deploy([configMap('a'), account], { 'create-namespace': true })
    expect((await box.get('serviceaccount', 'default')).imagePullSecrets).toEqual(imagePullSecrets)

    const declared = await sandbox({ exists: false })
    const app = [configMap('a'), object('v1', 'Namespace', declared.namespace)]
    expect((await declared.deploy(app)).changes).toEqual({
      'ConfigMap/a': 'created',
      [`Namespace/${declared.namespace}`]: 'created'
    })
    await declared.expect('unchanged', app)
  }
)

test.concurrent.each([
  [
    'a glob that matches nothing and a missing path',
    ['k8s.yaml', 'other/*.yaml', 'k8.yaml'],
    ['other/*.yaml matches no', 'k8.yaml does not exist. Did you mean k8s.yaml?']
  ],
  ['only comments', ['empty.yaml'], ['hold no object']],
  [
    'one object twice and a port under two names',
    ['k8s.yaml', 'again.yaml', 'mistakes.yaml'],
    [
      'ConfigMap/a is declared twice, in k8s.yaml:1 and again.yaml:2',
      'Deployment/web: container app lists the port 80/TCP twice, under two names'
    ]
  ]
])('with %s, nothing is written', async (_name, manifests, messages) => {
  const box = await sandbox()
  const ports = ['http', 'metrics'].map((name) => ({ name, containerPort: 80 }))
  box.write({
    'empty.yaml': '# later\n---\n',
    'again.yaml': `# copy\n${toYaml(configMap('a'))}`,
    'mistakes.yaml': toYaml(idle('web', { container: { ports } }))
  })
  const { log } = await box.fail(configMap('a'), { manifests })
  for (const message of messages) expect(log).toContain(message)
  expect([await box.names('configmap'), await box.records()]).toEqual([[], []])
})

test.concurrent(
  'folders, globs and exclusions; namesakes in two folders both apply; other YAML is skipped',
  async () => {
    const box = await sandbox()
    box.write({
      'k8s/a/deployment.yaml': toYaml(configMap('a')),
      'k8s/b/deployment.yml': toYaml(configMap('b')),
      'k8s/b/draft/c.yaml': toYaml(configMap('draft')),
      'k8s/values.yaml': 'replicas: 2\n',
      'more/d.json': JSON.stringify(configMap('d'))
    })
    const run = await box.deploy(null, {
      manifests: ['- k8s/', '# comment', '', 'more/*.json', 'k8s/a/deployment.yaml', '!**/draft']
    })
    expect(await box.names('configmap')).toEqual(['a', 'b', 'd'])
    expect(run.log).toContain('Skipped k8s/values.yaml')
  }
)

test.concurrent('an unrelated API that is down goes unnoticed', async () => {
  const box = await sandbox()
  const group = `${unique('down')}.example.com`
  await box.apply(
    object('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, {
      spec: {
        group,
        version: 'v1',
        groupPriorityMinimum: 100,
        versionPriority: 1,
        insecureSkipTLSVerify: true,
        service: { name: 'none', namespace: box.namespace }
      }
    })
  )
  try {
    await kubectl(['wait', `apiservice/v1.${group}`, '--for=condition=Available=False', '--timeout=60s'])
    expect((await box.deploy(configMap('a'))).log).not.toContain(group)
  } finally {
    await kubectl(['delete', 'apiservice', `v1.${group}`])
  }
})

test.concurrent(
  'cleanup deletes what this run created, and spares the old, the adopted, the used and the protected',
  async () => {
    const box = await sandbox()
    await byHand(box).create(configMap('adopted'))
    await box.deploy([configMap('old'), idle('worker')])
    const worker = idle('worker', { container: { env: [envFrom('secret', 'used', 'key')] } })
    const app = [
      configMap('old', { a: '2' }),
      configMap('adopted'),
      configMap('new'),
      secret('used', { key: 'hunter22' }),
      claim('data'),
      worker,
      broken('web', { notes: { 'depends-on': 'Deployment/worker' } })
    ]
    const run = await box.fail(app, { 'cleanup-on-fail': true, adopt: true })
    expect(run.changes).toMatchObject({
      'ConfigMap/new': 'deleted',
      'Deployment/web': 'deleted',
      'Secret/used': 'kept',
      'PersistentVolumeClaim/data': 'kept'
    })
    expect(run.log).toContain('Deployment/worker now uses it')
    expect(run.log).toMatch(/deleted +Deployment\/web[^]*deleted +ConfigMap\/new/)
    expect(await box.names('configmap,secret,deployment,pvc,pod')).toEqual(['adopted', 'old', 'used', 'worker', 'data'])
  }
)

test.concurrent("the runner's debug log tells of each operation", async () => {
  const box = await sandbox()
  const { log } = await box.deploy([configMap('a'), idle('web')], {}, { env: { RUNNER_DEBUG: '1' } })
  const operations = (text) => log.match(new RegExp(`(?<=^::debug::Operation ).*(?=: ${text}$)`, 'gm')).sort()
  const started = operations('started')
  expect(operations(String.raw`done in \d+ ms`)).toEqual(started)
  for (const operation of [/ConfigMap.*\ba \(apply\)/, /Deployment.*\bweb \(apply\)/, /\(verify\)/, /\(conclude\)/])
    expect(started).toContainEqual(expect.stringMatching(operation))
})

test.concurrent('a timeout names what was not ready, and the wait is never silent', async () => {
  const box = await sandbox()
  const { log } = await box.fail([configMap('a'), service('edge', { type: 'LoadBalancer' })], { timeout: '14s' })
  expect(log).toContain('Still waiting for Service/edge (no address yet)')
  expect(log).toContain('✗ Service/edge did not become ready within 14s')
})

test.concurrent('an unknown input is an error that names the nearest, and outputs are still set', async () => {
  const box = await sandbox()
  const run = await box.fail(configMap('a'), { 'cleanup-on-failure': true, timeout: '300' })
  expect(run.log).toContain('There is no input cleanup-on-failure. Did you mean cleanup-on-fail?')
  expect(run.log).toContain('"300" has no unit')
  expect(run.outputs).toMatchObject({ release: 'shop', changed: 'false', resources: '[]' })
})
