import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { kubeconfigPath, sandbox, toYaml } from '../../support/cluster.ts'
import { broken, configMap, deployment, secret, service } from '../../support/objects.ts'
import { mustRun, root, scratchFolder, start } from '../../support/processes.ts'

const cliPath = join(root, 'dist/cli.js')

const flagsFor = (box) => ['--release', 'shop', '--namespace', box.namespace, '--kubeconfig', kubeconfigPath]

function cli(box, command, manifests, flags = [], env = {}) {
  if (manifests) box.write({ 'k8s.yaml': toYaml(manifests) })
  return start(
    process.execPath,
    [cliPath, command, ...flagsFor(box), ...(manifests ? ['--manifests', 'k8s.yaml'] : []), ...flags],
    { cwd: box.cwd, env }
  )
}

test.concurrent('plans, deploys, fails, rolls back and uninstalls, with exit codes and clean JSON', async () => {
  const box = await sandbox()
  const app = [configMap('a', { a: '${vars.A}${vars.B}' }), secret('s', { key: '${secrets.KEY}' })]
  const flags = ['--vars', 'A=1', '--vars=B=2', '--secrets', 'KEY']
  const plan = JSON.parse((await cli(box, 'deploy', app, [...flags, '--dry-run', '--json']).ended).stdout)
  expect(plan).toMatchObject({
    status: 'planned',
    changed: true,
    resources: [{ name: 'a', change: 'created' }, { name: 's' }]
  })
  const deployed = await cli(box, 'deploy', app, [...flags, '--expect-plan', plan['plan-digest']], { KEY: 'hunter22' })
    .ended
  expect([
    deployed.code,
    deployed.log.includes('\x1b'),
    (await box.get('configmap', 'a')).data.a,
    await box.secretValue('s', 'key')
  ]).toEqual([0, false, '12', 'hunter22'])
  expect(await cli(box, 'deploy', [configMap('a'), broken('web')]).ended).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('✗ Deployment/web will not become ready')
  })
  expect((await cli(box, 'rollback').ended).code).toBe(0)
  expect((await cli(box, 'status').ended).stdout).toMatch(/^3 +deployed .* Rollback to 1$/m)
  expect([(await cli(box, 'uninstall').ended).code, await box.records()]).toEqual([0, []])
})

test.concurrent('Ctrl-C leaves a clean history', async () => {
  const box = await sandbox()
  const running = cli(box, 'deploy', [configMap('a'), service('edge', { type: 'LoadBalancer' })])
  await running.says('waiting')
  running.child.kill('SIGINT')
  expect([(await running.ended).code, await box.statuses()]).toEqual([130, ['failed']])
  expect(await cli(box, 'deploy', configMap('a')).ended).toMatchObject({
    code: 0,
    log: expect.not.stringContaining('Waiting for')
  })
})

test.concurrent('on a terminal it has colour and redraws its progress', async () => {
  const box = await sandbox()
  box.write({ 'k8s.yaml': toYaml(deployment('web')) })
  const command = [process.execPath, cliPath, 'deploy', '-f', 'k8s.yaml', ...flagsFor(box)].join(' ')
  const output = await mustRun('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: box.cwd,
    env: { TERM: 'xterm-256color' }
  })
  for (const sequence of ['\x1b[32m✓ Deployed', '\x1b[1F\x1b[J']) expect(output).toContain(sequence)
})

/** The working tree as a repository of its own, with only what git would hold. */
async function makeRepository() {
  const folder = scratchFolder()
  const files = (
    await mustRun('git', ['-c', 'safe.directory=*', 'ls-files', '--cached', '--others', '--exclude-standard'])
  )
    .trim()
    .split('\n')
  for (const file of files.filter((one) => existsSync(join(root, one)))) cpSync(join(root, file), join(folder, file))
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Copy']
  ])
    await mustRun('git', args, { cwd: folder })
  return folder
}

let made
const repository = () => (made ??= makeRepository())

test.concurrent('the action runs from a bare clone, which ships the bundled licences', async () => {
  const [box, clone] = [await sandbox(), scratchFolder()]
  await mustRun('git', ['clone', '-q', await repository(), clone])
  expect(existsSync(join(clone, 'node_modules'))).toBe(false)
  await box.deploy(configMap('a'), {}, { actionPath: clone })
  expect(readFileSync(join(clone, 'dist/licenses.txt'), 'utf8')).toMatch(/^js-yaml\nMIT/m)
})

test.concurrent.each(['npm pack', 'a git URL'])('the command line installs from %s, and deploys', async (source) => {
  const [box, folder, home] = [await sandbox(), await repository(), scratchFolder()]
  const npm = (...args) =>
    mustRun('npm', [...args, '--offline', '--no-audit', '--no-update-notifier'], { cwd: home, env: { HOME: home } })
  const from = source === 'npm pack' ? join(home, (await npm('pack', folder)).trim()) : `git+file://${folder}`
  await npm('install', '--global', '--prefix', home, from)
  const program = join(home, 'bin/kube-release')
  box.write({ 'k8s.yaml': toYaml(configMap('a')) })
  expect(await mustRun(program, ['--version'])).toBe(
    `${JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version}\n`
  )
  expect(await mustRun(program, ['deploy', '--manifests', 'k8s.yaml', ...flagsFor(box)], { cwd: box.cwd })).toContain(
    '✓ Deployed'
  )
})

test.concurrent('YAML, replaced text and workloads work as flags', async () => {
  const box = await sandbox()
  const yaml = `---\n${toYaml([configMap('settings', { a: '__A__ __B__' }), deployment('web', { spec: { replicas: 0 } })])}`
  const texts = ['--replace-text', '__A__=one', '--replace-text', '__B__=two']
  expect(await cli(box, 'deploy', null, ['--manifests-yaml', yaml, ...texts]).ended).toMatchObject({ code: 0 })
  const images = ['--workloads', 'deploy/web', '--images', 'app=registry.test/app:2', '--pin-images', 'false']
  expect(await cli(box, 'deploy', null, ['--release', 'images', ...images]).ended).toMatchObject({ code: 0 })
  const { containers } = (await box.get('deployment', 'web')).spec.template.spec
  expect([await box.value('settings'), containers[0].image]).toEqual(['one two', 'registry.test/app:2'])
})
