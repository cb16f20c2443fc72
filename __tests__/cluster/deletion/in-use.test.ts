import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { claimSpec, configMap, deployment, secret, statefulSet } from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'
import { unplaced } from '../../support/stand-ins.ts'
import { storageClassWithVolume } from '../../support/volumes.ts'

const mounting = (name) => ({ pod: { volumes: [{ name: 'config', configMap: { name } }] } })

const reading = (name) => ({ container: { envFrom: [{ secretRef: { name } }] } })

const replace = { replace: 'true' }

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
    expect((await box.plan(app(2, true))).changes).toMatchObject(kept)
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

test.concurrent('an immutable ConfigMap or Secret is not replaced while pods run with it', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const app = (value) => [
    { ...configMap('frozen', { a: value }, replace), immutable: true },
    { ...secret('sealed', { key: `password-${value}` }, replace), immutable: true },
    unplaced('web', { pod: { ...mounting('frozen').pod, ...unscheduled.pod }, ...reading('sealed') })
  ]
  await box.deploy(app('1'))
  await eventually(async () => (await box.names('pod')).length > 0)
  const { log } = await box.fail(app('2'), { kubeconfig: proxy.kubeconfig() })
  expect(log).toMatch(/ConfigMap\/frozen.*name/)
  expect(log).toMatch(/Secret\/sealed.*name/)
  expect(proxy.writes()).toEqual([])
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
