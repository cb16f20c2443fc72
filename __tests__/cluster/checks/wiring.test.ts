import type { KubeObject } from '../../../src/model/object.ts'
import { serviceOf } from '../../support/checked-app.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { httpRoute, ingress, visit } from '../../support/gateway.ts'
import { configMap, deployment, idle, secret, service } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'

const run = 'trap exit TERM; echo served > /tmp/index.html; httpd -f -p 8080 -h /tmp & wait'

const app = (name: string, port = 'http', replicas = 1): KubeObject =>
  deployment(name, {
    run,
    container: {
      ports: [{ name: port, containerPort: 8080 }],
      readinessProbe: { periodSeconds: 1, tcpSocket: { port: 8080 } }
    },
    spec: { replicas }
  })

const isServed = (host: string): Promise<boolean> => eventually(async () => (await visit(host)).body === 'served')

const withSpec = (route, spec) => ({ ...route, spec: { ...route.spec, ...spec } })

const typo = { selector: { app: 'wbe' } }

test.concurrent('a deploy that would cut users off is refused before any write', async () => {
  const box = await sandbox()
  const [shop, api] = [`shop.${box.namespace}.test`, `api.${box.namespace}.test`]
  const good = {
    web: app('web'),
    service: serviceOf('web'),
    ingress: ingress('web', shop),
    route: httpRoute('web', api)
  }
  const changed = (changes: Record<string, KubeObject>): KubeObject[] => Object.values({ ...good, ...changes })
  expect((await box.deploy(changed({}))).log).not.toContain('::warning')
  await Promise.all([shop, api].map(isServed))

  const proxy = await faultProxy()
  // The table tests have the other kinds of broken link.
  const refusals: [Record<string, KubeObject>, RegExp[]][] = [
    [
      { service: serviceOf('web', typo), route: httpRoute('web', api, { port: 81 }) },
      [/k8s\.yaml:\d+: Service\/web selects app=wbe, which matches no pod/, /HTTPRoute\/web .* has no port 81/]
    ],
    [{ web: app('www') }, [/Its pods came from Deployment\/web, which .* would be pruned/]],
    [
      {
        ingress: withSpec(good.ingress, { ingressClassName: 'ngnix' }),
        route: withSpec(good.route, { parentRefs: [{ name: 'gatewy' }] })
      },
      [/IngressClass\/ngnix, which does not exist/, /Gateway\/gatewy, which does not exist/]
    ],
    [
      { ingress: withSpec(ingress('renamed', shop, { service: 'web' }), { ingressClassName: 'ngnix' }) },
      [/Ingress\/renamed names IngressClass\/ngnix/]
    ]
  ]
  for (const [changes, expected] of refusals) {
    const { log } = await box.fail(changed(changes), { kubeconfig: proxy.kubeconfig() })
    for (const pattern of expected) expect(log).toMatch(pattern)
  }
  await box.fail(changed({ service: serviceOf('web', typo) }), { kubeconfig: proxy.kubeconfig(), 'dry-run': true })
  expect(proxy.writes().map(({ url }) => url)).toEqual([])
  proxy.close()
  expect(await Promise.all([shop, api].map((host) => visit(host)))).toMatchObject([{ status: 200 }, { status: 200 }])

  const renamed = changed({ ingress: ingress('front', `x${shop}`, { service: 'web' }) })
  expect((await box.plan(renamed)).log).toContain(`no longer serves ${shop}.`)
  await box.deploy([good.web, configMap('rest')])
  await eventually(async () => (await visit(shop)).status === 404)
})

test.concurrent(
  'a port where nothing listens fails, also when run again, and so does a break behind a reference',
  async () => {
    const box = await sandbox()
    const front = (targetPort, spec = {}) => service('web', { ports: [{ port: 80, targetPort }], ...spec })
    await box.deploy([app('web'), front(8080)])
    for (let run = 1; run <= 2; run++)
      expect((await box.fail([app('web'), front(8081)])).log).toMatch(
        /to port 8081, where pod web-\S+ refuses connections/
      )
    await box.deploy([app('web'), front(8080)])
    const undeclared = app('web')
    undeclared.spec.template.spec.containers[0].ports[0].containerPort = 9090
    expect((await box.deploy([undeclared, front(8080)])).warnings).toContain('which no container of its pods declares')

    const selector = { app: '${ref:ConfigMap/target:data.app}' }
    const { log } = await box.fail([undeclared, configMap('target', { app: 'wbe' }), front(8080, { selector })])
    expect(log).toContain('Service/web selects app=wbe, which matches no pod')
  }
)

test.concurrent('routes from outside the release count, as far as the account can see them', async () => {
  const box = await sandbox()
  const host = `${box.namespace}.test`
  await box.apply([ingress('theirs', host, { service: 'web' }), app('theirs')])
  await box.deploy([app('web'), serviceOf('web')])
  await isServed(host)
  expect((await box.fail([app('web')])).log).toMatch(/Ingress\/theirs, which is not part of this release, .* pruned/)

  const rules = [
    { apiGroups: ['', 'apps'], resources: ['secrets', 'configmaps', 'services', 'deployments'], verbs: ['*'] },
    { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['*'] }
  ]
  const moved = [app('web'), serviceOf('web', { selector: { app: 'theirs' } })]
  expect((await box.plan(moved, { kubeconfig: await box.account(rules) })).log).toMatch(/::warning.*may not list pods/)
  expect((await box.deploy(moved)).log).not.toContain('::warning')
  await isServed(host)
})

test.concurrent(
  'sound wiring costs no request, a link that never worked is a warning, and an address keeps its Service',
  async () => {
    const [box, proxy] = [await sandbox(), await faultProxy()]
    const sound = (url: string): KubeObject[] => [
      idle('web'),
      serviceOf('web', { ports: [{ port: 80 }] }),
      ingress('web', `${box.namespace}.test`, { notes: { wait: 'false' } }),
      idle('db'),
      configMap('config', { url })
    ]
    await box.deploy([...sound('http://db'), service('db')])
    await box.deploy([...sound('http://db'), service('db'), configMap('more')], { kubeconfig: proxy.kubeconfig() })
    const wholeLists = proxy.requests.filter(({ url }) =>
      /\/(services|ingresses|httproutes|pods)\?limit=500$/.test(url)
    )
    expect(wholeLists.map(({ url }) => url)).toEqual([])
    proxy.close()

    const { log } = await box.deploy([...sound('http://db'), serviceOf('later')])
    expect(log).toMatch(/::warning.*Service\/later selects app=later/)
    expect(log).toContain('ConfigMap/config still has its address')
    expect(await box.names('service')).toEqual(['db', 'later', 'web'])
    await box.deploy(sound('https://db.example.com'))
    expect(await box.names('service')).toEqual(['web'])
  }
)

test.concurrent('an Ingress whose TLS Secret nothing makes gets a warning, and no https address', async () => {
  const box = await sandbox()
  const host = `${box.namespace}.test`
  const secured = (notes, secretName = 'web-tls') => {
    const front = ingress('web', host, { notes })
    return [idle('web'), service('web'), { ...front, spec: { ...front.spec, tls: [{ hosts: [host], secretName }] } }]
  }
  const { warnings, outputs } = await box.deploy(secured())
  expect([warnings.includes('TLS Secret web-tls, which does not exist'), outputs.url]).toEqual([true, `http://${host}`])
  for (const manifests of [
    secured({ 'cert-manager.io/cluster-issuer': 'acme' }),
    [...secured(), secret('web-tls', { 'tls.crt': 'none' })]
  ])
    expect(await box.deploy(manifests)).toMatchObject({ warnings: '', outputs: { url: `https://${host}` } })
  expect((await box.fail(secured({}, 'wbe-tls'))).log).toMatch(
    /TLS Secret wbe-tls.*would break traffic that works today/
  )
})

test.concurrent(
  "a check of a port that the release's Service lacks is refused, and a missing Service is a warning",
  async () => {
    const box = await sandbox()
    const objects = [idle('web'), service('web', { ports: [{ port: 8080 }] })]
    await box.apply(service('theirs'))
    const { warnings } = await box.plan(objects, {
      checks: ['Service/wbe:8080/', 'Service/theirs:81/', 'Service/theirs:80/']
    })
    expect(warnings).toMatch(/There is no Service\/wbe .* The release has Service\/web/)
    expect(warnings.match(/Service\/theirs has no port \d+/g)).toEqual(['Service/theirs has no port 81'])

    expect((await box.fail(objects, { checks: 'Service/web:80/' })).log).toContain(
      'has no port 80. Its TCP ports: 8080.'
    )
    expect([await box.names('deployment'), await box.records()]).toEqual([[], []])
  }
)

test.concurrent(
  'a new route to a missing Gateway gets a warning, and so does an adopted one that leads nowhere',
  async () => {
    const box = await sandbox()
    const running = [idle('web'), service('web'), ingress('web', `${box.namespace}.test`, { port: 81 })]
    await box.apply(running)
    const route = withSpec(httpRoute('web', `api.${box.namespace}.test`), { parentRefs: [{ name: 'gatewy' }] })
    const { warnings } = await box.plan([...running, route], { adopt: true })
    expect(warnings).toMatch(/HTTPRoute\/web names Gateway\/gatewy, which does not exist/)
    expect(warnings).toMatch(/Ingress\/web sends requests to Service\/web, which has no port 81/)

    // A route that goes is no reason to refuse one for another host.
    await box.deploy([...running, httpRoute('old', `old.${box.namespace}.test`, { service: 'web' })], { adopt: true })
    expect((await box.plan([...running, route])).warnings).toContain('Gateway/gatewy')
  }
)

test.concurrent("a new Service that also selects another release's pods gets a warning", async () => {
  const box = await sandbox()
  const prefixed = (prefix) =>
    [idle('web'), service('web')].map((one) => ({ ...one, metadata: { name: `${prefix}-web` } }))
  await box.deploy(prefixed('production'))
  expect((await box.deploy(prefixed('staging'), { release: 'staging' })).warnings).toContain(
    'Service/staging-web also selects the pods of Deployment/production-web of release shop'
  )
})
