import { join } from 'node:path'
import { markingWebhook } from '../../support/admission.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import {
  autoscaler,
  configMap,
  definition,
  failing,
  idle,
  image,
  job,
  object,
  secret,
  service
} from '../../support/objects.ts'
import { eventually, root } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'

const drift = (box, status, inputs, options) => box.expect(status, null, { command: 'drift', ...inputs }, options)

const findings = ({ log }) => log.match(/(?<=^✗ )\w+\/.*/gm).sort()

const patch = (box, target, type, body) =>
  box.kubectl('patch', target, `--type=${type}`, '--field-manager=by-hand', '-p', JSON.stringify(body))

const web = idle('web', {
  container: {
    env: [
      { name: 'MODE', value: 'live' },
      { name: 'EMPTY', value: '' }
    ],
    ports: [{ containerPort: 53, protocol: 'UDP' }, { containerPort: 53 }],
    resources: { requests: { cpu: 0.5, memory: '1024Mi' } }
  },
  pod: { hostNetwork: false, securityContext: {}, tolerations: [] }
})

test.concurrent('names each object, field and manager, reads only, and shows no Secret value', async () => {
  const [box, github, proxy] = [await sandbox(), await loopbackGitHub(), await faultProxy()]
  const manifests = [
    web,
    service('web'),
    configMap('a', { a: '1', b: '2' }),
    configMap('gone'),
    secret('login', { key: 'first-password' })
  ]
  await box.deploy(manifests)
  await box.kubectl('set', 'image', 'deployment/web', 'app=registry.test/app:2')
  await box.kubectl('set', 'env', 'deployment/web', 'MODE-')
  await box.kubectl('scale', 'deployment/web', '--replicas=1')
  await box.kubectl('delete', 'configmap/gone')
  await patch(box, 'configmap/a', 'merge', { data: { a: '@team <b>', b: null } })
  await patch(box, 'secret/login', 'merge', { stringData: { key: 'pw2' } })
  await patch(box, 'service/web', 'json', [
    { op: 'add', path: '/spec/selector/track', value: 'old' },
    { op: 'replace', path: '/spec/ports/0/port', value: 81 }
  ])

  const inputs = { ...github.inputs, environment: 'production', kubeconfig: proxy.kubeconfig() }
  const run = await drift(box, 'drifted', inputs, github.run({ pull: 1 }))
  expect(findings(run)).toEqual([
    'ConfigMap/a: data.a is "@team <b>", and was deployed as "1". It was changed by by-hand.',
    'ConfigMap/a: data.b is (not set), and was deployed as "2".',
    'ConfigMap/gone is missing.',
    'Deployment/web: spec.replicas is 1, and was deployed as 0. It was changed by kubectl.',
    'Deployment/web: spec.template.spec.containers[name=app].env[name=MODE] is (not set), and was deployed as {"name":"MODE","value":"live"}.',
    `Deployment/web: spec.template.spec.containers[name=app].image is "registry.test/app:2", and was deployed as "${image}". It was changed by kubectl-set.`,
    'Secret/login: data.key is (hidden), and was deployed as (hidden). It was changed by by-hand.',
    'Service/web: spec.ports[port=80] is (not set), and was deployed as {"port":80}. It was changed by by-hand.',
    'Service/web: spec.selector.track is "old", and was deployed as (not set). It was changed by by-hand.'
  ])
  expect(run.summary).toContain('| `ConfigMap/a` | `data.a` | `"1"` | `"@team <b>"` | `by-hand` |')
  expect(run.states).toMatchObject({ 'ConfigMap/gone': 'missing', 'ConfigMap/a': 'drifted' })
  expect(run.everything).not.toMatch(
    new RegExp(['first-password', 'pw2', btoa('first-password'), btoa('pw2')].join('|'))
  )
  expect(proxy.requests.filter(({ method }) => method !== 'GET')).toEqual([])
  expect([github.comments, github.deployments]).toEqual([[], []])

  const reader = await box.account(documentedRules('reader'))
  expect(findings(await drift(box, 'drifted', { kubeconfig: reader }))).toEqual(findings(run))
})

test.concurrent('defaults, normalised values, autoscalers, restarts and added fields are no drift', async () => {
  const box = await sandbox()
  const scaled = idle('scaled', { spec: { replicas: 0 } })
  await box.deploy([
    web,
    service('web'),
    scaled,
    configMap('a'),
    job('once'),
    configMap('seed', { a: '1' }, { mode: 'create-only' })
  ])
  await box.expect('restarted', null, { command: 'restart' })
  await box.kubectl('rollout', 'restart', 'deployment/web')
  await box.kubectl('set', 'env', 'deployment/web', 'EXTRA=1')
  // There and back again leaves the field with another manager, and in the server's own spelling.
  for (const requests of ['cpu=1,memory=2Gi', 'cpu=500m,memory=1Gi'])
    await box.kubectl('set', 'resources', 'deployment/web', `--requests=${requests}`)
  await box.kubectl('label', 'configmap/a', 'service/web', 'team=shop')
  await patch(box, 'service/web', 'merge', { spec: { selector: { 'rollouts-pod-template-hash': 'abc' } } })
  await patch(box, 'configmap/seed', 'merge', { data: { a: '2' } })
  await box.kubectl('delete', 'job/once')
  await box.apply(autoscaler('scaled', 1))
  await box.kubectl('scale', 'deployment/scaled', '--replicas=1')
  const run = await drift(box, 'in-sync')
  expect([run.warnings, run.outputs.revision]).toEqual(['', '1'])
  expect(run.summary).toMatch(/^✅ \*\*In sync\*\*[^]*5 in-sync/)
})

test.concurrent('what a webhook made of a manifest is no drift, and what cannot be read is not in sync', async () => {
  const box = await sandbox()
  const { name, registration, server } = await markingWebhook(box)
  await box.deploy([...registration, ...server], { release: 'hook' })
  const marked = object('v1', 'ConfigMap', 'a', { metadata: { labels: { checked: name, admitted: 'no' } } })
  await eventually(async () =>
    (await box.apply(marked, '--dry-run=server', '-o=yaml').catch(() => '')).includes('"yes"')
  )
  await box.deploy(marked)
  await box.kubectl('label', 'configmap/a', 'team=shop')
  expect((await box.get('configmap', 'a')).metadata.labels.admitted).toBe('yes')
  await drift(box, 'in-sync')
  await box.uninstall({ release: 'hook' })

  const kubeconfig = await box.account([{ apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] }])
  expect((await drift(box, 'failed', { kubeconfig })).log).toContain('ConfigMap/a could not be compared')
})

test.concurrent('objects whose manifest the history lacks, a failed revision, and no release at all', async () => {
  const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
  expect((await drift(box, 'failed')).log).toContain('There is no release shop')
  await box.apply([configMap('theirs'), configMap('also-theirs')])
  const crd = definition(group)
  Object.assign(crd.metadata, await box.ownedByNamespace())
  const patches = ['theirs', 'also-theirs'].map((name) => configMap(name, { b: '1' }, { mode: 'patch' }))
  await box.deploy([crd, configMap('a'), ...patches])
  const later = object('v1', 'ConfigMap', 'later', {}, { 'depends-on': 'ConfigMap/bad' })
  await box.fail([crd, configMap('a', { a: '2' }), ...patches, failing('bad'), later])
  expect((await drift(box, 'in-sync')).warnings).toContain('Revision 2 failed')

  await patch(box, `crd/widgets.${group}`, 'json', [{ op: 'replace', path: '/spec/versions/0/served', value: false }])
  await patch(box, 'configmap/theirs', 'merge', { data: { b: '2' } })
  await patch(box, 'configmap/also-theirs', 'merge', { data: { a: '2' } })
  const run = await drift(box, 'drifted')
  expect(findings(run)).toEqual([
    expect.stringContaining('ConfigMap/theirs: '),
    expect.stringMatching(/^CustomResourceDefinition\S+: spec.versions .* by by-hand/)
  ])
  expect(run.log).toMatch(/not compared field by field.*: ConfigMap\/also-theirs/)
})

test.concurrent.each([
  ['backup', 'alpine'],
  ['chained-jobs', 'busybox']
])('the example %s is in sync after its deploy', async (name, from) => {
  const box = await sandbox()
  await box.deploy(null, { manifests: join(root, 'examples', name), images: `${from}=${image}` })
  await drift(box, 'in-sync')
})

test.concurrent.each([
  [4, 'helm'],
  [3, process.env.HELM3]
])('a release that Helm %s installed is compared too', async (_version, helm) => {
  const box = await sandbox()
  box.write({
    'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0',
    'chart/templates/all.yaml': toYaml([web, configMap('a'), secret('login', { key: 'first-password' })])
  })
  await box.helm(['install', 'shop', './chart'], helm)
  await drift(box, 'in-sync')
  await patch(box, 'configmap/a', 'merge', { data: { a: '2' } })
  expect(findings(await drift(box, 'drifted'))).toEqual([expect.stringMatching(/^ConfigMap\/a: data.a .* by by-hand/)])
})
