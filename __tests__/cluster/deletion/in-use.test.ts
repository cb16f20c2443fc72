import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { claimSpec, configMap, deployment, object, pending, secret, statefulSet } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { storageClassWithVolume } from '../../support/volumes.ts'

const mounting = (name) => ({ pod: { volumes: [{ name: 'config', configMap: { name } }] } })

const reading = (name) => ({ container: { envFrom: [{ secretRef: { name } }] } })

/** Starts a pod that belongs to no release, and gives the function that ends it. */
async function foreignPod(box, options) {
  await box.apply(object('v1', 'Pod', 'theirs', { spec: deployment('theirs', options).spec.template.spec }))
  await box.kubectl('wait', 'pod/theirs', '--for=condition=Ready', '--timeout=120s')
  return () => box.kubectl('delete', 'pod', 'theirs')
}

test.concurrent(
  'prune keeps what the pods of a paused Deployment, an OnDelete set and a partitioned set still use, until they are gone',
  async () => {
    const box = await sandbox()
    const app = (version, isHeld) => {
      return [
        ...['paused', 'partition', 'unused'].map((name) => configMap(`${name}-${version}`)),
        secret(`manual-${version}`, { key: 'hunter22' }),
        deployment('paused', { ...mounting(`paused-${version}`), spec: { paused: isHeld } }),
        statefulSet('manual', { ...reading(`manual-${version}`), spec: { updateStrategy: { type: 'OnDelete' } } }),
        statefulSet('partition', {
          ...mounting(`partition-${version}`),
          spec: { updateStrategy: { type: 'RollingUpdate', rollingUpdate: { partition: Number(isHeld) } } }
        })
      ]
    }
    const old = async () => (await box.names('configmap,secret')).filter((name) => name.endsWith('-1'))
    const patient = { timeout: '3m' }
    await box.deploy(app(1, false), patient)
    const kept = { 'ConfigMap/paused-1': 'kept', 'ConfigMap/partition-1': 'kept', 'Secret/manual-1': 'kept' }
    const run = await box.deploy(app(2, true))
    expect(run.changes).toMatchObject({ ...kept, 'ConfigMap/unused-1': 'deleted' })
    expect(run.log).toContain('ConfigMap/paused-1')
    expect(await old()).toEqual(['partition-1', 'paused-1', 'manual-1'])

    await box.kubectl('delete', 'pod', 'manual-0')
    await box.deploy(app(2, false), patient)
    await eventually(async () => (await box.names('pod')).length === 3)
    await box.expect(['deployed', 'unchanged'], app(2, false))
    expect(await old()).toEqual([])
    await box.uninstall()
    expect(await box.names('configmap,secret,pod')).toEqual([])
  }
)

test.concurrent.each(['prune', 'rollback', 'cleanup'])(
  "a %s keeps what someone else's pod uses, and a later run deletes it",
  async (route) => {
    const box = await sandbox()
    await box.deploy(configMap('a'))
    const running = box.start([configMap('a'), configMap('used'), pending('gate')], {
      'cleanup-on-fail': true,
      timeout: '3m'
    })
    await box.appears('configmap', 'gate')
    const endPod = await foreignPod(box, mounting('used'))
    await box.settle('gate', route === 'cleanup' ? 'bad' : 'good')
    let run = mustBe(route === 'cleanup' ? 'failed' : 'deployed', await running.ended)
    if (route !== 'cleanup') run = await (route === 'prune' ? box.deploy(configMap('a')) : box.rollback())
    expect([run.changes['ConfigMap/used'], await box.names('configmap')]).toEqual(['kept', ['a', 'used']])
    expect(run.log).toContain('ConfigMap/used')
    await endPod()
    await box.deploy(configMap('a'))
    expect(await box.names('configmap')).toEqual(['a'])
  }
)

test.concurrent('a plan shows as kept what the pods of a paused Deployment will go on using', async () => {
  const box = await sandbox()
  await box.deploy([configMap('a-1'), deployment('web', mounting('a-1'))])
  const { changes } = await box.plan([
    configMap('a-2'),
    deployment('web', { ...mounting('a-2'), spec: { paused: true } })
  ])
  expect(changes['ConfigMap/a-1']).toBe('kept')
})

const replace = { replace: 'true' }

const frozen = (a) => ({ ...configMap('frozen', { a }, replace), immutable: true })

test.concurrent('an immutable ConfigMap or Secret is not replaced while pods run with it', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const app = (value) => [
    frozen(value),
    { ...secret('sealed', { key: `password-${value}` }, replace), immutable: true },
    deployment('web', { ...mounting('frozen'), ...reading('sealed') })
  ]
  await box.deploy(app('1'))
  const { log } = await box.fail(app('2'), { kubeconfig: proxy.kubeconfig() })
  expect(log).toMatch(/ConfigMap\/frozen.*name/)
  expect(log).toMatch(/Secret\/sealed.*name/)
  expect(proxy.writes()).toEqual([])
})

test.concurrent('a rollback leaves and names an immutable ConfigMap that a pod runs with', async () => {
  const box = await sandbox()
  for (const a of ['1', '2']) await box.deploy([configMap('a', { a }), frozen(a)])
  await foreignPod(box, mounting('frozen'))
  expect((await box.rollback()).warnings).toContain('ConfigMap/frozen')
  expect([await box.value('a'), await box.value('frozen')]).toEqual(['1', '2'])
})

test.concurrent('a replaced StatefulSet takes over its pods, unless its selector has changed', async () => {
  const box = await sandbox()
  const storageClassName = await storageClassWithVolume(box)
  const db = (labels) =>
    statefulSet('db', {
      notes: replace,
      spec: { volumeClaimTemplates: [{ metadata: { name: 'data', labels }, spec: { ...claimSpec, storageClassName } }] }
    })
  const state = async () => {
    const [set, pod] = [await box.get('statefulset', 'db'), await box.get('pod', 'db-0')]
    return {
      labels: set.spec.volumeClaimTemplates[0].metadata.labels,
      pods: await box.podUids('db'),
      isOwned: pod.metadata.ownerReferences?.[0].uid === set.metadata.uid
    }
  }
  await box.deploy(db({ tier: 'one' }))
  const pods = await box.podUids('db')
  expect((await box.deploy(db({ tier: 'two' }))).changes['StatefulSet/db']).toBe('replaced')
  expect(await state()).toEqual({ labels: { tier: 'two' }, pods, isOwned: true })
  await box.rollback()
  expect(await state()).toEqual({ labels: { tier: 'one' }, pods, isOwned: true })

  const moved = db({ tier: 'one' })
  moved.spec.selector.matchLabels.shard = moved.spec.template.metadata.labels.shard = 'a'
  await box.deploy(moved)
  const after = await state()
  expect([after.pods.length, after.pods[0] === pods[0], after.isOwned]).toEqual([1, false, true])
  expect(await box.names('pvc')).toEqual(['data-db-0'])
})
