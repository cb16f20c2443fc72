import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readManifests } from '../../../src/manifest/documents.ts'
import { applyPatches } from '../../../src/manifest/patches/apply.ts'
import { patchEntriesIn, readPatches } from '../../../src/manifest/patches/patch.ts'
import { newReading, readYaml } from '../../../src/manifest/yaml.ts'
import { collect, formatPlace } from '../../../src/model/problem.ts'
import { chartFiles } from '../../support/charts.ts'
import { kubectl, sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, idle, secret } from '../../support/objects.ts'
import { root, scratchFolder, writeFiles } from '../../support/processes.ts'

const objects = `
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

function patchedByUs(text) {
  const problems = []
  const reading = newReading()
  const patches = collect(problems, () =>
    readYaml(text, 'p.yaml')
      .flatMap((document) => patchEntriesIn(document, reading))
      .flatMap((entry) => readPatches(entry, variables))
  )
  const given = readManifests({ file: 'all.yaml', text: objects, kind: 'named' }, reading)
  const result = applyPatches(given, patches ?? [], variables, problems).map(({ object }) => object)
  return { result, problems: problems.map(({ place, message }) => `${formatPlace(place)} ${message}`) }
}

const web = (fields) => ({ patch: `{apiVersion: apps/v1, kind: Deployment, ${fields}}` })
const spec = (fields) => web(`metadata: {name: web}, spec: {${fields}}`)
const pod = (fields) => spec(`template: {spec: {${fields}}}`)
const app = (fields) => pod(`containers: [{name: app, ${fields}}]`)
const operations = (list) => ({ target: { kind: 'Deployment' }, patch: `- ${list.join('\n- ')}` })
const marking = (target) => ({ target, patch: '{kind: Any, metadata: {name: any, annotations: {seen: "yes"}}}' })

test.concurrent.each([
  ['a value, and a null', spec('replicas: 3, paused: null, strategy: {rollingUpdate: null}')],
  ['a new container', pod('containers: [{name: log, image: log}]')],
  ['the second container', pod('containers: [{name: proxy, image: "proxy:2"}]')],
  ['variables', app('env: [{name: C, value: "3"}, {name: B, value: null, valueFrom: {fieldRef: {fieldPath: x}}}]')],
  ['lists without a key', pod('tolerations: [{key: b}], containers: [{name: app, args: [c]}]')],
  [
    'mounts and volumes',
    pod('volumes: [{name: b}], containers: [{name: app, volumeMounts: [{name: b, mountPath: /a}]}]')
  ],
  ['a port of one protocol', app('ports: [{containerPort: 53, protocol: TCP, name: dns}]')],
  ['finalizers', web('metadata: {name: web, finalizers: [x/three, x/two]}')],
  ['deleting an item', pod('containers: [{name: proxy, $patch: delete}]')],
  ['deleting the last item', pod('volumes: [{name: data, $patch: delete}]')],
  ['deleting an item that is not there', app('env: [{name: Z, $patch: delete}]')],
  ['deleting a mapping', spec('strategy: {$patch: delete}')],
  ['deleting a list', app('env: [{$patch: delete}]')],
  ['deleting an object', web('metadata: {name: web}, $patch: delete')],
  ['replacing a mapping', spec('strategy: {$patch: replace, type: Recreate}')],
  ['replacing a list', app('env: [{name: Z, value: z}, {$patch: replace}]')],
  [
    "a Service's ports",
    { patch: '{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, nodePort: 1}]}}' }
  ],
  [
    "a custom resource's list",
    { target: { kind: 'Widget' }, patch: '{kind: W, metadata: {name: w}, spec: {containers: [{name: b, image: b}]}}' }
  ],
  [
    'a new name',
    { target: { kind: 'Service' }, options: { allowNameChange: true }, patch: '{kind: Service, metadata: {name: www}}' }
  ],
  [
    'every kind of operation',
    operations([
      '{op: test, path: /spec/replicas, value: 1}',
      '{op: replace, path: /spec/replicas, value: 2}',
      '{op: add, path: /spec/template/spec/containers/0/args/-, value: c}',
      '{op: add, path: /spec/template/spec/containers/0/args/0, value: z}',
      '{op: remove, path: /spec/template/spec/containers/1}',
      '{op: copy, from: /metadata/labels, path: /spec/selector}',
      '{op: move, from: /metadata/annotations/a~1b, path: /metadata/annotations/c}'
    ])
  ],
  ['replacing a key that is not there', operations(['{op: replace, path: /spec/paused, value: true}'])],
  ['a whole name', marking({ name: 'web' })],
  ['a pattern', marking({ name: 'web.*', kind: 'Widget|Service' })],
  ['a group and version', marking({ group: 'apps', version: 'v1' })],
  ['a namespace', marking({ namespace: 'default' })],
  ['labels', marking({ labelSelector: 'tier in (front, back),tier!=back' })],
  ['a missing label', marking({ labelSelector: '!tier' })],
  ['annotations', marking({ annotationSelector: 'a/b=1' })]
])('kubectl kustomize agrees on %s', async (_name, entry) => {
  const folder = scratchFolder()
  const kustomization = { resources: ['all.yaml'], sortOptions: { order: 'fifo' }, patches: [entry] }
  writeFiles(folder, { 'all.yaml': objects, 'kustomization.yaml': toYaml(kustomization) })
  const theirs = readYaml(await kubectl(['kustomize', folder]), 'out').map(({ value }) => value)
  expect(patchedByUs(toYaml(entry))).toEqual({ result: theirs, problems: [] })
})

test.each([
  [
    'kind: Deployment\nmetadata: {name: wob}',
    'p.yaml:1 The patch for Deployment/wob matches no object. The release has apps/v1 Deployment/web.'
  ],
  ['- {op: remove, path: /spec}', 'p.yaml:1 A JSON patch does not say what it is for.'],
  ['target: {kinds: Service}\npatch: "[]"', 'p.yaml:1 A target has no kinds. Did you mean kind?'],
  ['target: {name: "*"}\npatch: "[]"', 'p.yaml:1 target.name is a regular expression'],
  ['target: {}\npach: x', 'p.yaml:2 A patch has no pach. Did you mean patch?'],
  [
    'target: {kind: Service}\npatch: |\n  - {op: remove, path: /spec}\n  - {op: remove, path: /spec}',
    'p.yaml:4 Service/web: remove /spec failed'
  ],
  ['target: {kind: Service}\npatch:\n- {op: add, path: /kind/a, value: 1}', 'p.yaml:3 Service/web: add /kind/a failed'],
  ['target: {kind: Service}\npatch:\n- {op: add, path: spec, value: 1}', 'p.yaml:3 path must start with /'],
  ['target: {kind: Service}\npatch: [{op: remove, path: /metadata}]', 'Service/web: The patch leaves it without'],
  ['kind: Service\nmetadata: {name: web}\nspec: {ports: [{name: http}]}', 'An item of spec.ports has no port'],
  ['kind: Service\nmetadata: {name: web}\nspec: {$patch: drop}', '$patch must be merge, replace or delete.']
])('refuses %j', (text, message) => {
  expect(patchedByUs(text).problems).toEqual([expect.stringContaining(message)])
})

test.concurrent(
  "patches change a chart's objects and plain ones, with references, and no secret leaves a Secret",
  async () => {
    const box = await sandbox()
    const add = (kind, path, value) => ({ target: { kind }, patch: [{ op: 'add', path, value }] })
    box.write({
      ...chartFiles({
        'templates/all.yaml': toYaml([idle('web'), secret('login', { theirs: '${vars.NOT_OURS}' }), configMap('ad')])
      }),
      'p/web.yaml': toYaml([
        { kind: 'Deployment', metadata: { name: '${vars.APP}' }, spec: { minReadySeconds: '${int:vars.SECONDS}' } },
        { kind: 'ConfigMap', metadata: { name: 'ad' }, $patch: 'delete' }
      ]),
      'p/more.yaml': toYaml({
        patches: [
          add('Secret', '/stringData/token', '${secrets.TOKEN}'),
          { target: { name: 'plain' }, path: 'uid.yaml' }
        ]
      }),
      'p/uid.yaml': '- {op: add, path: /data/uid, value: "${ref:Deployment/web:metadata.uid}"}',
      'leak.yaml': toYaml(add('ConfigMap', '/data/token', '${secrets.TOKEN}'))
    })
    const inputs = {
      chart: 'chart',
      patches: ['p/web.yaml', 'p/more.yaml'],
      vars: ['APP=web', 'SECONDS=7'],
      secrets: 'TOKEN=hunter22'
    }
    const refused = await box.fail(configMap('plain'), { ...inputs, patches: 'leak.yaml' })
    expect([refused.log, await box.records()]).toEqual([
      expect.stringMatching(/file=leak.yaml.*may only go into a Secret/),
      []
    ])
    await box.deploy(configMap('plain'), inputs)
    const { spec, metadata } = await box.get('deployment', 'web')
    expect([
      spec.minReadySeconds,
      await box.names('configmap'),
      (await box.get('configmap', 'plain')).data.uid
    ]).toEqual([7, ['plain'], metadata.uid])
    expect((await box.get('secret', 'login')).data).toEqual({
      theirs: btoa('${vars.NOT_OURS}'),
      token: btoa('hunter22')
    })
    await box.expect('unchanged', configMap('plain'), inputs)
  }
)

test.concurrent("the manual's patches apply", async () => {
  const box = await sandbox()
  const samples = [...readFileSync(join(root, 'docs/patches.md'), 'utf8').matchAll(/^```yaml patch\n([^]*?)^```/gm)]
  box.write({ 'patches.yaml': samples.map(([, sample]) => sample).join('---\n') })
  const podinfo = idle('podinfo', { container: { name: 'podinfo' } })
  podinfo.metadata.labels = { 'app.kubernetes.io/name': 'podinfo' }
  await box.deploy(podinfo, { patches: 'patches.yaml' })
  expect((await box.get('deployment', 'podinfo')).spec.template.spec).toMatchObject({
    priorityClassName: 'important',
    containers: [{ env: [{ name: 'REGION', value: 'eu' }] }]
  })
})
