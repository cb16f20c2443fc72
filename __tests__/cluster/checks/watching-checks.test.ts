import type { CheckTargets } from '../../../src/checks/endpoints.ts'
import { watchCheck } from '../../../src/checks/run-check.ts'
import { Cluster } from '../../../src/kube/cluster.ts'
import { Connection } from '../../../src/kube/connection.ts'
import { loadAccess } from '../../../src/kube/kubeconfig.ts'
import type { Check, CheckResult } from '../../../src/model/check.ts'
import type { Session } from '../../../src/session/session.ts'
import { checkedApp, serviceOf } from '../../support/checked-app.ts'
import { kubeconfig, sandbox } from '../../support/cluster.ts'

const ignore = (): void => undefined

test('only the new pods answer for a Service that also selects others, and one that hangs is found', async () => {
  const box = await sandbox()
  const [stable, canary] = [checkedApp('web', 'bad'), checkedApp('canary', 'good', 2)]
  for (const { spec } of [stable, canary]) Object.assign(spec.template.metadata.labels, { tier: 'web' })
  await box.apply([
    stable,
    canary,
    serviceOf('web', { selector: { tier: 'web' } }),
    serviceOf('stable', { selector: { app: 'web' } }),
    serviceOf('canary')
  ])
  await box.kubectl('wait', '--for=condition=Available', '--timeout=90s', 'deployment', '--all')
  const workloads = [await box.get('deployment', 'canary')]
  const connection = await Connection.open(loadAccess({ text: kubeconfig() }, {}), {}, ignore)

  /** The step ends as the tenth attempt starts. */
  function watch(name: string, aliases: [string, string][] = []): Promise<CheckResult> {
    const step = new AbortController()
    const cluster = new Cluster(connection, { signal: new AbortController().signal, onObject: ignore })
    const request = { service: { namespace: box.namespace, name }, path: '/', headers: {} }
    const check: Check = { name, request, test: { type: 'http' }, forMs: 0, intervalMs: 100, failures: 3 }
    let attempts = 0
    return watchCheck(
      { cluster, env: {}, hideSecret: ignore, tell: ignore } as unknown as Session,
      check,
      (): CheckTargets => {
        if (++attempts === 10) step.abort()
        return { workloads, serviceAliases: new Map(aliases) }
      },
      step.signal
    )
  }

  const passed = { passed: true, summary: expect.stringMatching(/^passed \d+ times$/) }
  expect(await watch('web')).toMatchObject(passed)
  expect(await watch('stable', [[`${box.namespace}/stable`, 'canary']])).toMatchObject(passed)
  expect(await watch('stable')).toMatchObject({ passed: false })

  const [pod] = await box.names('pod')
  await box.kubectl('get', '--raw', `/api/v1/namespaces/${box.namespace}/pods/${pod}:8080/proxy/set/hanging`)
  const { failure } = await watch('web')
  expect(failure?.explanations).toEqual([
    { text: expect.stringContaining(`at pod ${pod} got no complete response within 3s`) }
  ])
})
