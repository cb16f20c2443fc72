import { mustBe } from '../../support/action.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { lifeUnderFaults } from '../../support/fault-run.ts'
import { configMap, deployment, idle, job, pending } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually, sleep } from '../../support/processes.ts'

// A seed is six runs and a minute of stalled requests, so more of them are left to the nightly run.
const seeds = Array.from({ length: Number(process.env.KUBE_RELEASE_FAULT_SEEDS || 1) }, (_item, index) => index + 1)

test.concurrent.each(seeds)(
  'seed %i: with a tenth of the requests faulted, every verdict is right and nothing is lost or run twice',
  async (seed) => {
    const { wrong, faults } = await lifeUnderFaults(seed)
    expect(wrong).toEqual([])
    expect(faults).toBeGreaterThan(0)
  },
  480_000
)

test.concurrent(
  'an API server that is gone for 20 s changes nothing, not even for a Job that ends meanwhile with TTL 0',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const app = [
      job('migrate', 'sleep 3', { spec: { ttlSecondsAfterFinished: 0 } }),
      idle('web', { notes: { 'depends-on': 'Job/migrate' } })
    ]
    const running = box.start(app, { kubeconfig: proxy.kubeconfig() })
    await running.says('created   Job/migrate')
    proxy.decide = () => 'reset'
    proxy.dropConnections()
    await sleep(20_000)
    proxy.decide = () => undefined
    const run = mustBe('deployed', await running.ended)
    expect([run.jobs.migrate.state, await box.statuses()]).toEqual(['complete', ['deployed']])
  }
)

test.concurrent('watches that stall, reset, expire and are throttled still give the verdict', async () => {
  const box = await sandbox()
  const faults = ['stall', 'reset', 'expire-watch', 500, 429]
  const proxy = await faultProxy(({ isWatch, url }) =>
    isWatch && url.includes('/configmaps') ? faults.shift() : undefined
  )
  const running = box.start(pending('gate'), { kubeconfig: proxy.kubeconfig() })
  await eventually(() => faults.length === 0)
  await box.settle('gate', 'good')
  mustBe('deployed', await running.ended)
})

test.concurrent('the first answer to every write may be lost', async () => {
  const box = await sandbox()
  const seen = new Set()
  const proxy = await faultProxy(({ isWrite, method, url, body }) => {
    const key = method + url + body.replace(/\d{4}-\d\d-[^"]*/g, '')
    return isWrite && seen.size < seen.add(key).size ? 'lose-answer' : undefined
  })
  const inputs = { kubeconfig: proxy.kubeconfig() }
  await box.deploy([configMap('a'), configMap('b'), instantJob('seed-')], inputs)
  expect(await box.names('job')).toHaveLength(1)
  await box.deploy(configMap('a', { a: '2' }), inputs)
  expect(await box.statuses()).toEqual(['superseded', 'deployed'])
  await box.uninstall(inputs)
  proxy.close()
  expect(seen.size).toBeGreaterThan(10)
  expect([await box.names('configmap,job'), await box.records()]).toEqual([[], []])
})

test.concurrent('the timeout fires when the server falls silent, from the start or at a write', async () => {
  const box = await sandbox()
  const silences = [() => true, ({ isWrite, url }) => isWrite && url.includes('configmaps')]
  box.write({ 'k8s.yaml': toYaml(configMap('a')) })
  await Promise.all(
    silences.map(async (isStalled) => {
      const proxy = await faultProxy((request) => (isStalled(request) ? 'stall' : undefined))
      const { log } = await box.fail(null, { manifests: 'k8s.yaml', kubeconfig: proxy.kubeconfig(), timeout: '6s' })
      expect(log).toContain('Timed out after 6s')
    })
  )
})

const watchesOf = ({ requests }) =>
  new Set(requests.filter(({ isWatch }) => isWatch).map(({ url }) => url.replace(/resourceVersion=\d+/, '')))

test.concurrent('requests share connections, and watches do not grow with the objects', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy(undefined, { mostStreams: 0 })]
  // More than one page of a list.
  const many = Array.from({ length: 501 }, (_item, index) => configMap(`c${index}`))
  const app = [
    ...many,
    ...['a', 'b', 'c'].map((name) => deployment(name, { spec: { replicas: name === 'a' ? 2 : 0 } }))
  ]
  await box.deploy(app, { kubeconfig: proxy.kubeconfig() })
  expect(proxy.connections).toBeLessThan(50)
  expect(watchesOf(proxy).size).toBeLessThanOrEqual(4)
  proxy.requests.length = 0
  await box.expect('unchanged', app, { kubeconfig: proxy.kubeconfig() })
  expect(proxy.requests.length).toBeLessThan(30)
  await box.uninstall()
})

test.concurrent('waiting on 50 pods takes at most four watches, and their one cause is one entry', async () => {
  const [box, proxy] = [await sandbox(), await faultProxy()]
  const held = deployment('web', { spec: { replicas: 50 }, pod: { schedulingGates: [{ name: 'example.com/hold' }] } })
  const running = box.start(held, { kubeconfig: proxy.kubeconfig(), timeout: '3m' })
  await running.says('(50 of 50 new pods)')
  running.child.kill('SIGINT')
  await running.ended
  // The fourth, of warnings, opens only if a verdict asks for them.
  expect([3, 4]).toContain(watchesOf(proxy).size)
  expect(proxy.requests.filter(({ url }) => url.includes('/pods/'))).toEqual([])
})
