import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { mustBe } from '../../support/action.ts'
import { deny } from '../../support/admission.ts'
import { chartFiles } from '../../support/charts.ts'
import { check } from '../../support/checked-app.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, envFrom, job, secret } from '../../support/objects.ts'
import { sleep } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'
import {
  blueGreen,
  canary,
  checked,
  frontFor,
  fronts,
  graceful,
  hostOf,
  served,
  stableStateOf
} from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, spoil, versionedApp } from '../../support/versioned-app.ts'

test.concurrent(
  'a pause is reported, and promote goes on from the stored revision, with the documented Role',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const app = (version: string, words: string, env: Fields[] = []): KubeObject[] => [
      configMap('settings', { words }),
      versionedApp('web', version, { env: [envFrom('configMap', 'settings', 'words'), ...env], ...graceful }),
      serviceFor('web'),
      frontFor(box, 'HTTPRoute')
    ]
    await box.deploy(app('v1', 'old'))
    using traffic = await startTraffic(hostOf(box), 10)
    const inputs = {
      ...github.inputs,
      kubeconfig: await box.account(documentedRules('deployer')),
      environment: 'production'
    }
    const run = github.run({ pull: 7 })
    const env = [envFrom('secret', 'keys', 'login')]
    const next = [
      ...app('v2', 'new', env),
      check('host', { http: { service: 'web', headers: { Host: hostOf(box) } } }),
      secret('keys', { login: 'shop:${secrets.TOKEN}' }),
      job('careless', 'echo with $(echo $LOGIN | cut -d: -f2)', { container: { env }, notes: { phase: 'after' } })
    ]
    const secrets = ['TOKEN=hunter2222', 'UNUSED=hunter4444']
    const steps = canary('30%', 'pause', '60% 1s', 'pause')

    const paused = await box.expect('paused', next, { ...inputs, ...steps, ...checked, secrets }, run)
    expect([paused.outputs.revision, github.states().map((states) => states.at(-1))]).toEqual(['2', ['in_progress']])
    for (const text of [paused.summary, github.comments[0].body]) {
      expect(text).toMatch(/30% \(by route weights\)/)
      expect(text).toMatch(/`30%`.*2 passed.*passed \|\n.*`pause`.*paused[^]*Service\/web:80/)
    }
    for (const text of [paused.log, paused.summary]) expect(text).toMatch(/port-forward \S*web-canary-2/)
    expect(JSON.stringify(await box.records())).not.toContain('hunter4444')
    await traffic.meets('v2')
    const { backendRefs } = (await box.get('httproute', 'web')).spec.rules[0]
    expect(backendRefs[1].weight / (backendRefs[0].weight + backendRefs[1].weight)).toBe(0.3)
    expect([(await box.get('configmap', 'settings')).data.words, await box.names('job')]).toEqual(['old', []])

    const promote = { ...inputs, command: 'promote' }
    const again = await box.expect('paused', null, { ...promote, revision: 2 }, run)
    const promoted = await box.deploy(null, promote, run)
    expect([again.outputs.revision, promoted.outputs.revision]).toEqual(['2', '2'])
    expect(await box.statuses()).toEqual(['superseded', 'deployed'])
    expect(await box.secretValue('keys', 'login')).toBe('shop:hunter2222')
    expect(promoted.log).toContain('| with ***')
    expect(promoted.outputs.url).toBe(`http://${hostOf(box)}`)
    expect(answersOf(await traffic.next(10))).toEqual(['200 v2 new'])
    expect(answersOf(await traffic.stop())).toEqual(['200 v1 old', '200 v2 new'])
    expect(await box.names('configmap,deployment,service')).toEqual(['settings', 'web', 'web'])
    expect([github.comments.length, github.states().map((states) => states.at(-1))]).toEqual([1, ['success']])
    expect(github.comments[0].body).toMatch(/30%.*passed[^]*60% 1s.*passed[^]*promote.*passed/)
    expect(github.violations).toEqual([])
    const said = [paused, again, promoted].map(({ everything }) => everything.replace(/^::add-mask::.*/gm, ''))
    expect([...said, ...github.edits].join()).not.toMatch(/hunter|::warning/)
    await box.expect('unchanged', next, { secrets })
    expect((await box.fail(null, { command: 'promote' })).log).toMatch(/paused/)
  }
)

test.concurrent('behind either front, abort, rollback and deploy each clear a paused rollout', async () => {
  using release = await served(fronts, { perSecond: 10 })
  const { box, app, hosts, traffic } = release
  const before = await stableStateOf(box)
  for (const [version, inputs, clear] of [
    ['v2', blueGreen('100%', 'pause'), () => box.expect('rolled-back', null, { command: 'abort' })],
    ['v3', canary('50%', 'pause'), () => box.rollback()],
    ['v4', canary('100%', 'pause'), () => box.deploy(app('v1'))]
  ] as const) {
    await box.expect('paused', app(version), inputs)
    await traffic.meets(version, version === 'v3' ? hosts.HTTPRoute : undefined)
    await clear()
    expect(answersOf(await traffic.next(10))).toEqual(['200 v1'])
    expect(await stableStateOf(box)).toEqual(before)
  }
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2', '200 v3', '200 v4'])
  await box.expect('unchanged', null, { command: 'abort' })
  await box.expect('unchanged', app('v1'))
})

test.concurrent(
  'a rollback takes paused pods out of the Service, and so does a promote once they have gone bad',
  async () => {
    using release = await served('Ingress', { perSecond: 10 })
    const { box, app, traffic } = release
    const before = await stableStateOf(box)
    await box.expect('paused', app('v2'), canary('50%', 'pause'))
    await traffic.meets('v2')
    await box.rollback()
    expect(answersOf(await traffic.next(10))).toEqual(['200 v1'])
    expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2'])
    expect(await stableStateOf(box)).toEqual(before)

    await box.expect('paused', app('v3'), { ...canary('50%', 'pause'), ...checked })
    await spoil(box, 'v3', 'wrong')
    const { log, summary } = await box.expect('rolled-back', null, { command: 'promote' })
    expect(log).toMatch(/failed 3 times in a row[^]*v3 is broken/)
    expect(summary).toMatch(/`pause`.*failed/)
    expect(await stableStateOf(box)).toEqual(before)
  }
)

test.concurrent(
  "a chart's hooks run once across a pause, and what the deploy spared is not deleted later",
  async () => {
    const box = await sandbox()
    const hook = (name: string, event: string): KubeObject =>
      job(name, 'echo ran', { notes: { 'helm.sh/hook': event } })
    const deploy = (status: string, version: string, more: KubeObject[], inputs: Fields): Promise<{ log: string }> => {
      const text = configMap('text', { a: `${version} \${HOME} $\${ref:ConfigMap/none:data.a}` })
      const objects = [versionedApp('web', version), serviceFor('web'), text, ...more]
      box.write(chartFiles({ 'templates/all.yaml': toYaml(objects) }))
      return box.expect(status, null, { chart: './chart', prune: false, 'history-max': 0, ...inputs })
    }
    const hooks = [hook('first', 'pre-upgrade'), hook('last', 'post-upgrade')]
    await deploy('deployed', 'v1', [configMap('spared')], {})
    await deploy('deployed', 'v1', [], {})
    await deploy('paused', 'v2', [configMap('added')], blueGreen('pause'))
    await box.expect('rolled-back', null, { command: 'abort' })
    expect(await box.names('configmap')).toEqual(['spared', 'text'])

    const paused = await deploy('paused', 'v2', hooks, blueGreen('pause'))
    const revisions = (await box.statuses()).length
    const promoted = await box.deploy(null, { command: 'promote', 'history-max': 1 })
    expect([paused, promoted].map(({ log }) => log.match(/\w+ \| ran/g))).toEqual([['first | ran'], ['last | ran']])
    expect(await box.names('configmap')).toEqual(['spared', 'text'])
    expect(await box.statuses()).toHaveLength(revisions)
    await deploy('unchanged', 'v2', hooks, {})
  }
)

test.concurrent("a Deployment's controller that lags at promotion is no verdict on the new version", async () => {
  const box = await sandbox()
  const app = (version: string): KubeObject[] => [versionedApp('web', version, graceful), serviceFor('web')]
  await box.deploy(app('v1'))
  // Once the hold has ended, the controller cannot say that it has seen that.
  const unless = 'has(object.spec.minReadySeconds) && object.spec.minReadySeconds > 1000'
  const policy = await deny(box, {
    group: 'apps',
    resource: 'deployments/status',
    operation: 'UPDATE',
    message: 'later',
    unless
  })
  const running = box.start(app('v2'), { ...blueGreen('100% 3s'), ...checked })
  await running.says('The controller has not seen the last change to Deployment/web')
  // Time for more than the three attempts that fail a check.
  await sleep(5000)
  await policy.lift()
  expect(mustBe('deployed', await running.ended).log).toMatch(/^promote +100% +1 passed +passed$/m)
})
