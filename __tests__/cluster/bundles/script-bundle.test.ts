import { sandbox } from '../../support/cluster.ts'
import { configMap, deployment, image, job, object } from '../../support/objects.ts'

const bundle = (name, spec) => object('kube-release/v1', 'ScriptBundle', name, { spec })

const linesOf = (log, name) => [...log.matchAll(new RegExp(`^ +Job/${name} \\| (.*)$`, 'gm'))].map(([, line]) => line)

// The cluster has no package mirror, so these stand in for the package managers.
const standIns = configMap('managers', { apk: '#!/bin/sh\necho apk "$@"', 'apt-get': '#!/bin/sh\necho apt-get "$@"' })
const withStandIns = {
  image,
  env: [{ name: 'PATH', value: '/managers:/bin' }],
  volumes: [{ name: 'managers', configMap: { name: 'managers', defaultMode: 0o555 } }],
  volumeMounts: [{ name: 'managers', mountPath: '/managers' }]
}

/** A Job that uses the bundle of its own name. */
const scripted = (name, run, options = {}) => job(name, run, { ...options, notes: { scripts: name } })

test.concurrent('on each distribution every step runs in order, and a changed script runs its Job again', async () => {
  const box = await sandbox()
  box.write({ 'scripts/lib/hello.sh': '\ufeff#!/bin/sh\r\necho "hello $WHO"\r\n' })
  const common = bundle('common', { ...withStandIns, packages: ['jq'], setupScripts: { 'z.sh': 'echo common setup' } })
  const taskOn = (distribution, word = 'main') => [
    bundle(distribution, {
      distribution,
      include: ['common'],
      preInstallPackages: ['curl'],
      preInstallScripts: { 'repo.sh': 'echo repo' },
      packages: ['psql'],
      setupScripts: { 'a.sh': '#!/bin/sh\necho setup' },
      cleanupScripts: { 'bye.sh': 'echo cleanup' },
      files: { 'main.sh': `echo "${word} $1"; /scripts/lib/hello.sh` },
      filesFrom: 'scripts',
      env: [{ name: 'WHO', value: 'world' }]
    }),
    scripted(distribution, '', {
      container: { image: undefined, command: ['sh', '/scripts/main.sh'], args: ["it's; `here`"] }
    })
  ]
  const app = (word) => [standIns, common, ...taskOn('alpine', word), ...taskOn('ubuntu')]
  const stepsWith = (install, word = 'main') => [
    ...install('curl'),
    'repo',
    ...install('jq psql'),
    'common setup',
    'setup',
    `${word} it's; \`here\``,
    'hello world',
    'cleanup'
  ]
  const apk = (names) => [`apk add --no-cache ${names}`]
  const apt = (names) => ['apt-get update', `apt-get install -y --no-install-recommends ${names}`]

  const { log } = await box.deploy(app())
  expect([linesOf(log, 'alpine'), linesOf(log, 'ubuntu')]).toEqual([stepsWith(apk), stepsWith(apt)])
  const before = await box.names('configmap')
  await box.expect('unchanged', app())
  expect(linesOf((await box.deploy(app('changed'))).log, 'alpine')).toEqual(stepsWith(apk, 'changed'))
  // The old script's ConfigMap has gone.
  expect(await box.names('configmap')).toHaveLength(before.length)
})

test.concurrent(
  'cleanup runs after a failure, the exit code is kept, and a failed setup skips the command',
  async () => {
    const box = await sandbox()
    const cleanupScripts = { 'one.sh': 'exit 1', 'two.sh': 'echo cleanup' }
    const app = [
      bundle('command', { cleanupScripts }),
      scripted('command', 'exit 7'),
      bundle('setup', { cleanupScripts, setupScripts: { 'login.sh': 'exit 9' } }),
      scripted('setup', 'echo main')
    ]
    const { log } = await box.fail(app, { 'fail-fast': false })
    for (const [name, code] of Object.entries({ command: 7, setup: 9 })) {
      expect(linesOf(log, name)).toContain('cleanup')
      expect(log).toMatch(new RegExp(`Job/${name} failed.*exited with code ${code}`))
    }
    expect(linesOf(log, 'setup')).not.toContain('main')
  }
)

test.concurrent('signals reach the command of the named container, and endpoints become a NetworkPolicy', async () => {
  const box = await sandbox()
  const web = deployment('web', {
    run: 'trap "echo got TERM; exit 5" TERM; httpd -f -p 8080 -h /bin & wait',
    notes: { scripts: 'tools@app' }
  })
  web.spec.template.spec.containers.unshift({ name: 'first', image })
  const tools = bundle('tools', {
    cleanupScripts: { 'bye.sh': 'echo cleanup' },
    allowedEndpoints: ['10.0.0.0/8:5432', 'example.com:443']
  })
  expect((await box.deploy([tools, web], { 'stable-for': '0s' })).log).toContain(
    'example.com:443 opens port 443 to every address'
  )
  const { podSelector, egress } = (await box.get('networkpolicy', 'tools-egress')).spec
  const [pod] = await box.list('pod')
  expect(pod.metadata.labels).toMatchObject(podSelector.matchLabels)
  expect(egress).toEqual([
    {
      ports: [
        { port: 53, protocol: 'UDP' },
        { port: 53, protocol: 'TCP' }
      ]
    },
    { to: [{ ipBlock: { cidr: '10.0.0.0/8' } }], ports: [{ port: 5432, protocol: 'TCP' }] },
    { ports: [{ port: 443, protocol: 'TCP' }] }
  ])
  await box.kubectl('exec', pod.metadata.name, '-c', 'app', '--', 'kill', '1').catch(() => {})
  await box.kubectl(
    'wait',
    `pod/${pod.metadata.name}`,
    '--for=jsonpath={.status.containerStatuses[0].lastState.terminated.exitCode}=5'
  )
  expect(await box.kubectl('logs', pod.metadata.name, '-c', 'app', '--previous')).toBe('got TERM\ncleanup\n')
})
