import { withAct } from '../../support/act.ts'
import { kubeconfig, sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, deployment, idle } from '../../support/objects.ts'
import { documentedRules } from '../../support/roles.ts'

test.concurrent('act promotes the commit and the digests that staging runs', async () => {
  const [{ box, github, act, commit }, staging] = [await withAct(), await sandbox()]
  box.write({ 'k8s/web.yaml': toYaml(deployment('web')) })
  const secret = `STAGING_KUBECONFIG=${btoa(kubeconfig({ namespace: staging.namespace }))}`
  await act('promotion.yml', 'push', {}, ['-s', secret, '--var', 'IMAGE_REPOSITORY=registry.test/app'])
  const [{ spec, status }] = await staging.list('pod')
  expect([spec.containers[0].image, (await box.list('pod'))[0].spec.containers[0].image]).toEqual([
    `registry.test/app:${commit}`,
    status.containerStatuses[0].imageID
  ])
  expect((await box.expect('deployed', null, { command: 'status' })).outputs.commit).toBe(commit)
  expect([github.deployments.map(({ environment }) => environment), github.violations]).toEqual([['staging'], []])
})

test.concurrent('act runs a one-off task, and the nightly drift check with an account that only reads', async () => {
  const { box, act } = await withAct()
  await box.deploy([
    configMap('app', { manage: '#!/bin/sh\necho "running [$1]"' }),
    idle('web', {
      container: { volumeMounts: [{ name: 'app', mountPath: '/app' }] },
      pod: { volumes: [{ name: 'app', configMap: { name: 'app', defaultMode: 0o555 } }] }
    })
  ])
  const inputs = { task: 'reindex; $(id)' }
  expect(await act('task.yml', 'workflow_dispatch', { inputs })).toContain('running [reindex; $(id)]')

  const reader = (await box.account(documentedRules('reader'))).replace(
    'user: admin',
    `$&\n      namespace: ${box.namespace}`
  )
  const check = () => act('drift.yml', 'schedule', {}, ['-s', `READER_KUBECONFIG=${btoa(reader)}`])
  expect(await check()).toContain('In sync: shop')
  await box.kubectl('set', 'image', 'deployment/web', 'app=registry.test/app:2')
  await expect(check()).rejects.toThrow(/Deployment\/web: \S+image .* changed by kubectl-set/)
})
