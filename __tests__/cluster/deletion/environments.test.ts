import { sandbox, unique } from '../../support/cluster.ts'
import { configMap, failing, idle, object } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const inNamespace = ({ namespace }, ...objects) =>
  objects.map((one) => ({ ...one, metadata: { ...one.metadata, namespace } }))

const clusterRole = (name, verbs = ['get'], labels = {}) =>
  object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, {
    metadata: { labels },
    rules: [{ apiGroups: [''], resources: ['pods'], verbs }]
  })

/** `home` stands for the kubeconfig's namespace, where the history goes without the namespace input. */
async function environments() {
  const [home, production, staging] = await Promise.all([sandbox(), sandbox(), sandbox()])
  const role = unique('reader-')
  const overlay = (box, verbs) => [
    clusterRole(role, verbs, { environment: box.namespace }),
    ...inNamespace(box, idle('web'), idle('api'), configMap('config'))
  ]
  return { home, production, staging, role, overlay }
}

test.concurrent('two overlays under one history: the second is refused, unless it names all that goes', async () => {
  const { home, production, staging, overlay } = await environments()
  const refused = async (manifests, inputs) => {
    const { log } = await home.fail(manifests, inputs)
    expect(log).toContain(`set the input namespace: ${staging.namespace}`)
    expect(log).toContain('allow-data-loss: Deployment/web, Deployment/api')
    expect(log).not.toContain('allow-data-loss: true')
    expect(await production.names('deployment')).toEqual(['api', 'web'])
  }
  expect((await home.deploy(overlay(production))).warnings).toContain(
    `Set the input namespace: ${production.namespace}`
  )
  await refused(overlay(staging), { wait: false, 'allow-data-loss': true })
  // With nothing in common.
  await refused(inNamespace(staging, idle('web')))
  expect(await staging.names('deployment,configmap')).toEqual([])

  await home.deploy(overlay(staging), { prune: false })
  await refused(overlay(staging), { 'allow-data-loss': 'Deployment/web' })
  await home.deploy(overlay(staging), { 'allow-data-loss': 'Deployment/web, Deployment/api' })
  expect([await production.names('deployment'), await staging.names('deployment')]).toEqual([[], ['api', 'web']])
})

test.concurrent(
  "adopt moves a history to its objects' namespace, with its images and its ClusterRole, and is no install",
  async () => {
    const { home, production, staging, overlay, role } = await environments()
    const seed = instantJob('seed', 'true', { notes: { 'helm.sh/hook': 'post-install' } })
    const app = [...overlay(production), ...inNamespace(production, seed)]
    await home.deploy(app, { images: 'registry.test/app:7' })
    const stateOf = async () => [
      (await production.get('deployment', 'web')).spec.template,
      (await production.get('job', 'seed')).metadata.uid
    ]
    const before = await stateOf()
    expect((await production.fail(app)).log).toContain('set adopt: true once')
    await staging.fail(app, { adopt: true })
    await production.fail([...app, failing('f', { 'depends-on': 'Deployment/web, Deployment/api' })], { adopt: true })
    expect((await production.deploy(app, { adopt: true })).log).toContain(`uninstall and namespace: ${home.namespace}`)
    expect(await stateOf()).toEqual(before)
    await home.uninstall()
    await production.expect('unchanged', app)
    expect((await production.get('deployment', 'web')).spec.template).toEqual(before[0])
    expect([await home.statuses(), (await production.get('clusterrole', role)).kind]).toEqual([[], 'ClusterRole'])
    await production.uninstall()
    expect(await production.get('clusterrole', role)).toBeUndefined()
  }
)

test.concurrent(
  'environments share a ClusterRole, which outlasts whichever goes first and hinders no canary',
  async () => {
    const { production, staging, overlay, role } = await environments()
    const verbs = async () => (await staging.get('clusterrole', role))?.rules[0].verbs
    const app = (version, allowed) => [overlay(staging, allowed)[0], versionedApp('web', version), serviceFor('web')]
    await production.deploy(overlay(production))
    expect((await staging.fail(app('v1', ['list']))).log).toContain('whose manifest of it differs')
    expect((await staging.deploy(app('v1'))).warnings).toBe('')
    await staging.expect('paused', app('v2'), { strategy: 'canary', steps: ['50%', 'pause'] })
    await staging.expect('deployed', null, { command: 'promote' })
    await Promise.all([
      production.expect('unchanged', overlay(production)),
      staging.expect('unchanged', app('v2')),
      ...[production, staging].map((box) => box.expect('in-sync', null, { command: 'drift' }))
    ])
    expect((await staging.deploy(app('v2', ['get', 'list']))).warnings).toContain(
      `also changes for release shop in ${production.namespace}`
    )
    expect((await production.uninstall()).log).toContain(`release shop in ${staging.namespace} uses it too`)
    await staging.uninstall()
    expect(await verbs()).toEqual(['get', 'list'])
    await production.uninstall()
    expect(await verbs()).toBeUndefined()
  }
)
