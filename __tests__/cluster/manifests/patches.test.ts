import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readYaml } from '../../../src/manifest/yaml.ts'
import { chartFiles, packedChart } from '../../support/charts.ts'
import { kubectl, sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, idle, secret } from '../../support/objects.ts'
import { objects, patchedByUs } from '../../support/patches.ts'
import { root, scratchFolder, writeFiles } from '../../support/processes.ts'

const web = (fields) => ({ patch: `{apiVersion: apps/v1, kind: Deployment, ${fields}}` })
const spec = (fields) => web(`metadata: {name: web}, spec: {${fields}}`)
const pod = (fields) => spec(`template: {spec: {${fields}}}`)
const app = (fields) => pod(`containers: [{name: app, ${fields}}]`)
const operations = (list) => ({ target: { kind: 'Deployment' }, patch: `- ${list.join('\n- ')}` })
const marking = (target) => ({ target, patch: '{kind: Any, metadata: {name: any, annotations: {seen: "yes"}}}' })

const cases = [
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
]

describe('kubectl kustomize', () => {
  let all

  // One run for all cases: each has a folder, and a suffix that tells its objects from the others'.
  beforeAll(async () => {
    const folder = scratchFolder()
    for (const [index, [, entry]] of cases.entries()) {
      const kustomization = { resources: ['all.yaml'], patches: [entry], nameSuffix: `--${index}` }
      writeFiles(join(folder, `case-${index}`), { 'all.yaml': objects, 'kustomization.yaml': toYaml(kustomization) })
    }
    const resources = cases.map((_case, index) => `case-${index}`)
    writeFiles(folder, { 'kustomization.yaml': toYaml({ resources, sortOptions: { order: 'fifo' } }) })
    all = readYaml(await kubectl(['kustomize', folder]), 'out').map(({ value }) => value)
  })

  test.each(cases.map((row, index) => [...row, `--${index}`]))('agrees on %s', (_name, entry, suffix) => {
    const theirs = all
      .filter(({ metadata }) => metadata.name.endsWith(suffix))
      .map((one) => ({ ...one, metadata: { ...one.metadata, name: one.metadata.name.replace(suffix, '') } }))
    expect(patchedByUs(toYaml(entry))).toEqual({ result: theirs, problems: [] })
  })
})

test.concurrent(
  "patches change a chart's objects and plain ones, with references, and no secret leaves a Secret",
  async () => {
    const box = await sandbox()
    const add = (kind, path, value) => ({ target: { kind }, patch: [{ op: 'add', path, value }] })
    const chart = await packedChart(box, {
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
      chart,
      patches: ['p/web.yaml', 'p/more.yaml'],
      vars: ['APP=web', 'SECONDS=7'],
      secrets: 'TOKEN=hunter22'
    }
    const refused = await box.fail(configMap('plain'), { ...inputs, chart: '', patches: 'leak.yaml' })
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
