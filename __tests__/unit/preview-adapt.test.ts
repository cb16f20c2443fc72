import * as fc from 'fast-check'
import { defer, referencesIn } from '../../src/manifest/deferred.ts'
import { adaptations, adaptManifests } from '../../src/preview/rules/adapt/adapt.ts'
import * as addresses from '../../src/preview/rules/adapt/addresses.ts'
import * as leftOut from '../../src/preview/rules/adapt/left-out.ts'
import * as mesh from '../../src/preview/rules/adapt/mesh.ts'
import * as namespace from '../../src/preview/rules/adapt/namespace.ts'
import {
  moveSearchDomains,
  moveServiceNames,
  serviceNameRewriter
} from '../../src/preview/rules/adapt/service-names.ts'
import * as size from '../../src/preview/rules/adapt/size.ts'
import * as volumes from '../../src/preview/rules/adapt/volumes.ts'
import { adaptedBy, factsFor, typed } from '../support/previews.ts'

const rules = {
  ...addresses,
  ...leftOut,
  ...mesh,
  ...namespace,
  ...size,
  ...volumes,
  moveServiceNames,
  moveSearchDomains
}

const [deployment, set, claim] = ['Deployment.apps', 'StatefulSet.apps', 'PersistentVolumeClaim']
const [ingress, route] = ['Ingress.networking.k8s.io', 'HTTPRoute.gateway.networking.k8s.io']
const [binding, policy] = ['RoleBinding.rbac.authorization.k8s.io', 'NetworkPolicy.networking.k8s.io']
const budget = 'PodDisruptionBudget.policy'

const pod = (container, rest = '') => `spec: {template: {spec: {containers: [{name: app, ${container}}], ${rest}}}}`
const annotated = (text) => `metadata: {annotations: {${text}}}`
const mounting = (volume, mount = '') => pod(`volumeMounts: [{name: v, ${mount}}]`, `volumes: [{name: v, ${volume}}]`)

const others = [
  typed(deployment, 'metadata: {name: db, namespace: staging}'),
  typed('Service', 'metadata: {name: db, namespace: staging}'),
  typed('Service', 'metadata: {name: cache, namespace: shared}'),
  typed('Middleware.traefik.io', 'metadata: {name: auth}'),
  typed('ClusterRole.rbac.authorization.k8s.io', 'metadata: {name: reader}'),
  typed('Gateway.gateway.networking.k8s.io', 'metadata: {name: own}'),
  typed('PersistentVolume', 'spec: {storageClassName: manual}'),
  typed('ScaledObject.keda.sh', 'spec: {scaleTargetRef: {name: worker}}')
]

const same = Symbol('same')

// prettier-ignore
const table = [
  ['noClusterObjects', 'ClusterRole.rbac.authorization.k8s.io', '{}', undefined],
  ['noClusterObjects', 'Namespace', '{}', undefined],
  ['noClusterObjects', 'Role.rbac.authorization.k8s.io', '{}', same],
  ['noAutoscalers', 'HorizontalPodAutoscaler.autoscaling', '{}', undefined],
  ['noAutoscalers', 'ScaledObject.keda.sh', '{}', undefined],
  ['noAutoscalers', 'ScaledJob.keda.sh', '{}', undefined],
  ['noAlerts', 'PrometheusRule.monitoring.coreos.com', '{}', undefined],
  ['noAlerts', 'ServiceMonitor.monitoring.coreos.com', '{}', same],
  ['noOutsideEntries', 'TargetGroupBinding.elbv2.k8s.aws', '{}', undefined],
  ['noOutsideEntries', 'DNSEndpoint.externaldns.k8s.io', 'spec: {endpoints: [{dnsName: pr-7.example.com}]}', same],
  ['noOutsideEntries', 'TargetGroupBinding.elbv2.k8s.aws', '{metadata: {name: shop-pr-7}, spec: {targetGroupARN: production}}', undefined],
  ['noOutsideEntries', 'PushSecret.external-secrets.io', '{metadata: {name: shop-pr-7}, spec: {data: [{match: {remoteRef: {remoteKey: prod/db}}}]}}', undefined],
  ['noWaitForLeftOut', deployment, annotated('kube-release/depends-on: "ClusterRole/reader, Service/db"'), annotated('kube-release/depends-on: Service/db')],
  ['noWaitForLeftOut', deployment, annotated('kube-release/depends-on: "Service/db, Job/typo"'), same],

  ['moveObjects', 'Secret', 'metadata: {namespace: staging}', '{}'],
  ['moveObjects', 'Secret', 'metadata: {namespace: monitoring}', same],
  ['moveSubjects', binding, 'subjects: [{name: default, namespace: staging}, {name: a, namespace: ci}]', 'subjects: [{name: default, namespace: shop-pr-7}, {name: a, namespace: ci}]'],
  ['moveSubjects', binding, 'subjects: [{name: "system:serviceaccounts:staging"}, {name: "system:serviceaccount:staging:a"}]', 'subjects: [{name: "system:serviceaccounts:shop-pr-7"}, {name: "system:serviceaccount:shop-pr-7:a"}]'],
  ['moveSubjects', binding, 'subjects: [{name: "system:serviceaccounts:staging-2"}, {name: staging}]', same],
  ['moveNamespaceSelectors', policy, 'spec: {ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: staging}}}]}]}', 'spec: {ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop-pr-7}}}]}]}'],
  ['moveNamespaceSelectors', policy, 'spec: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, values: [staging, ci]}]}}', 'spec: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, values: [shop-pr-7, ci]}]}}'],
  ['moveNamespaceSelectors', 'ServiceMonitor.monitoring.coreos.com', 'spec: {namespaceSelector: {matchNames: [staging]}}', 'spec: {namespaceSelector: {matchNames: [shop-pr-7]}}'],
  ['moveNamespaceSelectors', policy, 'spec: {namespaceSelector: {matchLabels: {env: staging}}}', same],
  ['moveReferences', route, 'spec: {rules: [{backendRefs: [{name: db, namespace: staging}]}]}', 'spec: {rules: [{backendRefs: [{name: db, namespace: shop-pr-7}]}]}'],
  ['moveReferences', route, 'spec: {parentRefs: [{name: public, namespace: staging}, {kind: Gateway, name: db, namespace: staging}]}', same],
  ['moveReferences', ingress, annotated('a: "staging-auth@kubernetescrd,staging-limit@kubernetescrd", b: staging/db, c: Service/staging/db'), annotated('a: "shop-pr-7-auth@kubernetescrd,staging-limit@kubernetescrd", b: shop-pr-7/db, c: Service/shop-pr-7/db')],
  ['moveReferences', ingress, annotated('a: "https://example.com/staging/db", b: staging/other, kube-release/copied-from: staging/db'), same],
  ['keepGateways', route, 'spec: {parentRefs: [{name: public}]}', 'spec: {parentRefs: [{name: public, namespace: staging}]}'],
  ['keepGateways', route, 'spec: {parentRefs: [{name: own}, {name: a, namespace: infra}, {kind: Service, name: db}]}', same],
  ['keepGateways', 'VirtualService.networking.istio.io', 'spec: {gateways: [public, own, mesh, infra/a]}', 'spec: {gateways: [staging/public, own, mesh, infra/a]}'],
  ['moveSearchDomains', deployment, pod('', 'dnsConfig: {searches: [staging.svc.cluster.local, svc.cluster.local]}'), pod('', 'dnsConfig: {searches: [shop-pr-7.svc.cluster.local, svc.cluster.local]}')],
  ['moveServiceNames', deployment, pod('env: [{name: A, value: db.staging.svc}], args: ["--db=db.staging:5432"]'), pod('env: [{name: A, value: db.shop-pr-7.svc}], args: ["--db=db.shop-pr-7:5432"]')],
  ['moveServiceNames', 'Secret', `data: {name: ${btoa('pg://a:b@db.staging.svc/x')}}`, `data: {name: ${btoa('pg://a:b@db.shop-pr-7.svc/x')}}`],
  ['moveServiceNames', 'Secret', `data: {a: ${btoa('\xff db.staging.svc')}}`, same],
  ['moveServiceNames', deployment, pod('envFrom: [{configMapRef: {name: db.staging}}]'), same],

  ['privateMeshRoutes', 'VirtualService.networking.istio.io', 'spec: {hosts: [pay.shared.svc.cluster.local]}', 'spec: {hosts: [pay.shared.svc.cluster.local], exportTo: [.]}'],
  ['privateMeshRoutes', 'VirtualService.networking.istio.io', 'spec: {hosts: [db, db.shop-pr-7.svc.cluster.local]}', same],
  ['privateMeshRoutes', 'VirtualService.networking.istio.io', 'spec: {hosts: [a.b], gateways: [public]}', same],
  ['privateMeshSettings', 'ServiceEntry.networking.istio.io', 'spec: {hosts: [a.b], exportTo: ["*"]}', 'spec: {hosts: [a.b], exportTo: [.]}'],
  ['privateMeshSettings', 'DestinationRule.networking.istio.io', 'spec: {host: db}', same],

  ['oneReplica', deployment, 'spec: {replicas: 4}', 'spec: {replicas: 1}'],
  ['oneReplica', set, 'spec: {replicas: 3}', 'spec: {replicas: 1}'],
  ['oneReplica', 'Rollout.argoproj.io', 'spec: {replicas: 3, template: {spec: {containers: [{name: a}]}}}', 'spec: {replicas: 1, template: {spec: {containers: [{name: a}]}}}'],
  ['oneReplica', 'KafkaTopic.kafka.strimzi.io', 'spec: {replicas: 3}', same],
  ['oneReplica', deployment, 'spec: {replicas: 0}', same],
  ['oneReplica', deployment, '{metadata: {name: worker}, spec: {replicas: 0}}', '{metadata: {name: worker}, spec: {replicas: 1}}'],
  ['yieldingBudgets', budget, 'spec: {minAvailable: 2}', 'spec: {maxUnavailable: 1}'],
  ['yieldingBudgets', budget, 'spec: {maxUnavailable: 0%}', 'spec: {maxUnavailable: 1}'],
  ['yieldingBudgets', budget, 'spec: {maxUnavailable: 25%}', same],
  ['suspendedCronJobs', 'CronJob.batch', 'spec: {suspend: false}', 'spec: {suspend: true}'],
  ['suspendedCronJobs', 'Job.batch', 'spec: {}', same],
  ['defaultPriority', deployment, pod('', 'priorityClassName: critical'), pod('')],

  ['noLoadBalancers', 'Service', 'spec: {type: LoadBalancer, loadBalancerClass: a, loadBalancerSourceRanges: [], allocateLoadBalancerNodePorts: false, externalTrafficPolicy: Local, healthCheckNodePort: 1}', 'spec: {type: ClusterIP}'],
  ['noLoadBalancers', 'Service', 'spec: {type: NodePort, externalTrafficPolicy: Local}', same],
  ['noFixedNodePorts', 'Service', 'spec: {ports: [{port: 80, nodePort: 30080}]}', 'spec: {ports: [{port: 80}]}'],
  ['noFixedAddresses', 'Service', 'spec: {clusterIP: 10.96.0.7, clusterIPs: [10.96.0.7], externalIPs: [192.0.2.1], externalTrafficPolicy: Local, loadBalancerIP: 192.0.2.2}', 'spec: {}'],
  ['noFixedAddresses', 'Service', 'spec: {clusterIP: None, clusterIPs: [None], externalIPs: [], loadBalancerIP: ""}', same],
  ['noFixedAddresses', 'Gateway.gateway.networking.k8s.io', 'spec: {addresses: [{value: 192.0.2.1}]}', 'spec: {}'],
  ...[
    'kubernetes.io/ingress.global-static-ip-name', 'alb.ingress.kubernetes.io/load-balancer-name', 'metallb.io/loadBalancerIPs',
    'metallb.universe.tf/allow-shared-ip', 'service.beta.kubernetes.io/aws-load-balancer-eip-allocations', 'lbipam.cilium.io/ips',
    'service.beta.kubernetes.io/azure-dns-label-name', 'kubernetes.digitalocean.com/load-balancer-id', 'load-balancer.hetzner.cloud/name'
  ].map((name) => ['noFixedAddresses', 'Service', annotated(`${name}: shop`), annotated('')]),
  ['noFixedAddresses', 'Service', annotated(`cloud.google.com/neg: '{"exposed_ports":{"80":{"name":"shop"}}}'`), annotated('')],
  ['noFixedAddresses', 'Service', annotated(`cloud.google.com/neg: '{"ingress":true}', service.beta.kubernetes.io/aws-load-balancer-internal: "true"`), same],
  ['noFixedAddresses', ingress, annotated('alb.ingress.kubernetes.io/load-balancer-name: shop-pr-7'), same],
  ['noLoadBalancerGroups', ingress, annotated('alb.ingress.kubernetes.io/group.name: staging'), annotated('')],
  ['noFixedDnsNames', 'Service', annotated('external-dns.alpha.kubernetes.io/hostname: "pr-7.example.com, shop.example.com"'), annotated('')],
  ['noFixedDnsNames', ingress, annotated('nginx.ingress.kubernetes.io/server-alias: shop.example.com'), annotated('')],
  ['noFixedDnsNames', ingress, annotated('external-dns.alpha.kubernetes.io/hostname: pr-7.example.com, external-dns.alpha.kubernetes.io/target: lb.example.com'), same],
  ['noHostPorts', deployment, pod('ports: [{containerPort: 80, hostPort: 80, hostIP: 0.0.0.0}]', 'hostNetwork: true'), pod('ports: [{containerPort: 80}]')],
  ['noHostPorts', deployment, pod('ports: [{containerPort: 80, hostPort: 0}]', 'hostNetwork: false'), same],
  ['noReplication', 'Secret', annotated('replicator.v1.mittwald.de/replicate-to: production'), annotated('')],
  ['noReplication', 'Secret', annotated('replicator.v1.mittwald.de/replicate-from: infra/tls'), same],

  ['provisionedClaims', claim, 'spec: {storageClassName: manual}', 'spec: {}'],
  ['provisionedClaims', claim, 'spec: {storageClassName: "", volumeName: a}', 'spec: {volumeName: a}'],
  ['provisionedClaims', claim, 'spec: {storageClassName: fast}', same],
  ['provisionedClaims', claim, 'spec: {storageClassName: manual, volumeName: shop-pr-7}', same],
  ['newVolumes', claim, 'spec: {volumeName: staging-data}', 'spec: {}'],
  ['newVolumes', set, 'spec: {volumeClaimTemplates: [{spec: {accessModes: [], resources: {}, selector: {matchLabels: {a: b}}}}]}', 'spec: {volumeClaimTemplates: [{spec: {accessModes: [], resources: {}}}]}'],
  ['newVolumes', claim, 'spec: {volumeName: shop-pr-7}', same],
  ['nothingKept', claim, annotated('helm.sh/resource-policy: keep'), annotated('')],
  ['nothingKept', set, `spec: {volumeClaimTemplates: [{${annotated('helm.sh/resource-policy: keep')}}]}`, `spec: {volumeClaimTemplates: [{${annotated('')}}]}`],
  ['emptyVolumes', deployment, mounting('hostPath: {path: /data/shop}'), mounting('emptyDir: {}')],
  ['emptyVolumes', deployment, mounting('nfs: {server: 10.0.0.1, path: /uploads}'), mounting('emptyDir: {}')],
  ['emptyVolumes', deployment, mounting('csi: {driver: gcsfuse.csi.storage.gke.io}'), mounting('emptyDir: {}')],
  ['emptyVolumes', deployment, mounting('nfs: {server: a, path: /models}', 'readOnly: true'), same],
  ['emptyVolumes', deployment, mounting('hostPath: {path: /etc/localtime}'), same],
  ['emptyVolumes', deployment, mounting('hostPath: {path: /data/shop-pr-7}'), same],
  ['emptyVolumes', deployment, mounting('csi: {driver: secrets-store.csi.k8s.io}'), same]
]

test.each(table)('%s, on a %s with %s', (name, kind, before, after) => {
  const object = typed(kind, before)
  const result = adaptedBy(rules[name], object, others)
  expect(result).toEqual(after === same ? object : after && typed(kind, after))
  expect(object).toEqual(typed(kind, before))
})

test('every rule here is in use, and has a row', () => {
  const names = Object.keys(rules).filter((name) => rules[name].summary)
  expect(names.filter((name) => !adaptations.includes(rules[name]) || !table.some(([one]) => one === name))).toEqual([])
})

test.each(
  [
    ['db.staging.svc.cluster.local:5432', 'db.shop-pr-7.svc.cluster.local:5432'],
    ['db-0.db.staging.svc,db-1.db.staging.svc', 'db-0.db.shop-pr-7.svc,db-1.db.shop-pr-7.svc'],
    ['$(POD).db.staging', '$(POD).db.shop-pr-7'],
    ['http://db.staging/orders', 'http://db.shop-pr-7/orders'],
    ['dns:///db.staging.svc:50051', 'dns:///db.shop-pr-7.svc:50051'],
    ['user%40db.staging.svc', 'user%40db.shop-pr-7.svc'],
    ['rs0/db.staging:27017', 'rs0/db.shop-pr-7:27017'],
    ['${HOST:-db.staging.svc} ${HOST-db.staging}', '${HOST:-db.shop-pr-7.svc} ${HOST-db.shop-pr-7}'],
    ['mysql -hdb.staging.svc', 'mysql -hdb.shop-pr-7.svc'],
    ['"a\\ndb.staging.svc"', '"a\\ndb.shop-pr-7.svc"'],
    ['DB.STAGING.SVC', 'DB.shop-pr-7.SVC'],
    ['other.staging.svc'],
    ['my-db.staging.svc'],
    ['db.staging-2.svc'],
    ['cache.shared.svc'],
    ['db.staging.example.com'],
    ['config/db.staging.json'],
    ['/etc/app/db.staging']
  ].map(([text, after = text]) => [text, after])
)('the name in %s', (text, after) => {
  expect(serviceNameRewriter(factsFor(others))(text)).toBe(after)
})

test('a public host is not taken for a Service of a namespace that is named like its domain', () => {
  const objects = [typed('Service', 'metadata: {name: shop}'), typed(ingress, 'spec: {rules: [{host: shop.dev}]}')]
  const rewrite = serviceNameRewriter(factsFor(objects, { source: 'dev' }))
  expect(rewrite('https://shop.dev, shop.dev.svc')).toBe('https://shop.dev, shop.shop-pr-7.svc')
})

test('a reference to a field follows its object', () => {
  const target = { text: 'Service/staging/db', kind: 'Service', namespace: 'staging', name: 'db' }
  const object = { ...typed('ConfigMap'), data: { ip: defer({ type: 'ref', target, path: ['spec'] }) } }
  const [{ reference }] = referencesIn(adaptedBy(namespace.moveReferences, object, others))
  expect(reference.target.namespace).toBe('shop-pr-7')
})

test.each([
  [['Secret a', 'Secret'], 'a'],
  [['Secret a', 'Secret a', 'Deployment.apps b'], 'b'],
  [['Secret shop-pr-7', 'ClusterIssuer.cert-manager.io a'], undefined],
  [['Secret', 'Namespace'], 'web']
])('the namespace that %j were written for is %s', (list, expected) => {
  const objects = list
    .map((one) => one.split(' '))
    .map(([kind, name = '']) => typed(kind, `metadata: {namespace: "${name}"}`))
  expect(namespace.sourceNamespace(factsFor(objects))).toBe(expected)
})

test.each([
  ['spec: {}', 'db.production.svc', 'production'],
  ['spec: {}', 'db.production.svc db.staging.svc', undefined],
  ['spec: {}', 'cache.shared.svc db.example', undefined],
  ['spec: {type: ExternalName}', 'db.shared.svc', undefined]
])('with no namespace named, a Service db with %s and the text %s imply %s', (yaml, text, expected) => {
  const objects = [typed('Service', `{metadata: {name: db}, ${yaml}}`), typed('ConfigMap', `data: {a: ${text}}`)]
  expect(namespace.sourceNamespace(factsFor(objects))).toBe(expected)
})

test("a stray object's namespace is not taken for that of a route's Gateway", () => {
  const web = typed(route, 'spec: {parentRefs: [{name: public}]}')
  const objects = [typed(deployment), typed('ConfigMap', 'metadata: {namespace: staging}')]
  expect(adaptedBy(namespace.keepGateways, web, objects)).toBe(web)
})

const adaptAll = (objects) =>
  adaptManifests(
    objects.map((object) => ({ object, origin: { file: 'a' } })),
    factsFor([], { domain: 'p.test' }),
    true
  )

test('the report has one line for each kind of change', () => {
  const inStaging = (name) => typed(deployment, `{metadata: {name: ${name}, namespace: staging}, spec: {replicas: 2}}`)
  const { changes, leftOut: gone } = adaptAll([
    inStaging('a'),
    inStaging('b'),
    typed('Namespace'),
    typed(ingress, 'spec: {rules: [{host: a.b}]}')
  ])
  expect(changes).toEqual([
    'Cluster-wide objects are left out: Namespace/web.',
    "Hosts are the preview's own: a.b → a-pr-7.p.test, in Ingress/web.",
    "Moved to the preview's namespace: 2 objects of staging.",
    'Workloads have one replica: Deployment/a, Deployment/b.'
  ])
  expect(gone).toHaveLength(1)
})

test('no rule throws on a field of the wrong type, which is for the checks that follow to name', async () => {
  const samples = [
    ...table.map(([, kind, yaml]) => typed(kind, yaml)),
    typed(ingress, 'spec: {tls: [{hosts: [a.b]}], rules: [{host: a.b}], defaultBackend: {}}')
  ]
  const pathsOf = (value, path = []) =>
    typeof value === 'object' && value
      ? Object.entries(value).flatMap(([key, item]) => [[...path, key], ...pathsOf(item, [...path, key])])
      : []
  const wrong = fc.constantFrom(null, 7, 'text', true, [], [null], {})
  const property = fc.property(fc.constantFrom(...samples), fc.nat(), wrong, (sample, choice, value) => {
    const object = structuredClone(sample)
    // The reader has checked these.
    const paths = pathsOf(object).filter((path) => !/^(apiVersion|kind|metadata(,name)?)$/.test(path.join()))
    const path = paths[choice % paths.length] ?? ['spec']
    path.slice(0, -1).reduce((holder, key) => holder[key], object)[path.at(-1)] = value
    const { manifests, leftOut: gone } = adaptAll([object, ...others])
    expect(manifests.length + gone.length).toBe(others.length + 1)
  })
  await fc.assert(property, { seed: 7, numRuns: 600 })
})
