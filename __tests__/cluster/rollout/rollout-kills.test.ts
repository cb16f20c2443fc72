import pLimit from 'p-limit'
import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { configMap, envFrom } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { budgetFor, canary, checked, frontFor, graceful, hostOf, leftoversOf, shapeOf } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

/** Every kill costs a whole rollout, so the suite makes only the most telling ones unless this is set. */
const killsAtEveryWrite = Boolean(process.env.KUBE_RELEASE_ALL_KILLS)

const killed = {
  'canary behind an Ingress': { front: 'Ingress', inputs: canary('50% 1s'), leastWrites: 14 },
  'canary behind an HTTPRoute': { front: 'HTTPRoute', inputs: canary('50% 1s'), leastWrites: 14 },
  promotion: { front: 'HTTPRoute', inputs: { command: 'promote' }, leastWrites: 14 },
  abort: { front: 'HTTPRoute', inputs: { command: 'abort' }, leastWrites: 10 },
  'rolling deploy with a check': { front: 'Ingress', inputs: checked, leastWrites: 8 }
} as const

const recoveries = ['abort', 'deploy', 'promote', 'rollback', 'canary', 'helm rollback', 'helm uninstall'] as const

/** A write by its number, or by its method, address and body. */
type Write = number | RegExp

const isHeartbeat = (body: string): boolean =>
  body.startsWith('[') && body.includes('heartbeat') && !body.includes('/data/release')

/** Kills a run just after a write has reached the server, and recovers. Gives the number of writes that it made. */
async function killAt(
  run: keyof typeof killed,
  atWrite: Write,
  recovery: (typeof recoveries)[number]
): Promise<number> {
  const { front, inputs } = killed[run]
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const isRolling = !('strategy' in inputs || 'command' in inputs)
  const app = (version: string): KubeObject[] => [
    configMap('settings', { words: version }),
    ...(version === 'v2' && !isRolling ? [configMap('added')] : []),
    versionedApp('web', version, { ...graceful, env: [envFrom('configMap', 'settings', 'words')] }),
    serviceFor('web'),
    frontFor(box, front),
    budgetFor('web', { maxUnavailable: 1 })
  ]
  const wiring = async (): Promise<Fields> => {
    const shape = await shapeOf(box)
    return { service: shape['Service/web'], front: shape[`${front}/web`], budget: (await box.get('pdb', 'web')).spec }
  }
  await box.deploy(app('v1'))
  const before = await wiring()
  using traffic = await startTraffic(hostOf(box), 5)
  if ('command' in inputs) await box.expect('paused', app('v2'), canary('50%', 'pause'))

  const running = box.start('command' in inputs ? null : app('v2'), { ...inputs, kubeconfig: proxy.kubeconfig() })
  let writes = 0
  // Heartbeats come with time, and change nothing.
  killAfter(proxy, running, ({ method, url, body }) =>
    atWrite instanceof RegExp ? atWrite.test(`${method} ${url} ${body}`) : !isHeartbeat(body) && ++writes === atWrite
  )
  const ended = await running.ended
  if (atWrite instanceof RegExp) expect(ended).toMatchObject({ code: null })
  proxy.close()
  await traffic.next(15)
  await box.expireLock()
  let helmsOwn = []
  const failuresAmong = (visits): string[] =>
    answersOf(visits.filter((one) => !helmsOwn.includes(one))).filter((answer) => !/^200 (v\d) \1$/.test(answer))

  if (recovery === 'helm uninstall') {
    expect(failuresAmong(await traffic.stop())).toEqual([])
    await box.helm(['uninstall', 'shop'])
    const left = (): Promise<string[]> => box.names('deployment,service,ingress,httproute,configmap,secret')
    await eventually(async () => (await left()).length === 0, 30_000).catch(() => {})
    expect(await left()).toEqual([])
    return writes
  }
  const isPromoted = (await box.statuses())[1] === 'deployed'
  let version = recovery === 'deploy' || recovery === 'canary' ? 'v2' : 'v1'
  if (recovery === 'deploy') await box.expect(['deployed', 'unchanged'], app('v2'))
  else if (recovery === 'canary') await box.expect(['deployed', 'unchanged'], app('v2'), canary('50%'))
  else if (recovery === 'rollback')
    await box.expect(['rolled-back', 'unchanged'], null, { command: recovery, revision: 1 })
  else if (recovery === 'helm rollback') {
    const from = performance.now()
    await box.helm(['rollback', 'shop', '1', '--force-conflicts'])
    // Helm restores the Deployment before the route, whose weight leads to no pod in between. No run of ours is under way.
    await traffic.next(15)
    if (front === 'HTTPRoute') helmsOwn = traffic.visits.filter(({ at, status }) => at > from && status === 503)
    await box.expect(['rolled-back', 'unchanged'], null, { command: 'abort' })
  } else {
    const { status, code } = await box.start(null, { command: recovery }).ended
    if (recovery === 'abort') expect(code).toBe(0)
    else if (run === 'promotion' && !isPromoted) expect(status).toBe('deployed')
    // Once its first pod has passed, a killed rolling deploy goes on by itself.
    const goesOn = isRolling && JSON.stringify((await box.get('deployment', 'web')).spec).includes('"v2"')
    if (isPromoted || status === 'deployed' || goesOn) version = 'v2'
  }

  await eventually(async () => answersOf(await traffic.next(8)).join() === `200 ${version} ${version}`, 45_000)
  const [failed, leftovers] = [failuresAmong(await traffic.stop()), await leftoversOf(box, 'pdb')]
  expect({ failed, leftovers, ...(await wiring()) }).toEqual({ failed: [], leftovers: [], ...before })
  // A whole sweep's pods would be too many to leave until the file ends.
  if (killsAtEveryWrite) await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  return writes
}

const promise = 'leaves users served, and the next command leaves nothing over'

test.concurrent.each([
  ['canary behind an Ingress', 'once its Service is pinned', /^PATCH \S+\/services\/web\?/, 'promote'],
  ['canary behind an Ingress', 'once its new version is exposed', /^PATCH \S+\/services\/web-canary/, 'helm uninstall'],
  ['canary behind an HTTPRoute', 'as its stable pods go', /^PATCH \S+\/deployments\/web\?.*held-by":null/, 'abort'],
  ['promotion', 'as it moves the traffic', /^PATCH \S+\/services\/web\?/, 'promote']
] as const)(`a %s that is killed %s ${promise}`, async (run, _when, write, recovery) => {
  await killAt(run, write, recovery)
})

if (killsAtEveryWrite)
  test.each(Object.keys(killed) as (keyof typeof killed)[])(
    `%s: a run that is killed at any write ${promise}`,
    async (run) => {
      const writes = await killAt(run, Infinity, 'abort')
      expect(writes).toBeGreaterThanOrEqual(killed[run].leastWrites)
      const all = Array.from({ length: writes }, (_, index) => index + 1)
      const errors = await pLimit(6).map(all, (atWrite) => {
        const recovery = recoveries[atWrite % recoveries.length]
        return killAt(run, atWrite, recovery).then(
          () => [],
          (error: Error) => `Killed at write ${atWrite}, then ${recovery}: ${error.message}`
        )
      })
      expect(errors.flat()).toEqual([])
    },
    1_800_000
  )
