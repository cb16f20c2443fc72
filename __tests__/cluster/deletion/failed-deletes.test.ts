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

test.concurrent(
  'when a run cannot delete a resource, by any route, its operator stays until a later run can',
  async () => {
    const [box, refusing] = [await sandbox(), await refusingTheResource()]
    const leavesOperator = async (status, manifests, inputs) => {
      const run = await box.expect(status, manifests, { ...inputs, ...refusing })
      expect(await operatorIn(box)).toEqual(['credentials', 'operator', 'resource'])
      expect(run.log).toMatch(/^::(warning|error).*ConfigMap\/resource/m)
      expect(run.states['ConfigMap/resource']).toBe('undeleted')
    }
    await box.deploy(configMap('a'))
    await leavesOperator('failed', bad, { 'cleanup-on-fail': true })
    await leavesOperator('rolled-back', bad, { 'rollback-on-failure': true })
    await box.deploy([configMap('a'), ...operator])
    await leavesOperator('deployed', configMap('a', { a: '2' }))
    await leavesOperator('rolled-back', null, { command: 'rollback', revision: 1 })
    await leavesOperator('failed', null, { command: 'uninstall' })
    await box.uninstall()
    expect([await operatorIn(box), await box.records()]).toEqual([[], []])
  }
)

test.concurrent(
  "when a preview's teardown or a sweep cannot delete a resource, its operator and its namespace stay",
  async () => {
    const [github, release] = [await loopbackGitHub(`acme/${unique('shop')}`), unique('shop')]
    const box = await sandbox({ exists: false, namespace: `${release}-pr-7` })
    const inputs = { ...github.inputs, release, namespace: '', ...(await refusingTheResource()) }
    await box.deploy(operator, { ...inputs, preview: true }, github.run({ pull: 7 }))
    github.pulls.set(7, 'closed')
    for (const [more, event] of [
      [{ preview: true }, { pull: 7, action: 'closed' }],
      [{ command: 'sweep' }, { name: 'schedule' }]
    ]) {
      expect((await box.fail(null, { ...inputs, ...more }, github.run(event))).log).toContain('ConfigMap/resource')
      expect(await operatorIn(box)).toEqual(['credentials', 'operator', 'resource'])
      expect((await box.get('namespace', box.namespace)).status.phase).toBe('Active')
    }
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
