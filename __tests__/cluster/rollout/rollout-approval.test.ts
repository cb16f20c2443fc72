import { overlay, type Fields, type KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { ingress } from '../../support/gateway.ts'
import { envFrom, object, secret, service } from '../../support/objects.ts'
import { canary, frontFor, graceful, hostOf, leftoversOf, uidsOf, type Box } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp, type AppOptions, type Mode } from '../../support/versioned-app.ts'

const promote = { command: 'promote' }

const waitingIn = ({ log }: { log: string }): string | undefined => /Waiting for promotion: .*/.exec(log)?.[0]

const answerOf = async (box: Box, name: string): Promise<string> =>
  (await box.kubectl('get', '--raw', `/api/v1/namespaces/${box.namespace}/services/${name}:80/proxy/`)).trim()

test.concurrent('with a renamed Service, a wrong version meets no request and is rolled back', async () => {
  const box = await sandbox()
  const app = (name: string, version: string, mode?: Mode): KubeObject[] => [
    versionedApp('web', version, { ...graceful, mode }),
    serviceFor('web', name),
    ingress('web', hostOf(box), { service: name })
  ]
  const checks = 'Service/site:80/'
  await box.deploy(app('web', 'v1'))
  const stable = await uidsOf(box, 'v1')
  using traffic = await startTraffic(hostOf(box), 5)

  const { log } = await box.expect('rolled-back', app('site', 'v2', 'wrong'), { ...canary('50% 1s'), checks })
  expect(log).toContain('v2 is broken')
  await traffic.next(5)
  expect(answersOf(traffic.visits)).toEqual(['200 v1'])
  expect([await uidsOf(box, 'v1'), await box.names('service'), await leftoversOf(box)]).toEqual([stable, ['web'], []])

  await box.expect('paused', app('site', 'v3'), { ...canary('50%', 'pause'), checks })
  await traffic.meets('v3')
  await box.deploy(null, promote)
  await traffic.next(5)
  expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v3'])
  expect([await box.names('service'), await leftoversOf(box)]).toEqual([['site'], []])
})

test.concurrent('a new Deployment and StatefulSet beside a changed Secret end up on the Secret itself', async () => {
  const box = await sandbox()
  const env = [envFrom('secret', 'db', 'words')]
  const old = (words: string): KubeObject[] => [
    secret('db', { words }),
    versionedApp('web', 'v1', { env }),
    serviceFor('web')
  ]
  const app = (words: string): KubeObject[] => [
    ...old(words),
    versionedApp('api', 'v10', { env }),
    serviceFor('api'),
    { ...versionedApp('queue', 'v100', { env }), kind: 'StatefulSet' },
    serviceFor('queue')
  ]
  await box.deploy(old('first-key'))

  const paused = await box.expect('paused', app('second-key'), canary('50%', 'pause'))
  expect([await answerOf(box, 'api'), await box.secretValue('db', 'words')]).toEqual(['v10 second-key', 'first-key'])
  expect([await box.names('statefulset'), waitingIn(paused)]).toEqual([
    [],
    expect.stringContaining('StatefulSet/queue')
  ])

  await box.deploy(null, promote)
  expect(await leftoversOf(box, 'statefulset')).toEqual([])
  // One generation means that its pods were started once.
  expect((await box.get('statefulset', 'queue')).metadata.generation).toBe(1)
  expect(await answerOf(box, 'queue')).toBe('v100 second-key')
  await box.expect('in-sync', null, { command: 'drift' })
  await box.expect('unchanged', app('second-key'))

  const { resources } = await box.plan(app('third-key'))
  expect(resources.filter(({ change }: Fields) => change === 'updated').map(({ name }: Fields) => name)).toContain(
    'api'
  )
})

test.concurrent(
  'until promotion, a neighbour behind the Service keeps its traffic, and a Role its rights',
  async () => {
    const box = await sandbox()
    const inFront = (name: string, version: string): KubeObject =>
      overlay(versionedApp(name, version, graceful), {
        spec: { template: { metadata: { labels: { tier: 'front' } }, spec: { serviceAccountName: 'web' } } }
      })
    const rbac = 'rbac.authorization.k8s.io'
    const app = (version: string, resource: string): KubeObject[] => [
      object('v1', 'ServiceAccount', 'web'),
      object(`${rbac}/v1`, 'Role', 'web', { rules: [{ apiGroups: [''], resources: [resource], verbs: ['get'] }] }),
      object(`${rbac}/v1`, 'RoleBinding', 'web', {
        roleRef: { apiGroup: rbac, kind: 'Role', name: 'web' },
        subjects: [{ kind: 'ServiceAccount', name: 'web', namespace: box.namespace }]
      }),
      inFront('web', version),
      inFront('neighbour', 'v10'),
      service('web', { selector: { tier: 'front' }, ports: [{ port: 80, targetPort: 'http' }] }),
      frontFor(box, 'Ingress')
    ]
    const readable = async (): Promise<string[]> =>
      (await box.list('role')).flatMap(({ rules }) => rules.flatMap(({ resources }: Fields) => resources)).sort()
    await box.deploy(app('v1', 'configmaps'))
    const neighbour = await uidsOf(box, 'v10')
    using traffic = await startTraffic(hostOf(box), 5)

    // This Service cannot keep requests from a new pod, so none may start before it has a share.
    await box.expect('paused', app('v2', 'services'), canary('pause', '100%', 'pause'))
    expect(await uidsOf(box, 'v2')).toEqual([])

    await box.expect('paused', null, promote)
    await traffic.meets('v2')
    await traffic.next(5)
    await traffic.meets('v10')
    expect(await readable()).toEqual(['configmaps', 'services'])

    await box.deploy(null, promote)
    expect([await readable(), await uidsOf(box, 'v10'), await leftoversOf(box)]).toEqual([['services'], neighbour, []])
    expect(answersOf(await traffic.stop())).toEqual(['200 v1', '200 v10', '200 v2'])
  }
)

test.concurrent('workers wait for their share or for promotion, and a pause holds though none takes part', async () => {
  const box = await sandbox()
  const strategy = { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  const app = (worker: string, single: string, options?: AppOptions): KubeObject[] => [
    versionedApp('worker', worker, options),
    overlay(versionedApp('single', single), { spec: { strategy } })
  ]
  const pods = (...versions: string[]): Promise<string[][]> => Promise.all(versions.map((one) => uidsOf(box, one)))
  await box.deploy(app('v1', 'v10'))
  const [worker, single] = await pods('v1', 'v10')

  await box.expect('rolled-back', app('v9', 'v10', { mode: 'crashing' }), canary('50%', 'pause'))
  expect(await pods('v1', 'v9')).toEqual([worker, []])

  expect(waitingIn(await box.expect('paused', app('v1', 'v20'), canary('50%', 'pause')))).toContain('Deployment/single')
  expect(await pods('v10', 'v20')).toEqual([single, []])

  await box.expect('paused', app('v2', 'v20'), canary('pause', '50% 1s', 'pause'))
  expect(await pods('v1', 'v10', 'v2', 'v20')).toEqual([worker, single, [], []])

  const paused = await box.expect('paused', null, promote)
  expect(paused.log).toMatch(/^50% 1s .*only crashes watched/m)
  expect(waitingIn(paused)).toContain('Deployment/single')
  const judged = await uidsOf(box, 'v2')
  expect([judged.length, ...(await pods('v1', 'v10', 'v20'))]).toEqual([1, worker, single, []])

  await box.deploy(null, promote)
  expect(await pods('v1', 'v10', 'v2', 'v20')).toEqual([[], [], judged, [expect.any(String)]])
  expect(await leftoversOf(box)).toEqual([])
})
