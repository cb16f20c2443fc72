import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, failing, idle, secret } from '../../support/objects.ts'

const operator = [
  secret('credentials', { key: 'hunter22' }),
  idle('operator'),
  configMap('resource', {}, { 'depends-on': 'Deployment/operator' })
]

async function refusingTheResource() {
  const proxy = await faultProxy(({ method, url }) =>
    method === 'DELETE' && url.includes('/configmaps/resource') ? 403 : undefined
  )
  return { kubeconfig: proxy.kubeconfig() }
}

const operatorIn = async (box) =>
  (await box.names('secret,deployment,configmap')).filter((name) => name !== 'a' && name !== 'bad')

const bad = [configMap('a'), ...operator, failing('bad', { 'depends-on': 'ConfigMap/resource' })]

test.concurrent.each([
  ['prune', true, 'deployed', configMap('a'), {}],
  ['rollback', true, 'rolled-back', null, { command: 'rollback' }],
  ['uninstall', true, 'failed', null, { command: 'uninstall' }],
  ['cleanup', false, 'failed', bad, { 'cleanup-on-fail': true }],
  ['automatic rollback', false, 'rolled-back', bad, { 'rollback-on-failure': true }]
])(
  'when the %s cannot delete a resource, its operator stays until a later run can',
  async (_route, isDeployed, status, manifests, inputs) => {
    const box = await sandbox()
    await box.deploy(configMap('a'))
    if (isDeployed) await box.deploy([configMap('a'), ...operator])
    const run = await box.expect(status, manifests, { ...inputs, ...(await refusingTheResource()) })
    expect(await operatorIn(box)).toEqual(['credentials', 'operator', 'resource'])
    expect(run.log).toMatch(/^::(warning|error).*ConfigMap\/resource/m)
    expect(run.states['ConfigMap/resource']).toBe('undeleted')
    await box.uninstall()
    expect([await operatorIn(box), await box.records()]).toEqual([[], []])
  }
)

test.concurrent.each(['teardown', 'sweep'])(
  "when a preview's %s cannot delete a resource, its operator and its namespace stay",
  async (route) => {
    const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
    const box = await sandbox({ exists: false, namespace: `${release}-pr-7` })
    const inputs = { ...github.inputs, release, namespace: '' }
    await box.deploy(operator, { ...inputs, preview: true }, github.run({ pull: 7 }))
    github.pulls.set(7, 'closed')
    const [more, event] =
      route === 'sweep'
        ? [{ command: 'sweep' }, { name: 'schedule' }]
        : [{ preview: true }, { pull: 7, action: 'closed' }]
    const { log } = await box.fail(null, { ...inputs, ...more, ...(await refusingTheResource()) }, github.run(event))
    expect(log).toContain('ConfigMap/resource')
    expect(await operatorIn(box)).toEqual(['credentials', 'operator', 'resource'])
    expect((await box.get('namespace', box.namespace)).status.phase).toBe('Active')
  }
)

test.concurrent('a delete that the account may not make is not reported as kept', async () => {
  const box = await sandbox()
  const kubeconfig = await box.account([
    { apiGroups: [''], resources: ['secrets'], verbs: ['*'] },
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch', 'create', 'patch'] }
  ])
  await box.deploy([configMap('a'), configMap('old')])
  const run = await box.deploy(configMap('a'), { kubeconfig })
  expect([run.states['ConfigMap/old'], await box.names('configmap')]).toEqual(['undeleted', ['a', 'old']])
  expect(run.warnings).toMatch(/ConfigMap\/old.*forbidden/)
  expect(run.log + run.summary).not.toMatch(/\bkept\b/i)
})
