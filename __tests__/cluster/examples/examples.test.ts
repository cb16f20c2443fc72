import { join } from 'node:path'
import { sandbox } from '../../support/cluster.ts'
import { configMap, image } from '../../support/objects.ts'
import { eventually, root } from '../../support/processes.ts'
import { prepareShop, shopInputs } from '../../support/shop-example.ts'

const example = (name, from) => ({ manifests: join(root, 'examples', name), images: `${from}=${image}` })

test.concurrent("chained Jobs: the second gets the first's completion time, and both come out in jobs", async () => {
  const box = await sandbox()
  const { jobs } = await box.deploy(null, example('chained-jobs', 'busybox'))
  expect((await box.get('job', 'report')).metadata.annotations['example.com/exported-at']).toBe(
    jobs.export.completionTime
  )
  expect([jobs.export.status.succeeded, jobs.report.status.succeeded]).toEqual([1, 1])
  await box.expect('unchanged', null, example('chained-jobs', 'busybox'))
})

test.concurrent('shop: database, migration with the generated password, web, smoke test', async () => {
  const box = await sandbox()
  await prepareShop(box)
  const inputs = { ...shopInputs, vars: 'REPLICAS=1' }
  const { log, everything } = await box.deploy(null, inputs)
  expect(log).toMatch(
    /ready +StatefulSet\/db[^]*Job\/migrate \| schema 1[^]*created +Deployment\/web[^]*Job\/smoke-test \| Welcome to shop/
  )
  expect(everything).not.toContain(await box.secretValue('db-login', 'password'))
  await box.expect('in-sync', null, { command: 'drift' })
  const { resources } = await box.deploy(null, inputs)
  expect(resources.filter(({ change }) => change !== 'unchanged')).toMatchObject([
    { name: 'smoke-test', change: 'replaced' }
  ])
})

test.concurrent('backup: a run of the CronJob installs, dumps and tidies up', async () => {
  const box = await sandbox()
  await box.deploy(null, example('backup', 'alpine'))
  const run = JSON.parse(
    await box.kubectl('create', 'job', 'now', '--from=cronjob/backup', '--dry-run=client', '-o', 'json')
  )
  const { spec } = run.spec.template
  spec.volumes.push({ name: 'tools', configMap: { name: 'tools', defaultMode: 0o555 } })
  spec.containers[0].volumeMounts.push({ name: 'tools', mountPath: '/tools' })
  spec.containers[0].env.push({ name: 'PATH', value: '/tools:/bin' })
  await box.apply([configMap('tools', { apk: '#!/bin/sh\necho apk "$@"', pg_dump: '#!/bin/sh\necho dump >"$2"' }), run])
  await box.kubectl('wait', 'job/now', '--for=condition=Complete', '--timeout=90s')
  expect(await box.kubectl('logs', 'job/now')).toBe(
    'apk add --no-cache postgresql-client\ndumped 5 bytes from db\ntidied up\n'
  )
})

test.concurrent(
  'operator: the second resource waits for the first, and uninstall removes both before the operator',
  async () => {
    const box = await sandbox()
    const patch = (name, body, ...flags) =>
      box.kubectl('patch', 'stacks.example.com', name, '--type=merge', '-p', JSON.stringify(body), ...flags)
    // The test plays the operator's part.
    const deploying = box.start(null, {
      ...example('operator', 'ghcr.io/acme/stack-operator'),
      secrets: 'CLOUD_TOKEN=hunter22'
    })
    for (const [index, name] of ['network', 'app'].entries()) {
      await deploying.says(`waiting   Stack/${name}`)
      expect(await box.names('stacks.example.com')).toHaveLength(index + 1)
      await patch(name, { metadata: { finalizers: ['example.com/destroy'] } })
      await patch(
        name,
        { status: { id: `${name}-1`, conditions: [{ type: 'Ready', status: 'True' }] } },
        '--subresource=status'
      )
    }
    expect([(await deploying.ended).status, (await box.get('stacks.example.com', 'app')).spec.network]).toEqual([
      'deployed',
      'network-1'
    ])

    await box.expect('in-sync', null, { command: 'drift' })

    const removing = box.start(null, { command: 'uninstall', 'allow-data-loss': true })
    for (const name of ['app', 'network']) {
      await eventually(async () => (await box.get('stacks.example.com', name)).metadata.deletionTimestamp)
      const going = (await box.list('stacks.example.com,deployment,rolebinding,secret')).filter(
        ({ metadata }) => metadata.deletionTimestamp
      )
      expect([going.map(({ metadata }) => metadata.name), (await box.podUids('operator')).length]).toEqual([[name], 1])
      await patch(name, { metadata: { finalizers: null } })
    }
    expect([(await removing.ended).status, await box.get('crd', 'stacks.example.com')]).toEqual([
      'uninstalled',
      undefined
    ])
  }
)
