import { chartFiles, configMapTemplate, packedChart } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, secret } from '../../support/objects.ts'

const patchOf = (name, data) => toYaml({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data })

test.concurrent('manifests and patches in the workflow come after the files, and errors name their lines', async () => {
  const box = await sandbox()
  box.write({ 'patch.yaml': patchOf('inline', { a: 'file', b: 'file' }) })
  const indented = `\n${toYaml(configMap('inline', { c: '${vars.C}' })).replace(/^/gm, '  ')}`
  const inputs = {
    'manifests-yaml': indented,
    patches: 'patch.yaml',
    'patches-yaml': patchOf('inline', { a: 'workflow' }),
    vars: 'C=var'
  }
  const plan = await box.plan(configMap('file'), inputs)
  await box.deploy(configMap('file'), { ...inputs, 'expect-plan': plan.outputs['plan-digest'] })
  expect((await box.get('configmap', 'inline')).data).toEqual({ a: 'workflow', b: 'file', c: 'var' })

  const { log } = await box.fail(null, { 'manifests-yaml': indented })
  expect(log).toContain('manifests-yaml:5: ${vars.C}: It is not set.')
  expect((await box.fail(configMap('file'), { 'patches-yaml': `\n\n${patchOf('gone', {})}` })).log).toContain(
    'patches-yaml:3: The patch for'
  )
})

test.concurrent(
  'a secret document is hidden value by value, and a rollback keeps what it put in a Secret',
  async () => {
    const box = await sandbox()
    const inputs = { 'manifests-yaml': '${secrets.DOCUMENT}', secrets: 'DOCUMENT' }
    const withDocument = (version) => {
      const login = { ...secret('login', { user: `hush-user-${version}` }), data: { key: btoa(`hush-key-${version}`) } }
      const document = toYaml([login, configMap('private', { a: `hush-setting-${version}` })])
      return { env: { DOCUMENT: document.replaceAll('\n', '\r\n') } }
    }
    const plan = await box.plan(configMap('open', { a: '1' }), inputs, withDocument(1))
    expect(plan.log).toContain('+kind: ConfigMap')
    const runs = [plan, await box.deploy(configMap('open', { a: '1' }), inputs, withDocument(1))]
    runs.push(await box.deploy(configMap('open', { a: '2' }), inputs, withDocument(2)), await box.rollback())
    runs.push(await box.expect('deployed', null, { command: 'status' }))

    expect([await box.value('open'), await box.value('private')]).toEqual(['1', 'hush-setting-1'])
    expect([await box.secretValue('login', 'user'), await box.secretValue('login', 'key')]).toEqual([
      'hush-user-2',
      'hush-key-2'
    ])
    expect(runs.flatMap(({ everything }) => everything.match(/.*hush.*/g) ?? [])).toEqual([])

    const { log } = await box.fail(configMap('open'), { ...inputs, 'dry-run': true }, { env: { DOCUMENT: '' } })
    expect(log).toContain('Input manifests-yaml: the secret DOCUMENT is empty.')
  }
)

test.concurrent(
  'values in the workflow win over the files and lose to set, and may be a secret in base64',
  async () => {
    const box = await sandbox()
    const template = configMapTemplate('seen', { a: '.Values.a', b: '.Values.b', c: '.Values.c' })
    const chart = await packedChart(box, chartFiles({ 'templates/seen.yaml': template }))
    box.write({ 'values.yaml': 'a: file\nb: file\nc: file' })
    const inputs = { chart, values: 'values.yaml', set: 'c=set', secrets: 'VALUES' }
    await box.deploy(null, { ...inputs, 'values-yaml': 'b: workflow\nc: workflow' })
    expect((await box.get('configmap', 'seen')).data).toEqual({ a: 'file', b: 'workflow', c: 'set' })

    const env = { VALUES: btoa('a: 48151623\nb: hush-value') }
    const run = await box.deploy(null, { ...inputs, 'values-yaml': '${secrets.VALUES}\n' }, { env })
    expect((await box.get('configmap', 'seen')).data.b).toBe('hush-value')
    expect(run.everything).not.toMatch(/hush|8151623/)
  }
)

test.concurrent('a value inside the text of a secret patch is hidden too', async () => {
  const box = await sandbox()
  const env = { PATCH: 'target: {name: open}\npatch: |\n  - op: add\n    path: /data/a\n    value: hush-patched' }
  await box.deploy(configMap('open'))
  const run = await box.deploy(configMap('open'), { 'patches-yaml': '${secrets.PATCH}', secrets: 'PATCH' }, { env })
  expect(await box.value('open')).toBe('hush-patched')
  expect(run.everything + (await box.plan(configMap('open'))).everything).not.toContain('hush')
})
