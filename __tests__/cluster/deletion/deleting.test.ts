import { sandbox, unique } from '../../support/cluster.ts'
import {
  broken,
  claim,
  claimSpec,
  configMap,
  definition,
  deployment,
  idle,
  keep,
  object,
  secret,
  statefulSet,
  widget
} from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent.each(['deploy', 'uninstall'])(
  'what only a failed upgrade created is removed by the next %s',
  async (command) => {
    const box = await sandbox()
    await box.deploy([configMap('a'), idle('web')])
    await box.fail([configMap('a'), configMap('stray'), broken('web')])
    await (command === 'deploy' ? box.deploy([configMap('a'), idle('web')]) : box.uninstall())
    expect(await box.names('configmap')).toEqual(command === 'deploy' ? ['a'] : [])
  }
)

test.concurrent('a copy with our tags, a kept object and one that changed hands are never deleted', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a'), configMap('kept', {}, keep), configMap('moved'), configMap('dropped')])
  const { metadata, ...original } = await box.get('configmap', 'a')
  await box.apply({
    ...original,
    metadata: { name: 'copy', labels: metadata.labels, annotations: metadata.annotations }
  })
  await box.kubectl('annotate', 'configmap', 'moved', '--overwrite', 'meta.helm.sh/release-name=other')
  expect((await box.deploy(configMap('a'))).changes).toEqual({
    'ConfigMap/a': 'unchanged',
    'ConfigMap/kept': 'kept',
    'ConfigMap/moved': 'kept',
    'ConfigMap/dropped': 'deleted'
  })
  await box.uninstall({ 'allow-data-loss': true })
  expect([await box.names('configmap'), await box.records()]).toEqual([['copy', 'kept', 'moved'], []])
})

test.concurrent('a Namespace and a claim that leave the manifests stay until allow-data-loss names them', async () => {
  const box = await sandbox()
  const other = unique('extra')
  await box.deploy([configMap('a'), claim('data'), object('v1', 'Namespace', other)])
  const run = await box.deploy(configMap('a'))
  expect(run.changes).toMatchObject({ 'PersistentVolumeClaim/data': 'kept', [`Namespace/${other}`]: 'kept' })
  expect(run.log).toContain('allow-data-loss: PersistentVolumeClaim/data')
  await box.expect('unchanged', configMap('a'))
  const allowed = await box.deploy(configMap('a'), { 'allow-data-loss': 'PersistentVolumeClaim/data' })
  expect(allowed.changes).toMatchObject({ 'PersistentVolumeClaim/data': 'deleted', [`Namespace/${other}`]: 'kept' })
  expect([await box.names('pvc'), (await box.get('namespace', other)).status.phase]).toEqual([[], 'Active'])
})

test.concurrent(
  'a Namespace that holds a kept object, or another release, stays even with allow-data-loss',
  async () => {
    const [box, other] = [await sandbox(), await sandbox({ exists: false })]
    const third = unique('third')
    const inThird = { ...configMap('kept', {}, keep) }
    inThird.metadata.namespace = third
    await box.deploy([object('v1', 'Namespace', other.namespace), object('v1', 'Namespace', third), inThird])
    await other.deploy(configMap('a'), { release: 'tenant' })
    const { log } = await box.uninstall({ 'allow-data-loss': true })
    expect(log).toContain('release tenant is still in it')
    expect(log).toContain('would delete ConfigMap/kept, which stays')
    expect(await other.names('configmap')).toEqual(['a'])
    for (const name of [other.namespace, third]) expect((await box.get('namespace', name)).status.phase).toBe('Active')
  }
)

test.concurrent(
  "uninstall keeps data in a last record, a StatefulSet's claims too, and a later run deletes it",
  async () => {
    const box = await sandbox()
    const db = statefulSet('db', { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }] } })
    await box.apply(claim('data-db-backup'))
    await box.deploy([db, secret('login', { password: '${random:16}' }, { mode: 'create-only' })], { wait: false })
    await eventually(() => box.get('pvc', 'data-db-0'))
    expect((await box.uninstall()).changes).toEqual({
      'StatefulSet/db': 'deleted',
      'PersistentVolumeClaim/data-db-0': 'kept',
      'Secret/login': 'kept'
    })
    expect(await box.statuses()).toEqual(['uninstalled'])
    await box.uninstall({ 'allow-data-loss': true })
    expect([await box.names('pvc,secret'), await box.records()]).toEqual([['data-db-backup'], []])
  }
)

test.concurrent('a StatefulSet whose retention policy would take its claims along is protected like them', async () => {
  const box = await sandbox()
  const spec = {
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' }
  }
  await box.deploy(statefulSet('db', { spec }), { wait: false })
  await eventually(() => box.get('pvc', 'data-db-0'))
  expect((await box.uninstall()).changes).toEqual({ 'StatefulSet/db': 'kept' })
  expect(await box.names('pvc')).toEqual(['data-db-0'])
})

test.concurrent('the old hash-named ConfigMap outlives a failed rollout of the new one', async () => {
  const box = await sandbox()
  const uses = (name) => ({ container: { envFrom: [{ configMapRef: { name } }] } })
  await box.deploy([configMap('app-111'), idle('web', uses('app-111'))])
  await box.fail([configMap('app-222'), broken('web', uses('app-222'))])
  expect(await box.names('configmap')).toEqual(['app-111', 'app-222'])
})

test.concurrent.each([{ wait: false }, { prune: false }])('with %j, pruning is left to a later run', async (inputs) => {
  const box = await sandbox()
  await box.deploy([configMap('a'), configMap('b')])
  expect((await box.deploy(configMap('a'), inputs)).log).toMatch(/::notice::1 object left the manifests.*ConfigMap\/b/)
  expect(await box.names('configmap')).toEqual(['a', 'b'])
  expect((await box.deploy(configMap('a'))).changes['ConfigMap/b']).toBe('deleted')
})

test.concurrent('manifests that share nothing with the release are refused', async () => {
  const box = await sandbox()
  await box.deploy(configMap('a'))
  expect((await box.fail(configMap('b'))).log).toMatch(
    /share no object with revision 1.*allow-data-loss: ConfigMap\/a$/m
  )
  await box.deploy(configMap('b'), { 'allow-data-loss': true })
  expect(await box.names('configmap')).toEqual(['b'])
})

test.concurrent(
  'uninstall returns only when the pods are gone; a missing release is success and a denied read is not',
  async () => {
    const box = await sandbox()
    await box.deploy(
      deployment('web', { run: 'httpd -f -p 8080 -h /bin & wait', pod: { terminationGracePeriodSeconds: 3 } })
    )
    expect((await box.fail(null, { command: 'uninstall', kubeconfig: await box.account('view') })).log).toContain(
      'cannot list resource "secrets"'
    )
    await box.uninstall()
    expect([await box.names('deployment,pod'), await box.records()]).toEqual([[], []])
    expect((await box.uninstall()).outputs.changed).toBe('false')
  }
)

test.concurrent('a stuck finalizer is named: a leftover for prune, a failure for uninstall', async () => {
  const box = await sandbox()
  const held = configMap('held')
  held.metadata.finalizers = ['example.com/hold']
  await box.deploy([configMap('a'), held])
  expect((await box.deploy(configMap('a'), { timeout: '6s' })).log).toContain(
    '::warning::ConfigMap/held is not gone: held by the finalizer example.com/hold'
  )
  expect((await box.fail(null, { command: 'uninstall', timeout: '6s' })).log).toContain(
    'held by the finalizer example.com/hold'
  )
  await box.kubectl('patch', 'configmap', 'held', '--type=merge', '-p', '{"metadata":{"finalizers":null}}')
  await box.uninstall()
  expect(await box.records()).toEqual([])
})

test.concurrent('prune keeps a CRD, and a custom resource with a finalizer', async () => {
  const box = await sandbox()
  const group = `${unique('g')}.example.com`
  const managed = widget(group, 'managed')
  managed.metadata.finalizers = ['example.com/destroy']
  await box.deploy([configMap('a'), definition(group), managed, widget(group, 'plain')])
  expect((await box.deploy(configMap('a'))).changes).toMatchObject({
    'Widget/managed': 'kept',
    'Widget/plain': 'deleted',
    [`CustomResourceDefinition/widgets.${group}`]: 'kept'
  })
  expect((await box.get(`widgets.${group}`, 'managed')).metadata.deletionTimestamp).toBeUndefined()
})
