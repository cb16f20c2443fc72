import { byHand } from '../../support/by-hand.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { autoscaler, configMap, definition, idle, object, secret, widget } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'
import { unplaced } from '../../support/stand-ins.ts'

test.concurrent(
  'a plan of a new Namespace, CRD and resource lists all as created, says which are unchecked, and writes nothing',
  async () => {
    const [box, proxy] = [await sandbox({ exists: false }), await faultProxy()]
    const group = `${unique('g')}.example.com`
    box.write({ 'empty.yaml': '' })
    const run = await box.plan(
      [widget(group, 'w'), definition(group), object('v1', 'Namespace', box.namespace), configMap('a')],
      { kubeconfig: proxy.kubeconfig(), patches: 'empty.yaml' }
    )
    expect(run.resources.map(({ change, state }) => `${change} ${state}`)).toEqual([
      'created unchecked',
      'created planned',
      'created planned',
      'created unchecked'
    ])
    expect(run.warnings).toMatch(/empty.yaml.*holds no patch/)
    expect([run.outputs.changed, proxy.writes()]).toEqual(['true', []])
  }
)

test.concurrent(
  'a plan shows the most dangerous first, with diffs free of defaults, in the log, summary and comment',
  async () => {
    const [box, github, proxy] = [await sandbox(), await loopbackGitHub(), await faultProxy()]
    const frozen = (a) => ({ ...configMap('frozen', { a }, { replace: 'true' }), immutable: true })
    await box.deploy([configMap('a'), configMap('gone'), frozen('1'), idle('web'), instantJob('migrate')])
    const inputs = { ...github.inputs, kubeconfig: proxy.kubeconfig() }
    const run = await box.plan(
      [
        configMap('a', { a: '2' }),
        configMap('new'),
        instantJob('migrate', 'echo v2'),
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
    const web = (run) => unplaced('web', { run })
    await box.deploy([web('one'), instantJob('seed-')])
    const app = [
      web('two'),
      instantJob('seed-'),
      secret('s', { key: '${secrets.KEY}' }),
      secret('r', { key: '${random:8}' }, { mode: 'create-only' })
    ]
    const plan = await box.plan(app)
    expect(plan.log).toContain('the secret KEY is unknown in this run')
    await byHand(box).create(autoscaler('web', 2))
    await eventually(async () => (await box.get('deployment', 'web')).spec.replicas === 2)
    for (const name of await box.names('job')) await byHand(box).delete('job', name)
    await box.deploy(app, { secrets: 'KEY=hunter22', 'expect-plan': plan.outputs['plan-digest'] })
  }
)

test.concurrent(
  'the gate stays shut and says what differs, also for a deploy that slips in before the lock',
  async () => {
    const box = await sandbox()
    await box.deploy([configMap('a'), configMap('b')])
    const proxy = await faultProxy()
    const [approved, viaProxy] = [configMap('a', { a: '2' }), { kubeconfig: proxy.kubeconfig() }]
    const gate = { ...viaProxy, 'expect-plan': (await box.plan(approved, viaProxy)).outputs['plan-digest'] }
    const { log } = await box.fail(configMap('a', { a: '3' }), { ...gate, prune: false })
    expect(log).toMatch(/is out of date: the desired objects differ.*the objects to delete or replace differ/)

    let intruder
    proxy.decide = async ({ isWrite }) =>
      void (isWrite && (await (intruder ??= box.deploy(configMap('a', { a: 'other' })))))
    expect((await box.fail(approved, gate)).log).toContain(
      'the release has changed since (planned on revision 1, now at revision 2)'
    )
    expect([await box.value('a'), await box.statuses()]).toEqual(['other', ['superseded', 'deployed']])
  }
)

test.concurrent('an approved update never turns into a replace, which it does without a gate', async () => {
  const box = await sandbox()
  const replace = { replace: 'true' }
  const plain = (a) => configMap('plain', { a }, replace)
  const sealed = (a) => ({ ...configMap('sealed', { a }, replace), immutable: true })
  // The uid of a new object is known only during the run.
  const sealedWithUidOf = (name) => [configMap(name), sealed(`\${ref:ConfigMap/${name}:metadata.uid}`)]
  const approve = async (manifests) => {
    const { changes, outputs } = await box.plan(manifests)
    expect(Object.values(changes)).not.toContain('replaced')
    return { 'expect-plan': outputs['plan-digest'] }
  }
  const uids = () =>
    Promise.all(['plain', 'sealed'].map(async (name) => (await box.get('configmap', name)).metadata.uid))
  await box.deploy([plain('1'), sealed('1')])
  const before = await uids()

  const late = [plain('1'), ...sealedWithUidOf('first')]
  expect((await box.fail(late, await approve(late))).log).toContain('which the approved plan did not have')

  const update = [plain('2'), sealed('1')]
  const gate = await approve(update)
  await byHand(box).patch('configmap', 'plain', { immutable: true })
  expect((await box.fail(update, gate)).log).toContain('is out of date: the objects to delete or replace differ')
  expect(await uids()).toEqual(before)

  const { changes } = await box.deploy([plain('2'), ...sealedWithUidOf('second')])
  expect(changes).toMatchObject({ 'ConfigMap/plain': 'replaced', 'ConfigMap/sealed': 'replaced' })
  expect((await uids()).filter((uid) => before.includes(uid))).toEqual([])
})

test.concurrent(
  'an older run is skipped after a newer one, also one that changed nothing, unless a person re-ran it',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const at = (a) => configMap('a', { a })
    await box.deploy(at('5'), {}, github.run({ number: 5 }))
    await box.expect('unchanged', at('5'), {}, github.run({ number: 7 }))
    expect((await box.expect('skipped', at('6'), {}, github.run({ number: 6 }))).log).toContain('run 7 of deploy')
    await box.deploy(at('4'), {}, github.run({ number: 4, attempt: 2 }))
    expect((await box.get('configmap', 'a')).data.a).toBe('4')
  }
)
