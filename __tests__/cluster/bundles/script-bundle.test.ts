import { sandbox } from '../../support/cluster.ts'
import { configMap, deployment, image, job, object } from '../../support/objects.ts'

const bundle = (name, spec) => object('kube-release/v1', 'ScriptBundle', name, { spec })

const linesOf = (log) => [...log.matchAll(/^ +Job\/\S+ \| (.*)$/gm)].map(([, line]) => line)

// The cluster has no package mirror, so these stand in for the package managers.
const standIns = configMap('managers', { apk: '#!/bin/sh\necho apk "$@"', 'apt-get': '#!/bin/sh\necho apt-get "$@"' })
const withStandIns = {
  image,
  env: [{ name: 'PATH', value: '/managers:/bin' }],
  volumes: [{ name: 'managers', configMap: { name: 'managers', defaultMode: 0o555 } }],
  volumeMounts: [{ name: 'managers', mountPath: '/managers' }]
}

const scripted = (run, options = {}) => job('task', run, { ...options, notes: { scripts: 'tools' } })

test.concurrent.each([
  ['alpine', ['apk add --no-cache curl'], ['apk add --no-cache jq psql']],
  [
    'ubuntu',
    ['apt-get update', 'apt-get install -y --no-install-recommends curl'],
    ['apt-get update', 'apt-get install -y --no-install-recommends jq psql']
  ]
])('on %s, every step runs in order', async (distribution, first, second) => {
  const box = await sandbox()
  box.write({ 'scripts/lib/hello.sh': '\ufeff#!/bin/sh\r\necho "hello $WHO"\r\n' })
  const common = bundle('common', { ...withStandIns, packages: ['jq'], setupScripts: { 'z.sh': 'echo common setup' } })
  const tools = bundle('tools', {
    distribution,
    include: ['common'],
    preInstallPackages: ['curl'],
    preInstallScripts: { 'repo.sh': 'echo repo' },
    packages: ['psql'],
    setupScripts: { 'a.sh': '#!/bin/sh\necho setup' },
    cleanupScripts: { 'bye.sh': 'echo cleanup' },
    files: { 'main.sh': 'echo "main $1"; /scripts/lib/hello.sh' },
    filesFrom: 'scripts',
    env: [{ name: 'WHO', value: 'world' }]
  })
  const task = scripted('', { container: { command: ['sh', '/scripts/main.sh'], args: ["it's; `here`"] } })
  delete task.spec.template.spec.containers[0].image
  expect(linesOf((await box.deploy([standIns, common, tools, task])).log)).toEqual([
    ...first,
    'repo',
    ...second,
    'common setup',
    'setup',
    "main it's; `here`",
    'hello world',
    'cleanup'
  ])
})

test.concurrent(
  'cleanup runs after a failure, the exit code is kept, and a failed setup skips the command',
  async () => {
    const box = await sandbox()
    const cleanupScripts = { 'one.sh': 'exit 1', 'two.sh': 'echo cleanup' }
    const failed = await box.fail([bundle('tools', { cleanupScripts }), scripted('exit 7')])
    expect([linesOf(failed.log).includes('cleanup'), failed.log.includes('exited with code 7')]).toEqual([true, true])
    const { log } = await box.fail([
      bundle('tools', { cleanupScripts, setupScripts: { 'login.sh': 'exit 9' } }),
      scripted('echo main')
    ])
    expect([
      linesOf(log).includes('main'),
      linesOf(log).includes('cleanup'),
      log.includes('exited with code 9')
    ]).toEqual([false, true, true])
  }
)

test.concurrent('a changed script runs its Job again, and the old ConfigMap goes', async () => {
  const box = await sandbox()
  const app = (text) => [bundle('tools', { files: { 'main.sh': text } }), scripted('sh /scripts/main.sh')]
  await box.deploy(app('echo one'))
  await box.expect('unchanged', app('echo one'))
  expect(linesOf((await box.deploy(app('echo two'))).log)).toEqual(['two'])
  expect(await box.names('configmap')).toHaveLength(1)
})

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

test.concurrent.each([
  [{ pakages: [] }, 'spec.pakages is not a field of ScriptBundle. Did you mean packages?'],
  [{ include: ['tools'] }, 'include each other: tools → tools'],
  [{ filesFrom: '..' }, 'lies outside the workspace'],
  [{ packages: ['--allow-untrusted'] }, 'must be a list of package names']
])('%j is refused', async (spec, message) => {
  const box = await sandbox()
  expect((await box.fail([bundle('tools', spec), scripted('true')])).log).toContain(message)
})
