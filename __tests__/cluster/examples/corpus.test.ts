import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { kubectl, sandbox } from '../../support/cluster.ts'
import { previews } from '../../support/preview-runs.ts'
import { serve } from '../../support/servers.ts'

// Published manifests, which this repository does not copy. KUBE_RELEASE_CORPUS names a folder with checkouts of:
//   kube-prometheus     prometheus-operator/kube-prometheus
//   microservices-demo  GoogleCloudPlatform/microservices-demo
//   ingress-nginx       kubernetes/ingress-nginx
//   podinfo             stefanprodan/podinfo
//   pulumi-operator     pulumi/pulumi-kubernetes-operator
const corpus = process.env.KUBE_RELEASE_CORPUS
const withCorpus = corpus ? test : test.skip
const at = (...paths) => paths.map((path) => join(corpus, path))

/** A new label makes every object differ, and so shows all that a reader would wrongly take for a change. */
async function plansAlikeForReader(box, inputs) {
  const reader = await box.account([], { inCluster: [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }] })
  const said = ({ log, outputs }) => [outputs['plan-digest'], log.match(/^(\w+ +\w+\/\S+| {4}[+-].*)/gm)]
  expect(said(await box.plan(null, { ...inputs, kubeconfig: reader }))).toEqual(said(await box.plan(null, inputs)))
}

async function deploysSettlesAndLeaves(inputs) {
  const box = await sandbox()
  const { resources } = await box.deploy(null, { ...inputs, wait: false, timeout: '3m' })
  await box.expect('in-sync', null, { command: 'drift' })
  await box.expect('unchanged', null, { ...inputs, wait: false })
  await plansAlikeForReader(box, { ...inputs, wait: false, labels: 'planned=yes' })
  await box.uninstall({ 'allow-data-loss': true, timeout: '3m' })
  const left = await kubectl([
    'get',
    'all,configmap,secret,serviceaccount,crd,clusterrole,clusterrolebinding,role,namespace,apiservice',
    '-A',
    '-l',
    'kube-release/name=shop',
    '-o',
    'jsonpath={.items[*].metadata.annotations.meta\\.helm\\.sh/release-namespace}'
  ])
  expect([left.includes(box.namespace), await box.records()]).toEqual([false, []])
  return resources.length
}

withCorpus.each([
  ['microservices-demo', 'microservices-demo/release/kubernetes-manifests.yaml'],
  ['ingress-nginx', 'ingress-nginx/deploy/static/provider/baremetal/deploy.yaml'],
  ['podinfo, as a kustomization', 'podinfo/kustomize'],
  ['podinfo, its cache', 'podinfo/deploy/bases/cache'],
  ['podinfo, its backend', 'podinfo/deploy/bases/backend'],
  ['podinfo, as plain folders', 'podinfo/deploy/webapp']
])('%s', async (_name, path) => {
  expect(await deploysSettlesAndLeaves({ manifests: at(path) })).toBeGreaterThanOrEqual(3)
})

withCorpus('kube-prometheus, in one deploy', async () => {
  expect(await deploysSettlesAndLeaves({ manifests: at('kube-prometheus/manifests') })).toBeGreaterThan(80)
})

withCorpus('podinfo, as a chart', async () => {
  expect(
    await deploysSettlesAndLeaves({
      chart: at('podinfo/charts/podinfo'),
      set: ['redis.enabled=true', 'replicaCount=2']
    })
  ).toBe(5)
})

withCorpus('the Pulumi operator, with its CRDs from a URL', async () => {
  const { address } = await serve((_request, response) =>
    response.end(readFileSync(at('pulumi-operator/deploy/quickstart/install.yaml')[0]))
  )
  expect(
    await deploysSettlesAndLeaves({ manifests: `${address}/\${vars.VERSION}/install.yaml`, vars: 'VERSION=v2' })
  ).toBeGreaterThan(8)
  expect(await deploysSettlesAndLeaves({ manifests: at('pulumi-operator/deploy/crds') })).toBeGreaterThanOrEqual(2)
})

withCorpus.each(['microservices-demo/release/istio-manifests.yaml', 'podinfo/deploy/secure'])(
  '%s needs CRDs that are absent, and says so',
  async (path) => {
    const box = await sandbox()
    expect((await box.fail(null, { manifests: at(path) })).log).toMatch(
      /\.yaml:\d+: \S+: This cluster has no kind .* Install its CustomResourceDefinition/
    )
    expect(await box.records()).toEqual([])
  }
)

withCorpus.each([
  ['microservices-demo', 'manifests', 'microservices-demo/release/kubernetes-manifests.yaml', []],
  ['podinfo, as a kustomization', 'manifests', 'podinfo/kustomize', []],
  ['podinfo, as plain folders in a namespace', 'manifests', 'podinfo/deploy/webapp', []],
  ['podinfo, as a chart', 'chart', 'podinfo/charts/podinfo', ['ingress.enabled=true', 'hpa.enabled=true']]
])('%s becomes a preview', async (_name, input, path, set) => {
  const { box, github, on, exists } = await previews()
  const inputs = { [input]: at(path), set, 'preview-adapt': true, 'preview-domain': 'p.test', timeout: '3m' }
  const { resources } = await on({ pull: 7 }, 'deployed', null, { ...inputs, wait: false })
  expect(new Set(resources.map(({ namespace }) => namespace))).toEqual(new Set([box.namespace]))
  const types = (await box.list('service')).map(({ spec }) => spec.type)
  expect([types.includes('LoadBalancer'), await box.names('hpa')]).toEqual([false, []])
  await on({ pull: 7 }, 'unchanged', null, { ...inputs, wait: false })
  github.pulls.set(7, 'closed')
  await on({ pull: 7, action: 'closed' }, 'uninstalled', null, inputs)
  expect(await exists(7)).toBe(false)
})
