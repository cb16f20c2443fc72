import { chartFiles, configMapTemplate, packedChart } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, idle, secret } from '../../support/objects.ts'

test.concurrent('texts are replaced in files, patches and values, and a secret only goes into a Secret', async () => {
  const box = await sandbox()
  const template = configMapTemplate('chart', { a: '.Values.host', b: '"__HOST__"' })
  const chart = await packedChart(box, chartFiles({ 'templates/seen.yaml': template }))
  const manifests = toYaml([idle('__APP__'), secret('login', { key: 'KEY' }), configMap('patched')])
    .replace('replicas: 0', 'replicas: ${REPLICAS}')
    .replace('KEY', '#{KEY}#')
  const inputs = {
    chart,
    'values-yaml': 'host: __HOST__',
    'patches-yaml': 'target: {name: patched}\npatch: |\n  - {op: add, path: /data/a, value: {{ TEXT }}}',
    'replace-text': [
      '__APP__=web',
      '${REPLICAS}=0',
      '#{KEY}#=${secrets.KEY}',
      '__HOST__=shop.test',
      '{{ TEXT }}=a: b}'
    ],
    secrets: 'KEY=hush-hush'
  }
  const plan = await box.plan(manifests, { ...inputs, secrets: '' })
  const run = await box.deploy(manifests, { ...inputs, 'expect-plan': plan.outputs['plan-digest'] })

  expect((await box.get('deployment', 'web')).spec).toMatchObject({
    replicas: 0,
    selector: { matchLabels: { app: 'web' } }
  })
  expect([await box.secretValue('login', 'key'), await box.value('patched')]).toEqual(['hush-hush', 'a: b}'])
  expect((await box.get('configmap', 'chart')).data).toEqual({ a: 'shop.test', b: '__HOST__' })
  expect(run.everything).not.toContain('hush')

  const leaking = { 'replace-text': '__KEY__=${secrets.KEY}', secrets: 'KEY=hush-hush' }
  expect((await box.fail(configMap('open', { a: '__KEY__' }), leaking)).log).toContain(
    "k8s.yaml:4: ${secrets.KEY}: A secret's value may only go into a Secret's stringData."
  )
  expect((await box.fail(configMap('open'), leaking)).log).toContain('Input replace-text: __KEY__ is in no string')
  expect(await box.statuses()).toEqual(['deployed'])
})

test.concurrent('nothing is replaced in a secret document', async () => {
  const box = await sandbox()
  const inputs = { 'manifests-yaml': '${secrets.DOCUMENT}', secrets: 'DOCUMENT', 'replace-text': 'HOST=shop.test' }
  await box.deploy(configMap('open', { a: 'HOST' }), inputs, {
    env: { DOCUMENT: toYaml(secret('login', { key: 'a-HOST-z' })) }
  })
  expect([await box.value('open'), await box.secretValue('login', 'key')]).toEqual(['shop.test', 'a-HOST-z'])
})

test.concurrent('a text that kustomize has encoded into a Secret is replaced too', async () => {
  const box = await sandbox()
  const generator = { name: 'login', literals: ['KEY=__KEY__', 'USER=shop'], options: { disableNameSuffixHash: true } }
  box.write({ 'base/kustomization.yaml': toYaml({ secretGenerator: [generator] }) })
  await box.deploy(null, { manifests: 'base', 'replace-text': '__KEY__=${secrets.KEY}', secrets: 'KEY=hush-hush' })
  expect((await box.get('secret', 'login')).data).toEqual({ KEY: btoa('hush-hush'), USER: btoa('shop') })
})
