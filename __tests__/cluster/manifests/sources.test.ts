import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import https from 'node:https'
import { once } from 'node:events'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { mustRun } from '../../support/processes.ts'
import { configMap, idle, image, object, secret } from '../../support/objects.ts'
import { serve, tunnelTo } from '../../support/servers.ts'

async function httpsServerFor(box, host, text) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${host}`.split(' ')
  const files = ['-addext', `subjectAltName=DNS:${host}`, '-keyout', 'key', '-out', 'cert']
  await mustRun('openssl', [...request, ...files], { cwd: box.cwd })
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(box.cwd, name)))
  const server = https.createServer({ key, cert }, (_request, response) => response.end(text))
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return server.address().port
}

const nightly = object('batch/v1', 'CronJob', 'nightly', {
  spec: {
    schedule: '0 0 1 1 *',
    jobTemplate: {
      spec: {
        template: {
          spec: {
            restartPolicy: 'Never',
            containers: [
              { name: 'a', image: 'reg:5000/app' },
              { name: 'worker', image: 'reg:5000/app-worker' }
            ],
            initContainers: [{ name: 'init', image: `reg:5000/app@sha256:${'0'.repeat(64)}` }]
          }
        }
      }
    }
  }
})

describe('a release from a file, a kustomization and two URLs', () => {
  const key = 'line one\nkind: Evil\n'
  const requests = []
  let box, proxy, log

  beforeAll(async () => {
    box = await sandbox()
    const remote = toYaml(configMap('remote', { a: '${vars.VERSION}' }))
    const { address } = await serve((request, response) => {
      if (requests.push(request) === 1) return response.writeHead(503).end()
      if (request.url === '/v1/a.yaml') return response.writeHead(302, { location: '/raw' }).end()
      response.writeHead(request.url === '/raw' ? 200 : 404).end(remote)
    })
    proxy = await tunnelTo(await httpsServerFor(box, 'files.invalid', toYaml(configMap('proxied'))))
    box.write({
      'k8s/app/a.yaml': toYaml(configMap('a', { a: '${vars.A}' })),
      'k8s/app/kustomization.yaml': 'resources: [a.yaml]\nnamePrefix: prod-\n'
    })
    const app = [
      configMap('a', {
        text: '${vars.TEXT}',
        fallback: '${vars.UNSET:-blue}',
        where: '${release.name}/${release.namespace}',
        shell: '${HOME} $${vars.TEXT}'
      }),
      secret('s', { key: '${secrets.KEY}' }),
      idle('web', { spec: { replicas: '${int:vars.REPLICAS:-0}', paused: '${bool:vars.PAUSED}' } }),
      nightly
    ]
    const checked = `${address}/\${vars.VERSION}/a.yaml#sha256=${createHash('sha256').update(remote).digest('hex')}`
    const inputs = {
      manifests: ['k8s.yaml', 'k8s', checked, 'https://files.invalid/a.yaml'],
      vars: ['TEXT=a: b # ${secrets.KEY}', 'PAUSED=true', 'VERSION=v1', 'A=1'],
      secrets: 'KEY',
      images: 'reg:5000/app:2',
      'pin-images': false,
      'image-pull-secrets': 'pull',
      'github-token': 'ghs_token'
    }
    const env = {
      KEY: key,
      HTTPS_PROXY: proxy.address,
      NO_PROXY: '127.0.0.1',
      NODE_EXTRA_CA_CERTS: join(box.cwd, 'cert')
    }
    log = (await box.deploy(app, inputs, { env })).log
  })

  test('variables, defaults, casts and multi-line secrets reach the objects as values, never as YAML', async () => {
    expect((await box.get('configmap', 'a')).data).toEqual({
      text: 'a: b # ${secrets.KEY}',
      fallback: 'blue',
      where: `shop/${box.namespace}`,
      shell: '${HOME} ${vars.TEXT}'
    })
    expect([await box.secretValue('s', 'key'), (await box.get('deployment', 'web')).spec.paused]).toEqual([key, true])
  })

  test('images reaches init containers and CronJobs, and lists each change', async () => {
    const { spec } = (await box.get('cronjob', 'nightly')).spec.jobTemplate.spec.template
    expect([...spec.initContainers, ...spec.containers].map((one) => one.image)).toEqual([
      'reg:5000/app:2',
      'reg:5000/app:2',
      'reg:5000/app-worker'
    ])
    expect([spec.imagePullSecrets, log.match(/^Image of/gm).length]).toEqual([[{ name: 'pull' }], 2])
  })

  test('a URL is retried, redirected, checked against its checksum, left as it is, and gets no token', async () => {
    expect(await box.value('remote')).toBe('${vars.VERSION}')
    expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain('ghs_token')
  })

  test('a URL goes through HTTPS_PROXY', () => {
    expect(proxy.tunnels).toEqual(['files.invalid:443'])
  })

  test('a kustomization is rendered, and its references replaced', async () => {
    expect((await box.get('configmap', 'prod-a')).data).toEqual({ a: '1' })
  })
})

const lineOf = (manifest, text) => toYaml(manifest).split(text)[0].split('\n').length

test.concurrent('all mistakes in the files come in one run, each with its place and the fix', async () => {
  const box = await sandbox()
  box.write({
    'k8s/names.yaml': toYaml([
      configMap('a', { a: '${vars.ONE}', b: '${secrets.KEY}' }),
      secret('s', { key: '${secrets.EMPTY}' })
    ]),
    'k8s/removed.yaml': toYaml({ ...idle('web'), apiVersion: 'extensions/v1beta1' }),
    'k8s/template.yaml': toYaml(idle('web')).replace(image, '{{ .Values.image }}'),
    'k8s/tab.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: a\n',
    'k8s/app/kustomization.yaml': "secretGenerator:\n- name: s\n  literals: ['key=${secrets.KEY}']\n"
  })
  const { log } = await box.fail(null, { manifests: 'k8s', secrets: ['KEY=hunter22', 'EMPTY='] })
  for (const message of [
    'names.yaml:4: ${vars.ONE}: It is not set',
    "names.yaml:5: ${secrets.KEY}: A secret's value may only go into a Secret",
    'names.yaml:12: ${secrets.EMPTY}: It is empty',
    'removed.yaml:1: Deployment/web: This cluster does not serve Deployment as extensions/v1beta1. Use apiVersion apps/v1',
    `template.yaml:${lineOf(idle('web'), image)}: This is an unrendered {{ }} template`,
    'tab.yaml:4: This line is indented with a tab',
    'base64-encoded placeholder in key'
  ])
    expect(log).toContain(message)
})

test.concurrent('an image that matches nothing, and a number where the server wants text, are refused', async () => {
  const box = await sandbox()
  const web = idle('web', { container: { env: [{ name: 'PORT', value: 80 }] } })
  const { log } = await box.fail([web, nightly], { images: 'reg:5000/ap:2' })
  expect(log).toContain('reg:5000/ap:2 matches no container')
  expect(log).toContain(`k8s.yaml:${lineOf(web, 'value: 80')}: Deployment/web: `)
  expect(log).toMatch(/Deployment\/web: \S+env\[name=PORT\].value must be text. Put it in quotes/)
})

test.concurrent('too many objects are refused', async () => {
  const box = await sandbox()
  const { log } = await box.fail(toYaml(configMap('a')).concat('---\n').repeat(10_001))
  expect(log).toContain('more than 10000 objects')
})
