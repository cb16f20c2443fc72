import { adaptManifests } from '../../src/preview/rules/adapt/adapt.ts'
import { previewHosts } from '../../src/preview/rules/adapt/host-names.ts'
import { factsFor, typed } from '../support/previews.ts'

const [ingress, route] = ['Ingress.networking.k8s.io', 'HTTPRoute.gateway.networking.k8s.io']
const [certificate, gateway] = ['Certificate.cert-manager.io', 'Gateway.gateway.networking.k8s.io']
const shop = typed(ingress, 'spec: {rules: [{host: shop.example.com}, {host: api.example.com}, {host: localhost}]}')

const withDomain = (...objects) =>
  adaptManifests(
    objects.map((object) => ({ object, origin: { file: 'a' } })),
    factsFor([], { domain: 'p.test', source: undefined }),
    false
  )

test.each([
  [
    ['shop.example.com', 'api.shop.example.com'],
    ['shop-pr-7', 'api-pr-7']
  ],
  [
    ['api.shop.com', 'api.blog.com', 'www.shop.com'],
    ['api-shop-pr-7', 'api-blog-pr-7', 'www-pr-7']
  ],
  [
    ['shop.example.com', 'shop.example.org'],
    ['shop-example-com-pr-7', 'shop-example-org-pr-7']
  ],
  [
    ['shop.example.com', '*.shop.example.com'],
    ['shop-pr-7', '*.shop-pr-7']
  ],
  [
    ['pr-7.example.com', 'shop-pr-7.p.test', 'pr-70.example.com'],
    ['pr-7', 'shop-pr-7', 'pr-70-pr-7']
  ]
])('%j become %j', (hosts, labels) => {
  expect([...previewHosts(hosts, 7, 'p.test').values()]).toEqual(labels.map((label) => `${label}.p.test`))
})

test('a label is never too long, and two hosts never share one', () => {
  const long = 'a'.repeat(60)
  const hosts = [`${long}1.com`, `${long}2.com`, 'a-b.c', 'a.b-c', 'a.b.c', 'a-b.d', 'x.com', 'x-pr-7.com']
  const labels = [...previewHosts(hosts, 7, 'p.test').values()].map((host) => host.split('.')[0])
  expect([new Set(labels).size, Math.max(...labels.map(({ length }) => length))]).toEqual([hosts.length, 63])
})

test.each(
  [
    ['https://shop.example.com/cart', 'https://shop-pr-7.p.test/cart'],
    ['Shop.Example.com:443,api.example.com', 'shop-pr-7.p.test:443,api-pr-7.p.test'],
    ['https://user:pw@shop.example.com', 'https://user:pw@shop-pr-7.p.test'],
    ['Domain=.shop.example.com;', 'Domain=.shop-pr-7.p.test;'],
    ['^https://shop\\.example\\.com$', '^https://shop-pr-7\\.p\\.test$'],
    ['to=https%3A%2F%2Fshop.example.com%2F', 'to=https%3A%2F%2Fshop-pr-7.p.test%2F'],
    ['Visit shop.example.com.', 'Visit shop-pr-7.p.test.'],
    ['${SITE:-shop.example.com}', '${SITE:-shop-pr-7.p.test}'],
    ['cdn.shop.example.com'],
    ['my-shop.example.com'],
    ['shop.example.com.cdn.net'],
    ['shop.example.community'],
    ['orders@shop.example.com'],
    ['mailto:orders@shop.example.com'],
    ['http://localhost:8080']
  ].map(([text, after = text]) => [text, after])
)('the host in %s', (text, after) => {
  const [{ object }] = withDomain({ ...typed('ConfigMap'), data: { a: text } }, shop).manifests
  expect([object.data.a, withDomain(shop).rewrite(text)]).toEqual([after, after])
})

// prettier-ignore
test.each([
  [ingress, 'spec: {rules: [{host: localhost}], tls: [{hosts: [shop.example.com], secretName: shop.example.com}]}', 'spec: {rules: [{host: localhost-pr-7.p.test}], tls: [{hosts: [shop-pr-7.p.test], secretName: shop.example.com}]}'],
  [ingress, 'spec: {tls: [{hosts: ["*.example.com"]}], rules: [{}]}', 'spec: {tls: [{hosts: [shop-pr-7.p.test, api-pr-7.p.test]}], rules: [{host: shop-pr-7.p.test}]}'],
  [ingress, 'spec: {defaultBackend: {a: 1}}', 'spec: {rules: [{host: shop-pr-7.p.test, http: {paths: [{path: /, pathType: Prefix, backend: {a: 1}}]}}]}'],
  [ingress, 'spec: {defaultBackend: {a: 1}, rules: [{host: a.b, http: {paths: [{path: /}]}}]}', 'spec: {rules: [{host: a-pr-7.p.test, http: {paths: [{path: /}]}}]}'],
  [route, 'spec: {parentRefs: [{name: a}], hostnames: [a.b, "*.c.d"]}', 'spec: {parentRefs: [{name: a}], hostnames: [a-pr-7.p.test, "*.c-pr-7.p.test"]}'],
  [route, 'spec: {parentRefs: [{name: a}]}', 'spec: {parentRefs: [{name: a}], hostnames: [shop-pr-7.p.test]}'],
  [route, 'spec: {parentRefs: [{name: own}]}', 'spec: {parentRefs: [{name: own}]}'],
  [route, 'spec: {parentRefs: [{kind: Service, name: a}]}', 'spec: {parentRefs: [{kind: Service, name: a}]}'],
  [gateway, 'spec: {listeners: [{hostname: a.b}, {hostname: "*.example.com"}]}', 'spec: {listeners: [{hostname: a-pr-7.p.test}, {hostname: "*.p.test"}]}'],
  ['IngressRoute.traefik.io', 'spec: {routes: [{match: "Host(`a.b`) && PathPrefix(`/x`)"}], tls: {domains: [{main: a.b}]}}', 'spec: {routes: [{match: "Host(`a-pr-7.p.test`) && PathPrefix(`/x`)"}], tls: {domains: [{main: a-pr-7.p.test}]}}'],
  ['IngressRoute.traefik.io', 'spec: {routes: [{match: "Path(`/a`) || Path(`/b`)"}]}', 'spec: {routes: [{match: "Host(`shop-pr-7.p.test`) && (Path(`/a`) || Path(`/b`))"}]}'],
  ['IngressRouteTCP.traefik.io', 'spec: {routes: [{match: "HostSNI(`db.b`)"}]}', 'spec: {routes: [{match: "HostSNI(`db-pr-7.p.test`)"}]}'],
  ['VirtualService.networking.istio.io', 'spec: {gateways: [a, mesh], hosts: [a.b, db]}', 'spec: {gateways: [a, mesh], hosts: [a-pr-7.p.test, db]}'],
  ['Gateway.networking.istio.io', 'spec: {servers: [{hosts: ["./shop.example.com"]}]}', 'spec: {servers: [{hosts: ["./shop-pr-7.p.test"]}]}'],
  ['Route.route.openshift.io', 'spec: {host: a.b}', 'spec: {host: a-pr-7.p.test}'],
  ['HTTPProxy.projectcontour.io', 'spec: {virtualhost: {fqdn: a.b}}', 'spec: {virtualhost: {fqdn: a-pr-7.p.test}}'],
  [certificate, 'spec: {commonName: shop.example.com, dnsNames: [shop.example.com, example.com]}', 'spec: {commonName: shop-pr-7.p.test, dnsNames: [shop-pr-7.p.test, example-pr-7.p.test]}'],
  [certificate, 'spec: {commonName: My CA, dnsNames: [db, db.shop-pr-7.svc, "*.db"]}', 'spec: {commonName: My CA, dnsNames: [db, db.shop-pr-7.svc, "*.db"]}'],
  ['Service', 'metadata: {annotations: {external-dns.alpha.kubernetes.io/hostname: "a.b.,c.d"}}', 'metadata: {annotations: {external-dns.alpha.kubernetes.io/hostname: "a-pr-7.p.test.,c-pr-7.p.test"}}'],
  ['Pod', '{metadata: {labels: {site: shop.example.com}}, spec: {containers: [{image: shop.example.com/web}]}}', '{metadata: {labels: {site: shop.example.com}}, spec: {containers: [{image: shop.example.com/web}]}}']
])('a %s with %s', (kind, before, after) => {
  const others = [shop, typed('Service', 'metadata: {name: db}'), typed(gateway, 'metadata: {name: own}')]
  expect(withDomain(typed(kind, before), ...others).manifests[0].object).toEqual(typed(kind, after))
})
