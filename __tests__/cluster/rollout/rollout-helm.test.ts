import type { KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { configMap, envFrom, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import {
  blueGreen,
  budgetFor,
  canary,
  frontFor,
  graceful,
  hostOf,
  leftoversOf,
  uidsOf
} from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const env = [envFrom('configMap', 'settings', 'words'), envFrom('secret', 'keys', 'more_words')]

const budget = budgetFor('web', { minAvailable: 1 })

describe.each([
  ['Helm 4', 'helm'],
  ['Helm 3', process.env.HELM3]
])('%s', (_name, program) => {
  test.concurrent.each([
    ['by route weights', canary('50%', 'pause')],
    ['at 100%', blueGreen('100%', 'pause')]
  ])('rolls back a pause %s, and leaves nothing when it uninstalls one', async (_share, steps) => {
    const box = await sandbox()
    const app = (version: string, age: string): KubeObject[] => [
      configMap('settings', { words: age }),
      secret('keys', { more_words: `${age}-key` }),
      versionedApp('web', version, { ...graceful, env }),
      serviceFor('web'),
      frontFor(box, 'HTTPRoute'),
      budget
    ]
    await box.deploy(app('v1', 'old'))
    const stable = await uidsOf(box, 'v1')
    using traffic = await startTraffic(hostOf(box), 5)
    await box.expect('paused', app('v2', 'new'), steps)
    await traffic.meets('v2')

    // A request that is under way when Helm starts can be answered after its writes.
    const began = traffic.visits.at(-1).at
    await box.helm(['rollback', 'shop', '1'], program)
    await eventually(async () => (await box.list('pod')).length === 1)
    const ended = performance.now()
    expect([await uidsOf(box, 'v1'), answersOf(await traffic.next(8))]).toEqual([stable, ['200 v1 old old-key']])

    await box.expect(['unchanged', 'rolled-back'], null, { command: 'abort' })
    expect([await leftoversOf(box, 'pdb'), (await box.get('pdb', 'web')).spec]).toEqual([[], budget.spec])
    await box.expect('in-sync', null, { command: 'drift' })
    expect(await uidsOf(box, 'v1')).toEqual(stable)
    // Helm restores the Deployment before the route, so for a moment the route can lead to no pod.
    const isHelmsGap = ({ status, at }): boolean => status === 503 && at > began && at < ended
    const answers = answersOf((await traffic.stop()).filter((visit) => !isHelmsGap(visit)))
    expect(answers).toEqual(['200 v1 old old-key', '200 v2 new new-key'])

    await box.expect('paused', app('v3', 'new'), steps)
    await box.helm(['uninstall', 'shop'], program)
    // The garbage collector takes a moment. If it never ends, the assertion names what stays.
    const left = (): Promise<string[]> => box.names('deployment,replicaset,pod,service,httproute,configmap,secret')
    await eventually(async () => (await left()).length === 0, 45_000).catch(() => {})
    expect([await left(), await box.names('pdb')]).toEqual([[], []])
  })
})
