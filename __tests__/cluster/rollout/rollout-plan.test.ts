import type { KubeObject } from '../../../src/model/object.ts'
import { sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { ingress } from '../../support/gateway.ts'
import { idle } from '../../support/objects.ts'
import { blueGreen, canary } from '../../support/rollouts.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const app = (version: string): KubeObject[] => [
  versionedApp('web', version),
  serviceFor('web'),
  ingress('web', '${release.namespace}.test'),
  idle('worker', { run: version })
]

test.concurrent(
  'a first install is a rolling one, the plan shows the steps, expect-plan covers them, and uninstall ends a pause',
  async () => {
    const box = await sandbox()
    expect((await box.deploy(app('v1'), canary('10% 1m', 'pause'))).log).toMatch(/first install/i)
    expect(await box.names('deployment')).toEqual(['web', 'worker'])

    const proxy = await faultProxy()
    const inputs = { ...canary('10% 1s', 'pause', '50% 1s'), kubeconfig: proxy.kubeconfig() }
    const plan = await box.plan(app('v2'), inputs)
    for (const text of [plan.log, plan.summary]) {
      expect(text).toMatch(/10% 1s[^]*pause[^]*50% 1s[^]*promote/)
      expect(text).toMatch(/at promotion: Deployment\/worker/)
    }
    const { summary } = await box.plan(app('v2'), { strategy: 'canary', timeout: '5m' })
    expect(summary).toContain('**Canary:** start, 10% 1m, 50% 1m, promote')

    const gate = { ...inputs, 'expect-plan': plan.outputs['plan-digest'] }
    for (const other of [{ strategy: 'rolling', steps: '' }, blueGreen('pause'), canary('10% 1s', '50% 1s')])
      expect((await box.fail(app('v2'), { ...gate, ...other })).log).toMatch(/is out of date: .*strategy/)
    expect(proxy.writes()).toEqual([])
    await box.expect('paused', app('v2'), gate)

    const writes = proxy.writes().length
    for (const command of ['promote', 'abort']) await box.plan(null, { command, kubeconfig: proxy.kubeconfig() })
    expect(proxy.writes()).toHaveLength(writes)
    proxy.close()
    await box.uninstall()
    expect(await box.names('deployment,replicaset,pod,service,ingress,configmap,secret')).toEqual([])
  }
)

test.concurrent('bad steps are refused with the line and the right form, before any request', async () => {
  const [box, proxy] = [await sandbox({ exists: false }), await faultProxy()]
  const { log } = await box.fail(app('v1'), { ...canary('10% 1s', '', 'half 1m'), kubeconfig: proxy.kubeconfig() })
  expect(log).toMatch(/line 3, "half 1m", is not a step\. Write PERCENT% \[DURATION\]/)
  expect(proxy.requests).toEqual([])
  proxy.close()
})
