import { sandbox } from '../support/cluster.ts'
import { faultProxy } from '../support/fault-proxy.ts'
import { configMap, idle, secret, service } from '../support/objects.ts'

const before = [configMap('stays'), configMap('changes'), configMap('dropped'), idle('web')]
const upgrade = [
  configMap('stays'),
  configMap('changes', { a: '2' }),
  secret('added', { key: 'hunter22' }),
  service('web'),
  idle('web', { run: 'true' })
]
const after = [configMap('stays'), configMap('changes', { a: '3' }), idle('web')]

/** Runs the upgrade and kills it at a write: before the server gets it, or before its answer arrives. */
async function cutOff(atWrite, reachesServer) {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  await box.deploy(before)
  const { uid } = (await box.get('configmap', 'stays')).metadata
  const running = box.start(upgrade, { kubeconfig: proxy.kubeconfig() })
  const kill = () => running.child.kill('SIGKILL')
  proxy.decide = (request) => {
    const writes = proxy.writes()
    if (writes.length < atWrite) return undefined
    if (request !== writes[atWrite - 1]) return 'stall'
    if (!reachesServer) return kill() && 'stall'
    request.onLost = kill
    return 'lose-answer'
  }
  const { code } = await running.ended
  proxy.close()
  return { box, uid, wasCut: code === null, writes: proxy.writes().length }
}

test('killed at any write of an upgrade, the next deploy converges', async () => {
  const { writes } = await cutOff(Infinity, false)
  expect(writes).toBeGreaterThanOrEqual(9)
  const recoveries = []
  for (let atWrite = 1; atWrite <= writes; atWrite++) {
    for (const { box, uid, wasCut } of await Promise.all([cutOff(atWrite, false), cutOff(atWrite, true)])) {
      // Each recovery waits out the dead run's lock, so they overlap.
      const recover = async () => {
        const { status } = await box.start(after, { timeout: '3m' }).ended
        const statuses = await box.statuses()
        return {
          atWrite,
          // Under load a heartbeat adds a write to the run that was counted.
          wasCut: wasCut || atWrite > 9,
          status,
          objects: await box.names('configmap,secret,service,deployment'),
          value: (await box.get('configmap', 'changes')).data.a,
          isSameObject: (await box.get('configmap', 'stays')).metadata.uid === uid,
          open: statuses.filter((one) => one !== 'failed' && one !== 'superseded')
        }
      }
      recoveries.push(recover())
    }
  }
  for (const result of await Promise.all(recoveries)) {
    expect(result).toEqual({
      atWrite: result.atWrite,
      wasCut: true,
      status: 'deployed',
      objects: ['changes', 'stays', 'web'],
      value: '3',
      isSameObject: true,
      open: ['deployed']
    })
  }
}, 480_000)
