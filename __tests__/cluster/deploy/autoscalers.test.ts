import { kubectl, sandbox, toYaml } from '../../support/cluster.ts'
import { autoscaler, definition, idle, object } from '../../support/objects.ts'
import { versionedApp } from '../../support/versioned-app.ts'

const replicas = async (box) => (await box.get('deployment', 'web')).spec.replicas

const drift = (box, status) => box.expect(status, null, { command: 'drift' })

test.concurrent(
  'an autoscaled Deployment that was scaled to zero has drifted, and a deploy starts it again',
  async () => {
    const box = await sandbox()
    const app = (version) => [versionedApp('web', version, { replicas: null }), autoscaler('web', 2)]
    await box.deploy(app('v1'))
    for (const version of ['v1', 'v2']) {
      await box.kubectl('scale', 'deployment/web', '--replicas=0')
      expect((await drift(box, 'drifted')).log).toContain('at least 2')
      expect((await box.plan(app(version))).log).toContain('scaled from 0 to 2')
      await box.deploy(app(version))
      expect((await box.get('deployment', 'web')).status).toMatchObject({ replicas: 2, readyReplicas: 2 })
      await drift(box, 'in-sync')
    }
    await box.expect('unchanged', app('v2'))
  }
)

test.concurrent('one whose manifest says zero stays there, in a rollback too', async () => {
  const box = await sandbox()
  for (const run of ['true', 'false']) await box.deploy([idle('web', { run }), autoscaler('web', 1)])
  await box.rollback()
  await drift(box, 'in-sync')
  expect(await replicas(box)).toBe(0)
})

test.concurrent("a paused ScaledObject owns the replicas, whether it is the release's or not", async () => {
  const crd = definition('keda.sh', { versions: ['v1alpha1'] })
  crd.metadata = { name: 'scaledobjects.keda.sh' }
  crd.spec.names = { plural: 'scaledobjects', kind: 'ScaledObject' }
  await kubectl(['apply', '-f', '-'], toYaml(crd))
  await kubectl(['wait', 'crd/scaledobjects.keda.sh', '--for=condition=Established'])
  const notes = { wait: 'false', 'autoscaling.keda.sh/paused-replicas': '0' }
  const scaler = object('keda.sh/v1alpha1', 'ScaledObject', 'web', { spec: { scaleTargetRef: { name: 'web' } } }, notes)
  for (const own of [[scaler], []]) {
    const box = await sandbox()
    await box.deploy([versionedApp('web', 'v1'), ...own], { wait: false })
    if (own.length === 0) await box.apply(scaler)
    await box.kubectl('scale', 'deployment/web', '--replicas=0')
    await drift(box, 'in-sync')
    await box.deploy([versionedApp('web', 'v2'), ...own])
    expect(await replicas(box)).toBe(0)
  }
})
