import { deny } from '../../support/admission.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, object, secret, service } from '../../support/objects.ts'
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

test.concurrent('a write that gets 409, 422, 429 or 500 for good is sent a few times only', async () => {
  const box = await sandbox()
  box.write({ 'k8s.yaml': toYaml(configMap('a')) })
  const isRefused = ({ isWrite, url }) => isWrite && url.includes('/configmaps/a')
  await Promise.all(
    [409, 422, 429, 500].map(async (code) => {
      const proxy = await faultProxy((request) => (isRefused(request) ? code : undefined))
      const inputs = { release: `gets-${code}`, manifests: 'k8s.yaml', kubeconfig: proxy.kubeconfig(), timeout: '10s' }
      expect((await box.fail(null, inputs)).log).toContain('ConfigMap/a')
      const { length } = proxy.requests.filter(isRefused)
      expect(length).toBeGreaterThan(0)
      expect(length).toBeLessThan(30)
    })
  )
  expect(await box.statuses()).toEqual(Array(4).fill('failed'))
})

test.concurrent('a watch that is throttled, fails, expires or ends for good is tried less and less often', async () => {
  // Each kind has a watch of its own.
  const faults = { configmaps: 'throttle', services: 500, serviceaccounts: 'expire-watch', limitranges: 'end-watch' }
  const pluralOf = ({ url }) => /\/namespaces\/\w+\/(\w+)/.exec(url)?.[1]
  const box = await sandbox()
  const proxy = await faultProxy((request) => (request.isWatch ? faults[pluralOf(request)] : undefined))
  const never = { 'ready-when': 'metadata.labels.state=good' }
  const app = [
    configMap('gate', {}, never),
    service('gate', { selector: undefined }, never),
    object('v1', 'ServiceAccount', 'gate', {}, never),
    object('v1', 'LimitRange', 'gate', {}, never)
  ]
  const { log } = await box.fail(app, { kubeconfig: proxy.kubeconfig(), timeout: '12s' })
  for (const { kind } of app) {
    expect(log).toContain(`✗ ${kind}/gate`)
    const reads = proxy.requests.filter((one) => one.method === 'GET' && pluralOf(one) === `${kind.toLowerCase()}s`)
    expect(reads.filter(({ isWatch }) => isWatch).length).toBeGreaterThan(1)
    expect(reads.length).toBeLessThan(40)
  }
})
