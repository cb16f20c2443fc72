import { deny } from '../../support/admission.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, pending, secret } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

test.concurrent(
  "a policy that refuses every change to the release's record is named, and not asked on and on",
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    await box.apply(secret('probe', { key: 'one' }))
    await deny(box, { resource: 'secrets', operation: 'UPDATE', message: 'Secrets never change here' })
    await eventually(() => box.refuses(secret('probe', { key: 'two' }), 'Secrets never change here'))
    const { log } = await box.fail(configMap('a'), { kubeconfig: proxy.kubeconfig(), timeout: '20s' })
    expect(proxy.requests.length).toBeLessThan(100)
    expect(log).toContain('Secrets never change here')
  }
)

test.concurrent.each([409, 422, 429, 500])('a write that gets %i for good is sent a few times only', async (code) => {
  const box = await sandbox()
  const isRefused = ({ isWrite, url }) => isWrite && url.includes('/configmaps/a')
  const proxy = await faultProxy((request) => (isRefused(request) ? code : undefined))
  expect((await box.fail(configMap('a'), { kubeconfig: proxy.kubeconfig(), timeout: '10s' })).log).toContain(
    'ConfigMap/a'
  )
  const { length } = proxy.requests.filter(isRefused)
  expect(length).toBeGreaterThan(0)
  expect(length).toBeLessThan(30)
  expect(await box.statuses()).toEqual(['failed'])
})

test.concurrent.each(['throttle', 500, 'expire-watch', 'end-watch'])(
  'a watch that meets %s for good is tried less and less often',
  async (fault) => {
    const box = await sandbox()
    const proxy = await faultProxy(({ isWatch }) => (isWatch ? fault : undefined))
    const { log } = await box.fail(pending('gate'), { kubeconfig: proxy.kubeconfig(), timeout: '12s' })
    expect(log).toContain('ConfigMap/gate')
    const reads = proxy.requests.filter(({ method, url }) => method === 'GET' && url.includes('/configmaps'))
    expect(reads.filter(({ isWatch }) => isWatch).length).toBeGreaterThan(1)
    expect(reads.length).toBeLessThan(40)
  }
)
