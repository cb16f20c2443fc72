import { sandbox, unique } from '../../support/cluster.ts'
import { configMap, failing, idle, job, object } from '../../support/objects.ts'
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

test.concurrent('two overlays under one history: the second is refused, unless it names what goes', async () => {
  const { home, production, staging, overlay } = await environments()
  expect((await home.deploy(overlay(production))).warnings).toContain(
    `Set the input namespace: ${production.namespace}`
  )
  for (const inputs of [{}, { wait: false }, { 'allow-data-loss': true }, { 'allow-data-loss': 'Deployment/web' }]) {
    const { log } = await home.fail(overlay(staging), inputs)
    expect(log).toContain(`set the input namespace: ${staging.namespace}`)
    expect(log).toContain('allow-data-loss: Deployment/web, Deployment/api')
  }
  expect([await production.names('deployment'), await staging.names('deployment,configmap')]).toEqual([
    ['api', 'web'],
    []
  ])
  await home.deploy(overlay(staging), { 'allow-data-loss': 'Deployment/web, Deployment/api' })
  expect([await production.names('deployment'), await staging.names('deployment')]).toEqual([[], ['api', 'web']])
})

test.concurrent('the same holds with nothing in common, and after a run that did not prune', async () => {
  const { home, production, staging, overlay } = await environments()
  await home.deploy(overlay(production))
  const { log } = await home.fail(inNamespace(staging, idle('web')))
  expect([log.includes('set the input namespace'), log.includes('allow-data-loss: true')]).toEqual([true, false])
  await home.deploy(overlay(staging), { prune: false })
  await home.fail(overlay(staging))
  expect(await production.names('deployment')).toEqual(['api', 'web'])
})

test.concurrent("adopt moves a history to its objects' namespace, and replaces no pod", async () => {
  const { home, production, staging, overlay, role } = await environments()
  await home.deploy(overlay(production))
  const { template } = (await production.get('deployment', 'web')).spec
  expect((await production.fail(overlay(production))).log).toContain('set adopt: true once')
  await staging.fail(overlay(production), { adopt: true })
  await production.deploy(overlay(production), { adopt: true })
  await home.uninstall()
  await production.expect('unchanged', overlay(production))
  expect((await production.get('deployment', 'web')).spec.template).toEqual(template)
  expect(await production.get('clusterrole', role)).toBeDefined()
})

test.concurrent('a moved history keeps its images and its ClusterRole, and is no install', async () => {
  const { home, production, overlay, role } = await environments()
  const seed = job('seed', 'true', { notes: { 'helm.sh/hook': 'post-install' } })
  const app = [...overlay(production), ...inNamespace(production, seed)]
  await home.deploy(app, { images: 'registry.test/app:7' })
  const stateOf = async () => [
    (await production.get('deployment', 'web')).spec.template,
    (await production.get('job', 'seed')).metadata.uid
  ]
  const before = await stateOf()
  await production.fail([...app, failing('f', { 'depends-on': 'Deployment/web, Deployment/api' })], { adopt: true })
  expect((await production.deploy(app, { adopt: true })).log).toContain(`uninstall and namespace: ${home.namespace}`)
  await production.expect('unchanged', app)
  expect(await stateOf()).toEqual(before)
  await home.uninstall()
  expect([await home.statuses(), (await production.get('clusterrole', role)).kind]).toEqual([[], 'ClusterRole'])
  await production.uninstall()
  expect(await production.get('clusterrole', role)).toBeUndefined()
})

test.concurrent('environments share a ClusterRole, which outlasts whichever of them goes first', async () => {
  const { production, staging, overlay, role } = await environments()
  const verbs = async () => (await staging.get('clusterrole', role))?.rules[0].verbs
  await production.deploy(overlay(production))
  expect((await staging.fail(overlay(staging, ['list']))).log).toContain('whose manifest of it differs')
  expect((await staging.deploy(overlay(staging))).warnings).toBe('')
  for (const box of [production, staging]) {
    await box.expect('unchanged', overlay(box))
    await box.expect('in-sync', null, { command: 'drift' })
  }
  expect((await staging.deploy(overlay(staging, ['get', 'list']))).warnings).toContain(
    `also changes for release shop in ${production.namespace}`
  )
  expect((await production.uninstall()).log).toContain(`release shop in ${staging.namespace} uses it too`)
  await staging.uninstall()
  expect(await verbs()).toEqual(['get', 'list'])
  await production.uninstall()
  expect(await verbs()).toBeUndefined()
})

test.concurrent('an environment that only shares the ClusterRole can pause and promote a canary', async () => {
  const { production, staging, overlay, role } = await environments()
  const app = (version) => [clusterRole(role), versionedApp('web', version), serviceFor('web')]
  await staging.deploy(overlay(staging))
  await production.deploy(app('v1'))
  await production.expect('paused', app('v2'), { strategy: 'canary', steps: ['50%', 'pause'] })
  await production.expect('deployed', null, { command: 'promote' })
  await production.expect('unchanged', app('v2'))
})
