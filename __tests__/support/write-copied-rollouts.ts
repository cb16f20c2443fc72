// Stores the rollouts of copied-rollouts.ts, for the migration test. What has been stored once is never written again.
// Usage, on the test cluster: KUBE_RELEASE_BUILD=CHECKOUT_OF_c7b38e9 node write-copied-rollouts.ts
import { existsSync, writeFileSync } from 'node:fs'
import { deleteSandboxes, sandbox } from './cluster.ts'
import { copiedRollouts, fixturePath, manifestsOf } from './copied-rollouts.ts'
import { faultProxy, killAfter } from './fault-proxy.ts'
import { checked } from './rollouts.ts'

async function killInPromotion(box, manifests, inputs) {
  const proxy = await faultProxy()
  const running = box.start(manifests, { ...inputs, kubeconfig: proxy.kubeconfig() })
  killAfter(proxy, running, ({ url }) => url.includes('/deployments/web?'))
  const { code, log } = await running.ended
  proxy.close()
  if (code !== null) throw new Error(`It ended before it was killed:\n${log}`)
}

/** The field managers stay: what a patch has steered, a later apply does not take back by itself. */
const stored = ({ apiVersion, kind, metadata: { name, labels, annotations, managedFields }, type, data, spec }) => ({
  apiVersion,
  kind,
  metadata: { name, labels, annotations, managedFields: managedFields.filter(({ manager }) => manager === 'helm') },
  type,
  data,
  spec: spec && { ...spec, clusterIP: undefined, clusterIPs: undefined }
})

async function write(rollout) {
  const box = await sandbox({ namespace: rollout.name })
  const [next, inputs] = [manifestsOf(box, rollout, 'v2'), { ...rollout.inputs, ...checked }]
  await box.deploy(manifestsOf(box, rollout, 'v1'), checked)
  await (rollout.isKilled ? killInPromotion(box, next, inputs) : box.expect('paused', next, inputs))

  const [pod] = await box.list('pod', '-l', 'kube-release/canary')
  if (!pod) throw new Error('This build makes no copy of the Deployment.')
  const podLabels = { ...pod.metadata.labels, 'pod-template-hash': undefined }
  const objects = await box.list('secret,configmap,service,deployment,ingress,httproute')
  const lines = objects.filter(({ metadata }) => metadata.labels).map((object) => JSON.stringify(stored(object)))
  // One object a line, or the field managers alone would take hundreds.
  const text = `{"podLabels":${JSON.stringify(podLabels)},"objects":[\n${lines.join(',\n')}\n]}\n`
  writeFileSync(fixturePath(`${rollout.name}.json`), text)
}

try {
  await Promise.all(copiedRollouts.filter(({ name }) => !existsSync(fixturePath(`${name}.json`))).map(write))
} finally {
  await deleteSandboxes()
}
