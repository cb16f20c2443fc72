import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chartFiles, packedChart } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, idle, secret } from '../../support/objects.ts'
import { root } from '../../support/processes.ts'

test.concurrent(
  "patches change a chart's objects and plain ones, with references, and no secret leaves a Secret",
  async () => {
    const box = await sandbox()
    const add = (kind, path, value) => ({ target: { kind }, patch: [{ op: 'add', path, value }] })
    const chart = await packedChart(box, {
      ...chartFiles({
        'templates/all.yaml': toYaml([idle('web'), secret('login', { theirs: '${vars.NOT_OURS}' }), configMap('ad')])
      }),
      'p/web.yaml': toYaml([
        { kind: 'Deployment', metadata: { name: '${vars.APP}' }, spec: { minReadySeconds: '${int:vars.SECONDS}' } },
        { kind: 'ConfigMap', metadata: { name: 'ad' }, $patch: 'delete' }
      ]),
      'p/more.yaml': toYaml({
        patches: [
          add('Secret', '/stringData/token', '${secrets.TOKEN}'),
          { target: { name: 'plain' }, path: 'uid.yaml' }
        ]
      }),
      'p/uid.yaml': '- {op: add, path: /data/uid, value: "${ref:Deployment/web:metadata.uid}"}',
      'leak.yaml': toYaml(add('ConfigMap', '/data/token', '${secrets.TOKEN}'))
    })
    const inputs = {
      chart,
      patches: ['p/web.yaml', 'p/more.yaml'],
      vars: ['APP=web', 'SECONDS=7'],
      secrets: 'TOKEN=hunter22'
    }
    const refused = await box.fail(configMap('plain'), { ...inputs, chart: '', patches: 'leak.yaml' })
    expect([refused.log, await box.records()]).toEqual([
      expect.stringMatching(/file=leak.yaml.*may only go into a Secret/),
      []
    ])
    await box.deploy(configMap('plain'), inputs)
    const { spec, metadata } = await box.get('deployment', 'web')
    expect([
      spec.minReadySeconds,
      await box.names('configmap'),
      (await box.get('configmap', 'plain')).data.uid
    ]).toEqual([7, ['plain'], metadata.uid])
    expect((await box.get('secret', 'login')).data).toEqual({
      theirs: btoa('${vars.NOT_OURS}'),
      token: btoa('hunter22')
    })
    await box.expect('unchanged', configMap('plain'), inputs)
  }
)

test.concurrent("the manual's patches apply", async () => {
  const box = await sandbox()
  const samples = [...readFileSync(join(root, 'docs/patches.md'), 'utf8').matchAll(/^```yaml patch\n([^]*?)^```/gm)]
  box.write({ 'patches.yaml': samples.map(([, sample]) => sample).join('---\n') })
  const podinfo = idle('podinfo', { container: { name: 'podinfo' } })
  podinfo.metadata.labels = { 'app.kubernetes.io/name': 'podinfo' }
  await box.deploy(podinfo, { patches: 'patches.yaml' })
  expect((await box.get('deployment', 'podinfo')).spec.template.spec).toMatchObject({
    priorityClassName: 'important',
    containers: [{ env: [{ name: 'REGION', value: 'eu' }] }]
  })
})
