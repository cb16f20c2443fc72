import * as fc from 'fast-check'
import { defer } from '../../src/manifest/deferred.ts'
import type { Fields, KubeObject } from '../../src/model/object.ts'
import { withKnownLinks } from '../../src/wiring/rules/release-change.ts'
import { judgeWiring } from '../../src/wiring/rules/broken-links.ts'
import { deployment, job, object, service, statefulSet } from '../support/objects.ts'
import { release, resourcesOf } from '../support/resources.ts'

const ports = (name = 'http', containerPort = 8080): Fields => ({ container: { ports: [{ name, containerPort }] } })
const web = deployment('web', ports())
const front = (spec: Fields = {}, notes: Fields = {}): KubeObject =>
  service('web', { ports: [{ name: 'http', port: 80, targetPort: 'http' }], ...spec }, notes)
const typo = front({ selector: { app: 'wbe' } })
const exempt = { wait: 'false' }

function ingress(backends: Record<string, [string, number | string]>, name = 'web', notes: Fields = {}): KubeObject {
  const paths = Object.entries(backends).map(([path, [target, port]]) => ({
    path,
    backend: { service: { name: target, port: typeof port === 'number' ? { number: port } : { name: port } } }
  }))
  return object(
    'networking.k8s.io/v1',
    'Ingress',
    name,
    { spec: { rules: [{ host: 'shop', http: { paths } }] } },
    notes
  )
}

const route = (...backendRefs: Fields[]): KubeObject =>
  object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { spec: { rules: [{ backendRefs }] } })

const pod = (
  labels: Fields,
  owner?: string,
  containers = [{ name: 'app', ...(ports().container as Fields) }]
): KubeObject =>
  object('v1', 'Pod', 'one', {
    metadata: {
      labels: { ...labels, 'pod-template-hash': 'x' },
      ownerReferences: owner && [{ name: `${owner}-x`, uid: '?' }]
    },
    spec: { containers }
  })

const database = object('db.example.com/v1', 'Postgres', 'orders', { spec: {} })
const door = ingress({ '/': ['web', 80] })
const toWeb = { name: 'web', port: 80 }

/** `outside` is undefined for an account that may list nothing. */
function verdictsOf(before: KubeObject[], after: KubeObject[], outside: KubeObject[] | undefined): string[] {
  const [old, next] = [resourcesOf(before), resourcesOf(after)]
  const objects = next.map((resource) =>
    withKnownLinks({ resource, before: old.find(({ key }) => key === resource.key)?.object })
  )
  const deleted = old.filter(({ key }) => !next.some((one) => one.key === key)).map((one) => one.object)
  const others = resourcesOf(outside ?? []).map((one) => one.object)
  const listed = (kind: string): Map<string, KubeObject[]> =>
    new Map(outside ? [['ns', others.filter((one) => one.kind === kind)]] : [])
  const around = {
    services: listed('Service'),
    pods: listed('Pod'),
    routes: others.filter(({ kind }) => /Ingress|Route/.test(kind))
  }
  return judgeWiring(release, { objects, deleted }, around).map(
    ({ isBroken, problem }) => `${isBroken ? 'broken' : 'warning'}: ${problem.message}`
  )
}

type Case = [name: string, before: KubeObject[], after: KubeObject[], expected: RegExp[], outside?: KubeObject[]]

const later = defer({ type: 'missing-secret', name: 'A' })
const primary = front({ selector: { app: 'web', role: 'primary' } })
const withProxy = front({ ports: [{ port: 80, targetPort: 'proxy' }] })

const cases: Case[] = [
  [
    'a route whose only path moves and breaks',
    [web, front(), door],
    [web, front(), ingress({ '/shop': ['wbe', 80] })],
    [/^broken/]
  ],
  [
    'a selector typo',
    [web, front(), door],
    [web, typo, door],
    [/^broken: Service\/web selects app=wbe, .* labels app=web/]
  ],
  [
    'old pods that still match',
    [web, front()],
    [deployment('www', ports()), front()],
    [/^broken: .*Deployment\/web, which .* pruned/],
    [pod({ app: 'web' }, 'web')]
  ],
  ['a Job with the same labels', [web, front()], [job('web'), front()], [/^broken: Service\/web selects/]],
  [
    'a renamed container port',
    [web, front()],
    [deployment('web', ports('www')), front()],
    [/^broken: Service\/web sends port 80 to the targetPort "http", .*they have www/]
  ],
  [
    'a port of another protocol',
    [web, front()],
    [web, front({ ports: [{ port: 80, targetPort: 'http', protocol: 'UDP' }] })],
    [/^broken/]
  ],
  [
    'a new port that never worked',
    [web, front()],
    [
      web,
      front({
        ports: [
          { port: 80, targetPort: 'http' },
          { port: 81, targetPort: 'admin' }
        ]
      })
    ],
    [/^warning: .*"admin"/]
  ],
  [
    'a port number that is no longer declared',
    [web, front()],
    [web, front({ ports: [{ port: 80, targetPort: 8081 }] })],
    [/^warning: .*port 8081/]
  ],
  [
    'a backend that does not exist',
    [web, front(), door],
    [web, front(), ingress({ '/': ['wbe', 80] })],
    [/^broken: Ingress\/web .*Service\/wbe, which does not exist/]
  ],
  [
    'a renamed route with a wrong port name',
    [web, front(), door],
    [web, front(), ingress({ '/': ['web', 'www'] }, 'new')],
    [/^broken: Ingress\/new .*no port www/]
  ],
  [
    'a Service that drops its port',
    [web, front(), route(toWeb)],
    [web, front({ ports: [{ port: 81, targetPort: 'http' }] }), route(toWeb)],
    [/^broken: HTTPRoute\/web .*no port 80/]
  ],
  ['a pruned backend', [web, front(), door], [web, door], [/^broken: Ingress\/web .*would be pruned/]],
  [
    'a pruned backend of two routes',
    [web, front(), door, route(toWeb)],
    [web, door, route(toWeb)],
    [/^broken: Ingress\/web .* would be pruned/, /^broken: HTTPRoute\/web .* would be pruned/]
  ],
  [
    'a second backend that takes a share',
    [web, front(), route(toWeb)],
    [web, front(), route(toWeb, { name: 'next', port: 80 })],
    [/^broken: .*Service\/next/]
  ],
  [
    'a route moved to a Service without pods',
    [web, front(), door],
    [web, service('next'), ingress({ '/': ['next', 80] })],
    [/^warning: Service\/next/, /^broken: Ingress\/web .*matches no pod/]
  ],
  [
    "someone else's Ingress",
    [web, front()],
    [web],
    [/^broken: Ingress\/web, which is not part of this release/],
    [door]
  ],
  ["someone else's Service", [web], [deployment('www')], [/^broken: Service\/web, which is not part/], [front()]],
  ["a typo for someone else's pods", [front()], [typo], [/^broken/], [pod({ app: 'web' })]],
  ['a typo beside an unrelated custom resource', [web, front()], [web, typo, database], [/^broken/]],
  ['a first install with a typo', [], [web, typo, door], [/^warning: Service\/web/]],
  [
    'a new path with no backend',
    [web, front(), door],
    [web, front(), ingress({ '/': ['web', 80], '/api': ['api', 80] })],
    [/^warning: .*Service\/api/]
  ],
  [
    'pods that an operator makes later',
    [web, front()],
    [database, front({ selector: { cluster: 'orders' } })],
    [/^warning: .*operator of Postgres\/orders/]
  ],
  [
    'a Service that an operator makes later',
    [web, front(), door],
    [database, ingress({ '/': ['orders-rw', 80] })],
    [/^warning: .*operator/]
  ],
  ['a sound install', [], [web, front(), door, route(toWeb)], []],
  ['an old fault that is left alone', [web, typo], [deployment('web', ports('www')), typo], []],
  [
    'scaling to zero',
    [web, front(), door],
    [deployment('web', { ...ports(), spec: { replicas: 0 } }), front(), door],
    []
  ],
  ['removing an app whole', [web, front(), door], [database], []],
  [
    'renaming everything together',
    [web, front(), door],
    [deployment('www'), service('www'), ingress({ '/': ['www', 80] })],
    []
  ],
  ['an exempt Service', [web, front(), door], [web, front({ selector: { app: 'wbe' } }, exempt), door], []],
  ['an exempt Ingress', [web, front(), door], [web, ingress({ '/': ['web', 80] }, 'web', exempt)], []],
  ['no selector', [web, front(), door], [front({ selector: undefined }), door], []],
  ['ExternalName', [web, front(), door], [front({ type: 'ExternalName', ports: [] }), door], []],
  [
    "a controller's own backends",
    [web, front(), door],
    [ingress({ '/': ['redirect', 'use-annotation'], '/a': ['api@internal', 80] })],
    []
  ],
  [
    'other kinds of backend, and no weight',
    [web, front(), route(toWeb)],
    [route({ group: 'x.io', kind: 'Bucket', name: 'a' }, { ...toWeb, weight: 0 })],
    []
  ],
  [
    "a move to someone else's pods",
    [web, front()],
    [front({ selector: { app: 'other' } })],
    [],
    [pod({ app: 'other' })]
  ],
  [
    "a move to someone else's Service",
    [web, front(), door],
    [ingress({ '/': ['other', 80] })],
    [],
    [service('other'), pod({ app: 'other' })]
  ],
  [
    'a label that pods get as they run',
    [web, front()],
    [web, primary],
    [],
    [pod({ app: 'web', role: 'primary' }, 'web')]
  ],
  [
    "an injected sidecar's port",
    [web, front()],
    [web, withProxy],
    [],
    [pod({ app: 'web' }, 'web', [{ name: 'mesh', ...(ports('proxy').container as Fields) }])]
  ],
  [
    'one pod of a StatefulSet',
    [],
    [statefulSet('db'), service('db', { selector: { 'statefulset.kubernetes.io/pod-name': 'db-0' } })],
    []
  ],
  ['a selector that is known only later', [web, front(), door], [web, front({ selector: { app: later } }), door], []],
  [
    'a typo beside a value that is known only later',
    [web, front()],
    [deployment('web', { ...ports(), run: later }), typo],
    [/^broken/]
  ]
]

test.each(cases.map(([name, before, after, expected, outside = []]) => ({ name, before, after, expected, outside })))(
  '$name',
  ({ before, after, expected, outside }) => {
    expect(verdictsOf(before, after, outside)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)))
  }
)

test('an account that may list nothing is refused only what is certain', () => {
  expect(verdictsOf([web, front()], [web, typo], undefined)).toEqual([
    expect.stringMatching(/^warning: .*may not list pods/)
  ])
  expect(verdictsOf([web, front(), door], [web, door], undefined)).toEqual([expect.stringMatching(/^broken: .*pruned/)])
})

test('neither an install nor an unchanged deploy is ever refused', async () => {
  const name = fc.constantFrom('a', 'b')
  const anyObject = fc.oneof(
    fc.tuple(name, name).map(([own, port]) => deployment(own, ports(port))),
    fc
      .tuple(name, name, name)
      .map(([own, app, targetPort]) => service(own, { selector: { app }, ports: [{ port: 80, targetPort }] })),
    fc.tuple(name, name, fc.constantFrom(80, 81)).map(([own, target, port]) => ingress({ '/': [target, port] }, own))
  )
  const anyRelease = fc.uniqueArray(anyObject, { selector: ({ kind, metadata }) => kind + metadata.name })
  await fc.assert(
    fc.asyncProperty(anyRelease, async (objects) => {
      expect(verdictsOf(objects, objects, [])).toEqual([])
      expect(verdictsOf([], objects, []).filter((text) => text.startsWith('broken'))).toEqual([])
    }),
    { seed: 1, numRuns: 200 }
  )
})
