import { byHand } from '../../support/by-hand.ts'
import { sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, deployment, failing, idle, image, secret, serve } from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'

const version = async (box) => (await box.get('deployment', 'web')).spec.template.spec.containers[0].command.at(-1)

test.concurrent(
  'each rollback goes one good revision further back and says what it changes, but a re-run does not',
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
    await box.deploy(app('1'))
    await box.deploy(app('2'))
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
      expect((await rollback()).warnings).toContain(`Revision ${passedOver} is passed over`)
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
