import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import {
  broken,
  claim,
  configMap,
  crash,
  daemonSet,
  deployment,
  envFrom,
  job,
  object,
  secret,
  serve,
  statefulSet
} from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { eventually, sleep } from '../../support/processes.ts'

const pullSecret = (config) => ({
  ...secret('pull', { '.dockerconfigjson': config }),
  type: 'kubernetes.io/dockerconfigjson'
})

test.concurrent('a Secret, a pull secret and a readiness gate that come late are named and waited for', async () => {
  const box = await sandbox()
  const app = [
    deployment('web', {
      container: { env: [envFrom('secret', 'late', 'key')] },
      pod: { readinessGates: [{ conditionType: 'example.com/balanced' }] }
    }),
    deployment('private', {
      container: { image: `registry.test/private/app:${unique('v')}` },
      pod: { imagePullSecrets: [{ name: 'pull' }] }
    })
  ]
  const running = box.start(app, { timeout: '3m' })
  await Promise.all(['secret "late" not found', 'cannot pull the image'].map(running.says))
  // Longer than a denial is otherwise borne.
  await sleep(21_000)
  const auths = { 'registry.test': { auth: btoa('robot:hunter2') } }
  await box.apply([secret('late', { key: 'hunter22' }), pullSecret(JSON.stringify({ auths }))])

  await running.says('readiness gate is not met: no controller has set example.com/balanced')
  const status = { conditions: [{ type: 'example.com/balanced', status: 'True' }] }
  const pod = (await box.names('pod')).find((name) => name.startsWith('web'))
  await box.kubectl('patch', 'pod', pod, '--subresource=status', '-p', JSON.stringify({ status }))
  expect(mustBe('deployed', await running.ended).log).toContain('the pull secret pull was missing')
  // A Secret that was late is no reason to restart.
  await box.expect('unchanged', app)
})

test.concurrent('a denied image fails early, and image-pull-secrets with a dockerconfig fixes it', async () => {
  const box = await sandbox()
  const web = deployment('web', { container: { image: `registry.test/private/app:${unique('v')}` } })
  expect((await box.fail(web)).log).toMatch(/will not become ready[^]*cannot pull the image/)
  const pull = pullSecret('${dockerconfig:registry.test:robot:TOKEN}')
  expect(
    (await box.deploy([pull, web], { secrets: 'TOKEN=hunter2', 'image-pull-secrets': 'pull' })).everything
  ).not.toContain('hunter2')
})

test.concurrent('pods with one cause are one entry, with the old pods counted', async () => {
  const box = await sandbox()
  const spec = { replicas: 2, strategy: { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } } }
  await box.deploy(deployment('web', { spec }))
  const { log } = await box.fail(deployment('web', { spec, run: crash }))
  expect(log).toMatch(
    /✗ Deployment\/web will not become ready \(k8s.yaml:1\)\n {2}Container app exited with code 3, 3 times in \d+s \(2 of 2 new pods; the 2 old pods still serve\)\.\n {2}Last log lines:\n {4}cannot reach the database\n/
  )
})

test.concurrent(
  'DaemonSets, ReplicaSets and Pods are waited for, and can fail; what cannot finish by design passes with a note',
  async () => {
    const box = await sandbox()
    const className = unique('late')
    const db = (run) => statefulSet('db', { run, spec: { updateStrategy: { type: 'OnDelete' } } })
    const rest = [
      { ...deployment('set'), kind: 'ReplicaSet' },
      object('v1', 'Pod', 'solo', { spec: deployment('solo').spec.template.spec }),
      deployment('paused', { spec: { paused: true } }),
      job('later', 'true', { spec: { suspend: true } }),
      object('storage.k8s.io/v1', 'StorageClass', className, {
        provisioner: 'kubernetes.io/no-provisioner',
        volumeBindingMode: 'WaitForFirstConsumer'
      }),
      claim('lazy', { storageClassName: className }, {}),
      broken('ignored', { notes: { wait: 'false' } })
    ]
    const app = [...rest, daemonSet('agent'), db(serve)]
    const { log } = await box.deploy(app)
    for (const note of ['It is paused', 'It is suspended', 'It is bound once a pod uses it'])
      expect(log).toContain(note)
    expect((await box.list('pod')).filter(({ status }) => status.containerStatuses?.[0].ready)).toHaveLength(4)
    await box.expect('unchanged', app)

    const held = await box.deploy([...rest, daemonSet('agent'), db(crash)])
    expect(held.log).toMatch(/^::notice.*OnDelete, which leaves 1 pod at the old revision/m)
    expect(held.summary).toContain('leaves every pod at the old revision, because its update strategy is OnDelete')
    const invalid = daemonSet('agent', { container: { image: 'registry.test/App:1' } })
    expect((await box.fail([...rest, invalid, db(crash)])).log).toContain('DaemonSet/agent will not become ready')
    await box.uninstall({ 'allow-data-loss': true })
  }
)

test.concurrent('a passed progress deadline fails the rollout, and not the fix that follows', async () => {
  const box = await sandbox()
  expect((await box.fail(deployment('web', { ...unscheduled, spec: { progressDeadlineSeconds: 2 } }))).log).toContain(
    'ProgressDeadlineExceeded'
  )
  await box.deploy(deployment('web', { spec: { progressDeadlineSeconds: 120 } }))
})

test.concurrent('only the broken old pod that blocks a StatefulSet is deleted, and the log says so', async () => {
  const box = await sandbox()
  await box.deploy(statefulSet('db', { spec: { replicas: 2 } }))
  await box.fail(statefulSet('db', { spec: { replicas: 2 }, container: { image: 'registry.test/App:1' } }))
  const { uid } = (await box.get('pod', 'db-0')).metadata
  expect((await box.deploy(statefulSet('db', { spec: { replicas: 2 } }))).log.match(/Deleted Pod\/\S+/g)).toEqual([
    'Deleted Pod/db-1:'
  ])
  expect((await box.get('pod', 'db-0')).metadata.uid).toBe(uid)
})

test.concurrent('stable-for catches a pod that is ready and then dies', async () => {
  const box = await sandbox()
  const web = deployment('web', { run: 'httpd -p 8080 -h /bin; sleep 4; echo gave out; exit 1' })
  expect((await box.fail(web, { 'stable-for': '15s' })).log).toMatch(/watching it for 15s[^]*gave out/)
})

test.concurrent('a quota that refuses pods fails early with its message', async () => {
  const box = await sandbox()
  await box.apply(object('v1', 'ResourceQuota', 'none', { spec: { hard: { pods: '0' } } }))
  expect((await box.fail(statefulSet('db'))).log).toMatch(
    /will not become ready[^]*Pods cannot be created: .*exceeded quota: none/
  )
})

test.concurrent('an object that is deleted during the wait fails the deploy', async () => {
  const box = await sandbox()
  const running = box.start([configMap('a'), deployment('web', unscheduled)])
  await eventually(async () => (await box.podUids('web')).length)
  await box.kubectl('delete', 'deployment', 'web')
  expect((await running.ended).log).toContain('Someone deleted it')
})
