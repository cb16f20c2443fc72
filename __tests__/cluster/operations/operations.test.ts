import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { byHand } from '../../support/by-hand.ts'
import { encodeRecord, kubeconfigPath, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub, sha } from '../../support/github.ts'
import {
  configMap,
  deployment,
  failing,
  idle,
  image,
  job,
  object,
  secret,
  serve,
  service,
  statefulSet
} from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { eventually, root, start } from '../../support/processes.ts'
import { documentedRules } from '../../support/roles.ts'
import { unplaced } from '../../support/stand-ins.ts'

const cli = (box, command, ...flags) =>
  start(process.execPath, [
    join(root, 'dist/cli.js'),
    command,
    '-n',
    box.namespace,
    '--kubeconfig',
    kubeconfigPath,
    ...flags
  ]).ended

const cronJob = (name, run, options) =>
  object('batch/v1', 'CronJob', name, {
    spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: job(name, run, options).spec } }
  })

test.concurrent(
  "list: the latest revision of each release, Helm's marked, from one request without manifests",
  async () => {
    const [box, other, github, proxy] = [await sandbox(), await sandbox(), await loopbackGitHub(), await faultProxy()]
    await box.deploy(configMap('a'), {}, github.run())
    await box.fail([configMap('a'), failing('b')], {}, github.run())
    const byHelm = (name) => ({
      ...secret(`sh.helm.release.v1.${name}.v1`),
      type: 'helm.sh/release.v1',
      metadata: {
        name: `sh.helm.release.v1.${name}.v1`,
        labels: { owner: 'helm', name, version: '1', status: 'deployed' }
      },
      data: { release: encodeRecord({ name, version: 1, manifest: '' }) }
    })
    await byHand(box).create(byHelm('db'), byHelm('queue'))
    await byHand(other).create(byHelm('far'))

    const inputs = { command: 'list', release: '', kubeconfig: proxy.kubeconfig(), environment: 'x', ...github.inputs }
    const run = await box.expect('listed', null, inputs, github.run({ pull: 1 }))
    const deployedAt = expect.stringMatching(/^\d{4}-/)
    const helm = {
      namespace: box.namespace,
      revision: 1,
      status: 'deployed',
      commit: '',
      deployedAt,
      managedBy: 'Helm'
    }
    expect(JSON.parse(run.outputs.releases)).toEqual([
      { release: 'db', ...helm },
      { release: 'queue', ...helm },
      { ...helm, release: 'shop', revision: 2, status: 'failed', commit: sha, managedBy: 'kube-release' }
    ])
    expect(run.summary).toMatch(/3 releases[^]*\| shop \| \w+ \| 2 \| failed \|/)
    expect(proxy.requests.map(({ headers }) => headers.accept)).toEqual([
      expect.stringContaining('PartialObjectMetadataList')
    ])
    expect([github.comments, github.deployments]).toEqual([[], []])

    const { releases } = JSON.parse((await cli(box, 'list', '--all-namespaces', '--release', 'far', '--json')).stdout)
    expect(releases).toContainEqual(expect.objectContaining({ release: 'far', namespace: other.namespace }))
    const reader = await box.account(documentedRules('reader'))
    await box.expect('listed', null, { command: 'list', kubeconfig: reader })
  }
)

test.concurrent(
  'restart: new pods or the cause of their failure, no new revision, and the next deploy is unchanged',
  async () => {
    const box = await sandbox()
    await byHand(box).create(configMap('theirs', { state: 'good' }))
    const web = deployment('web', {
      run: `[ $state = good ] || { echo no database; exit 3; }; ${serve}`,
      container: { envFrom: [{ configMapRef: { name: 'theirs' } }] }
    })
    const manifests = [web, unplaced('api'), service('web'), idle('held', { spec: { paused: true } })]
    const checks = 'Service/web:80/busybox'
    manifests[2].spec.ports[0].targetPort = 8080
    await box.deploy(manifests, { checks })
    const kubeconfig = await box.account(documentedRules('deployer'))
    const restart = (status, inputs) => box.expect(status, null, { command: 'restart', kubeconfig, ...inputs })
    const pods = async () => [await box.podUids('web'), await box.podUids('api')]
    await eventually(async () => (await box.podUids('api')).length > 0)
    const before = await pods()

    expect((await restart('failed', { only: 'Deployment/wbe' })).log).toContain('Did you mean Deployment/web?')
    expect((await restart('failed', { only: 'Deployment/held' })).log).toContain('its rollout is paused')
    const plan = await restart('planned', { 'dry-run': true })
    expect([plan.log, plan.warnings, await pods()]).toEqual([
      expect.stringContaining('2 to restart'),
      expect.stringContaining('Deployment/held'),
      before
    ])

    const run = await restart('restarted', { only: 'deployment/web' })
    const after = await pods()
    expect([after[0].length, after[0].includes(before[0][0]), after[1]]).toEqual([1, false, before[1]])
    expect(run.summary).toMatch(/Restarted[^]*restarted \| `Deployment\/web`[^]*Service\/web:80\/busybox/)
    await box.expect('unchanged', manifests, { checks })
    expect([await pods(), await box.statuses()]).toEqual([after, ['deployed']])

    await box.settle('theirs', 'bad')
    const { log } = await restart('failed', { only: 'Deployment/web' })
    expect(log).toMatch(/Deployment\/web will not become ready[^]*no database/)
    expect(await box.statuses()).toEqual(['deployed'])
  }
)

test.concurrent(
  'restart: a StatefulSet whose partition holds every pod is refused, or left out beside others',
  async () => {
    const box = await sandbox()
    const set = (name, partition, run) =>
      statefulSet(name, {
        ...unscheduled,
        run,
        notes: { wait: 'false' },
        spec: { replicas: 2, podManagementPolicy: 'Parallel', updateStrategy: { rollingUpdate: { partition } } }
      })
    const restart = (status, inputs) => box.expect(status, null, { command: 'restart', wait: false, ...inputs })
    const why = 'StatefulSet/all cannot be restarted, because its partition is 2, which holds back all of its pods'
    await box.deploy(set('all', 2))
    const alone = await restart('failed')
    expect(alone.log).toContain(why)
    expect(alone.log).toContain('has no workload that can be restarted')

    await box.deploy([set('all', 2), set('some', 1)])
    expect((await restart('failed', { only: 'StatefulSet/all' })).log).toContain(why)
    const { log } = await box.plan([set('all', 2, 'v2'), set('some', 1, 'v2')])
    expect(log.match(/^\w+ +StatefulSet\/\w+/gm)).toEqual([
      expect.stringMatching(/^restart +StatefulSet\/some/),
      expect.stringMatching(/^update +StatefulSet\/all/)
    ])
    expect(log).toContain('StatefulSet/all (leaves every pod at the old revision, because its partition is 2)')

    const fourPods = async () => {
      const pods = await box.list('pod')
      return pods.length === 4 && pods.map(({ metadata }) => metadata)
    }
    const before = (await eventually(fourPods)).map(({ uid }) => uid)
    const run = await restart('restarted')
    expect(run.warnings).toContain(why)
    expect(run.summary).toContain('leaves 1 pod at the old revision, because its partition is 1')
    expect(run.changes).toMatchObject({ 'StatefulSet/all': 'unchanged', 'StatefulSet/some': 'updated' })
    const renewed = await eventually(async () => {
      const names = ((await fourPods()) || []).filter(({ uid }) => !before.includes(uid)).map(({ name }) => name)
      return names.length > 0 && names
    })
    expect(renewed).toEqual(['some-1'])
  }
)

test.concurrent('restart: the post step lets go of the lock that a killed one held', async () => {
  const box = await sandbox()
  await box.deploy(idle('web'))
  const proxy = await faultProxy(({ isWrite, url }) => (isWrite && url.includes('/deployments/') ? 'stall' : undefined))
  const running = box.start(null, { command: 'restart', kubeconfig: proxy.kubeconfig() })
  await running.says('Restarting 1 workload')
  running.child.kill('SIGKILL')
  await (await running.ended).post()
  const { log } = await box.expect('unchanged', idle('web'))
  expect(log).not.toMatch(/Waiting for|Took over/)
})

test.concurrent(
  'run: arguments as they are, beside a sidecar, with no traffic, its exit code, and nothing left',
  async () => {
    const box = await sandbox()
    const web = idle('web', {
      container: {
        env: [{ name: 'HOME_DIR', value: '/srv' }],
        envFrom: [{ secretRef: { name: 'login' } }],
        args: ['left-over'],
        livenessProbe: { exec: { command: ['false'] }, periodSeconds: 1, failureThreshold: 1 }
      }
    })
    web.spec.template.spec.containers.push({ name: 'proxy', image, command: ['sh', '-c', serve] })
    await box.deploy([
      web,
      service('web'),
      secret('login', { PASSWORD: 'hunter2-hunter2' }),
      cronJob('nightly', 'seq 3000; echo dumped; sleep 1; exit 7')
    ])
    const kubeconfig = await box.account(documentedRules('deployer'))
    const run = (status, inputs) =>
      box.expect(status, null, { command: 'run', from: 'Deployment/web', kubeconfig, ...inputs })

    const odd = ['- one', '# two', '$(HOME_DIR)', '$$', '  a; b  ', '', '--json']
    const script =
      'until wget -qO /dev/null localhost:8080/busybox; do sleep 1; done; printf "[%s]" "$@"; echo $PASSWORD'
    const [good, bad, plan] = await Promise.all([
      run('completed', { args: ['sh', '-c', script, 'sh', ...odd] }),
      run('failed', { from: 'CronJob/nightly' }),
      run('planned', { args: 'true', 'dry-run': true })
    ])
    expect(good.log).toContain(`| ${odd.map((arg) => `[${arg}]`).join('')}***\n`)
    expect([good.outputs['exit-code'], bad.outputs['exit-code']]).toEqual(['0', '7'])
    expect(bad.summary).toMatch(/Job\/nightly-run-\w+ failed[^]*exit code 7[^]*dumped/)
    expect(bad.log.match(/\| \d+$/gm)).toHaveLength(3000)
    expect(plan.summary).not.toMatch(/Probe|app: web/)
    expect((await run('failed', {})).log).toContain('Input args is needed')
    expect((await run('failed', { from: 'Service/web' })).log).toContain('Service/web is not a workload')

    const { stdout } = await cli(
      box,
      'run',
      '--release=shop',
      '--from=Deployment/web',
      '--json',
      '--args',
      'sh',
      '--args',
      '-c',
      '--',
      'true\nexit $#',
      'sh',
      '--help',
      '-x'
    )
    expect(JSON.parse(stdout)).toMatchObject({ status: 'failed', 'exit-code': 2 })
    expect([await box.names('job,pod'), await box.statuses()]).toEqual([[], ['deployed']])
  }
)

test.concurrent(
  "run: a bundle's setup still runs, a deploy does not end the task, and a cancel or a kill does",
  async () => {
    const box = await sandbox()
    const bundle = object('kube-release/v1', 'ScriptBundle', 'tools', {
      spec: { setupScripts: { 'hello.sh': 'echo set up' } }
    })
    const web = idle('web', {
      notes: { scripts: 'tools' },
      container: { envFrom: [{ configMapRef: { name: 'old' } }] }
    })
    await box.deploy([bundle, web, service('web'), configMap('old')])
    const begin = () =>
      box.start(null, { command: 'run', from: 'Deployment/web', args: ['sh', '-c', 'echo began; sleep 600'] })
    const [cancelled, killed] = [begin(), begin()]
    await Promise.all([cancelled.says('| began'), killed.says('| began')])

    await box.deploy([idle('web'), service('web')])
    const pods = await box.list('pod')
    expect(pods.map(({ metadata, status }) => [metadata.labels.app, metadata.deletionTimestamp, status.phase])).toEqual(
      [
        [undefined, undefined, 'Running'],
        [undefined, undefined, 'Running']
      ]
    )
    cancelled.child.kill('SIGINT')
    killed.child.kill('SIGKILL')
    expect(mustBe('failed', await cancelled.ended).log).toMatch(/\| set up[^]*Its Job has been removed/)
    expect((await (await killed.ended).post()).log).toContain('has been removed')
    await eventually(async () => (await box.names('job,pod')).length === 0)
  }
)
