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
  const changed = (changes: Record<string, KubeObject | never[]>): KubeObject[] =>
    Object.values({ ...good, ...changes }).flat()
  expect((await box.deploy(changed({}))).log).not.toContain('::warning')
  await Promise.all([shop, api].map(isServed))

  const proxy = await faultProxy()
  const refusals: [Record<string, KubeObject | never[]>, RegExp][] = [
    [{ service: serviceOf('web', typo) }, /k8s\.yaml:\d+: Service\/web selects app=wbe, which matches no pod/],
    [{ web: app('web', 'www') }, /Service\/web sends port 80 to the targetPort "http"/],
    [{ web: app('www') }, /Its pods came from Deployment\/web, which .* would be pruned/],
    [{ ingress: ingress('web', shop, { service: 'wbe' }) }, /Ingress\/web .* Service\/wbe, which does not exist/],
    [{ route: httpRoute('web', api, { port: 81 }) }, /HTTPRoute\/web .* has no port 81/],
    [{ ingress: withSpec(good.ingress, { ingressClassName: 'ngnix' }) }, /IngressClass\/ngnix, which does not exist/],
    [
      { ingress: withSpec(ingress('renamed', shop, { service: 'web' }), { ingressClassName: 'ngnix' }) },
      /Ingress\/renamed names IngressClass\/ngnix/
    ],
    [{ route: withSpec(good.route, { parentRefs: [{ name: 'gatewy' }] }) }, /Gateway\/gatewy, which does not exist/],
    [{ service: [] }, /Ingress\/web .* would be pruned[^]*HTTPRoute\/web .* would be pruned/]
  ]
  for (const [changes, expected] of refusals)
    expect((await box.fail(changed(changes), { kubeconfig: proxy.kubeconfig() })).log).toMatch(expected)
  await box.fail(changed({ service: serviceOf('web', typo) }), { kubeconfig: proxy.kubeconfig(), 'dry-run': true })
  expect(proxy.writes().map(({ url }) => url)).toEqual([])
  proxy.close()
  expect(await Promise.all([shop, api].map((host) => visit(host)))).toMatchObject([{ status: 200 }, { status: 200 }])

  await box.plan(changed({ service: serviceOf('web', typo, { wait: 'false' }) }))
  await box.plan(changed({ web: app('web', 'http', 0) }))
  const renamed = changed({ ingress: ingress('front', `x${shop}`, { service: 'web' }) })
  expect((await box.plan(renamed)).log).toContain(`no longer serves ${shop}.`)
  await box.deploy([good.web, configMap('rest')])
  await eventually(async () => (await visit(shop)).status === 404)
})

test.concurrent('ways in from outside the release count, as far as the account can see them', async () => {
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

test.concurrent('a link that never worked is a warning, and sound wiring costs no request', async () => {
  const box = await sandbox()
  const proxy = await faultProxy()
  const sound = [
    idle('web'),
    serviceOf('web', { ports: [{ port: 80 }] }),
    ingress('web', `${box.namespace}.test`, { notes: { wait: 'false' } })
  ]
  await box.deploy(sound)
  await box.deploy([...sound, configMap('more')], { kubeconfig: proxy.kubeconfig() })
  const wholeLists = proxy.requests.filter(({ url }) => /\/(services|ingresses|httproutes|pods)\?limit=500$/.test(url))
  expect(wholeLists.map(({ url }) => url)).toEqual([])
  proxy.close()
  expect((await box.deploy([...sound, serviceOf('later')])).log).toMatch(/::warning.*Service\/later selects app=later/)
})

test.concurrent('a break that shows only once a reference is resolved fails the deploy', async () => {
  const box = await sandbox()
  await box.deploy([app('web'), serviceOf('web')])
  const target = configMap('target', { app: 'wbe' })
  const failed = await box.fail([
    app('web'),
    target,
    serviceOf('web', { selector: { app: '${ref:ConfigMap/target:data.app}' } })
  ])
  expect(failed.log).toContain('Service/web selects app=wbe, which matches no pod')
})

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
  expect((await box.fail(secured({}, 'wbe-tls'))).log).toMatch(/TLS Secret wbe-tls.*breaks a way in that works now/)
})

test.concurrent('a Service that left the manifests stays for as long as the release has its address', async () => {
  const box = await sandbox()
  const config = (url) => configMap('config', { url })
  await box.deploy([idle('db'), service('db'), config('http://db')])
  expect((await box.deploy([idle('db'), config('http://db')])).log).toContain('ConfigMap/config still has its address')
  expect(await box.names('service')).toEqual(['db'])
  await box.deploy([idle('db'), config('https://db.example.com')])
  expect(await box.names('service')).toEqual([])
})

test.concurrent(
  'a targetPort that no container declares fails where nothing listens, also when run again',
  async () => {
    const box = await sandbox()
    const front = (targetPort) => service('web', { ports: [{ port: 80, targetPort }] })
    await box.deploy([app('web'), front(8080)])
    for (let run = 1; run <= 2; run++)
      expect((await box.fail([app('web'), front(8081)])).log).toMatch(
        /to port 8081, where pod web-\S+ refuses connections/
      )
    await box.deploy([app('web'), front(8080)])
    const undeclared = app('web')
    undeclared.spec.template.spec.containers[0].ports[0].containerPort = 9090
    expect((await box.deploy([undeclared, front(8080)])).warnings).toContain('which no container of its pods declares')
  }
)
