import type { IncomingHttpHeaders } from 'node:http'
import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { check, checkedApp, prometheus, serviceOf } from '../../support/checked-app.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { configMap, envFrom, secret, service } from '../../support/objects.ts'
import { serve } from '../../support/servers.ts'

type Box = Awaited<ReturnType<typeof sandbox>>

const atWeb = (name: string, http: Fields = {}, spec: Fields = {}): KubeObject =>
  check(name, { http: { service: 'web', port: 80, ...http }, ...spec })

const setMode = (box: Box, pod: string, mode: string): Promise<string> =>
  box.kubectl('get', '--raw', `/api/v1/namespaces/${box.namespace}/pods/${pod}:8080/proxy/set/${mode}`)

test.concurrent("a secret in a check's address is hidden while it runs, in later runs and in the history", async () => {
  const [box, token] = [await sandbox(), 'hunter2-hunter2']
  const inputs = { secrets: `TOKEN=${token}`, checks: `Service/web:80/hook/${token}` }
  const passed = await box.deploy([checkedApp('web', 'good'), serviceOf('web')], inputs)
  const later = await box.expect('restarted', null, { command: 'restart' })
  const failed = await box.fail([checkedApp('web', 'bad'), serviceOf('web')], { ...inputs, timeout: '15s' })
  for (const text of [passed.log, later.log, failed.log, await box.helm(['history', 'shop'])]) {
    expect(text).toContain('Check Service/web:80/hook/***')
    expect(text.replace(/^::add-mask::.*/gm, '')).not.toContain(token)
  }
})

test.concurrent("a real Prometheus judges the new pods' metrics", async () => {
  const [box, monitoring] = await Promise.all([sandbox(), sandbox()])
  await monitoring.apply(prometheus(`pods.${box.namespace}.svc.cluster.local`))
  const asks = (query: string, max = 0.01): KubeObject =>
    check('errors', {
      prometheus: { service: `${monitoring.namespace}/prometheus`, port: 9090, query, max },
      interval: '1s'
    })
  const errors = 'max(max_over_time(error_ratio{pod=~"${check.pods}"}[5m]))'
  const app = (mode: string): KubeObject[] => [
    checkedApp('web', mode),
    service('pods', { clusterIP: 'None', selector: { app: 'web' } })
  ]
  await monitoring.kubectl('rollout', 'status', 'deployment/prometheus')

  await box.deploy([...app('bad'), asks(errors, 0.5)])
  expect((await box.fail([...app('bad'), asks(errors)], { timeout: '8s' })).log).toContain(
    'gave 0.5, which is above the max of 0.01'
  )
  // The old pod's series is still in Prometheus.
  await box.deploy([...app('good'), asks(errors)])
  expect((await box.fail([...app('good'), asks('no_such_metric')], { timeout: '8s' })).log).toContain('gave no data')
  expect((await box.fail([...app('good'), asks('sum(')])).log).toContain('unclosed left parenthesis')
})

test.concurrent(
  'a version that is ready but answers 500 is rolled back, and the report shows its answer as text',
  async () => {
    const box = await sandbox()
    await box.deploy([checkedApp('web', 'good'), serviceOf('web'), configMap('old')], { checks: 'Service/web:80/' })

    // The password stands across the place where the answer is cut.
    const password = 'correct horse battery staple'
    const complaint = `no database\n::error::forged\n\`\`\`\n<img src=x>${'.'.repeat(450)}$(PASSWORD)${'.'.repeat(600)}`
    const env = [envFrom('secret', 'db', 'password'), { name: 'COMPLAINT', value: complaint }]
    const bad = [checkedApp('web', 'bad', 1, env), serviceOf('web'), secret('db', { password }), atWeb('answers')]
    const run = await box.expect('rolled-back', bad, { 'rollback-on-failure': true })

    expect(run.code).toBe(1)
    expect(run.log).toMatch(
      /Check answers did not pass.*\(k8s\.yaml:\d+\)\n.*GET Service\/web:80\/ at pod web-\S+ answered 500.*\n.*no database/
    )
    expect(run.summary).toMatch(/^````text\nno database\n[^]*\*\*\*[^]*^````/m)
    expect(run.log).not.toMatch(/^\s*::error::forged/m)
    expect(run.everything).not.toContain('correct')
    expect(await box.names('configmap')).toEqual(['old'])
    expect(await box.statuses()).toEqual(['superseded', 'failed', 'deployed'])
  }
)

test.concurrent(
  "headers reach the pod, the cluster's credentials do not, and a missing permission is named",
  async () => {
    const box = await sandbox()
    const app = [checkedApp('web', 'good'), serviceOf('web')]
    const echoes = (name: string, headers: Fields, contains: string): KubeObject =>
      atWeb(name, { path: '/headers', headers, contains })
    const inputs = { kubeconfig: await box.account('edit'), secrets: 'TOKEN=hunter2-hunter2' }
    const login = echoes(
      'login',
      { Host: 'shop.test', Authorization: 'Bearer ${secrets.TOKEN}' },
      '"authorization":"Bearer hunter2'
    )
    const checks = [
      echoes('host', { Host: 'shop.test' }, '"host":"shop.test"'),
      login,
      atWeb('status', { path: '/status/401', status: 401 }),
      atWeb('large', { path: '/large/900000', contains: 'the end', headers: { Authorization: 'Basic bWU6eW91' } })
    ]
    await box.deploy([...app, ...checks], inputs)

    const wrong = [echoes('shown', { 'X-Key': '${secrets.TOKEN}' }, 'nothing')]
    const shown = await box.fail([...app, ...wrong], { ...inputs, timeout: '8s' })
    expect(shown.log).toContain('"x-key":"***"')
    expect(shown.log).not.toContain('"authorization"')

    const rules = [
      {
        apiGroups: ['', 'apps', 'coordination.k8s.io'],
        resources: ['secrets', 'configmaps', 'services', 'pods', 'events', 'deployments', 'replicasets', 'leases'],
        verbs: ['*']
      }
    ]
    const limited = { ...inputs, kubeconfig: await box.account(rules) }
    // The API server's own 403 must not pass for the pod's.
    expect((await box.fail([...app, atWeb('denied', { status: 403 })], limited)).log).toContain(
      `"get" on pods/proxy in the namespace ${box.namespace}`
    )
    expect((await box.fail([...app, login], limited)).log).toContain('on pods/portforward')
  }
)

test.concurrent('an unchanged deploy asks every pod, and one that goes bad fails it', async () => {
  const box = await sandbox()
  const app = [checkedApp('web', 'good', 2), serviceOf('web')]
  expect((await box.deploy([...app, atWeb('answers', { contains: 'ok' })])).log).toContain('2 pods answered 200')
  const [, pod] = await box.names('pod')

  await setMode(box, pod, 'bad')
  const unchanged = await box.fail([...app, atWeb('answers', { contains: 'ok' })], { timeout: '8s' })
  expect(unchanged.log).toContain(`at pod ${pod} answered 500`)

  await setMode(box, pod, 'good')
  await box.expect('unchanged', [...app, atWeb('answers', { contains: 'ok' })])
})

test.concurrent('a URL gets grace, must then hold, and has no say in a rollback', async () => {
  const box = await sandbox()
  const seen: IncomingHttpHeaders[] = []
  let statuses = [503, 503, 503, 503, 200, 500, 500, 200]
  const { address } = await serve(({ headers }, response) => {
    seen.push(headers)
    response.writeHead((statuses.length > 1 ? statuses.shift() : statuses[0]) ?? 0).end('from outside')
  })
  const holds = (length: string): KubeObject =>
    check('holds', { http: { url: address }, for: length, interval: '100ms' })
  const kubeconfig = await box.account('edit')

  await box.plan([configMap('a', { a: '2' }), holds('1s')], { kubeconfig })
  expect(seen).toEqual([])
  await box.deploy([configMap('a', { a: '2' }), holds('1s')], { kubeconfig })
  expect(statuses).toEqual([200])
  expect(seen.filter(({ authorization }) => authorization)).toEqual([])

  statuses = [200, 200, 200, 500]
  const failed = await box.fail([configMap('a', { a: '3' }), holds('1m')])
  expect(failed.log).toMatch(/Check holds failed 3 times in a row[^]*answered 500[^]*from outside/)
  seen.length = 0
  await box.rollback()
  expect(seen).toEqual([])
})

test.concurrent('a bad Check is refused with its line before any write', async () => {
  const box = await sandbox()
  const proxy = await faultProxy()
  const run = await box.fail([configMap('a'), atWeb('answers', { staus: 200 })], {
    kubeconfig: proxy.kubeconfig(),
    checks: 'web'
  })
  expect(run.log).toMatch(/k8s\.yaml:\d+: Check\/answers: spec\.http\.staus: .*Did you mean status/)
  expect(run.log).toContain('Input checks, line 1')
  expect(proxy.writes()).toEqual([])
  proxy.close()
})
