import { visit } from '../../support/gateway.ts'
import { eventually } from '../../support/processes.ts'
import { secretsInput, teamExample, teamImages } from '../../support/team-example.ts'
import { startTraffic } from '../../support/traffic.ts'

const failuresAmong = (visits) =>
  visits.filter(({ status }) => status !== 200).map(({ status, body }) => `${status} ${body}`)

test("a team's week: staging, promotion, a slow migration, a bad version, a rotated key and a rollback", async () => {
  const { staging, production, clusterRole } = await teamExample()
  // Every Node pod costs a second, and nothing here needs two of a kind, or a worker in staging.
  production.edit('overlays/production/kustomization.yaml', /(?<=count: |value: )2$/gm, '1')
  staging.edit('base/worker.yaml', 'replicas: 1', 'replicas: 0')
  const deploy = (box, status, inputs) => box.expect(status, null, { ...box.inputs, 'stable-for': '0s', ...inputs })
  const checks = ['Service/web:80/', 'Service/api:80/orders']
  const sql = async (query) => {
    const script = `const { query } = await import('/app/query.mjs'); console.log(JSON.stringify(await query(process.argv[1])))`
    return JSON.parse(
      await production.kubectl('exec', 'deployment/worker', '--', 'node', '--input-type=module', '-e', script, query)
    )
  }

  // Monday: what staging has run goes to production, which keeps its own database version.
  const staged = await deploy(staging, 'deployed', { images: teamImages({ web: '1', api: '1' }), checks })
  const first = await deploy(production, 'deployed', { images: staged.outputs.images, checks })
  expect([staged.warnings, first.warnings, first.outputs.url]).toEqual(['', '', `http://${production.host}`])
  using traffic = await startTraffic(production.host, 5)
  for (let orders = 0; orders < 5; orders++) await production.page('/buy')
  expect(await production.page()).toBe('Shop: web 1, api 1, 5 orders')
  expect(JSON.parse((await visit(`api.${production.host}`, '/orders')).body)).toEqual({ version: '1', orders: 5 })
  const database = await production.podUids('db')

  // A slip: staging's overlay under production's history.
  const slip = await deploy(staging, 'failed', { namespace: production.namespace })
  expect(slip.log).toContain(`It belongs to release shop in namespace ${staging.namespace}`)

  // Tuesday: only the API is built, and its migration outlasts the timeout.
  const next = await deploy(staging, 'deployed', { images: teamImages({ api: '2' }), checks })
  expect(await staging.page()).toBe('Test shop: web 1, api 2, 0 orders')
  production.edit('base/kustomization.yaml', 'PAUSE_SECONDS=0', 'PAUSE_SECONDS=6')
  const slow = await deploy(production, 'failed', { images: next.outputs.images, timeout: '20s' })
  expect(slow.log).toContain('Job/migrate is still running')
  const migration = await production.podUids('migrate')
  await deploy(production, 'deployed', { images: next.outputs.images, checks })
  expect([await production.podUids('migrate'), await production.page()]).toEqual([
    migration,
    'Shop: web 1, api 2, 5 orders'
  ])

  // Wednesday: a build that crashes is rolled back by itself.
  const broken = await deploy(production, 'rolled-back', {
    images: teamImages({ web: '3-broken' }),
    'rollback-on-failure': true
  })
  expect(broken.log).toContain('serve.mjs')

  // Thursday: a version that is ready, but wrong. Friday: a key is rotated, and only then is the mistake noticed.
  await deploy(production, 'deployed', { images: teamImages({ web: '4' }) })
  const rotated = { secrets: secretsInput({ PAYMENTS_KEY: 'pk_live_friday' }) }
  await deploy(production, 'deployed', rotated)
  const back = await production.rollback({ timeout: '3m' })
  expect(await production.secretValue('payments', 'PAYMENTS_URL')).toBe('https://pk_live_friday@payments.example.com')
  await eventually(async () => (await production.page()) === 'Shop: web 1, api 2, 5 orders')
  await production.expect('in-sync', null, { command: 'drift' })

  await staging.uninstall({ 'allow-data-loss': true })
  expect(await production.get('clusterrole', clusterRole)).toBeDefined()
  expect(await sql('SELECT id, format FROM orders')).toEqual([1, 2, 3, 4, 5].map((id) => ({ id, format: '2' })))
  expect(await production.podUids('db')).toEqual(database)
  expect((await production.get('statefulset', 'db')).spec.template.spec.containers[0].image).toMatch(/db:16$/)
  expect(failuresAmong(await traffic.stop())).toEqual([])
  for (const { everything } of [staged, first, slow, broken, back])
    expect(everything).not.toMatch(/pk_live|correct-horse/)
}, 600_000)
