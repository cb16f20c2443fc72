import { chartFiles, helms, packedChart } from '../../support/charts.ts'
import { sandbox, toYaml, unique } from '../../support/cluster.ts'
import { configMap, deployment, idle, job, object, service } from '../../support/objects.ts'
import { eventually } from '../../support/processes.ts'
import { openHost, pushedApp, pushVersion, registryEnv } from '../../support/registry.ts'

const [app, sidecar] = ['registry.test/app', 'registry.test/sidecar']

const podSpecOf = ({ spec }) => (spec.jobTemplate?.spec ?? spec).template.spec

async function imagesOf(box, name, kind = 'deployment') {
  const { initContainers = [], containers } = podSpecOf(await box.get(kind, name))
  return [...initContainers, ...containers].map(({ image }) => image)
}

function withSidecar(name) {
  const workload = idle(name, { pod: { initContainers: [{ name: 'migrate', image: `${app}:1` }] } })
  podSpecOf(workload).containers.push({ name: 'proxy', image: `${sidecar}:1` })
  return workload
}

test.concurrent('only images are written, and rollbacks lead to those that the first deploy found', async () => {
  const box = await sandbox()
  const report = object('batch/v1', 'CronJob', 'report', {
    spec: { schedule: '0 0 1 1 *', suspend: true, jobTemplate: { spec: job('report').spec } }
  })
  await box.apply([withSidecar('web'), report])
  const before = await box.get('deployment', 'web')
  const workloads = 'deploy/web, CronJob/report'
  const inputs = (tag) => ({ workloads, images: `${app}:${tag}`, 'pin-images': false })

  const plan = await box.plan(null, inputs(2))
  expect(plan.log).toContain(`image: ${app}:2`)
  const first = await box.deploy(null, { ...inputs(2), 'expect-plan': plan.outputs['plan-digest'] })
  expect(first.outputs).toMatchObject({ revision: '1', images: `${app}:2` })
  const after = await box.get('deployment', 'web')
  expect(JSON.stringify(after.spec)).toBe(JSON.stringify(before.spec).replaceAll(`${app}:1`, `${app}:2`))
  expect(JSON.stringify(after.metadata)).not.toContain('kube-release')
  await box.expect('unchanged', null, inputs(2))
  await box.expect('in-sync', null, { command: 'drift' })

  await box.kubectl('set', 'image', 'deployment/web', `app=${app}:hotfix`, `proxy=${sidecar}:2`)
  const { log } = await box.expect('drifted', null, { command: 'drift' })
  expect([log.includes(`${app}:hotfix`), log.includes(sidecar)]).toEqual([true, false])
  await box.deploy(null, inputs(3))
  await box.rollback()
  expect(await imagesOf(box, 'web')).toEqual([`${app}:2`, `${app}:hotfix`, `${sidecar}:2`])
  await box.rollback()
  expect(await imagesOf(box, 'web')).toEqual([`${app}:1`, `${app}:1`, `${sidecar}:2`])
  expect(await imagesOf(box, 'report', 'cronjob')).toEqual([`${app}:1`])
  await box.rollback({ revision: 1 })
  expect(await imagesOf(box, 'web')).toEqual([`${app}:2`, `${app}:2`, `${sidecar}:2`])
  expect((await box.expect('deployed', null, { command: 'status' })).outputs.images).toBe(`${app}:2`)

  await box.deploy(null, { workloads: 'Deployment/web', images: 'proxy=registry.test/other:1' })
  await box.uninstall({ 'allow-data-loss': true })
  expect(await imagesOf(box, 'web')).toEqual([`${app}:2`, `${app}:2`, 'registry.test/other:1'])
  expect([await box.names('cronjob'), await box.statuses()]).toEqual([['report'], []])
})

test.concurrent.each(helms)('%s and kubectl can still deploy the workloads, and not lose them', async (_name, helm) => {
  const box = await sandbox()
  const chart = await packedChart(
    box,
    chartFiles({ 'templates/web.yaml': toYaml(idle('web')).replace(':1', ':{{ .Values.tag }}') })
  )
  await box.helm(['install', 'shop', chart, '--set=tag=1'], helm)
  await box.apply(idle('api'), '--server-side')
  const inputs = { workloads: ['Deployment/web', 'Deployment/api'], images: `${app}:2` }
  for (const command of ['deploy', 'uninstall'])
    expect((await box.fail(null, { ...inputs, command })).log).toContain('Choose another name, such as shop-images')

  await box.deploy(null, { ...inputs, release: 'images' })
  await box.helm(['upgrade', 'shop', chart, '--set=tag=3'], helm)
  await box.apply(idle('api'), '--server-side')
  await box.helm(['uninstall', 'images'], helm)
  expect([await imagesOf(box, 'web'), await imagesOf(box, 'api')]).toEqual([[`${app}:3`], [`${app}:1`]])
})

test.concurrent('what is missing or matches nothing is refused before any write', async () => {
  const box = await sandbox()
  await box.apply(idle('web'))
  const refusal = async (inputs) =>
    (await box.fail(null, { workloads: 'Deployment/web', images: `${app}:2`, ...inputs })).log
  expect(await refusal({ workloads: ['Deployment/web', 'Deployment/wep'] })).toContain(
    `Deployment/wep does not exist in namespace ${box.namespace}. Did you mean web?`
  )
  expect(await refusal({ images: [`${app}:2`, `${sidecar}:2`] })).toContain(
    `${sidecar}:2 matches no container. The workloads have app of Deployment/web (${app}:1).`
  )
  expect([await imagesOf(box, 'web'), await box.statuses()]).toEqual([[`${app}:1`], []])
})

test.concurrent('a first deploy that fails returns to the build that ran, and a good one is checked', async () => {
  const [box, image] = [await sandbox(), `${openHost}/${unique('app')}:latest`]
  const found = await pushVersion(image, 'v1')
  await box.apply([pushedApp('web', image), service('web', { ports: [{ port: 80, targetPort: 8080 }] })])
  await eventually(async () => (await box.get('deployment', 'web')).status.readyReplicas === 1)
  const inputs = { workloads: 'Deployment/web', images: image, checks: 'Service/web:80/', 'rollback-on-failure': true }
  const options = { env: registryEnv() }

  await pushVersion(image, 'v2', { broken: true })
  expect((await box.expect('rolled-back', null, inputs, options)).log).toContain('version v2 cannot start')
  expect(await imagesOf(box, 'web')).toEqual([`${image}@${found}`])

  const fixed = await pushVersion(image, 'v3')
  expect((await box.deploy(null, inputs, options)).log).toContain('1 pod answered 200')
  expect(await imagesOf(box, 'web')).toEqual([`${image}@${fixed}`])
  const pods = await box.podUids('web')
  await box.expect('restarted', null, { command: 'restart' })
  expect(await box.podUids('web')).not.toEqual(pods)
  await box.expect('unchanged', null, inputs, options)
})

test.concurrent('a rollback to a tag whose build no pod has told says so', async () => {
  const [box, image] = [await sandbox(), `${openHost}/${unique('app')}:nightly`]
  await pushVersion(image, 'v2')
  await box.apply(idle('web', { container: { image } }))
  await box.deploy(null, { workloads: 'Deployment/web', images: image }, { env: registryEnv() })
  expect((await box.rollback()).warnings).toContain(`It is not known which build of ${image} revision 0 ran`)
})

test.concurrent('an owner that puts its image back fails the deploy', async () => {
  const box = await sandbox()
  await box.apply(deployment('web'))
  const running = box.start(null, { workloads: 'Deployment/web', images: `${app}:missing`, 'fail-fast': false })
  await running.says('Deployment/web:')
  await box.apply(deployment('web'))
  const { status, log } = await running.ended
  expect([status, log]).toEqual(['failed', expect.stringContaining(`the image of container app to ${app}:1 during`)])
})

test.concurrent('a pin reaches only the container that is named', async () => {
  const [box, image] = [await sandbox(), `${openHost}/${unique('app')}:latest`]
  const [workloads, options] = ['Deployment/web', { env: registryEnv() }]
  await box.apply(withSidecar('web'))
  await pushVersion(image, 'v1')
  await box.deploy(null, { workloads, images: `${app}=${image}` }, options)
  const digest = await pushVersion(image, 'v2')
  await box.deploy(null, { workloads, images: `app=${image}` }, options)
  expect(await imagesOf(box, 'web')).toEqual([image, `${image}@${digest}`, `${sidecar}:1`])
})

test.concurrent('abort stops a first deploy and restores what it found, and a task runs from that', async () => {
  const box = await sandbox()
  await box.apply(deployment('web'))
  const running = box.start(null, { workloads: 'Deployment/web', images: `${app}:missing`, 'fail-fast': false })
  await running.says('Deployment/web:')
  await box.expect('rolled-back', null, { command: 'abort' })
  expect([(await running.ended).code, await imagesOf(box, 'web')]).toEqual([1, [`${app}:1`]])
  await box.expect('completed', null, { command: 'run', from: 'Deployment/web', args: 'true' })
})

test.concurrent('manifests can take over, and a rollback to the time before deletes nothing', async () => {
  const box = await sandbox()
  await box.apply([idle('web'), configMap('settings')])
  await box.deploy(null, { workloads: 'Deployment/web', images: `${app}:2` })
  await box.deploy([idle('web'), configMap('settings'), configMap('new')], { adopt: true, images: `${app}:3` })
  expect((await box.rollback()).warnings).toContain('only the images of Deployment/web are restored')
  expect([await imagesOf(box, 'web'), await box.names('configmap')]).toEqual([[`${app}:2`], ['new', 'settings']])
})
