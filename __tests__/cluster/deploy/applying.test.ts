import { randomInt } from 'node:crypto'
import { deny, markingWebhook } from '../../support/admission.ts'
import { kubectl, sandbox, unique } from '../../support/cluster.ts'
import {
  autoscaler,
  claim,
  configMap,
  definition,
  deployment,
  idle,
  object,
  secret,
  service,
  statefulSet,
  widget
} from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent(
  "an autoscaler's replicas never move: on a deploy, when the field is dropped, or on a rollback",
  async () => {
    const box = await sandbox()
    // Unschedulable pods keep the test light; the count that matters is the Deployment's.
    const web = (run, spec) =>
      deployment('web', { run, spec, pod: { nodeSelector: { pool: 'none' } }, notes: { wait: 'false' } })
    await box.deploy(web('one', { replicas: 2 }))
    await box.apply(autoscaler('web', 4))
    const { metadata } = await eventually(async () => {
      const live = await box.get('deployment', 'web')
      return live.spec.replicas === 4 && live
    })
    await box.deploy(web('two', { replicas: 2 }))
    await box.deploy(web('three', {}))
    await box.rollback({ revision: 1 })
    const live = await box.get('deployment', 'web')
    // A dip and the autoscaler's correction would each add a generation.
    expect([
      live.spec.replicas,
      live.metadata.generation - metadata.generation <= 6,
      (await box.list('event')).filter(({ reason }) => reason === 'SuccessfulRescale').map(({ count }) => count)
    ]).toEqual([4, true, [1]])
  }
)

test.concurrent('replicas that an autoscaler has not written yet survive being dropped', async () => {
  const box = await sandbox()
  const web = (run, spec) =>
    deployment('web', { run, spec, pod: { nodeSelector: { pool: 'none' } }, notes: { wait: 'false' } })
  const scaler = autoscaler('web', 1)
  scaler.spec.maxReplicas = 5
  await box.deploy([web('one', { replicas: 3 }), scaler])
  await box.expect('unchanged', [web('one', { replicas: 3 }), scaler])
  await box.deploy([web('two', {}), scaler])
  expect((await box.get('deployment', 'web')).spec.replicas).toBe(3)
  await box.deploy(web('two', { replicas: 2 }))
  expect((await box.get('deployment', 'web')).spec.replicas).toBe(2)
})

test.concurrent.each([[[]], [['--server-side']]])(
  'objects made by kubectl apply %j are adopted without a restart, and dropped keys go',
  async (flags) => {
    const box = await sandbox()
    const web = deployment('web', { container: { envFrom: [{ configMapRef: { name: 'env' } }] } })
    await box.apply([configMap('a', { a: '1', old: '1' }), configMap('env'), web], ...flags)
    await box.kubectl('rollout', 'status', 'deployment/web')
    const pods = await box.podUids('web')
    await box.deploy([configMap('a'), configMap('env'), web, secret('s', { one: 'hunter22', two: 'hunter33' })], {
      adopt: true
    })
    expect([(await box.get('configmap', 'a')).data, await box.podUids('web')]).toEqual([{ a: '1' }, pods])
    await box.deploy([configMap('a'), configMap('env'), web, secret('s', { one: 'hunter22' })])
    expect(Object.keys((await box.get('secret', 's')).data)).toEqual(['one'])
  }
)

test.concurrent('a manual edit is put back, with its field and manager named; so is a deleted object', async () => {
  const box = await sandbox()
  const app = [idle('web'), configMap('a'), configMap('b'), configMap('c')]
  await box.deploy(app)
  await box.kubectl('set', 'image', 'deployment/web', 'app=registry.test/app:hotfix')
  await box.kubectl('delete', 'configmap', 'b')
  await box.kubectl('annotate', 'configmap', 'c', 'note=someone-elses')
  const run = await box.deploy(app)
  expect(run.log).toContain(
    'overwrote a manual edit of spec.template.spec.containers[name="app"].image, set by kubectl-set'
  )
  expect(run.changes).toEqual({
    'Deployment/web': 'updated',
    'ConfigMap/a': 'unchanged',
    'ConfigMap/b': 'created',
    'ConfigMap/c': 'unchanged'
  })
  expect((await box.get('deployment', 'web')).spec.template.spec.containers[0].image).toBe('registry.test/app:1')
})

test.concurrent(
  'the strategy goes to Recreate and a node port moves to a renamed Service, in one deploy and back',
  async () => {
    const box = await sandbox()
    const nodePort = randomInt(30_001, 30_080)
    const exposed = (name) => service(name, { type: 'NodePort', ports: [{ port: 80, nodePort }] })
    const ports = async () =>
      (await box.list('service')).map(({ metadata, spec }) => [metadata.name, spec.ports[0].nodePort])
    await box.deploy([idle('web'), exposed('old')])
    await box.deploy([idle('web', { spec: { strategy: { type: 'Recreate' } } }), exposed('new')])
    expect([(await box.get('deployment', 'web')).spec.strategy, await ports()]).toEqual([
      { type: 'Recreate' },
      [['new', nodePort]]
    ])
    await box.rollback()
    expect([(await box.get('deployment', 'web')).spec.strategy.type, await ports()]).toEqual([
      'RollingUpdate',
      [['old', nodePort]]
    ])
    await box.uninstall()
  }
)

test.concurrent('an immutable change is refused up front by name, unless the object has replace', async () => {
  const box = await sandbox()
  const db = (serviceName, notes) => statefulSet('db', { spec: { replicas: 0, serviceName }, notes })
  const frozen = (a, notes) => ({ ...configMap('frozen', { a }, notes), immutable: true })
  await box.deploy([db('one'), frozen('1'), configMap('a')])
  const { log } = await box.fail([db('two'), frozen('2'), configMap('a', { a: '2' })])
  expect(log).toContain('StatefulSet/db: spec.serviceName cannot be changed in place')
  expect(log).toContain('ConfigMap/frozen: data cannot be changed in place')
  expect((await box.get('configmap', 'a')).data.a).toBe('1')
  const replace = { replace: 'true' }
  expect((await box.deploy([db('two', replace), frozen('2', replace), configMap('a')])).changes).toMatchObject({
    'StatefulSet/db': 'replaced',
    'ConfigMap/frozen': 'replaced'
  })
  await box.rollback()
  expect((await box.get('statefulset', 'db')).spec.serviceName).toBe('one')
})

test.concurrent('replace obeys the deletion rule, and deletes nothing for a replacement that is invalid', async () => {
  const box = await sandbox()
  const notes = { replace: 'true', wait: 'false' }
  await box.deploy([claim('data', {}, notes), idle('web')])
  const other = claim('data', { accessModes: ['ReadWriteMany'] }, notes)
  expect((await box.fail([other, idle('web')])).log).toContain('it is not deleted because it holds data')
  const mismatched = idle('web', { spec: { selector: { matchLabels: { app: 'other' } } }, notes })
  expect((await box.fail([claim('data', {}, notes), mismatched])).log).toContain('does not match template')
  expect(
    (await box.deploy([other, idle('web')], { 'allow-data-loss': 'PersistentVolumeClaim/data' })).changes[
      'PersistentVolumeClaim/data'
    ]
  ).toBe('replaced')
})

test.concurrent('a manifest exported from a cluster, and an aggregated ClusterRole, deploy and settle', async () => {
  const [source, box] = [await sandbox(), await sandbox()]
  await source.apply(idle('web'))
  const exported = await source.get('deployment', 'web')
  delete exported.metadata.namespace
  const name = unique('role')
  const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, {
    rules: [],
    aggregationRule: {
      clusterRoleSelectors: [{ matchLabels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } }]
    }
  })
  await box.deploy([exported, role])
  await eventually(async () => (await kubectl(['get', 'clusterrole', name, '-o', 'yaml'])).includes('verbs'))
  await box.expect('unchanged', [exported, role])
})

test.concurrent("a webhook's connection errors are retried until it is up and answers", async () => {
  const box = await sandbox()
  const { name, registration, server } = await markingWebhook(box)
  const checked = configMap('checked', {}, { 'depends-on': `MutatingWebhookConfiguration/${name}` })
  checked.metadata.labels = { checked: name }
  await box.deploy(registration)
  await eventually(() => box.refuses(checked, 'failed calling webhook'))
  const run = await box.deploy([...registration, ...server, checked], { timeout: '3m' })
  expect(run.log).toContain('ConfigMap/checked waits for a webhook')
  expect((await box.get('configmap', 'checked')).metadata.labels.admitted).toBe('yes')
  await box.uninstall()
})

test.concurrent('an admission denial fails at once with its message', async () => {
  const box = await sandbox()
  await deny(box, { resource: 'services', operation: 'CREATE', message: 'no Services here' })
  await eventually(() => box.refuses(service('probe'), 'no Services here'))
  expect((await box.fail([configMap('a'), service('web')])).log).toMatch(/Service\/web: .*no Services here/)
  expect(await box.names('configmap')).toEqual([])
})

test.concurrent('an unknown field of a custom resource is refused, also where no dry run could see it', async () => {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
  const schema = { type: 'object', properties: { spec: { type: 'object', properties: { size: { type: 'integer' } } } } }
  const app = [definition(group, { schema }), widget(group, 'a', { szie: 1 })]
  // The first time, its CRD is still to come.
  for (let run = 0; run < 2; run++) {
    expect((await box.fail(app)).log).toContain('spec.szie is not a field')
    expect([await box.statuses(), await box.names(`widgets.${group}`)]).toEqual([['failed'], []])
  }
})
