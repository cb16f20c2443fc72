import { kubectl, sandbox, unique } from '../../support/cluster.ts'
import { visit } from '../../support/gateway.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { eventually } from '../../support/processes.ts'
import { teamExample, teamImages } from '../../support/team-example.ts'
import { answersOf, startTraffic } from '../../support/traffic.ts'
import { volumeFor } from '../../support/volumes.ts'

test("the team's staging overlay as two previews: one sleeps and wakes, one loses its label, and none meets others' requests", async () => {
  const { staging, production, clusterRole } = await teamExample()
  // Every Node pod costs a second, and production needs no two of a kind here.
  production.edit('overlays/production/kustomization.yaml', /(?<=count: |value: )2$/gm, '1')
  const github = await loopbackGitHub(`acme/${unique('shop')}`)
  const [release, domain] = [unique('shop'), `${unique('previews')}.test`]
  const checks = ['Service/web:80/']
  const images = (tag) => teamImages({ web: tag, api: tag })
  const common = { 'stable-for': '0s', checks, timeout: '4m' }
  for (const box of [staging, production]) await box.deploy(null, { ...box.inputs, ...common, images: images('1') })
  using traffic = await startTraffic([staging.host, production.host], 6)

  const previewInputs = { 'preview-adapt': true, 'preview-domain': domain, 'preview-label': 'preview' }
  const inputs = { ...staging.inputs, ...common, ...github.inputs, release, namespace: '', preview: true }
  const previewOf = async (pull) => {
    const box = await sandbox({ exists: false, namespace: `${release}-pr-${pull}` })
    await volumeFor(box, 'data-db-0')
    github.labels.set(pull, ['preview'])
    const host = `staging-pr-${pull}.${domain}`
    const on = (status, event, more) =>
      staging.expect(
        status,
        null,
        { ...inputs, ...previewInputs, images: images(pull), ...more },
        github.run({ pull, ...event })
      )
    const comment = () => github.comments.find(({ issue }) => issue === pull).body
    return { ...box, host, on, comment, page: async (path) => (await visit(host, path)).body }
  }
  const [seven, eight] = [await previewOf(7), await previewOf(8)]

  const refused = await staging.fail(null, inputs, github.run({ pull: 7 }))
  expect(refused.log.match(/^::error.*/gm)).toEqual([
    expect.stringMatching(/Set preview-adapt: true.*Set preview-domain/)
  ])

  const [first] = await Promise.all([seven.on('deployed'), eight.on('deployed')])
  expect([first.warnings, first.outputs.url]).toEqual(['', `http://${seven.host}`])
  for (const change of ['Cluster-wide objects are left out', 'Autoscalers are left out', 'CronJobs are suspended'])
    expect(seven.comment()).toContain(change)
  const [{ subjects }] = await seven.list('rolebinding')
  expect([subjects[0].namespace, await seven.names('hpa')]).toEqual([seven.namespace, []])
  for (const box of [seven, eight]) await eventually(async () => (await box.page()).endsWith('0 orders'))
  for (const box of [seven, seven, eight]) await box.page('/buy')
  expect([await seven.page(), await eight.page()]).toEqual([
    'Test shop: web 7, api 7, 2 orders',
    'Test shop: web 8, api 8, 1 orders'
  ])
  expect(JSON.parse((await visit(`api-pr-8.${domain}`, '/orders')).body)).toEqual({ version: '8', orders: 1 })
  await seven.on('unchanged', { number: 2 })

  github.labels.set(8, [])
  await eight.on('uninstalled', { action: 'unlabeled', number: 3 })
  expect(eight.comment()).toMatch(/\*\*Removed\*\*[^]*does not have the label preview/)

  const sweep = { ...github.inputs, command: 'sweep', release, namespace: '', 'preview-sleep': '1s' }
  await staging.expect('asleep', null, sweep, github.run({ name: 'schedule' }))
  expect(seven.comment()).toMatch(/\*\*Asleep\*\*[^]*The next deploy wakes it/)
  await eventually(async () => (await seven.list('pod')).every(({ status }) => status.phase === 'Succeeded'))
  await seven.on('in-sync', {}, { command: 'drift' })
  expect((await seven.on('deployed', { number: 4 }, { images: images('9') })).warnings).toBe('')
  // A pod of the version that woke first may still answer.
  await eventually(async () => (await seven.page()).includes('web 9, api 9'))
  expect(await seven.page()).toMatch(/, 2 orders$/)

  github.pulls.set(7, 'closed')
  await seven.on('uninstalled', { action: 'closed', number: 5 })
  expect(await kubectl(['get', 'namespace,clusterrole', '-o', 'name'])).not.toContain(release)
  expect(JSON.stringify((await staging.get('clusterrole', clusterRole)).metadata)).not.toContain(release)
  expect([answersOf(await traffic.stop()), github.violations]).toEqual([
    ['200 Shop: web 1, api 1, 0 orders', '200 Test shop: web 1, api 1, 0 orders'],
    []
  ])
  for (const box of [staging, production]) await box.expect('in-sync', null, { command: 'drift' })
}, 480_000)
