import { join } from 'node:path'
import { byHand } from '../../support/by-hand.ts'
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
  object,
  secret,
  service
} from '../../support/objects.ts'
import { instantJob, unscheduled } from '../../support/podless.ts'
import { root } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'

const drift = (box, status, inputs, options) => box.expect(status, null, { command: 'drift', ...inputs }, options)

const findings = ({ log }) => log.match(/(?<=^✗ )\w+\/.*/gm).sort()

const web = idle('web', {
  container: {
    env: [
      { name: 'MODE', value: 'live' },
      { name: 'EMPTY', value: '' }
    ],
    ports: [{ containerPort: 53, protocol: 'UDP' }, { containerPort: 53 }],
    resources: { requests: { cpu: 0.5, memory: '1024Mi' } }
  },
  pod: { ...unscheduled.pod, hostNetwork: false, securityContext: {}, tolerations: [] }
})

test.concurrent(
  'passes over defaults, autoscalers, restarts and added fields, names all else, and only reads',
  async () => {
    const [box, github, proxy] = [await sandbox(), await loopbackGitHub(), await faultProxy()]
    const [hand, setting] = [byHand(box), byHand(box, 'kubectl-set')]
    await box.deploy([
      web,
      service('web'),
      idle('scaled', unscheduled),
      configMap('a', { a: '1', b: '2' }),
      configMap('gone'),
      secret('login', { key: 'first-password' }),
      instantJob('once'),
      configMap('seed', { a: '1' }, { mode: 'create-only' })
    ])
    await box.expect('restarted', null, { command: 'restart' })
    await box.kubectl('rollout', 'restart', 'deployment/web')
    await setting.editPod('web', ({ env }) => env.push({ name: 'EXTRA', value: '1' }))
    // There and back again leaves the field with another manager, and in the server's own spelling.
    for (const requests of [
      { cpu: '1', memory: '2Gi' },
      { cpu: '500m', memory: '1Gi' }
    ])
      await setting.editPod('web', (container) => (container.resources = { requests }))
    const metadata = { labels: { team: 'shop' } }
    await hand.patch('configmap', 'a', { metadata })
    await hand.patch('service', 'web', { metadata, spec: { selector: { 'rollouts-pod-template-hash': 'abc' } } })
    await hand.patch('configmap', 'seed', { data: { a: '2' } })
    await hand.delete('job', 'once')
    await hand.create(autoscaler('scaled', 1))
    await hand.scale('scaled', 1)
    const harmless = await drift(box, 'in-sync')
    expect([harmless.warnings, harmless.outputs.revision]).toEqual(['', '1'])
    expect(harmless.log.match(/^.* has additions .*/gm)).toEqual([
      expect.stringMatching(/^Deployment\/web .*: spec\S+\.env\[name=EXTRA\] \(by kubectl-set\)\.$/)
    ])
    expect(harmless.summary).toMatch(/^✅ \*\*In sync\*\*[^]*7 in-sync/)

    await setting.editPod('web', (container) => {
      container.image = 'registry.test/app:2'
      container.env = container.env.filter(({ name }) => name === 'EMPTY')
    })
    await box.kubectl('scale', 'deployment/web', '--replicas=1')
    await hand.delete('configmap', 'gone')
    await hand.patch('configmap', 'a', { data: { a: '@team <b>', b: null } })
    await hand.patch('secret', 'login', { stringData: { key: 'pw2' } })
    await hand.patch('service', 'web', { spec: { selector: { track: 'old' }, ports: [{ port: 81, targetPort: 80 }] } })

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
  }
)

test.concurrent(
  'objects whose manifest the history lacks, a failed revision, what cannot be read, and no release at all',
  async () => {
    const [box, group] = [await sandbox(), `${unique('g')}.example.com`]
    expect((await drift(box, 'failed')).log).toContain('There is no release shop')
    const hand = byHand(box)
    await hand.create(configMap('theirs'), configMap('also-theirs'))
    const crd = definition(group)
    Object.assign(crd.metadata, await box.ownedByNamespace())
    const patches = ['theirs', 'also-theirs'].map((name) => configMap(name, { b: '1' }, { mode: 'patch' }))
    await box.deploy([crd, configMap('a'), ...patches])
    const later = object('v1', 'ConfigMap', 'later', {}, { 'depends-on': 'ConfigMap/bad' })
    await box.fail([crd, configMap('a', { a: '2' }), ...patches, failing('bad'), later])
    expect((await drift(box, 'in-sync')).warnings).toContain('Revision 2 failed')
    const kubeconfig = await box.account([{ apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list'] }])
    const { log } = await drift(box, 'failed', { kubeconfig })
    expect(log).toMatch(/ConfigMap\/a\b.* could not be compared/)
    expect(log).toContain('ConfigMap/a, ConfigMap/theirs, ConfigMap/also-theirs and 1 more')

    await hand.patch('crd', crd.metadata.name, { spec: { versions: [{ ...crd.spec.versions[0], served: false }] } })
    await hand.patch('configmap', 'theirs', { data: { b: '2' } })
    await hand.patch('configmap', 'also-theirs', { data: { a: '2' } })
    const run = await drift(box, 'drifted')
    expect(findings(run)).toEqual([
      expect.stringContaining('ConfigMap/theirs: '),
      expect.stringMatching(/^CustomResourceDefinition\S+: spec.versions .* by by-hand/)
    ])
    expect(run.log).toMatch(/not compared field by field.*: ConfigMap\/also-theirs/)
  }
)

test.concurrent("accepts a platform's additions and ignored fields, but no other change of them", async () => {
  const box = await sandbox()
  const [hand, name] = [byHand(box), unique('hook')]
  const pulling = (...names) => ({ imagePullSecrets: names.map((one) => ({ name: one })) })
  const [matchLabels, aks] = [
    { checked: name },
    { key: 'kubernetes.azure.com/managedby', operator: 'NotIn', values: ['aks'] }
  ]
  const webhook = {
    name: 'check.example.com',
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
    clientConfig: { service: { namespace: box.namespace, name: 'hook' } },
    namespaceSelector: { matchLabels }
  }
  const exclude = (...matchExpressions) => {
    const webhooks = [{ name: webhook.name, namespaceSelector: { matchLabels, matchExpressions } }]
    return box.kubectl('patch', 'validatingwebhookconfiguration', name, '-p', JSON.stringify({ webhooks }))
  }
  const metadata = await box.ownedByNamespace()
  const manifests = (paths) => [
    configMap('tuned', { a: '1', b: '1' }, { 'ignore-drift': paths }),
    object('v1', 'ServiceAccount', 'app', pulling('ghcr')),
    object('v1', 'ServiceAccount', 'default', pulling('ghcr'), { mode: 'patch' }),
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', name, {
      metadata,
      webhooks: [webhook]
    }),
    idle('web')
  ]
  await box.appears('serviceaccount', 'default')
  expect((await box.fail(manifests('data[a'))).log).toMatch(/k8s\.yaml.*\b9\b.*"data\[a" is not a field path/)
  expect(await box.statuses()).toEqual([])
  await box.deploy(manifests('data.a'))

  for (const account of ['app', 'default'])
    await hand.patch('serviceaccount', account, pulling('ghcr', `${account}-dockercfg-x7k2p`))
  await exclude(aks)
  await hand.patch('configmap', 'tuned', { data: { a: '2' } })
  await hand.editPod('web', (_app, { containers }) => containers.push({ name: 'debug', image }))
  const added = /^Deployment\/web has additions .*containers\[name=debug\] \(by by-hand\)/m
  expect((await drift(box, 'in-sync')).log).toMatch(added)
  expect((await box.expect('unchanged', manifests('data.a'))).warnings).toBe('')

  await hand.patch('serviceaccount', 'app', pulling('ghcr', 'app-dockercfg-x7k2p', 'other'))
  await exclude(aks, { key: 'team', operator: 'DoesNotExist' })
  await hand.patch('configmap', 'tuned', { data: { b: '2' } })
  expect(findings(await drift(box, 'drifted')).map((line) => /: (\S+)/.exec(line)[1])).toEqual([
    'data.b',
    'imagePullSecrets',
    'webhooks[name=check.example.com].namespaceSelector.matchExpressions'
  ])

  await box.deploy([...manifests('data.a').slice(0, -1), idle('web', { run: 'changed' })])
  expect(await box.get('serviceaccount', 'app')).toMatchObject(pulling('ghcr', 'app-dockercfg-x7k2p'))
  expect((await drift(box, 'in-sync')).log).toMatch(added)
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
  await byHand(box).patch('configmap', 'a', { data: { a: '2' } })
  expect(findings(await drift(box, 'drifted'))).toEqual([expect.stringMatching(/^ConfigMap\/a: data.a .* by by-hand/)])
})
