import { refusalOfEscapes } from '../../src/preview/rules/escapes.ts'
import { outsideServices } from '../../src/preview/rules/outside-services.ts'
import { factsFor, typed } from '../support/previews.ts'

const ingress = 'Ingress.networking.k8s.io'
const origin = { file: 'k8s.yaml', line: 3 }

function refusalOf(objects, { isAdapted = false, domain } = {}) {
  const resources = objects.map((object) => {
    const { kind, metadata } = object
    const id = { ...object, namespace: kind === 'ClusterRole' ? '' : (metadata.namespace ?? 'shop-pr-7') }
    return { object, origin, id, declaredName: metadata.name, directives: { mode: 'owned' } }
  })
  return refusalOfEscapes(resources, factsFor(objects, { domain }), isAdapted)
}

const issued = 'metadata: {annotations: {cert-manager.io/issuer: a}}'

// prettier-ignore
test.each([
  ['Secret', 'metadata: {namespace: staging}', /is in namespace staging.*Set preview-adapt: true/],
  ['ClusterRole', '{}', /belongs to the whole cluster.*Set preview-adapt: true/],
  [ingress, 'spec: {rules: [{host: a.b}]}', /serves a.b\/ for every pull request.*Set preview-domain/],
  [ingress, `{${issued}, spec: {rules: [{host: pr-7.b}], tls: [{hosts: [a.b]}]}}`, /asks for a certificate for a.b\. Set preview-domain/],
  [ingress, `{${issued}, spec: {rules: [{host: pr-7.b}], tls: [{hosts: ["*.b"]}]}}`, undefined],
  [ingress, 'spec: {rules: [{host: pr-7.b}], tls: [{hosts: [a.b]}]}', undefined],
  ['Certificate.cert-manager.io', 'spec: {dnsNames: [a.b]}', /asks for a certificate for a.b/],
  ['Certificate.cert-manager.io', 'spec: {dnsNames: [db.shop-pr-7.svc, localhost]}', undefined],
  ['Service', 'spec: {externalIPs: [192.0.2.1]}', /asks for a fixed address/],
  ['Service', 'metadata: {annotations: {external-dns.alpha.kubernetes.io/hostname: a.b}}', /asks for a fixed DNS name/],
  ['Service', 'spec: {type: LoadBalancer, ports: [{nodePort: 30007}]}', undefined],
  ['Service', 'spec: {externalTrafficPolicy: Cluster}', undefined],
  ['Pod', 'spec: {containers: [{name: a, ports: [{hostPort: 80}]}]}', /listens on the node's own ports/],
  ['PersistentVolumeClaim', 'spec: {volumeName: data}', /binds a volume that exists/],
  ['TargetGroupBinding.elbv2.k8s.aws', '{}', /writes to a target group/],
  ['SQLInstance.sql.cnrm.cloud.google.com', '{}', /manages something outside.*\$patch: delete/],
  ['StorageBucket.storage.cnrm.cloud.google.com', 'spec: {cors: [{origin: ["https://shop-pr-7.p.test"]}]}', /manages something outside/],
  ['DBInstance.rds.services.k8s.aws', '{metadata: {name: shop-pr-7}, spec: {dbInstanceIdentifier: staging}}', /manages something outside/],
  ['Application.argoproj.io', '{metadata: {name: shop-pr-7}, spec: {destination: {namespace: staging}}}', /manages something outside/],
  ['Bucket.s3.services.k8s.aws', 'spec: {name: shop-pr-7}', undefined],
  ['HelmRelease.helm.toolkit.fluxcd.io', 'spec: {targetNamespace: staging}', /manages something outside/],
  ['HelmRelease.helm.toolkit.fluxcd.io', 'spec: {}', undefined]
])('a %s with %s', (kind, yaml, message) => {
  const messages = refusalOf([typed(kind, yaml)]).map((problem) => problem.message)
  expect(messages).toEqual(message ? [expect.stringMatching(message)] : [])
})

test.each([
  ['[]', 0],
  ['[a.b]', 1]
])("a route to the preview's own Gateway with the hosts %s has %d errors", (hosts, errors) => {
  const route = typed('HTTPRoute.gateway.networking.k8s.io', `spec: {parentRefs: [{name: web}], hostnames: ${hosts}}`)
  expect(refusalOf([route, typed('Gateway.gateway.networking.k8s.io')])).toHaveLength(errors)
})

test('a whole overlay is one error, which names each input that is not set yet', () => {
  const inStaging = Array.from({ length: 30 }, () => typed('Secret', 'metadata: {namespace: staging}'))
  const overlay = [...inStaging, typed(ingress, 'spec: {rules: [{host: a.b}]}')]
  expect(refusalOf(overlay)).toEqual([
    {
      place: origin,
      message: expect.stringMatching(/staging, like 29 more objects\..*Set preview-adapt.*Set preview-domain/)
    }
  ])
  expect(refusalOf(overlay, { isAdapted: true, domain: 'p.test' })[0].message).toMatch(/^(?!.*Set preview).*in patches/)
})

// prettier-ignore
test.each([
  ['ConfigMap', 'data: {a: "pg://db.production.svc.cluster.local:5432"}', 'db.production.svc, in ConfigMap/web'],
  ['ConfigMap', 'data: {a: "db.staging:5432"}', 'db.staging.svc, in ConfigMap/web'],
  ['ConfigMap', 'data: {a: "redis.cache:6379"}', 'redis.cache.svc'],
  ['ConfigMap', 'data: {a: "{{ .Name }}.staging.svc"}', 'uses the namespace staging'],
  ['Pod', 'spec: {containers: [{env: [{name: NS, value: staging}]}]}', 'uses the namespace staging'],
  ['Pod', 'spec: {containers: [{args: [-n, staging]}]}', 'uses the namespace staging'],
  ['Pod', 'spec: {containers: [{args: [kubectl -n staging delete pods]}]}', 'uses the namespace staging'],
  ['Pod', 'spec: {containers: [{args: [staging], env: [{name: NODE_ENV, value: staging}]}]}', undefined],
  ['Endpoints', '{}', 'endpoints with fixed addresses'],
  ['Service', 'spec: {externalName: db.production.svc.cluster.local}', 'db.production.svc, in Service/web'],
  ['HTTPRoute.gateway.networking.k8s.io', 'spec: {rules: [{backendRefs: [{name: api, namespace: b}]}]}', 'api.b.svc, in HTTPRoute/web'],
  ['Secret', 'stringData: {URL: db.production.svc}', 'hidden in stringData.URL, in Secret/web'],
  ['ConfigMap', '{metadata: {annotations: {kube-release/decrypted: data.a}}, data: {a: db.production.svc}}', 'hidden in data.a,'],
  ['ConfigMap', 'data: {a: "db.shop-pr-7.svc example.com index.html https://kubernetes.default.svc db.staging.example.com"}', undefined]
])('a Service of another namespace in a %s with %s', (kind, yaml, text) => {
  const problems = outsideServices([{ object: typed(kind, yaml), origin }], { own: 'shop-pr-7', source: 'staging', others: new Set(['cache']) })
  expect(problems.map(({ message }) => message)).toEqual(text ? [expect.stringContaining(text)] : [])
})
