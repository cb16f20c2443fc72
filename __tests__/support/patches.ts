import { readManifests } from '../../src/manifest/documents.ts'
import { applyPatches } from '../../src/manifest/patches/apply.ts'
import { patchEntriesIn, readPatches } from '../../src/manifest/patches/patch.ts'
import { newReading, readYaml } from '../../src/manifest/yaml.ts'
import { collect, formatPlace } from '../../src/model/problem.ts'

/** What the tests of patches change. */
export const objects = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: front}, annotations: {a/b: "1"}, finalizers: [x/one, x/two]}
spec:
  replicas: 1
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  template:
    spec:
      tolerations: [{key: a}]
      volumes: [{name: data, emptyDir: {}}]
      containers:
        - name: app
          image: app:1
          args: [a, b]
          env: [{name: A, value: "1"}, {name: B, value: "2"}]
          ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}, {containerPort: 80}]
          volumeMounts: [{name: data, mountPath: /a}]
        - {name: proxy, image: proxy:1}
---
apiVersion: v1
kind: Service
metadata: {name: web, labels: {tier: back}}
spec: {ports: [{port: 80, name: http}, {port: 443, name: https}]}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: web-2, namespace: other}
spec: {size: 1, containers: [{name: a, image: a}, {name: b}]}
`

const variables = { vars: new Map(), secrets: new Map(), release: { name: 'shop', namespace: 'default' } }

export function patchedByUs(text, manifests = objects) {
  const problems = []
  const reading = newReading()
  const patches = collect(problems, () =>
    readYaml(text, 'p.yaml')
      .flatMap((document) => patchEntriesIn(document, reading))
      .flatMap((entry) => readPatches(entry, variables))
  )
  const given = readManifests({ file: 'all.yaml', text: manifests, kind: 'named' }, reading)
  const result = applyPatches(given, patches ?? [], variables, problems).map(({ object }) => object)
  return { result, problems: problems.map(({ place, message }) => `${formatPlace(place)} ${message}`) }
}
