import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { autoscaler, definition, deployment, idle, object } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { unplaced } from '../../support/stand-ins.ts'

const replicasIn = async (box) =>
  Object.fromEntries((await box.list('deployment')).map(({ metadata, spec }) => [metadata.name, spec.replicas]))

const drift = (box, status) => box.expect(status, null, { command: 'drift' })

test.concurrent(
  'an autoscaled Deployment that was scaled to zero has drifted, and a deploy starts it again, changed or not',
  async () => {
    const box = await sandbox()
    const names = ['changed', 'same']
    const app = (changed) => [changed, unplaced('same'), ...names.map((name) => autoscaler(name, 2))]
    const next = app(deployment('changed'))
    await box.deploy(app(unplaced('changed')))
    // The autoscalers' first write must not come after the one by hand.
    await eventually(async () => Object.values(await replicasIn(box)).every((replicas) => replicas === 2))
    await box.kubectl('scale', 'deployment/changed', 'deployment/same', '--replicas=0')
    const [drifted, plan] = [await drift(box, 'drifted'), await box.plan(next)]
    for (const name of names) {
      expect(drifted.log).toMatch(new RegExp(`Deployment/${name}.*2 or more`))
      expect(plan.log).toMatch(new RegExp(`Deployment/${name}.*scaled from 0 to 2`))
    }
    await box.deploy(next)
    expect((await box.get('deployment', 'changed')).status).toMatchObject({ replicas: 2, readyReplicas: 2 })
    expect(await replicasIn(box)).toEqual({ changed: 2, same: 2 })
    await drift(box, 'in-sync')
    await box.expect('unchanged', next)
  }
)

test.concurrent(
  "an autoscaler's replicas never move: on a deploy, when the field is dropped, or on a rollback",
  async () => {
    const box = await sandbox()
    const hand = byHand(box)
    const crd = definition('keda.sh', { versions: ['v1alpha1'] })
    crd.metadata = { name: 'scaledobjects.keda.sh' }
    crd.spec.names = { plural: 'scaledobjects', kind: 'ScaledObject' }
    await hand.define(crd)
    const notes = { wait: 'false', 'autoscaling.keda.sh/paused-replicas': '0' }
    const paused = (name) =>
      object('keda.sh/v1alpha1', 'ScaledObject', name, { spec: { scaleTargetRef: { name } } }, notes)
    // Its range holds the manifest's replicas, so it never writes them.
    const silent = autoscaler('unwritten', 1)
    silent.spec.maxReplicas = 5
    const app = (run, { scaled, unwritten, scalers }) => [
      unplaced('scaled', { run, spec: scaled }),
      unplaced('unwritten', { run, spec: unwritten }),
      idle('zero', { run }),
      unplaced('own-keda', { run, spec: { replicas: 1 } }),
      unplaced('other-keda', { run, spec: { replicas: 1 } }),
      paused('own-keda'),
      ...scalers
    ]
    const first = app('one', {
      scaled: { replicas: 2 },
      unwritten: { replicas: 3 },
      scalers: [silent, autoscaler('zero', 1, 'autoscaling/v1')]
    })
    await box.deploy(first)
    await box.expect('unchanged', first)
    await box.apply([autoscaler('scaled', 4), paused('other-keda')])
    await box.kubectl('scale', 'deployment/own-keda', 'deployment/other-keda', '--replicas=0')
    await eventually(async () => (await replicasIn(box)).scaled === 4)
    const { generation } = (await box.get('deployment', 'scaled')).metadata
    const { uid } = (await box.get('hpa', 'zero')).metadata
    const held = { scaled: 4, zero: 0, 'own-keda': 0, 'other-keda': 0 }
    await drift(box, 'in-sync')

    const newer = autoscaler('zero', 2)
    const { changes } = await box.deploy(app('two', { scaled: { replicas: 2 }, scalers: [silent, newer] }))
    expect(await replicasIn(box)).toEqual({ ...held, unwritten: 3 })
    // A new API version updates an object, and does not prune it.
    expect([changes['HorizontalPodAutoscaler/zero'], (await box.get('hpa', 'zero')).metadata.uid]).toEqual([
      'updated',
      uid
    ])

    // Once its autoscaler has left the release, the manifest counts again.
    await box.deploy(app('three', { unwritten: { replicas: 2 }, scalers: [newer] }))
    expect(await replicasIn(box)).toEqual({ ...held, unwritten: 2 })

    await box.rollback({ revision: 1 })
    await drift(box, 'in-sync')
    expect(await replicasIn(box)).toMatchObject(held)
    // A dip and the autoscaler's correction would each add a generation.
    expect((await box.get('deployment', 'scaled')).metadata.generation - generation).toBeLessThanOrEqual(6)
    const rescales = (await box.list('event')).filter(({ reason }) => reason === 'SuccessfulRescale')
    expect(rescales.map(({ count }) => count)).toEqual([1])
  }
)
