import pLimit from 'p-limit'
import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy, killAfter } from '../../support/fault-proxy.ts'
import { configMap, envFrom } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { canary, frontFor, fronts, hostOf, shapeOf, type Front } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

/** Every kill costs a whole rollout, so the suite makes only the most telling ones unless this is set. */
const killsAtEveryWrite = Boolean(process.env.KUBE_RELEASE_ALL_KILLS)

const recoveries = ['abort', 'deploy', 'rollback', 'canary'] as const

/** A write by its number, or by its method and address. */
type Write = number | RegExp

/** Kills a rollout just after a write has reached the server, and recovers. Gives the number of writes that it made. */
async function killAt(front: Front, atWrite: Write, recovery: (typeof recoveries)[number]): Promise<number> {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const app = (version: string): KubeObject[] => [
    configMap('settings', { words: version }),
    versionedApp('web', version, { env: [envFrom('configMap', 'settings', 'words')] }),
    serviceFor('web'),
    frontFor(box, front)
  ]
  const wiring = async (): Promise<Fields> => {
    const shape = await shapeOf(box)
    return { names: Object.keys(shape), service: shape['Service/web'], front: shape[`${front}/web`] }
  }
  const stableUids = async (): Promise<string> =>
    (await box.list('pod', '-l', '!kube-release/canary'))
      .flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.uid))
      .join()
  await box.deploy(app('v1'))
  const before = await wiring()
  using traffic = await startTraffic(hostOf(box), 10)

  const running = box.start(app('v2'), { ...canary('50% 1s'), kubeconfig: proxy.kubeconfig() })
  let writes = 0
  // Heartbeats come with time, and change nothing.
  killAfter(proxy, running, ({ method, url, body }) =>
    atWrite instanceof RegExp ? atWrite.test(`${method} ${url}`) : !isHeartbeat(body) && ++writes === atWrite
  )
  const run = await running.ended
  if (atWrite instanceof RegExp) expect(run).toMatchObject({ code: null })
  proxy.close()
  // What a real lock's 30 s would give the controllers time for.
  await box.kubectl('rollout', 'status', 'deployment/web', '--timeout=90s')
  await traffic.next(15)
  const [recoveredAt, stablePods] = [performance.now(), await stableUids()]

  await box.expireLock()
  const isPromoted = (await box.statuses())[1] === 'deployed'
  if (recovery === 'deploy') await box.expect(['deployed', 'unchanged'], app('v2'))
  else if (recovery === 'canary') await box.expect(['deployed', 'unchanged'], app('v2'), canary('50%'))
  else
    await box.expect(['rolled-back', 'unchanged'], null, {
      command: recovery,
      ...(recovery === 'rollback' && { revision: 1 })
    })
  const version = recovery === 'rollback' || (recovery === 'abort' && !isPromoted) ? 'v1' : 'v2'

  // This app drops requests in any rolling update, which the next command may have been.
  const hasRolled = recovery !== 'canary' && stablePods !== (await stableUids())
  if (hasRolled) await eventually(async () => answersOf(await traffic.next(10)).length === 1)
  const last = answersOf(await traffic.next(10))
  const visits = (await traffic.stop()).filter(({ at }) => !hasRolled || at < recoveredAt)
  const failed = answersOf(visits).filter((answer) => !/^200 (v\d) \1$/.test(answer))
  expect({ atWrite, recovery, failed, last, ...(await wiring()) }).toEqual({
    atWrite,
    recovery,
    failed: [],
    last: [`200 ${version} ${version}`],
    ...before
  })
  // After a kill at the very end, an abort has nothing to do, and leaves it to a deploy to tidy the history.
  const { changes } = await box.expect(isPromoted ? ['unchanged', 'deployed'] : 'unchanged', app(version))
  expect(new Set(Object.values(changes))).toEqual(new Set(['unchanged']))
  // A whole sweep's pods would be too many to leave until the file ends.
  if (killsAtEveryWrite) await box.kubectl('delete', 'namespace', box.namespace, '--wait=false')
  return writes
}

const isHeartbeat = (body: string): boolean =>
  body.startsWith('[') && body.includes('heartbeat') && !body.includes('/data/release')

const promise = 'leaves users served, and the next command leaves nothing over'

test.concurrent.each([
  ['Ingress', 'as its first pod gets traffic', /^PATCH \S+\/pods\//, 'abort'],
  ['HTTPRoute', 'while its copies have all the traffic', /^PATCH \S+\/deployments\/web\?/, 'deploy']
] as const)(`behind an %s, a rollout that is killed %s ${promise}`, async (front, _when, write, recovery) => {
  await killAt(front, write, recovery)
})

if (killsAtEveryWrite)
  test.concurrent.each(fronts)(
    `behind an %s, a rollout that is killed at any write ${promise}`,
    async (front) => {
      const writes = await killAt(front, Infinity, 'abort')
      expect(writes).toBeGreaterThanOrEqual(12)
      const all = Array.from({ length: writes }, (_, index) => index + 1)
      const errors = await pLimit(3).map(all, (atWrite) =>
        killAt(front, atWrite, recoveries[atWrite % recoveries.length]).then(
          () => [],
          (error: Error) => `Killed at write ${atWrite}: ${error.message}`
        )
      )
      expect(errors.flat()).toEqual([])
    },
    1_800_000
  )
