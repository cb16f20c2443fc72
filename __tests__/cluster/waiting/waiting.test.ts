import { mustBe } from '../../support/action.ts'
import { sandbox, unique } from '../../support/cluster.ts'
import { httpRoute, visit } from '../../support/gateway.ts'
import {
  broken,
  claim,
  configMap,
  crash,
  daemonSet,
  definition,
  deployment,
  envFrom,
  image,
  job,
  object,
  secret,
  serve,
  service,
  statefulSet,
  widget
} from '../../support/objects.ts'
import { eventually, sleep } from '../../support/processes.ts'

test.concurrent('a Secret that appears 20 s late is waited for, and is no reason to restart next time', async () => {
  const box = await sandbox()
  const web = deployment('web', { container: { env: [envFrom('secret', 'late', 'key')] } })
  const running = box.start(web)
  await running.says('secret "late" not found')
  await sleep(20_000)
  await box.apply(secret('late', { key: 'hunter22' }))
  expect(await running.ended).toMatchObject({ status: 'deployed', code: 0 })
  await box.expect('unchanged', web)
})

test.concurrent('a passed progress deadline fails the rollout, and not the fix that follows', async () => {
  const box = await sandbox()
  expect((await box.fail(deployment('web', { run: 'sleep 999', spec: { progressDeadlineSeconds: 2 } }))).log).toContain(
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

test.concurrent('pods with one cause are one entry, with the old pods counted', async () => {
  const box = await sandbox()
  const spec = { replicas: 2, strategy: { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } } }
  await box.deploy(deployment('web', { spec }))
  const { log } = await box.fail(deployment('web', { spec, run: crash }))
  expect(log).toMatch(
    /✗ Deployment\/web will not become ready \(k8s.yaml:1\)\n {2}Container app exited with code 3, 3 times in \d+s \(2 of 2 new pods; the 2 old pods still serve\)\.\n {2}Last log lines:\n {4}cannot reach the database\n/
  )
})

test.concurrent('a denied image fails early, and image-pull-secrets with a dockerconfig mends it', async () => {
  const box = await sandbox()
  const web = deployment('web', { container: { image: `registry.test/private/app:${unique('v')}` } })
  expect((await box.fail(web)).log).toMatch(/will not become ready[^]*cannot pull the image/)
  const pull = {
    ...secret('pull', { '.dockerconfigjson': '${dockerconfig:registry.test:robot:TOKEN}' }),
    type: 'kubernetes.io/dockerconfigjson'
  }
  expect(
    (await box.deploy([pull, web], { secrets: 'TOKEN=hunter2', 'image-pull-secrets': 'pull' })).everything
  ).not.toContain('hunter2')
})

test.concurrent('a pull secret that arrives late is named and waited for', async () => {
  const box = await sandbox()
  const container = { image: `registry.test/private/app:${unique('v')}` }
  const running = box.start(deployment('web', { container, pod: { imagePullSecrets: [{ name: 'pull' }] } }), {
    timeout: '3m'
  })
  await running.says('cannot pull the image')
  // Longer than a denial is otherwise borne.
  await sleep(21_000)
  const login = ['--docker-server=registry.test', '--docker-username=robot', '--docker-password=hunter2']
  await box.kubectl('create', 'secret', 'docker-registry', 'pull', ...login)
  expect(mustBe('deployed', await running.ended).log).toContain('the pull secret pull was missing')
})

test.concurrent('a readiness gate that is not met is named, and the rollout ends once it is', async () => {
  const box = await sandbox()
  const running = box.start(deployment('web', { pod: { readinessGates: [{ conditionType: 'example.com/balanced' }] } }))
  await running.says('readiness gate is not met: no controller has set example.com/balanced')
  const status = { conditions: [{ type: 'example.com/balanced', status: 'True' }] }
  await box.kubectl(
    'patch',
    'pod',
    ...(await box.names('pod')),
    '--subresource=status',
    '-p',
    JSON.stringify({ status })
  )
  expect(await running.ended).toMatchObject({ status: 'deployed', code: 0 })
})

test.concurrent(
  'an HTTPRoute is green once the gateway has accepted it, and not with a wrong backend or listener',
  async () => {
    const box = await sandbox()
    const host = `${box.namespace}.example.com`
    const app = [deployment('web'), service('web', { ports: [{ port: 80, targetPort: 8080 }] }), httpRoute('web', host)]
    expect((await box.deploy(app)).log).toContain('HTTPRoute/web: ready')
    await eventually(async () => (await visit(host, '/busybox')).status === 200)
    const astray = httpRoute('astray', `astray.${host}`, { service: 'web' })
    astray.spec.parentRefs[0].sectionName = 'https'
    const routes = [httpRoute('dangling', `dangling.${host}`, { service: 'nowhere' }), astray]
    const { log } = await box.fail([...app, ...routes], { timeout: '12s' })
    const report = log.slice(log.indexOf('✗'))
    expect(report).toMatch(/In parents\[gateway\/http\], ResolvedRefs is False \(BackendNotFound\): .*nowhere/)
    expect(report).toContain('In parents[gateway/https], Accepted is False (NoMatchingParent)')
    expect(report).not.toContain('✗ HTTPRoute/web')
  }
)

test.concurrent('without fail-fast a hopeless rollout has until the timeout', async () => {
  const box = await sandbox()
  expect((await box.fail(broken('web'), { 'fail-fast': false, timeout: '15s' })).log).toMatch(
    /did not become ready within 15s[^]*invalid image name/
  )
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

test.concurrent(
  'DaemonSets, ReplicaSets and Pods are waited for; what cannot finish by design passes with a note',
  async () => {
    const box = await sandbox()
    const className = unique('late')
    const app = [
      daemonSet('agent'),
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
    const { log } = await box.deploy(app)
    for (const note of ['It is paused', 'It is suspended', 'It is bound once a pod uses it'])
      expect(log).toContain(note)
    expect((await box.list('pod')).filter(({ status }) => status.containerStatuses?.[0].ready)).toHaveLength(3)
    await box.expect('unchanged', app)
    await box.uninstall({ 'allow-data-loss': true })
  }
)

test.concurrent('OnDelete passes with a note, and a broken DaemonSet fails', async () => {
  const box = await sandbox()
  const db = (run) => statefulSet('db', { run, spec: { updateStrategy: { type: 'OnDelete' } } })
  await box.deploy([db(serve), daemonSet('agent')])
  expect((await box.deploy([db(crash), daemonSet('agent')])).log).toContain(
    'OnDelete, which leaves 1 pod at the old revision'
  )
  expect(
    (await box.fail([db(crash), daemonSet('agent', { container: { image: 'registry.test/App:1' } })])).log
  ).toContain('DaemonSet/agent will not become ready')
})

test.concurrent('a Job gets its retries, and its sidecar does not hold it up', async () => {
  const box = await sandbox()
  const run = '[ -e /s/seen ] && echo second try && exit; touch /s/seen; exit 1'
  const sidecar = { name: 'proxy', image, restartPolicy: 'Always' }
  const pod = { restartPolicy: 'OnFailure', initContainers: [sidecar], volumes: [{ name: 's', emptyDir: {} }] }
  const { jobs, log } = await box.deploy(
    job('flaky', run, { spec: { backoffLimit: 3 }, pod, container: { volumeMounts: [{ name: 's', mountPath: '/s' }] } })
  )
  expect([jobs.flaky.state, log.includes('Job/flaky app | second try')]).toEqual(['complete', true])
})

test.concurrent('a Job past its deadline fails with the reason and the log of the pod that it deleted', async () => {
  const box = await sandbox()
  const { log } = await box.fail(job('slow', 'echo halfway; sleep 999', { spec: { activeDeadlineSeconds: 12 } }))
  expect(log.slice(log.indexOf('✗'))).toMatch(/DeadlineExceeded[^]*halfway/)
})

test.concurrent('a Job that the deploy gives up on is stopped, and the next deploy runs it afresh', async () => {
  const box = await sandbox()
  const migrate = job('migrate', 'echo ran', { container: { env: [envFrom('secret', 'late', 'key')] } })
  const run = await box.fail(migrate, { timeout: '6s' })
  expect([run.jobs.migrate.state, (await box.get('job', 'migrate')).spec.suspend]).toEqual(['stopped', true])
  await box.apply(secret('late', { key: 'hunter22' }))
  expect((await box.deploy(migrate)).changes['Job/migrate']).toBe('replaced')
})

test.concurrent("a Job's log is bounded, and its failure still shows the last lines", async () => {
  const box = await sandbox()
  // A busy containerd drops what it has not yet read when a container ends.
  const { log } = await box.fail(job('chatty', 'seq 2000; echo the end; sleep 3; exit 1'))
  expect(log).toContain('logs more than is shown here')
  expect(log).toContain('    2000\n    the end')
  expect(log.split('\n').length).toBeLessThan(1100)
})

test.concurrent(
  'custom resources: stale conditions count for nothing; Ready, Stalled, ready-when and failed-when decide',
  async () => {
    const box = await sandbox()
    const group = `${unique('g')}.example.com`
    const setStatus = (status) =>
      box.kubectl(
        'patch',
        `widgets.${group}`,
        'w',
        '--subresource=status',
        '--type=merge',
        '-p',
        JSON.stringify({ status })
      )
    const conditions = (type, status, message) => [{ type, status, message }]
    const deployThen = async (size, notes, status) => {
      const running = box.start([definition(group), widget(group, 'w', { size }, notes)])
      await running.says('waiting   Widget/w')
      const { generation } = (await box.get(`widgets.${group}`, 'w')).metadata
      await setStatus({ observedGeneration: generation, ...status })
      return running.ended
    }
    await box.deploy([definition(group), widget(group, 'w')])
    await setStatus({ observedGeneration: 1, conditions: conditions('Ready', 'True') })
    expect((await deployThen(2, {}, { conditions: conditions('Stalled', 'True', 'size 2 is sold out') })).log).toMatch(
      /✗ Widget\/w failed[^]*sold out/
    )
    expect((await deployThen(3, {}, { conditions: conditions('Ready', 'True') })).status).toBe('deployed')
    const notes = { 'ready-when': 'status.phase=Up', 'failed-when': 'status.phase=Down' }
    expect((await deployThen(4, notes, { phase: 'Down' })).log).toContain('Its failed-when (status.phase=Down) holds')
    expect((await deployThen(5, notes, { phase: 'Up' })).status).toBe('deployed')
  }
)

test.concurrent('an object that is deleted during the wait fails the deploy', async () => {
  const box = await sandbox()
  const running = box.start([configMap('a'), deployment('web', { run: 'sleep 999' })])
  await eventually(async () => (await box.podUids('web')).length)
  await box.kubectl('delete', 'deployment', 'web')
  expect((await running.ended).log).toContain('Someone deleted it')
})
