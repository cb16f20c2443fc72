import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { configMap, envFrom, idle, service } from '../../support/objects.ts'

/** By the Deployment that gets it. */
const edits = {
  variable: (container) => (container.env = [{ name: 'A', value: 'by-hand' }]),
  probe: (container) => (container.readinessProbe = { exec: { command: ['true'] } }),
  volume: (_container, pod) => (pod.volumes = [{ name: 'config', emptyDir: {} }]),
  hotfix: (container) => (container.image = 'registry.test/app:hotfix')
}

const edited = Object.keys(edits)

const app = (run) => [
  ...['a', 'deleted', 'annotated'].map((name) => configMap(name)),
  ...['hashed', 'redirected'].map((name) => service(name)),
  ...edited.map((name) =>
    idle(name, {
      run,
      container: { env: [envFrom('configMap', 'a', 'a')] },
      pod: { volumes: [{ name: 'config', configMap: { name: 'a' } }] }
    })
  )
]

test.concurrent(
  'a deploy and a rollback put back and name what was changed by hand, and leave what others added',
  async () => {
    const box = await sandbox()
    const hand = byHand(box, 'kubectl-set')
    const editAll = () => Promise.all(edited.map((name) => hand.editPod(name, edits[name])))
    const podSpecs = async () => (await box.list('deployment')).map(({ spec }) => spec.template.spec)
    const selector = async (name) => (await box.get('service', name)).spec.selector
    const hash = { 'rollouts-pod-template-hash': '5dbd9b5d86' }
    /** Argo Rollouts adds a hash to a Service's selector. */
    const keepingHash = async (running) => {
      const run = await running
      expect([run.changes['Service/hashed'], await selector('hashed')]).toEqual([
        'unchanged',
        { app: 'hashed', ...hash }
      ])
      return run
    }
    await box.deploy(app('one'))
    const first = await podSpecs()
    for (const name of ['hashed', 'redirected'])
      await byHand(box, 'rollouts-controller').patch('service', name, { spec: { selector: hash } })
    await keepingHash(box.expect('unchanged', app('one')))
    await keepingHash(box.deploy(app('two')))
    const second = await podSpecs()

    await editAll()
    await hand.delete('configmap', 'deleted')
    await hand.patch('configmap', 'annotated', { metadata: { annotations: { note: 'someone-elses' } } })
    await hand.patch('service', 'redirected', { spec: { selector: { app: 'other' } } })
    const changes = {
      ...Object.fromEntries(edited.map((name) => [`Deployment/${name}`, 'updated'])),
      'ConfigMap/a': 'unchanged',
      'ConfigMap/deleted': 'created',
      'ConfigMap/annotated': 'unchanged',
      'Service/hashed': 'unchanged',
      'Service/redirected': 'updated'
    }
    const before = await podSpecs()
    expect([(await box.plan(app('two'))).changes, await podSpecs()]).toEqual([changes, before])
    const run = await box.deploy(app('two'))
    expect([run.changes, await podSpecs(), (await selector('redirected')).app]).toEqual([changes, second, 'redirected'])
    expect(run.log).toContain(
      'overwrote a manual edit of spec.template.spec.containers[name="app"].image, set by kubectl-set'
    )

    await editAll()
    const rollback = await keepingHash(box.rollback({ revision: 1 }))
    expect(await podSpecs()).toEqual(first)
    for (const name of edited)
      for (const { warnings } of [run, rollback]) expect(warnings).toContain(`Deployment/${name}`)
  }
)
