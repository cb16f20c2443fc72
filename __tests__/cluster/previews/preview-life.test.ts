import { apiOf } from '../../support/api.ts'
import { admin, decodeRecord, encodeRecord, sandbox } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import {
  autoscaler,
  claim,
  claimSpec,
  configMap,
  deployment,
  idle,
  job,
  object,
  secret,
  service,
  statefulSet
} from '../../support/objects.ts'
import { unscheduled } from '../../support/podless.ts'
import { previews } from '../../support/preview-runs.ts'
import { eventually, sleep } from '../../support/processes.ts'
import { volumeFor } from '../../support/volumes.ts'

test.concurrent(
  'with preview-label, the labels as they are now decide, and a pull request without it gets no comment',
  async () => {
    const { github, on, sweep, exists } = await previews()
    const labelled = { 'preview-label': 'Preview', environment: 'preview' }
    await on({ pull: 7, action: 'opened' }, 'skipped', configMap('a'), labelled)
    await on({ pull: 9, head: 'stranger/shop' }, 'skipped', configMap('a'), { ...labelled, kubeconfig: '' })
    await on({ pull: 10, action: 'closed' }, 'skipped', null, labelled)
    await on({ name: 'merge_group' }, 'skipped', configMap('a'), { kubeconfig: '', environment: 'preview' })
    expect([await exists(7), github.comments, github.deployments]).toEqual([false, [], []])

    const late = github.run({ pull: 7, action: 'unlabeled' })
    for (const pull of [7, 8]) {
      github.labels.set(pull, ['bug', 'preview'])
      await on({ pull, action: 'labeled' }, 'deployed', configMap('a'), labelled)
    }
    await on({ pull: 7, event: late.event }, 'skipped', null, labelled)
    expect(await exists(7)).toBe(true)

    // The label goes while a deploy is on its way.
    const proxy = await faultProxy(({ isWrite }) => void (isWrite && github.labels.delete(7)))
    await on({ pull: 7, number: 2 }, 'uninstalled', configMap('a', { a: '2' }), {
      ...labelled,
      kubeconfig: proxy.kubeconfig()
    })
    github.labels.delete(8)
    await sweep('unchanged')
    await on({ pull: 11 }, 'deployed', configMap('a'))
    expect((await sweep('uninstalled', { 'preview-label': 'preview' })).log).toContain('Removed 1 of 2 previews')
    expect([await exists(7), await exists(8), github.violations]).toEqual([false, false, []])
    expect(new Set(github.states().map((states) => states.at(-1)))).toEqual(new Set(['inactive']))
  }
)

test.concurrent('sleep keeps a claim that scaling down would delete, and a hook finds its database awake', async () => {
  const { box, github, on, sweep } = await previews()
  await volumeFor(box, 'data-db-0')
  const db = statefulSet('db', {
    run: 'echo started >>/data/starts; trap exit TERM; httpd -f -p 8080 -h /bin & wait',
    container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
    spec: {
      persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' },
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }]
    }
  })
  const report = object('batch/v1', 'CronJob', 'report', {
    spec: { schedule: '0 0 1 1 *', jobTemplate: { spec: job('report').spec } }
  })
  const migrate = job('migrate', 'wget -q -O /dev/null http://db:8080/busybox', {
    notes: { 'helm.sh/hook': 'pre-upgrade' }
  })
  const unwatched = { ...unscheduled, notes: { wait: 'false' } }
  const app = [
    db,
    service('db', { ports: [{ port: 8080 }] }),
    report,
    migrate,
    deployment('api'),
    autoscaler('api', 1),
    idle('off', unwatched)
  ]
  const inputs = { environment: 'preview', timeout: '3m' }
  const sizes = async () =>
    (await box.list('deployment,statefulset,cronjob')).map(({ spec }) => spec.replicas ?? spec.suspend)
  await on({ pull: 7 }, 'deployed', app, inputs)
  const { uid } = (await box.get('pvc', 'data-db-0')).metadata

  await sweep('unchanged', { 'preview-sleep': '1h' })
  await sleep(1500)
  expect((await sweep('planned', { 'preview-sleep': '1s', 'dry-run': true })).log).toContain('Would put to sleep')
  expect(await sizes()).toEqual([1, 0, 1, false])
  await sweep('asleep', { 'preview-sleep': '1s' })
  await eventually(async () => (await box.list('pod')).length === 0)
  expect([await sizes(), github.states().at(-1).at(-1)]).toEqual([[0, 0, 0, true], 'inactive'])
  await sweep('unchanged', { 'preview-sleep': '1s' })
  await on({ pull: 7 }, 'in-sync', null, { command: 'drift' })
  await on({ pull: 7 }, 'asleep', null, { command: 'status' })
  expect((await on({ pull: 7 }, 'listed', null, { command: 'list' })).outputs.releases).toContain('"status":"asleep"')
  for (const command of [{ command: 'restart' }, { command: 'run', from: 'CronJob/report' }])
    expect((await on({ pull: 7 }, 'failed', null, command)).log).toContain('is asleep. Deploy it first')

  const woken = await on({ pull: 7, attempt: 2 }, 'deployed', app, {
    ...inputs,
    strategy: 'canary',
    steps: ['50%', 'pause']
  })
  expect([woken.warnings, woken.summary]).toEqual(['', expect.stringMatching(/this run woke it.*no canary steps/)])
  expect([await sizes(), github.states().at(-1).at(-1)]).toEqual([[1, 0, 1, false], 'success'])
  expect((await box.get('pvc', 'data-db-0')).metadata.uid).toBe(uid)
  expect(await box.kubectl('exec', 'db-0', '--', 'cat', '/data/starts')).toBe('started\nstarted\n')
  expect((await box.get('statefulset', 'db')).spec.persistentVolumeClaimRetentionPolicy.whenScaled).toBe('Delete')
  await on({ pull: 7 }, 'in-sync', null, { command: 'drift' })
  await on({ pull: 7, number: 2 }, 'unchanged', app, inputs)
  await on({ pull: 7 }, 'deployed', null, { command: 'status' })

  // Going to sleep is no deploy, so it does not put off the end.
  await sleep(3000)
  await sweep('asleep', { 'preview-sleep': '1s' })
  await sweep('uninstalled', { 'preview-ttl': '3s', timeout: '3m' })
})

test.concurrent('a sweep and a deploy that changes nothing, in either order, leave the preview awake', async () => {
  const { box, on, sweep } = await previews()
  const app = deployment('web')
  const asleep = { 'preview-sleep': '1s' }
  const replicas = async () => (await box.get('deployment', 'web')).spec.replicas
  /** The kubeconfig of a run whose first write waits for another run. */
  const interruptedBy = async (other) => {
    let running
    return (
      await faultProxy(({ isWrite }) => (isWrite ? (running ??= other().then(() => undefined)) : undefined))
    ).kubeconfig()
  }
  await on({ pull: 7 }, 'deployed', app)
  await sleep(1500)
  await sweep('unchanged', { ...asleep, kubeconfig: await interruptedBy(() => on({ pull: 7 }, 'unchanged', app)) })
  expect(await replicas()).toBe(1)
  await sleep(1500)
  await on({ pull: 7 }, 'deployed', app, { kubeconfig: await interruptedBy(() => sweep('asleep', asleep)) })
  expect(await replicas()).toBe(1)
})

test.concurrent.each([
  ['its maker first', false],
  ['both at once', true]
])('a namespace that two releases share goes with the last: %s', async (_name, isAtOnce) => {
  const { github, release, on } = await previews()
  const box = await sandbox({ exists: false, namespace: `${release}-pr-7-all` })
  const step = (part, action, status, manifests) =>
    on({ pull: 7, action }, status, manifests, {
      release: `${release}-${part}`,
      namespace: box.namespace,
      'create-namespace': true
    })
  const denyAll = object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', { spec: { podSelector: {} } })
  await step('web', 'opened', 'deployed', idle('web'))
  await step('api', 'opened', 'deployed', [idle('api'), denyAll, claim('data')])
  github.pulls.set(7, 'closed')
  const removing = step('web', 'closed', 'uninstalled', null)
  if (!isAtOnce) {
    await removing
    expect(await box.names('deployment')).toEqual(['api'])
  }
  await Promise.all([removing, step('api', 'closed', 'uninstalled', null)])
  expect(await box.get('namespace', box.namespace)).toBeUndefined()
})

test.concurrent("in a shared namespace, a preview does not write to another release's claim", async () => {
  const { box, on } = await previews({ isShared: true })
  await box.deploy(claim('uploads'))
  const mounting = (readOnly) =>
    idle('${release.name}', {
      container: { volumeMounts: [{ name: 'v', mountPath: '/v', readOnly }] },
      pod: { volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'uploads' } }] }
    })
  const shared = { namespace: box.namespace }
  expect((await on({ pull: 7 }, 'failed', mounting(false), shared)).log).toContain('would write to the claim uploads')
  await on({ pull: 7 }, 'deployed', mounting(true), shared)
})

test.concurrent('list finds previews by their base name', async () => {
  const { release, on } = await previews()
  const home = await sandbox()
  await on({ pull: 7 }, 'deployed', configMap('a'))
  await home.deploy(configMap('a'), { release })
  await home.deploy(configMap('b'), { release: `${release}-pr-8` })
  const listed = async (inputs) => {
    const { outputs } = await home.expect('listed', null, { command: 'list', release, ...inputs })
    return JSON.parse(outputs.releases)
      .map((one) => one.release)
      .sort()
  }
  expect(await listed({ 'all-namespaces': true })).toEqual([release, `${release}-pr-7`])
  expect(await listed({ preview: true, namespace: '' })).toEqual([`${release}-pr-7`])
})

test.concurrent(
  'a sweep of 200 previews goes on past one that cannot be read or removed, names them, and fails',
  async () => {
    const { box, github, release, on, sweep } = await previews({ isShared: true })
    const shared = { namespace: box.namespace }
    await on({ pull: 1 }, 'deployed', secret('stuck', { key: 'hunter22' }), shared)
    await on({ pull: 2 }, 'deployed', configMap('a'), shared)
    const [model] = await box.list('secret', '-l', `name=${release}-pr-2`)
    const api = apiOf(admin)
    for (let pull = 3; pull <= 200; pull++) {
      const name = `${release}-pr-${pull}`
      const record = JSON.stringify(decodeRecord(model))
        .replaceAll(`${release}-pr-2`, name)
        .replace(/(?<=pullRequest\\*":)2/, pull)
      const data = { release: pull === 3 ? btoa('damaged') : encodeRecord(JSON.parse(record)) }
      const metadata = {
        name: `sh.helm.release.v1.${name}.v1`,
        labels: { ...model.metadata.labels, name },
        annotations: model.metadata.annotations
      }
      await api.create('secret', box.namespace, { type: model.type, metadata, data })
    }
    for (let pull = 1; pull <= 200; pull++) github.pulls.set(pull, pull === 200 ? 'open' : 'closed')
    const proxy = await faultProxy(({ method, url }) =>
      method === 'DELETE' && url.endsWith('/stuck') ? 403 : undefined
    )
    const { log } = await sweep('failed', { ...shared, kubeconfig: proxy.kubeconfig(), timeout: '3m' })
    expect(log).toContain('Removed 197 of 200 previews')
    expect(log).toContain(`Preview ${release}-pr-3 in ${box.namespace} was not swept, because it cannot be read`)
    expect(log).toContain(`Preview ${release}-pr-1: Secret/stuck could not be deleted`)
    const left = (await box.list('secret', '-l', 'owner=helm')).map(({ metadata }) =>
      metadata.labels.name.split('-').at(-1)
    )
    expect(new Set(left)).toEqual(new Set(['1', '3', '200']))
  }
)
