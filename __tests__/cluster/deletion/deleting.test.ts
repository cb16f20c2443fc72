import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import {
  claim,
  claimSpec,
  configMap,
  definition,
  deployment,
  failing,
  idle,
  keep,
  object,
  secret,
  statefulSet,
  widget
} from '../../support/objects.ts'
import { doomed } from '../../support/stand-ins.ts'

test.concurrent('pruning is left to a later run by one that fails, does not wait or is told not to', async () => {
  const box = await sandbox()
  const uses = (name) => ({ container: { envFrom: [{ configMapRef: { name } }] } })
  const app = (a) => [configMap('a', { a }), configMap('app-111'), idle('web', uses('app-111'))]
  await box.deploy(app('1'))
  // The old hash-named ConfigMap outlives a failed rollout of the new one.
  await box.fail([configMap('a'), configMap('app-222'), doomed('web', uses('app-222'))])
  expect(await box.names('configmap')).toEqual(['a', 'app-111', 'app-222'])
  for (const [a, inputs] of [
    ['2', { wait: false }],
    ['3', { prune: false }]
  ]) {
    expect((await box.deploy(app(a), inputs)).log).toMatch(
      /::notice::Not deleted.*1 object no longer in the manifests.*ConfigMap\/app-222/
    )
    expect(await box.names('configmap')).toEqual(['a', 'app-111', 'app-222'])
  }
  expect((await box.deploy(app('3'))).changes['ConfigMap/app-222']).toBe('deleted')
  expect(await box.names('configmap')).toEqual(['a', 'app-111'])

  // An uninstall too removes what only a failed upgrade created.
  await box.fail([...app('3'), failing('stray')])
  await box.uninstall()
  expect(await box.names('configmap')).toEqual([])
})

test.concurrent(
  'data stays until allow-data-loss names it, and what is kept, copied or given away stays even then',
  async () => {
    const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
    const hand = byHand(box)
    const crd = `CustomResourceDefinition/widgets.${group}`
    const managed = widget(group, 'managed')
    managed.metadata.finalizers = ['example.com/destroy']
    const withClaims = (name, spec) =>
      statefulSet(name, {
        notes: { wait: 'false' },
        spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }], ...spec }
      })
    const app = [
      configMap('a'),
      withClaims('db'),
      withClaims('cache', { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } }),
      secret('login', { password: '${random:16}' }, { mode: 'create-only' })
    ]
    await hand.create(claim('data-db-backup'))
    await box.deploy([
      ...app,
      configMap('kept', {}, keep),
      configMap('moved'),
      configMap('dropped'),
      claim('files'),
      definition(group),
      managed,
      widget(group, 'plain')
    ])
    for (const name of ['data-db-0', 'data-cache-0']) await box.appears('pvc', name)
    const { metadata, ...original } = await box.get('configmap', 'a')
    await hand.create({
      ...original,
      metadata: { name: 'copy', labels: metadata.labels, annotations: metadata.annotations }
    })
    await hand.giveTo('other', 'configmap', 'moved')

    const run = await box.deploy(app)
    expect(run.changes).toEqual({
      'ConfigMap/a': 'unchanged',
      'StatefulSet/db': 'unchanged',
      'StatefulSet/cache': 'unchanged',
      'Secret/login': 'unchanged',
      'ConfigMap/kept': 'kept',
      'ConfigMap/moved': 'kept',
      'ConfigMap/dropped': 'deleted',
      'PersistentVolumeClaim/files': 'kept',
      'Widget/managed': 'kept',
      'Widget/plain': 'deleted',
      [crd]: 'kept'
    })
    expect(run.log).toContain('allow-data-loss: PersistentVolumeClaim/files')
    await box.expect('unchanged', app)
    const allowed = await box.deploy(app, { 'allow-data-loss': 'PersistentVolumeClaim/files' })
    expect(allowed.changes).toMatchObject({ 'PersistentVolumeClaim/files': 'deleted', [crd]: 'kept' })
    const claims = ['data-cache-0', 'data-db-0', 'data-db-backup']
    expect(await box.names('pvc')).toEqual(claims)
    expect((await box.get(`widgets.${group}`, 'managed')).metadata.deletionTimestamp).toBeUndefined()

    // A retention policy would take a set's claims along, so that set is protected like them.
    await box.kubectl('patch', `widgets.${group}`, 'managed', '--type=merge', '-p', '{"metadata":{"finalizers":null}}')
    expect((await box.uninstall()).changes).toEqual({
      'ConfigMap/a': 'deleted',
      'Widget/managed': 'deleted',
      'StatefulSet/db': 'deleted',
      'PersistentVolumeClaim/data-db-0': 'kept',
      'StatefulSet/cache': 'kept',
      'Secret/login': 'kept',
      [crd]: 'kept'
    })
    expect([await box.statuses(), await box.names('pvc')]).toEqual([['uninstalled'], claims])
    await box.uninstall({ 'allow-data-loss': true })
    expect(await box.names('configmap,pvc,secret')).toEqual(['copy', 'kept', 'moved', 'data-db-backup'])
    expect(await box.records()).toEqual([])
  }
)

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
    '::warning::ConfigMap/held could not be deleted: blocked by the finalizer example.com/hold'
  )
  expect((await box.fail(null, { command: 'uninstall', timeout: '6s' })).log).toContain(
    'blocked by the finalizer example.com/hold'
  )
  await byHand(box).patch('configmap', 'held', { metadata: { finalizers: null } })
  await box.uninstall()
  expect(await box.records()).toEqual([])
})

test.concurrent(
  'a restarted Deployment that moves to another release is not touched again, nor restarted by a patch',
  async () => {
    const box = await sandbox()
    const specOf = async (name) => (await box.get('deployment', name)).spec
    await box.deploy([configMap('a'), idle('web'), idle('api')])
    await box.expect('restarted', null, { command: 'restart' })
    for (const name of ['web', 'api']) await byHand(box).giveTo('other', 'deployment', name)
    await box.deploy(idle('web'), { release: 'other' })
    const before = [await specOf('web'), (await specOf('api')).template]
    const patch = object('apps/v1', 'Deployment', 'api', { spec: { minReadySeconds: 1 } }, { mode: 'patch' })
    expect((await box.deploy([configMap('a'), patch])).changes['Deployment/web']).toBe('kept')
    await box.deploy(configMap('a'))
    expect([await specOf('web'), (await specOf('api')).template]).toEqual(before)
  }
)
