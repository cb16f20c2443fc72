import { chartFiles } from '../../support/charts.ts'
import { toYaml, unique } from '../../support/cluster.ts'
import { ingress } from '../../support/gateway.ts'
import { claim, configMap, idle, object, secret, service } from '../../support/objects.ts'
import { previews } from '../../support/preview-runs.ts'

const inNamespace = (namespace, ...objects) =>
  objects.map((one) => ({ ...one, metadata: { ...one.metadata, namespace } }))

const adapting = (domain = `${unique('p')}.test`) => ({ 'preview-adapt': true, 'preview-domain': domain })

test.concurrent("plain files are adapted, patches win, and another namespace's Service is named", async () => {
  const { box, on } = await previews()
  const domain = `${unique('p')}.test`
  const container = {
    ports: [{ containerPort: 80, hostPort: 80 }],
    env: [{ name: 'SITE', value: 'https://shop.example.com' }]
  }
  const balancer = { type: 'LoadBalancer', externalTrafficPolicy: 'Local', ports: [{ port: 80, nodePort: 30080 }] }
  const manifests = [
    object('v1', 'Namespace', 'production'),
    ...inNamespace(
      'production',
      idle('web', { container }),
      idle('tools', { notes: { scripts: 'tools' } }),
      idle('worker', { spec: { replicas: 5 } }),
      service('web', balancer, { 'external-dns.alpha.kubernetes.io/hostname': 'www.example.com' }),
      ingress('web', 'shop.example.com'),
      claim('data', { volumeName: 'production-data' }),
      configMap('a', { own: 'web.production.svc', other: 'db.production.svc.cluster.local' }),
      secret('db', { url: '${secrets.URL}' }),
      object('kube-release/v1', 'ScriptBundle', 'tools', { spec: { filesFrom: 'tools' } })
    )
  ]
  const patches = [
    {
      target: { kind: 'Deployment', name: 'worker', namespace: 'production' },
      patch: '[{op: add, path: /spec/replicas, value: 0}]'
    },
    { target: { kind: 'Namespace' }, patch: '[{op: add, path: /metadata/labels, value: {}}]' }
  ]
  const inputs = {
    ...adapting(domain),
    secrets: 'URL=pg://shop:hunter22@web.production.svc/a',
    'patches-yaml': JSON.stringify(patches)
  }
  box.write({ 'tools/migrate.sh': 'psql -h web.production.svc' })
  const { warnings, everything, summary } = await on({ pull: 7 }, 'deployed', manifests, inputs)

  const [, web, worker] = (await box.list('deployment')).map(({ spec }) => spec)
  expect([worker.replicas, web.template.spec.containers[0]]).toEqual([
    0,
    expect.objectContaining({
      ports: [{ containerPort: 80, protocol: 'TCP' }],
      env: [{ name: 'SITE', value: `https://shop-pr-7.${domain}` }]
    })
  ])
  const { spec, metadata } = await box.get('service', 'web')
  expect([spec.type, JSON.stringify(metadata.annotations).includes('example.com')]).toEqual(['ClusterIP', false])
  expect((await box.get('pvc', 'data')).spec.volumeName).toBeUndefined()
  expect((await box.get('configmap', 'a')).data.own).toBe(`web.${box.namespace}.svc`)
  expect(await box.secretValue('db', 'url')).toBe(`pg://shop:hunter22@web.${box.namespace}.svc/a`)
  expect(JSON.stringify(await box.list('configmap'))).toContain(`psql -h web.${box.namespace}.svc`)
  expect(await box.get('namespace', 'production')).toBeUndefined()
  expect(warnings).toContain('another namespace, db.production.svc, in ConfigMap/a')
  expect(summary).toMatch(/Adapted for the preview in \d+ ways[^]*A LoadBalancer is a ClusterIP: Service\/web/)
  expect(everything).not.toContain('hunter22')
  await on({ pull: 7, number: 2 }, 'unchanged', manifests, inputs)

  const binding = [
    { target: { kind: 'PersistentVolumeClaim' }, patch: '[{op: add, path: /spec/volumeName, value: production-data}]' }
  ]
  const { log } = await on({ pull: 7, number: 3 }, 'failed', manifests, {
    ...inputs,
    'patches-yaml': JSON.stringify(binding)
  })
  expect(log).toContain('PersistentVolumeClaim/data binds a volume that exists')
})

test.concurrent(
  "a chart's hosts, notes and checks lead to the preview, also from a branch named like the host",
  async () => {
    const { box, github, inputs } = await previews()
    const domain = `${unique('p')}.test`
    const objects = [ingress('web', 'staging.example.com'), object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r')]
    box.write(chartFiles({ 'templates/all.yaml': toYaml(objects), 'templates/NOTES.txt': 'Open staging.example.com' }))
    const run = github.run({ pull: 7 })
    const options = { ...run, env: { ...run.env, GITHUB_HEAD_REF: 'staging' } }
    const chart = { ...inputs, chart: 'chart', 'preview-adapt': true }
    expect((await box.fail(null, chart, options)).log).toContain('Set preview-domain')
    const given = { ...chart, ...adapting(`*.${domain}`) }
    const { log } = await box.plan(
      null,
      { ...given, checks: 'https://${vars.HOST}/up', vars: 'HOST=staging.example.com' },
      options
    )
    expect(log).toContain(`checks would run: https://staging-pr-7.${domain}/up`)
    expect((await box.deploy(null, given, options)).outputs).toMatchObject({
      url: `http://staging-pr-7.${domain}`,
      notes: `Open staging-pr-7.${domain}`
    })
  }
)

test.concurrent('a second namespace is refused in one error, until a patch removes its objects', async () => {
  const { on, exists } = await previews()
  const manifests = [
    ...inNamespace('staging', idle('web')),
    ...inNamespace('monitoring', configMap('a'), configMap('b'))
  ]
  const { log } = await on({ pull: 7 }, 'failed', manifests, adapting())
  expect(log.match(/^::error.*/gm)).toEqual([
    expect.stringContaining('ConfigMap/a is in namespace monitoring, like 1 more')
  ])
  expect(await exists(7)).toBe(false)
  const removal = [
    { target: { namespace: 'monitoring' }, patch: '{$patch: delete, kind: ConfigMap, metadata: {name: any}}' }
  ]
  const { changes } = await on({ pull: 7 }, 'deployed', manifests, {
    ...adapting(),
    'patches-yaml': JSON.stringify(removal)
  })
  expect(changes).toEqual({ 'Deployment/web': 'created' })
})
