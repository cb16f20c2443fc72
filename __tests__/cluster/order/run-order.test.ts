import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap } from '../../support/objects.ts'
import { blueGreen } from '../../support/rollouts.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

test.concurrent(
  'a recreated workflow deploys although its run numbers start again; an older run is skipped with a warning',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const run = (status, number, id, inputs = {}) => {
      const { env, event } = github.run({ number })
      return box.expect(status, configMap('a', { a: id }), inputs, { event, env: { ...env, GITHUB_RUN_ID: id } })
    }
    await run('deployed', 500, '7000')
    await run('deployed', 1, '8000')
    const plan = await run('planned', 501, '7001', { 'dry-run': true })
    expect(plan.warnings).toContain('A deploy by this run would be skipped. A newer run has already deployed')
    expect((await run('skipped', 501, '7001')).warnings).toMatch(/Nothing was deployed.*Re-run this job/)
    expect(await box.value('a')).toBe('8000')
  }
)

test.concurrent('a run that was queued before a rollback gives way to it, whatever made the rollback', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const deploy = (status, options) =>
    box.expect(status, configMap('a', { a: `v${options.number}` }), {}, github.run(options))
  await deploy('deployed', { number: 1 })
  await deploy('deployed', { number: 2 })
  const { env, event } = github.run({ number: 4, name: 'workflow_dispatch' })
  await box.rollback({}, { event, env: { ...env, GITHUB_WORKFLOW: 'rollback' } })
  expect((await deploy('skipped', { number: 3 })).warnings).toContain('rolled back after this run had been queued')
  expect(await box.value('a')).toBe('v1')
  await deploy('deployed', { number: 3, attempt: 2 })

  const pushed = (seconds) => ({ repository: { pushed_at: Math.floor(Date.now() / 1000) + seconds } })
  const queued = pushed(-5)
  await box.rollback()
  await deploy('skipped', { number: 5, event: queued })
  await deploy('deployed', { number: 6, event: pushed(5) })
})

test.concurrent('a push that waited behind a canary still deploys once that is aborted', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const app = (version, options) => [versionedApp('web', version, options), serviceFor('web')]
  const event = { repository: { pushed_at: Math.floor(Date.now() / 1000) } }
  await box.deploy(app('v1'))
  await box.expect('paused', app('v2'), blueGreen('pause'), github.run({ number: 1 }))
  await box.expect('rolled-back', null, { command: 'abort' }, github.run({ number: 1 }))
  await box.deploy(app('v3', { replicas: 0 }), {}, github.run({ number: 2, event }))
})
