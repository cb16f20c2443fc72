import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, failing, idle, pending } from '../../support/objects.ts'
import { previews } from '../../support/preview-runs.ts'
import { eventually } from '../../support/processes.ts'
import { canary } from '../../support/rollouts.ts'
import { versionedApp } from '../../support/versioned-app.ts'

const app = (a) => configMap('a', { a })

const hold = (box, description, inputs = {}, options = {}) =>
  box.expect('held', null, { command: 'hold', description, ...inputs }, options)

const resume = { command: 'resume' }

const holdsIn = (box) => box.list('secret', '-l', 'owner=kube-release')

/** Does `act` just before the run's first write, which takes the lock. */
async function beforeTheLock(act) {
  let acting
  const proxy = await faultProxy(({ isWrite }) => (isWrite ? (acting ??= act()).then(() => undefined) : undefined))
  return { kubeconfig: proxy.kubeconfig() }
}

test.concurrent('a hold refuses deploys before any write, is shown everywhere, and ends with resume', async () => {
  const [box, github, proxy] = [await sandbox(), await loopbackGitHub(), await faultProxy()]
  await box.deploy([app('1'), idle('web')])
  await hold(box, 'Incident 12:\nask @oncall', {}, { env: { GITHUB_ACTOR: 'dev', GITHUB_WORKFLOW: 'Hold' } })
  const described =
    /Incident 12: ask @oncall\. Set by dev in Hold at 20\d\d-\d\d-\d\d \d\d:\d\d UTC, until it is resumed\./

  const inputs = { ...github.inputs, kubeconfig: proxy.kubeconfig() }
  const refused = await box.expect('held', [app('2'), idle('web')], inputs, github.run({ pull: 7 }))
  expect([refused.code, proxy.writes(), refused.outputs.hold]).toEqual([1, [], expect.stringMatching(described)])
  expect(refused.outputs.cause).toMatch(/^Release shop is held: Incident 12: ask @\u200boncall/)
  expect(github.comments[0].body).toMatch(/Stopped by a hold[^]*ask @&#8203;oncall[^]*command: resume/)
  await box.expect('held', [app('1'), idle('web')])

  const plan = await box.plan([app('2'), idle('web')])
  const status = await box.expect('deployed', null, { command: 'status' })
  const list = await box.expect('listed', null, { command: 'list' })
  for (const { log } of [plan, status, list]) expect(log).toMatch(described)
  expect(JSON.parse(list.outputs.releases)).toMatchObject([{ revision: 1, hold: expect.stringMatching(described) }])
  await box.expect('restarted', null, { command: 'restart' })
  expect(await box.helm(['list', '-q'])).toBe('shop\n')

  await box.plan(null, resume)
  expect((await box.expect('resumed', null, resume)).log).toMatch(described)
  await box.expect('unchanged', null, resume)
  const { outputs } = await box.deploy([app('2'), idle('web')], { 'expect-plan': plan.outputs['plan-digest'] })
  expect([outputs.hold, await holdsIn(box)]).toEqual(['', []])
})

test.concurrent('a hold outlives hotfixes, rollbacks and trimming, and goes with an uninstall', async () => {
  const box = await sandbox()
  const hotfix = { 'ignore-hold': true, 'history-max': 2 }
  await box.deploy(app('1'), hotfix)
  await box.deploy(app('2'))
  await hold(box, 'Incident')
  await box.rollback()
  await box.expect('rolled-back', [app('3'), failing('b')], { ...hotfix, 'rollback-on-failure': true })
  const descriptions = async () => (await box.records()).map(({ info }) => info.description)
  expect(await descriptions()).toEqual([expect.stringMatching(/^Failed: .* \(ignored the hold\)$/), 'Rollback to 3'])

  await box.deploy(app('4'), { ...hotfix, description: 'Hotfix' })
  expect(await descriptions()).toEqual(['Rollback to 3', 'Hotfix (ignored the hold)'])
  await box.helm(['rollback', 'shop', '5'])
  await box.expect('held', app('5'))
  expect(await box.value('a')).toBe('1')

  await box.uninstall()
  expect(await box.list('secret')).toEqual([])
})

test.concurrent(
  'a deploy that was waiting for the lock is held, the one that has it goes on, and a plan warns of that one',
  async () => {
    const box = await sandbox()
    await box.deploy(app('1'))
    const first = box.start([app('2'), pending('b')])
    await box.appears('configmap', 'b')
    const queued = box.start(app('3'))
    await queued.says('Waiting for')
    expect((await box.plan(app('3'))).warnings).toContain('holds revision 2, so this plan may soon be out of date.')
    expect((await hold(box, 'Incident')).warnings).toMatch(/Revision 2 is being deployed .* command: abort/)
    await box.settle('b', 'good')
    mustBe('deployed', await first.ended)
    mustBe('held', await queued.ended)
    expect([await box.value('a'), await box.statuses()]).toEqual(['2', ['superseded', 'deployed']])
  }
)

test.concurrent(
  'a hold that comes between the plan and the lock stops a deploy, which leaves no revision',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    await box.deploy(app('1'))
    const inputs = { ...github.inputs, ...(await beforeTheLock(() => hold(box, 'Incident'))) }
    await box.expect('held', app('2'), inputs, github.run({ pull: 7 }))
    expect([await box.value('a'), await box.statuses(), github.edits.length]).toEqual(['1', ['deployed'], 1])
  }
)

test.concurrent('a hold that comes before an unchanged deploy has the lock stops its test hooks', async () => {
  const box = await sandbox()
  const tested = [app('1'), pending('probe', { 'helm.sh/hook': 'test' })]
  await box.deploy(tested)
  await box.expect('held', tested, { test: true, ...(await beforeTheLock(() => hold(box, 'Incident'))) })
  expect(await box.names('configmap')).toEqual(['a'])
  await box.expect('resumed', null, resume)

  const first = box.start(tested, { test: true })
  const { uid } = (await box.appears('configmap', 'probe')).metadata
  const queued = box.start(null, { test: true, manifests: 'k8s.yaml' })
  await queued.says('Waiting for')
  await hold(box, 'Incident')
  await box.settle('probe', 'good')
  mustBe('unchanged', await first.ended)
  mustBe('held', await queued.ended)
  expect([(await box.get('configmap', 'probe')).metadata.uid, await box.statuses()]).toEqual([uid, ['deployed']])
})

test.concurrent('a promotion that is held, even at the last moment, stays paused and can be aborted', async () => {
  const box = await sandbox()
  await box.deploy(versionedApp('web', 'v1'))
  await box.expect('paused', versionedApp('web', 'v2'), canary('pause', 'pause'))
  await box.expect('held', null, { command: 'promote', ...(await beforeTheLock(() => hold(box, 'Incident'))) })
  await box.expect('paused', null, { command: 'promote', 'ignore-hold': true })
  expect((await box.records()).at(-1).info.description).toMatch(/^Paused at .* \(ignored the hold\)$/)
  await box.expect('held', null, { command: 'promote' })
  expect((await box.expect('rolled-back', null, { command: 'abort' })).outputs.hold).toContain('Incident')
})

test.concurrent('hold-for ends a hold by itself, and no other with it', async () => {
  const box = await sandbox()
  await box.deploy(app('1'))
  const holds = async () => (await box.expect('deployed', null, { command: 'status' })).outputs.hold
  await hold(box, 'Incident')
  expect((await hold(box, 'Freeze', { 'hold-for': '3d' })).warnings).toBe('')
  const [, since, until] = /\nFreeze\. .* at (.*) UTC, until (.*) UTC\.$/.exec(await holds())
  expect(Date.parse(`${until}Z`) - Date.parse(`${since}Z`)).toBe(3 * 24 * 3600_000)

  const { warnings } = await hold(box, 'Freeze', { 'hold-for': '1s' })
  expect(warnings).toMatch(new RegExp(`^.*replaces a hold with the same description: Freeze.* until ${until} UTC.$`))
  await eventually(async () => !(await holds()).includes('Freeze'))
  expect((await box.expect('held', app('2'))).outputs.hold).toMatch(/^Incident\.[^\n]*$/)
  await hold(box, 'Incident', { 'hold-for': '1s' })
  await eventually(async () => (await holds()) === '')
  await box.deploy(app('2'))
  expect((await holdsIn(box)).length).toBeLessThan(2)
})

test.concurrent("a preview's hold stops its own deploys alone, is listed, and goes when it is closed", async () => {
  const { box, github, on } = await previews({ isShared: true })
  const shared = { namespace: box.namespace }
  const own = (a) => configMap('pr-${release.pr}', { a })
  await on({ pull: 7 }, 'deployed', own('1'), shared)
  await on({ pull: 7, number: 2 }, 'held', null, { ...shared, command: 'hold', description: 'Demo' })
  await on({ pull: 7, number: 3 }, 'held', own('2'), shared)
  await on({ pull: 8, number: 4 }, 'deployed', own('2'), shared)
  const { outputs } = await on({ pull: 8, number: 5 }, 'listed', null, { ...shared, command: 'list' })
  expect(JSON.parse(outputs.releases).map((row) => row.hold)).toEqual([expect.stringMatching(/^Demo\./), undefined])
  expect(await box.value('pr-7')).toBe('1')

  // The command is still deploy.
  github.pulls.set(7, 'closed')
  await on({ pull: 7, action: 'closed', number: 6 }, 'uninstalled', own('2'), shared)
  expect([await box.names('configmap'), await holdsIn(box)]).toEqual([['pr-8'], []])
})

test.concurrent('a release that does not exist cannot be held or resumed, and a dry run holds nothing', async () => {
  const box = await sandbox()
  await box.deploy(app('1'))
  for (const command of ['hold', 'resume'])
    expect((await box.fail(null, { command, release: 'shpo', description: 'Freeze' })).log).toContain('no release shpo')
  await box.plan(null, { command: 'hold', description: 'Freeze' })
  expect(await holdsIn(box)).toEqual([])
})

test.concurrent(
  'a hold that was edited beyond reading still holds, and outlives helm uninstall but not ours',
  async () => {
    const box = await sandbox()
    await box.deploy(app('1'))
    await hold(box, 'Incident')
    await box.kubectl('annotate', 'secret', '-l', 'owner=kube-release', '--overwrite', 'kube-release/hold={oops')
    await box.helm(['uninstall', 'shop'])
    expect((await box.expect('held', app('2'))).outputs.cause).toContain('gives no reason that can be read')
    await box.uninstall()
    expect(await holdsIn(box)).toEqual([])
  }
)
