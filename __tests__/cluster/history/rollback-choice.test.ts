import { readFileSync } from 'node:fs'
import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, deployment, failing, idle, image, secret, serve } from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

const version = async (box) => (await box.get('deployment', 'web')).spec.template.spec.containers[0].command.at(-1)

test.concurrent(
  'status gives the history, and each rollback goes one good revision further back, but a re-run does not',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const app = (a, password = 'first-password') => [
      configMap('a', { a }),
      secret('login', { password }),
      secret('same', { key: 'never-changes' })
    ]
    const rollback = async (status, a, run, inputs) => {
      const ended = await box.expect(status, null, { command: 'rollback', ...inputs }, run && github.run(run))
      expect(await box.value('a')).toBe(a)
      return ended
    }
    expect((await box.expect('not-found', null, { command: 'status' })).outputs.history).toBe('[]')
    const described = { notes: 'a is ${ref:ConfigMap/a:data.a}', description: 'First' }
    const first = await box.deploy(app('1'), described, { env: { GITHUB_SHA: 'abc1234def' } })
    expect([first.outputs.notes, first.log.includes('\na is 1')]).toEqual(['a is 1', true])
    await box.deploy(app('2'))
    const { outputs } = await box.expect('superseded', null, { command: 'status', revision: 1 })
    const deployedAt = expect.stringMatching(/^\d{4}-/)
    expect(JSON.parse(outputs.history)).toEqual([
      { revision: 1, status: 'superseded', description: 'First', deployedAt, commit: 'abc1234def' },
      { revision: 2, status: 'deployed', description: 'Upgrade complete', deployedAt, commit: '' }
    ])
    expect(outputs.notes).toBe('a is 1')
    expect(readFileSync(outputs['manifest-file'], 'utf8')).toMatch(/a: ["']1["'][^]*key: \(hidden\)/)

    // Revision 3 only repairs.
    await byHand(box).delete('configmap', 'a')
    await box.deploy(app('2'))
    await box.deploy(app('4', 'second-password'))

    const run = await rollback('rolled-back', '2', { number: 10 })
    const aboutValues = run.log.match(/^.*\bvalues?\b.*$/gim)?.join('\n')
    expect(aboutValues).toContain('Secret/login')
    expect(aboutValues).not.toContain('Secret/same')
    expect(run.everything).not.toMatch(/first-password|second-password/)
    expect(await box.secretValue('login', 'password')).toBe('first-password')

    await rollback('unchanged', '2', { number: 10, attempt: 2 })
    expect((await rollback('rolled-back', '2', { number: 11 })).warnings).toContain(
      'Restoring revision 2 changes no object'
    )
    await rollback('rolled-back', '1')
    await rollback('unchanged', '1', undefined, { revision: 1 })
  }
)

test.concurrent(
  'a failure is rolled back, by itself or when asked, past an unready revision that nobody waited for',
  async () => {
    const box = await sandbox()
    const short = { 'history-max': 2 }
    const unready = (run) => deployment('web', { ...unscheduled, run })
    const failed = [unready('v3'), failing('f')]
    await box.deploy(idle('web', { run: 'v1' }))
    for (const [passedOver, rollback] of [
      [2, () => box.expect('rolled-back', failed, { ...short, 'rollback-on-failure': true })],
      [5, () => box.fail(failed, short).then(() => box.rollback())]
    ]) {
      await box.deploy(unready('v2'), { ...short, wait: false })
      expect((await rollback()).warnings).toContain(`Revision ${passedOver} is skipped`)
      expect(await version(box)).toBe('v1')
    }
  }
)

test.concurrent(
  'a revision that nobody waited for counts once it is found ready, and status asks its pods for digests',
  async () => {
    const box = await sandbox()
    await box.deploy(idle('web', { run: 'v1' }))
    expect((await box.deploy(deployment('web'), { wait: false })).outputs.images).toBe(image)
    await eventually(async () => (await box.get('deployment', 'web')).status.availableReplicas === 1)
    const [{ status }] = await box.list('pod')
    expect((await box.expect('deployed', null, { command: 'status' })).outputs.images).toBe(
      `registry.test/app@${status.containerStatuses[0].imageID.split('@')[1]}`
    )
    await box.deploy(deployment('web', { ...unscheduled, run: 'v3' }), { wait: false })
    await box.rollback()
    expect(await version(box)).toBe(serve)
  }
)
