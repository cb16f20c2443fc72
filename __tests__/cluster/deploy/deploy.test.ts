import { kubeconfig, kubectl, sandbox, toYaml, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import {
  broken,
  claim,
  configMap,
  definition,
  deployment,
  envFrom,
  idle,
  job,
  object,
  secret,
  service,
  widget
} from '../../support/objects.ts'

test.concurrent('deploys, tags, waits and reports; a second run changes and writes nothing', async () => {
  const box = await sandbox()
  const app = [configMap('settings'), service('web'), deployment('web'), job('seed', 'echo seeded')]
  const first = await box.deploy(app, { labels: 'team=shop' })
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
  expect(first.summary).toMatch(/^✅ \*\*Deployed\*\* `shop` · revision 1 · /)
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
  await box.apply([configMap('one'), configMap('two'), configMap('three')])
  await box.deploy(configMap('theirs'), { release: 'other' })
  box.write({
    'k8s/a.yaml': toYaml(['one', 'two', 'three', 'theirs', 'fine'].map((name) => configMap(name))),
    'k8s/b.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  prots: []\n',
    'k8s/c.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: api}\nspec:\n  ports:\n  - port: 99999\n',
    'k8s/d.yaml': 'apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: g}\n'
  })
  const proxy = await faultProxy()
  const { log } = await box.fail(null, { manifests: 'k8s', kubeconfig: proxy.kubeconfig() })
  for (const name of ['one', 'two', 'three'])
    expect(log).toContain(`ConfigMap/${name}: It exists, and no release owns it`)
  expect(log).toContain(`ConfigMap/theirs: It belongs to release other in namespace ${box.namespace}`)
  expect(log).toContain('::error file=k8s/b.yaml,line=5::Service/web: spec.prots is not a field')
  expect(log).toContain('::error file=k8s/c.yaml,line=6::Service/api: spec.ports[0].port is refused')
  expect(log).toContain('k8s/d.yaml:1: Gadget/g: This cluster has no kind Gadget in example.com/v1')
  expect(proxy.writes()).toEqual([])
  expect((await box.fail(configMap('theirs'), { adopt: true })).log).toContain('belongs to release other')
})

test.concurrent('a missing namespace is an error unless it is to be created or is declared', async () => {
  const box = await sandbox({ exists: false })
  expect((await box.fail(configMap('a'))).log).toContain('set create-namespace: true')
  await box.deploy(configMap('a'), { 'create-namespace': true })
  const declared = await sandbox({ exists: false })
  const app = [configMap('a'), object('v1', 'Namespace', declared.namespace)]
  expect((await declared.deploy(app)).changes).toEqual({
    'ConfigMap/a': 'created',
    [`Namespace/${declared.namespace}`]: 'created'
  })
  await declared.expect('unchanged', app)
})

test.concurrent("the namespace defaults to the context's", async () => {
  const box = await sandbox()
  const run = await box.deploy(configMap('a'), { namespace: '', kubeconfig: kubeconfig({ namespace: box.namespace }) })
  expect(run.outputs.namespace).toBe(box.namespace)
  expect(await box.names('configmap')).toEqual(['a'])
})

test.concurrent.each([
  ['a glob that matches nothing', ['k8s.yaml', 'other/*.yaml'], 'other/*.yaml matches no'],
  ['a missing path', ['k8s.yaml', 'k8.yaml'], 'k8.yaml does not exist. Did you mean k8s.yaml?'],
  ['only comments', ['empty.yaml'], 'hold no object'],
  ['one object twice', ['k8s.yaml', 'again.yaml'], 'ConfigMap/a is declared twice, in k8s.yaml:1 and again.yaml:2']
])('%s writes nothing', async (_name, manifests, message) => {
  const box = await sandbox()
  box.write({ 'empty.yaml': '# later\n---\n', 'again.yaml': `# copy\n${toYaml(configMap('a'))}` })
  expect((await box.fail(configMap('a'), { manifests })).log).toContain(message)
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

test.concurrent('fields that typed clients drop, and awkward characters, read back exactly', async () => {
  const box = await sandbox()
  const group = `${unique('g')}.example.com`
  const schema = {
    type: 'object',
    properties: {
      spec: {
        type: 'object',
        properties: { size: { type: 'integer', default: 3, enum: [1, 3] }, big: { type: 'integer' } }
      }
    }
  }
  const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'p', {
    spec: {
      podSelector: {},
      policyTypes: ['Ingress'],
      ingress: [{ from: [{ podSelector: { matchLabels: { a: 'b' } } }] }]
    }
  })
  const range = object('v1', 'LimitRange', 'r', {
    spec: { limits: [{ type: 'Container', default: { cpu: '1' }, defaultRequest: { cpu: '1' } }] }
  })
  const data = { odd: 'a\u0085b\u007f\u2028 \uffff 🎉' }
  const big = toYaml(widget(group, 'w', { big: 1 })).replace('big: 1', 'big: 9007199254740993')
  const app = `${big}---\n${toYaml([policy, range, definition(group, { schema }), configMap('c', data)])}`
  await box.deploy(app)
  expect((await box.get('networkpolicy', 'p')).spec).toEqual(policy.spec)
  expect((await box.get('limitrange', 'r')).spec).toEqual(range.spec)
  expect((await box.get('crd', `widgets.${group}`)).spec.versions[0].schema.openAPIV3Schema).toEqual(schema)
  expect((await box.get('configmap', 'c')).data).toEqual(data)
  expect(await box.kubectl('get', `widgets.${group}`, 'w', '-o', 'jsonpath={.spec}')).toBe(
    '{"big":9007199254740993,"size":3}'
  )
  await box.expect('unchanged', app)
})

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
    await box.apply(configMap('adopted'))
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
