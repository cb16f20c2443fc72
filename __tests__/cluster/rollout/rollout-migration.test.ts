import { readFileSync } from 'node:fs'
import type { Fields, KubeObject } from '../../../src/model/object.ts'
import { apiOf } from '../../support/api.ts'
import { admin, sandbox } from '../../support/cluster.ts'
import { copiedRollouts, fixturePath, manifestsOf, type CopiedRollout } from '../../support/copied-rollouts.ts'
import { visit } from '../../support/gateway.ts'
import { eventually } from '../../support/processes.ts'
import { checked, hostOf, shapeOf, type Box } from '../../support/rollouts.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'

const api = apiOf(admin)

/** From the fixture that support/write-copied-rollouts.ts made. */
async function restore(box: Box, { name, isKilled }: CopiedRollout): Promise<void> {
  const fixture = readFileSync(fixturePath(`${name}.json`), 'utf8')
  const { objects, podLabels } = JSON.parse(fixture) as { objects: KubeObject[]; podLabels: Fields }
  for (const object of objects) {
    const [kind, { name, managedFields }] = [object.kind.toLowerCase(), object.metadata]
    await api.create(kind, box.namespace, object)
    // A create takes every field for itself, so the stored managers need a write of their own.
    await api.patch(kind, box.namespace, name, { metadata: { managedFields } }, 'helm')
  }
  await eventually(async () => (await box.list('deployment')).every(({ status }) => status?.readyReplicas === 1))
  // A share by pod counts was a label that each pod got once it was ready.
  for (const { metadata } of await box.list('pod', '-l', 'kube-release/canary'))
    await api.patch('pod', box.namespace, metadata.name, { metadata: { labels: podLabels } }, 'helm')
  // The gateway learns of a route's two backends one by one, and answers 503 for the share of the one that it lacks.
  let served = 0
  await eventually(async () => (served = (await visit(hostOf(box))).status === 200 ? served + 1 : 0) === 10)
  if (isKilled) await box.expireLock()
}

/** Restores the rollout and ends it under traffic. `version` must then serve, as if it had been deployed plainly. */
async function endWith(box: Box, rollout: CopiedRollout, version: 'v1' | 'v2', end: () => Promise<unknown>) {
  const colours = { v1: 'blue', v2: rollout.colour }
  const answers = { v1: `200 v1 ${colours.v1}`, v2: `200 v2 ${colours.v2}` }
  await restore(box, rollout)
  using traffic = await startTraffic(hostOf(box), 10)
  await traffic.meets('v2')
  if (rollout.isShared) await traffic.meets('v1')
  else expect(answersOf(await traffic.next(10))).toEqual([answers.v2])

  await end()

  const shape = await shapeOf(box)
  expect(Object.keys(shape)).toEqual(['Deployment/web', 'Service/web', 'ConfigMap/settings', `${rollout.front}/web`])
  expect(JSON.stringify(shape)).not.toMatch(/canary|stable-traffic|held-by|pod-template-hash/)
  // A pod that is leaving may still answer.
  await eventually(async () => (await box.list('pod')).length === 1)
  expect(answersOf(await traffic.next(10))).toEqual([answers[version]])
  expect(answersOf(await traffic.stop()).filter((one) => one !== answers.v1 && one !== answers.v2)).toEqual([])
  const [pod] = await box.list('pod')
  expect(pod.spec.containers[0].envFrom).toEqual([{ configMapRef: { name: 'settings' } }])
  expect(await box.get('configmap', 'settings')).toMatchObject({ data: { colour: colours[version] } })
  await box.expect('unchanged', manifestsOf(box, rollout, version), checked)
}

async function abortAndEmpty(box: Box, rollout: CopiedRollout): Promise<void> {
  await endWith(box, rollout, 'v1', () => box.expect('rolled-back', null, { command: 'abort' }))
  await box.uninstall()
  await eventually(async () => (await box.list('replicaset,pod')).length === 0)
}

test.concurrent.each(copiedRollouts.filter(({ isKilled }) => !isKilled))(
  'a rollout with a copied Deployment, $name, can be aborted or promoted',
  async (rollout) => {
    const box = await sandbox({ namespace: rollout.name })
    await abortAndEmpty(box, rollout)
    await endWith(box, rollout, 'v2', () => box.deploy(null, { command: 'promote', timeout: '3m' }))
  }
)

test.concurrent.each(copiedRollouts.filter(({ isKilled }) => isKilled))(
  'a rollout with a copied Deployment, $name, is cleared by an abort or by the same deploy',
  async (rollout) => {
    const box = await sandbox({ namespace: rollout.name })
    await abortAndEmpty(box, rollout)
    await endWith(box, rollout, 'v2', () =>
      box.deploy(manifestsOf(box, rollout, 'v2'), { ...rollout.inputs, ...checked })
    )
  }
)
