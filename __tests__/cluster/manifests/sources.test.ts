import { createHash } from 'node:crypto'
import { readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import https from 'node:https'
import { once } from 'node:events'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { mustRun } from '../../support/processes.ts'
import { configMap, idle, image, object, secret } from '../../support/objects.ts'
import { serve, tunnelTo } from '../../support/servers.ts'

test.concurrent(
  'variables, defaults, casts and multi-line secrets reach the objects as values, never as YAML',
  async () => {
    const box = await sandbox()
    const data = {
      text: '${vars.TEXT}',
      fallback: '${vars.UNSET:-blue}',
      where: '${release.name}/${release.namespace}',
      shell: '${HOME} $${vars.TEXT}'
    }
    const app = [
      configMap('a', data),
      secret('s', { key: '${secrets.KEY}' }),
      idle('web', { spec: { replicas: '${int:vars.REPLICAS:-0}', paused: '${bool:vars.PAUSED}' } })
    ]
    const key = 'line one\nkind: Evil\n'
    await box.deploy(
      app,
      { vars: ['TEXT=a: b # ${secrets.KEY}', 'PAUSED=true'], secrets: 'KEY' },
      { env: { KEY: key } }
    )
    expect((await box.get('configmap', 'a')).data).toEqual({
      text: 'a: b # ${secrets.KEY}',
      fallback: 'blue',
      where: `shop/${box.namespace}`,
      shell: '${HOME} ${vars.TEXT}'
    })
    expect([await box.secretValue('s', 'key'), (await box.get('deployment', 'web')).spec.paused]).toEqual([key, true])
  }
)

test.concurrent('all missing names come in one error, and a secret outside a Secret is refused', async () => {
  const box = await sandbox()
  const { log } = await box.fail(
    [configMap('a', { a: '${vars.ONE}', b: '${secrets.KEY}' }), secret('s', { key: '${secrets.EMPTY}' })],
    { secrets: ['KEY=hunter22', 'EMPTY='] }
  )
  expect(log).toContain('k8s.yaml:4: ${vars.ONE}: It is not set')
  expect(log).toContain("k8s.yaml:5: ${secrets.KEY}: A secret's value may only go into a Secret")
  expect(log).toContain('k8s.yaml:12: ${secrets.EMPTY}: It is empty')
})

test.concurrent(
  'images reaches init containers and CronJobs, lists each change, and refuses one that matches nothing',
  async () => {
    const box = await sandbox()
    const containers = [
      { name: 'a', image: 'reg:5000/app' },
      { name: 'worker', image: 'reg:5000/app-worker' }
    ]
    const pod = {
      restartPolicy: 'Never',
      containers,
      initContainers: [{ name: 'init', image: `reg:5000/app@sha256:${'0'.repeat(64)}` }]
    }
    const cron = object('batch/v1', 'CronJob', 'nightly', {
      spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: { template: { spec: pod } } } }
    })
    expect((await box.fail(cron, { images: 'reg:5000/ap:2' })).log).toContain('reg:5000/ap:2 matches no container')
    const { log } = await box.deploy(cron, { images: 'reg:5000/app:2', 'image-pull-secrets': 'pull' })
    const { spec } = (await box.get('cronjob', 'nightly')).spec.jobTemplate.spec.template
    expect([...spec.initContainers, ...spec.containers].map((one) => one.image)).toEqual([
      'reg:5000/app:2',
      'reg:5000/app:2',
      'reg:5000/app-worker'
    ])
    expect([spec.imagePullSecrets, log.match(/^Image of/gm).length]).toEqual([[{ name: 'pull' }], 2])
  }
)

test.concurrent(
  'a URL is retried, redirected, checked against its checksum, left as it is, and gets no token',
  async () => {
    const box = await sandbox()
    const text = toYaml(configMap('remote', { a: '${vars.VERSION}' }))
    const requests = []
    const { address } = await serve((request, response) => {
      requests.push(request)
      if (requests.length === 1) return response.writeHead(503).end()
      if (request.url === '/insecure')
        return response.writeHead(302, { location: 'http://insecure.invalid/a.yaml' }).end()
      return request.url === '/v1/a.yaml'
        ? response.writeHead(302, { location: '/raw' }).end()
        : response.writeHead(request.url === '/raw' ? 200 : 404).end(text)
    })
    const inputs = (path) => ({ manifests: address + path, vars: 'VERSION=v1', 'github-token': 'ghs_token' })
    await box.deploy(null, inputs(`/\${vars.VERSION}/a.yaml#sha256=${createHash('sha256').update(text).digest('hex')}`))
    expect((await box.get('configmap', 'remote')).data.a).toBe('${vars.VERSION}')
    expect((await box.fail(null, inputs(`/raw#sha256=${'0'.repeat(64)}`))).log).toContain('has the checksum')
    expect((await box.fail(null, inputs('/gone?signature=hunter22'))).log).toMatch(/^(?![^]*hunter22)[^]*answered 404/)
    expect((await box.fail(null, inputs('/insecure'))).log).toContain('is not https')
    expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain('ghs_token')
  }
)

test.concurrent('a URL goes through HTTPS_PROXY', async () => {
  const box = await sandbox()
  const subject = ['-subj', '/CN=files.invalid', '-addext', 'subjectAltName=DNS:files.invalid']
  await mustRun(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', 'key', '-out', 'cert', ...subject],
    { cwd: box.cwd }
  )
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(box.cwd, name)))
  const server = https
    .createServer({ key, cert }, (_request, response) => response.end(toYaml(configMap('remote'))))
    .listen(0, '127.0.0.1')
    .unref()
  await once(server, 'listening')
  const proxy = await tunnelTo(server.address().port)
  await box.deploy(
    null,
    { manifests: 'https://files.invalid/a.yaml' },
    { env: { HTTPS_PROXY: proxy.address, NODE_EXTRA_CA_CERTS: join(box.cwd, 'cert') } }
  )
  expect(proxy.tunnels).toEqual(['files.invalid:443'])
})

test.concurrent(
  'a kustomization is rendered, its references replaced, and an encoded placeholder refused',
  async () => {
    const box = await sandbox()
    const base = 'resources: [a.yaml]\nnamePrefix: prod-\n'
    box.write({ 'k8s/app/a.yaml': toYaml(configMap('a', { a: '${vars.A}' })), 'k8s/app/kustomization.yaml': base })
    const inputs = { manifests: 'k8s', vars: 'A=1', secrets: 'KEY=hunter22' }
    await box.deploy(null, inputs)
    expect((await box.get('configmap', 'prod-a')).data).toEqual({ a: '1' })
    expect((await box.fail(null, inputs, { env: { PATH: box.cwd } })).log).toContain(
      'needs kubectl, which is not installed. Add the step azure/setup-kubectl'
    )
    box.write({
      'k8s/app/kustomization.yaml': `${base}secretGenerator:\n- name: s\n  literals: ['key=\${secrets.KEY}']\n`
    })
    expect((await box.fail(null, inputs)).log).toContain('base64-encoded placeholder in key')
  }
)

test.concurrent.each([
  [
    'a removed API version',
    toYaml({ ...idle('web'), apiVersion: 'extensions/v1beta1' }),
    'k8s.yaml:1: Deployment/web: This cluster does not serve Deployment as extensions/v1beta1. Use apiVersion apps/v1'
  ],
  [
    'a number for a string',
    toYaml(idle('web', { container: { env: [{ name: 'PORT', value: 80 }] } })),
    /k8s.yaml:27: Deployment\/web: \S+env\[name=PORT\].value must be text. Put it in quotes/
  ],
  [
    'a template',
    toYaml(idle('web')).replace(image, '{{ .Values.image }}'),
    'k8s.yaml:15: This is an unrendered {{ }} template'
  ],
  ['a tab', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: a\n', 'k8s.yaml:4: This line is indented with a tab'],
  ['too many objects', toYaml(configMap('a')).concat('---\n').repeat(10_001), 'more than 10000 objects'],
  [
    'too many objects in Lists',
    toYaml(Array(2).fill({ apiVersion: 'v1', kind: 'List', items: Array(5001).fill(configMap('a')) })),
    'more than 10000 objects'
  ]
])('%s gets its place and the fix', async (_name, text, message) => {
  const box = await sandbox()
  expect((await box.fail(text)).log).toMatch(message)
})

test.concurrent('a file or a download past the size limit is refused unread', async () => {
  const box = await sandbox()
  box.write({ 'huge.yaml': '' })
  truncateSync(join(box.cwd, 'huge.yaml'), 2 ** 31)
  const { address } = await serve((_request, response) =>
    response.writeHead(200, { 'content-length': 2 ** 31 }).flushHeaders()
  )
  for (const manifests of ['huge.yaml', `${address}/huge.yaml`])
    expect((await box.fail(null, { manifests })).log).toContain('pass the limit of 64 MiB')
})
