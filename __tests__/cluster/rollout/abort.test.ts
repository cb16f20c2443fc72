import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { mustBe } from '../../support/action.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { hold } from '../../support/held-jobs.ts'
import { configMap, job, pending } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'
import { blueGreen, canary, served, stableStateOf, type Box } from '../../support/rollouts.ts'
import { answersOf } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const abort = { command: 'abort' }

const app = (version: string): KubeObject[] => [versionedApp('web', version), serviceFor('web')]

/** A rolling deploy that has changed `a`, and waits until `slow` is settled. */
async function deploying(box: Box, inputs: Fields = {}, options: Fields = {}): Promise<ReturnType<Box['start']>> {
  const running = box.start([configMap('a', { a: 'new' }), pending('slow')], inputs, options)
  await eventually(async () => (await box.value('a')) === 'new' && (await box.value('slow')))
  return running
}

async function deployed(): Promise<Box> {
  const box = await sandbox()
  await box.deploy(configMap('a', { a: 'old' }))
  return box
}

test.concurrent('abort stops a canary and a promote during a step, and each rolls itself back', async () => {
  using release = await served('HTTPRoute', { perSecond: 10 })
  const { box, traffic } = release
  const github = await loopbackGitHub()
  const before = await stableStateOf(box)
  const { env, event } = github.run({ number: 2 })
  const kubeconfig = await box.account(documentedRules('deployer'))
  const stop = async (running: ReturnType<Box['start']>, version: string): Promise<void> => {
    await traffic.meets(version)
    await box.expect('rolled-back', null, { ...abort, kubeconfig }, { event, env: { ...env, GITHUB_ACTOR: 'ada' } })
    expect(answersOf(await traffic.next(10))).toEqual(['200 v1'])
    expect(mustBe('rolled-back', await running.ended).log).toMatch(/Aborted by run 2 of deploy \S+, started by ada\./)
  }
  await stop(box.start(release.app('v2'), { ...canary('50% 2m'), kubeconfig }, github.run({ number: 1 })), 'v2')
  await box.expect('paused', release.app('v3'), canary('pause', '50% 2m'))
  await stop(box.start(null, { command: 'promote', timeout: '3m' }), 'v3')
  expect(await box.statuses()).toEqual(['superseded', 'failed', 'superseded', 'failed', 'deployed'])
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v2', '200 v3'])
  expect(await stableStateOf(box)).toEqual(before)
})

test.concurrent('abort rolls back a rolling deploy that only fails, but not one that was not meant', async () => {
  const [box, github, proxy] = [await deployed(), await loopbackGitHub(), await faultProxy()]
  const running = await deploying(box, {}, github.run({ number: 5 }))
  const watched = { ...abort, kubeconfig: proxy.kubeconfig() }
  await box.plan(null, watched)
  expect((await box.fail(null, { ...watched, revision: 1 })).log).toContain('not the running one, which is 2')
  const { warnings } = await box.expect('skipped', null, watched, github.run({ number: 4 }))
  expect(warnings).toMatch(/run 5 of deploy.*set revision: 2/)
  expect(proxy.writes()).toEqual([])
  proxy.close()

  await box.expect('rolled-back', null, { ...abort, revision: 2 }, github.run({ number: 4 }))
  expect(mustBe('failed', await running.ended).log).toContain('Aborted by run 4 of deploy')
  expect([await box.value('a'), await box.names('configmap')]).toEqual(['old', ['a']])
  await box.deploy(configMap('a', { a: 'queued' }), {}, github.run({ number: 3 }))
})

test.concurrent('an aborted first install has nothing to go back to, and its migration runs on', async () => {
  const box = await sandbox()
  const running = box.start(job('migrate', hold))
  await box.appears('job', 'migrate')
  expect((await box.expect('unchanged', null, abort)).warnings).toContain('no good revision to go back to')
  expect(mustBe('failed', await running.ended).log).toMatch(/Job\/migrate is still running/)
  expect((await box.get('job', 'migrate')).spec.suspend).toBe(false)
})

test.concurrent('abort fails where the deploy ends before it has heard', async () => {
  const box = await deployed()
  const proxy = await faultProxy(({ url }) => (/fieldSelector=metadata.name\S+sh.helm/.test(url) ? 503 : undefined))
  const running = await deploying(box, { kubeconfig: proxy.kubeconfig() })
  const aborting = box.start(null, abort)
  await aborting.says('Aborting revision 2')
  await box.settle('slow', 'good')
  mustBe('deployed', await running.ended)
  proxy.close()
  expect(mustBe('failed', await aborting.ended).log).toMatch(/was deployed before.*command: rollback/)
  expect(await box.value('a')).toBe('new')
})

test.concurrent('abort takes over from a dead deploy, and rolls back', async () => {
  const box = await deployed()
  const running = await deploying(box)
  running.child.kill('SIGKILL')
  await running.ended
  await box.expireLock()
  expect((await box.expect('rolled-back', null, abort)).warnings).toContain('Took over')
  expect(await box.value('a')).toBe('old')
})

test.concurrent('after a kill that follows the commit, abort clears up and leaves the new version', async () => {
  using release = await served('HTTPRoute', { perSecond: 10 })
  const { box, traffic } = release
  const proxy = await faultProxy()
  const running = box.start(release.app('v2'), { ...canary('50% 1s'), kubeconfig: proxy.kubeconfig() })
  killAfter(proxy, running, ({ body }) => body.includes('/labels/status","value":"deployed"'))
  expect(await running.ended).toMatchObject({ code: null })
  proxy.close()
  await box.expireLock()
  const { warnings, everything } = await box.expect('unchanged', null, abort)
  expect(warnings).toMatch(/already promoted.*command: rollback/)
  expect(everything).not.toContain('Rolled back')
  expect(answersOf(await traffic.next(10))).toEqual(['200 v2'])
  expect(await box.names('deployment,service')).toEqual(['web', 'web'])
  await box.rollback()
  await traffic.meets('v1')
  await traffic.stop()
})

test.concurrent("whatever ends a pause closes its record, its Deployment and its pull request's comment", async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const run = (status: string, number: number, manifests: KubeObject[] | null, inputs: Fields = {}) => {
    const commit = String(number).repeat(40)
    github.pulls.set(number, 'closed')
    github.heads.set(number, { sha: commit })
    const all = { ...github.inputs, environment: 'production', ...inputs }
    return box.expect(status, manifests, all, github.run({ number, commit }))
  }
  const commentOn = (pull: number): string => github.comments.find(({ issue }) => issue === pull).body
  const ends = (): string[] => github.deployments.map(({ ref, statuses }) => `${ref[0]} ${statuses.at(-1).state}`)
  await run('deployed', 1, app('v1'))
  await run('paused', 2, app('v2'), blueGreen('pause'))
  const replacing = await run('paused', 4, app('v4'), blueGreen('pause'))
  for (const text of [replacing.warnings, replacing.summary])
    expect(text).toMatch(/paused rollout of revision 2 \(commit 2222222, from run 2 of deploy/)
  expect([commentOn(2), commentOn(4)]).toEqual([
    expect.stringContaining('**Replaced**'),
    expect.stringContaining('**Paused**')
  ])

  const told = (): string => JSON.stringify([github.edits, github.deployments])
  const before = told()
  expect((await run('skipped', 3, null, abort)).warnings).toMatch(/run 4 of deploy.*set revision: 3/)
  expect(told()).toBe(before)

  await run('rolled-back', 5, null, abort)
  expect([commentOn(4), ends()]).toEqual([
    expect.stringContaining('**Aborted**'),
    ['1 success', '2 failure', '4 failure']
  ])
  const [stable, ...closed] = (await box.records()).slice(0, 3)
  const descriptions = [/^Replaced by revision 3 while paused at /, /^Aborted at /].map((text) =>
    expect.stringMatching(text)
  )
  expect(closed).toMatchObject(
    descriptions.map((description) => ({ info: { status: 'failed', description }, manifest: stable.manifest }))
  )
  const { summary } = await box.expect('deployed', null, { command: 'status' })
  expect(summary).toMatch(
    /Replaced by revision 3 while paused at [^]*Aborted at |Aborted at [^]*Replaced by revision 3 while paused at /
  )

  await run('paused', 6, app('v6'), blueGreen('pause'))
  github.intercept = (request: string) => (request.includes('/commits/666') ? [403, { message: 'No' }] : undefined)
  const { warnings } = await run('uninstalled', 7, null, { command: 'uninstall' })
  expect(warnings).toMatch(/paused rollout of revision 5[^]*comment could not be closed/)
  expect([ends().at(-1), github.violations]).toEqual(['6 inactive', []])
})
