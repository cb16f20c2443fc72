// Mistakes of a first run, each of which must name its real cause.
import { load } from 'js-yaml'
import { kubeconfig, sandbox } from '../../support/cluster.ts'
import { configMap, failing, object } from '../../support/objects.ts'

test.concurrent('a first deploy that fails says that it has nothing to roll back to', async () => {
  const box = await sandbox()
  await box.apply(configMap('a', { a: 'by hand' }))
  const { log } = await box.fail([configMap('a'), failing('b')], { adopt: true, 'rollback-on-failure': true })
  expect([log, await box.names('configmap')]).toEqual([expect.stringContaining('Nothing was rolled back'), ['a']])
})

test.concurrent("another environment's overlay, or no namespace, is not blamed on permissions alone", async () => {
  const [staging, production] = [await sandbox(), await sandbox()]
  const inProduction = object('v1', 'ConfigMap', 'a', { metadata: { namespace: production.namespace } })
  await Promise.all([staging.deploy(configMap('a')), production.deploy(inProduction)])
  expect((await staging.fail(inProduction)).log).toContain(
    `If you do mean that environment, set namespace: ${production.namespace}.`
  )

  const account = await staging.account('admin')
  expect((await staging.fail(inProduction, { kubeconfig: account })).warnings).toContain(
    `The objects go to namespace ${production.namespace}`
  )
  const inputs = { kubeconfig: kubeconfig({ user: load(account).users[0].user }), namespace: '' }
  expect((await staging.fail(configMap('a'), inputs)).log).toMatch(/forbidden.*No namespace is set, so it is default/)
})

test.concurrent('a role that grants more than the account has names the verb that allows it', async () => {
  const box = await sandbox()
  const rules = [{ apiGroups: [''], resources: ['nodes'], verbs: ['get'] }]
  const role = object('rbac.authorization.k8s.io/v1', 'Role', 'nodes', { rules })
  expect((await box.fail(role, { kubeconfig: await box.account('admin') })).log).toMatch(/verb bind .* and escalate/)
})
