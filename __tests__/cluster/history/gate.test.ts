import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { autoscaler, configMap, definition, deployment, idle, job, object, secret, widget } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent(
  'a plan of a new Namespace, CRD and resource lists all as created, says which are unchecked, and writes nothing',
  async () => {
    const [box, proxy] = [await sandbox({ exists: false }), await faultProxy()]
    const group = `${unique('g')}.example.com`
    const run = await box.plan(
      [widget(group, 'w'), definition(group), object('v1', 'Namespace', box.namespace), configMap('a')],
      { kubeconfig: proxy.kubeconfig() }
    )
    expect(run.resources.map(({ change, state }) => `${change} ${state}`)).toEqual([
      'created unchecked',
      'created planned',
      'created planned',
      'created unchecked'
    ])
    expect([run.outputs.changed, proxy.writes()]).toEqual(['true', []])
  }
)

test.concurrent(
  'a plan shows the most dangerous first, with diffs free of defaults, in the log, summary and comment',
  async () => {
    const [box, github, proxy] = [await sandbox(), await loopbackGitHub(), await faultProxy()]
    const frozen = (a) => ({ ...configMap('frozen', { a }, { replace: 'true' }), immutable: true })
    await box.deploy([configMap('a'), configMap('gone'), frozen('1'), idle('web'), job('migrate')])
    const inputs = { ...github.inputs, kubeconfig: proxy.kubeconfig() }
    const run = await box.plan(
      [
        configMap('a', { a: '2' }),
        configMap('new'),
        job('migrate', 'echo v2'),
        idle('web', { container: { image: 'registry.test/app:2' } }),
        frozen('2')
      ],
      inputs,
      github.run({ pull: 7 })
    )
    expect(run.log.match(/^\w+(?= +\w+\/)/gm)).toEqual(['delete', 'replace', 'restart', 'run', 'create', 'update'])
    for (const text of [run.log, run.summary, github.comments[0].body]) {
      expect(text).toMatch(/- +image: registry.test\/app:1\n *\+ +image: registry.test\/app:2/)
      expect(text).not.toMatch(
        /terminationMessage|imagePullPolicy|resourceVersion|managedFields|controller-uid|meta\.helm\.sh/
      )
    }
    expect((await box.plan(null, { ...inputs, command: 'uninstall' })).resources.map(({ change }) => change)).toEqual(
      Array(5).fill('deleted')
    )
    expect(proxy.writes()).toEqual([])
  }
)

test.concurrent(
  'the gate passes despite autoscaling, generated names and a secret that arrives after approval',
  async () => {
    const box = await sandbox()
    const web = (run) => deployment('web', { run, pod: { nodeSelector: { pool: 'none' } }, notes: { wait: 'false' } })
    await box.deploy([web('one'), job('seed-')])
    const app = [
      web('two'),
      job('seed-'),
      secret('s', { key: '${secrets.KEY}' }),
      secret('r', { key: '${random:8}' }, { mode: 'create-only' })
    ]
    const plan = await box.plan(app)
    expect(plan.log).toContain('the secret KEY is unknown in this run')
    await box.apply(autoscaler('web', 2))
    await eventually(async () => (await box.get('deployment', 'web')).spec.replicas === 2)
    await box.kubectl('delete', 'job', '--all')
    await box.deploy(app, { secrets: 'KEY=hunter22', 'expect-plan': plan.outputs['plan-digest'] })
  }
)

test.concurrent('the gate stays shut, and says what differs', async () => {
  const [box, other] = [await sandbox(), await sandbox()]
  await box.deploy([configMap('a'), configMap('b')])
  const approved = configMap('a', { a: '2' })
  const gate = { 'expect-plan': (await box.plan(approved)).outputs['plan-digest'] }
  expect((await box.fail(approved, { 'expect-plan': '' })).log).toContain('expect-plan is empty')
  expect((await box.fail(configMap('a', { a: '3' }), gate)).log).toContain(
    'no longer holds: the desired objects differ'
  )
  expect((await box.fail(approved, { ...gate, prune: false })).log).toContain(
    'no longer holds: other objects would be deleted'
  )
  expect((await box.fail(null, { ...gate, command: 'uninstall' })).log).toContain(
    'another release, namespace or command'
  )
  expect((await other.fail(approved, gate)).log).toContain('another release, namespace or command')
  await box.deploy([configMap('a'), configMap('b', { a: 'hotfix' })])
  expect((await box.fail(approved, gate)).log).toContain('planned on revision 1, now at revision 2')
  expect(await box.statuses()).toEqual(['superseded', 'deployed'])
})

test.concurrent('a deploy that slips in between the check and the lock shuts the gate', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(configMap('a'))
  const digest = (await box.plan(configMap('a', { a: '2' }), { kubeconfig: proxy.kubeconfig() })).outputs['plan-digest']
  let intruder
  proxy.decide = async ({ isWrite }) =>
    void (isWrite && (await (intruder ??= box.deploy(configMap('a', { a: 'other' })))))
  expect(
    (await box.fail(configMap('a', { a: '2' }), { 'expect-plan': digest, kubeconfig: proxy.kubeconfig() })).log
  ).toContain('the release has changed since')
  expect((await box.get('configmap', 'a')).data.a).toBe('other')
})

test.concurrent(
  'an older run is skipped after a newer one, also one that changed nothing, unless a person re-ran it',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const at = (a) => configMap('a', { a })
    await box.deploy(at('5'), {}, github.run({ number: 5 }))
    expect((await box.expect('skipped', at('4'), {}, github.run({ number: 4 }))).log).toContain('run 5 of deploy')
    await box.expect('unchanged', at('5'), {}, github.run({ number: 7 }))
    await box.expect('skipped', at('6'), {}, github.run({ number: 6 }))
    await box.deploy(at('4'), {}, github.run({ number: 4, attempt: 2 }))
    expect((await box.get('configmap', 'a')).data.a).toBe('4')
  }
)
