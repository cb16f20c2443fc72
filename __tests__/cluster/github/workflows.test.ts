import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { withAct } from '../../support/act.ts'
import { chartFiles, configMapTemplate } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { ingress } from '../../support/gateway.ts'
import { configMap, idle, secret, service } from '../../support/objects.ts'
import { root, start } from '../../support/processes.ts'
import { serviceFor, versionedApp } from '../../support/versioned-app.ts'

const examples = join(root, 'examples/workflows')

test('every workflow passes actionlint', async () => {
  const files = globSync(['examples/workflows/*.yml', '.github/workflows/*.yml'], { cwd: root })
  expect(files).toEqual(expect.arrayContaining(['examples/workflows/push.yml', '.github/workflows/ci.yml']))
  expect(await start('actionlint', files).ended).toMatchObject({ code: 0, log: '' })
})

test.concurrent('act runs the canary workflow: a first install, a rejected canary and an approved one', async () => {
  const { box, github, act } = await withAct()
  const push = (version: string, file = 'canary.yml'): Promise<string> => {
    // The test cluster cannot pull the workflow's image, so that goes to a Deployment without pods.
    const worker = idle('worker', { container: { image: 'ghcr.io/acme/shop' } })
    box.write({ 'k8s/web.yaml': toYaml([versionedApp('web', version), serviceFor('web'), worker]) })
    return act(file, 'push', {}, ['--var', 'CANARY_STEP=1s'])
  }
  const running = async (): Promise<string[]> =>
    (await box.list('deployment')).flatMap(({ spec }) => spec.template.spec.containers[0].env?.[0].value ?? [])
  await push('v1')

  // act has no reviewers. On GitHub a rejection fails the job before its first step, as this step does.
  const workflow = readFileSync(join(examples, 'canary.yml'), 'utf8')
  box.write({ 'rejected.yml': workflow.replace(/(\n {2}promote:[^]*? {4}steps:\n)/, '$1      - run: exit 1\n') })
  const rejected = join(box.cwd, 'rejected.yml')
  await expect(push('v2', rejected)).rejects.toThrow(/Paused[^]*Canary\/abort.*Job succeeded/)
  expect(await running()).toEqual(['v1'])

  expect(await push('v3')).toMatch(/Paused[^]*Canary\/promote.*Promoted: shop/)
  expect(await running()).toEqual(['v3'])
  expect(await box.statuses()).toEqual(['superseded', 'failed', 'superseded', 'deployed'])
  expect([github.states().at(-1).at(-1), github.violations]).toEqual(['success', []])
  expect(github.states().map((states) => states.at(-1))).not.toContain('in_progress')
})

test.concurrent('act runs the push and rollback workflows', async () => {
  const { box, github, act, commit } = await withAct()
  const imageNow = async () => (await box.get('deployment', 'web')).spec.template.spec.containers[0].image
  github.pulls.set(3, 'closed')
  await act('push.yml', 'push')
  expect([await imageNow(), github.comments.length, github.states()]).toEqual([
    `ghcr.io/acme/shop:${commit}`,
    1,
    [['in_progress', 'success']]
  ])
  box.write({ 'k8s/web.yaml': toYaml(idle('web', { run: 'v2', container: { image: 'ghcr.io/acme/shop' } })) })
  await act('push.yml', 'push')
  expect(await act('rollback.yml', 'workflow_dispatch')).toContain('Rolled back to revision 1.')
  expect(github.violations).toEqual([])
})

test.concurrent(
  'act runs the preview workflow: without the label, with it, closed, and the nightly sweep',
  async () => {
    const [{ box, github, act }, staging] = [
      await withAct(),
      await sandbox({ exists: false, namespace: 'shop-staging' })
    ]
    await staging.deploy(secret('regcred', { key: 'hunter22' }), { 'create-namespace': true })
    box.write({
      'k8s/overlays/staging/kustomization.yaml': 'namespace: shop-staging\nresources: [web.yaml]\n',
      'k8s/overlays/staging/web.yaml': toYaml([
        idle('web', { container: { image: 'ghcr.io/acme/shop' } }),
        service('web'),
        ingress('web', 'shop.example.com')
      ])
    })
    const exists = async (pull) => (await box.get('namespace', `shop-pr-${pull}`)) !== undefined
    const on = (action) => act('preview.yml', 'pull_request', github.run({ pull: 41, action }).event)
    expect(await on('opened')).toContain('does not have the label preview')
    expect(await act('preview.yml', 'merge_group')).toContain('A merge queue has no preview')
    github.labels.set(41, ['preview'])
    expect(await on('labeled')).toMatch(/created +Secret\/regcred[^]*http:\/\/shop-pr-41\.preview\.example\.com/)
    const inputs = { ...github.inputs, preview: true, namespace: '', environment: 'preview' }
    await box.deploy(configMap('a'), inputs, github.run({ pull: 42, action: 'opened' }))
    expect([await exists(41), await exists(42)]).toEqual([true, true])
    for (const pull of [41, 42]) github.pulls.set(pull, 'closed')
    await on('closed')
    expect([await exists(41), await exists(42)]).toEqual([false, true])
    await act('preview.yml', 'schedule')
    expect([
      await exists(42),
      github.comments.map(({ body }) => body.includes('**Removed**')),
      github.violations
    ]).toEqual([false, [true, true], []])
  }
)

test.concurrent('act deploys several releases in order, and none after one that fails', async () => {
  const { box, act, commit } = await withAct()
  const template = configMapTemplate('{{ .Release.Name }}', {
    size: 'required "size is missing" .Values.size',
    tag: '.Values.tag',
    database: '(lookup "v1" "ConfigMap" .Release.Namespace "database").data.host'
  })
  box.write({
    ...chartFiles({ 'templates/a.yaml': template }, { folder: 'charts/service' }),
    'k8s/database/a.yaml': toYaml(configMap('database', { host: 'db' })),
    'values/all.yaml': '',
    'values/orders.yaml': 'size: large'
  })
  const releases = async () => (await box.records()).map(({ name }) => name).sort()
  await expect(act('releases.yml', 'push')).rejects.toThrow('size is missing')
  expect(await releases()).toEqual(['database', 'orders'])

  box.write({ 'values/all.yaml': 'size: small' })
  await act('releases.yml', 'push')
  expect(await releases()).toEqual(['cart', 'database', 'orders', 'storefront'])
  expect([(await box.get('configmap', 'cart')).data, (await box.get('configmap', 'orders')).data]).toEqual(
    ['small', 'large'].map((size) => ({ size, tag: commit, database: 'db' }))
  )
})
