import { sandbox } from '../../support/cluster.ts'
import { configMap, envFrom, idle, service, statefulSet } from '../../support/objects.ts'

const web = (run) =>
  idle('web', {
    run,
    container: { env: [envFrom('configMap', 'a', 'a')] },
    pod: { volumes: [{ name: 'config', configMap: { name: 'a' } }] }
  })

const replacing = (path, value) => [
  'patch',
  'deployment/web',
  '--type=json',
  '-p',
  JSON.stringify([{ op: 'replace', path: `/spec/template/spec/${path}`, value }])
]

test.concurrent.each([
  ["a variable's value", ['set', 'env', 'deployment/web', 'A=by-hand']],
  ["a probe's handler", replacing('containers/0/readinessProbe', { exec: { command: ['true'] } })],
  ["a volume's source", replacing('volumes/0', { name: 'config', emptyDir: {} })]
])('when %s is changed by hand, a deploy and a rollback put it back and warn', async (_name, edit) => {
  const box = await sandbox()
  const podSpec = async () => (await box.get('deployment', 'web')).spec.template.spec
  await box.deploy([configMap('a'), web('one')])
  const first = await podSpec()
  await box.deploy([configMap('a'), web('two')])
  const second = await podSpec()

  await box.kubectl(...edit)
  const edited = await podSpec()
  expect((await box.plan([configMap('a'), web('two')])).changes['Deployment/web']).toBe('updated')
  expect(await podSpec()).toEqual(edited)
  expect((await box.deploy([configMap('a'), web('two')])).warnings).toContain('Deployment/web')
  expect(await podSpec()).toEqual(second)

  await box.kubectl(...edit)
  expect((await box.rollback({ revision: 1 })).warnings).toContain('Deployment/web')
  expect(await podSpec()).toEqual(first)
})

test.concurrent(
  "the hash that Argo Rollouts adds to a Service's selector stays, and an edit of ours does not",
  async () => {
    const box = await sandbox()
    const app = (a) => [configMap('a', { a }), service('web')]
    const selector = async () => (await box.get('service', 'web')).spec.selector
    const select = (manager, labels) =>
      box.kubectl(
        'patch',
        'service/web',
        `--field-manager=${manager}`,
        '-p',
        JSON.stringify({ spec: { selector: labels } })
      )
    const hashed = { app: 'web', 'rollouts-pod-template-hash': '5dbd9b5d86' }
    await box.deploy(app('1'))
    await select('rollouts-controller', hashed)
    for (const step of [() => box.expect('unchanged', app('1')), () => box.deploy(app('2')), () => box.rollback()]) {
      expect((await step()).changes['Service/web']).toBe('unchanged')
      expect(await selector()).toEqual(hashed)
    }
    await select('kubectl-patch', { app: 'other' })
    await box.deploy(app('1'))
    expect((await selector()).app).toBe('web')
  }
)

test.concurrent("a StatefulSet goes to OnDelete and back, past the server's default for rollingUpdate", async () => {
  const box = await sandbox()
  const strategy = async () => (await box.get('statefulset', 'db')).spec.updateStrategy
  await box.deploy(statefulSet('db', { spec: { replicas: 0 } }))
  await box.deploy(statefulSet('db', { spec: { replicas: 0, updateStrategy: { type: 'OnDelete' } } }))
  expect(await strategy()).toEqual({ type: 'OnDelete' })
  await box.rollback()
  expect((await strategy()).type).toBe('RollingUpdate')
})
