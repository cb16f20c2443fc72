import { sandbox, unique } from '../../support/cluster.ts'
import { idle, job, object } from '../../support/objects.ts'
import {
  loginHost,
  openHost,
  pullSecret,
  pushedApp,
  pushVersion,
  registryEnv,
  registryLogin
} from '../../support/registry.ts'
import { serve } from '../../support/servers.ts'

const imageOf = async (box, name, kind = 'deployment') => {
  const { spec } = await box.get(kind, name)
  return (spec.jobTemplate?.spec ?? spec).template.spec.containers[0].image
}

/** What the pods of `web` answer. */
async function served(box) {
  const pods = (await box.list('pod', '-l', 'app=web')).filter(({ metadata }) => !metadata.deletionTimestamp)
  const paths = pods.map(({ metadata }) => `/api/v1/namespaces/${box.namespace}/pods/${metadata.name}:8080/proxy/`)
  return Promise.all(paths.map((path) => box.kubectl('get', '--raw', path)))
}

const cronJob = (name, image) =>
  object('batch/v1', 'CronJob', name, {
    spec: {
      schedule: '0 0 1 1 *',
      suspend: true,
      jobTemplate: { spec: job(name, 'true', { container: { image } }).spec }
    }
  })

test.concurrent('a tag that is pushed again is deployed, and a rollback restores the build that ran', async () => {
  const [box, repository] = [await sandbox(), `${openHost}/${unique('app')}`]
  const [image, options] = [`${repository}:main`, { env: registryEnv() }]
  const manifests = [
    pushedApp('web', repository, { container: { imagePullPolicy: 'IfNotPresent' } }),
    job('migrate', 'true', { container: { image: repository } })
  ]
  const first = await pushVersion(image, 'v1', { asIndex: true })
  await box.deploy(manifests, { images: image }, options)
  const pods = await box.podUids('web')
  expect((await box.expect('unchanged', manifests, { images: image }, options)).warnings).toBe('')
  expect([await imageOf(box, 'web'), await box.podUids('web')]).toEqual([image, pods])

  const second = await pushVersion(image, 'v2')
  const moved = await box.deploy(manifests, { images: image }, options)
  expect([await imageOf(box, 'web'), await served(box)]).toEqual([`${image}@${second}`, ['v2']])
  expect([moved.changes['Job/migrate'], moved.outputs.images]).toEqual(['replaced', `${repository}@${second}`])
  await box.expect('unchanged', manifests, { images: image }, options)
  // Neither a registry that does not answer nor a run that does not name the image takes the pin away.
  expect((await box.expect('unchanged', manifests, { images: image })).warnings).toContain(image)
  await box.expect('unchanged', manifests, {}, options)

  await box.rollback()
  expect([await imageOf(box, 'web'), await served(box)]).toEqual([`${image}@${first}`, ['v1']])
  await box.deploy(manifests, {}, options)
  expect(await imageOf(box, 'web')).toBe(`${image}@${first}`)
})

test.concurrent("with the runner's login or the pod's, and a broken build is rolled back by its digest", async () => {
  const [box, repository] = [await sandbox(), `${loginHost}/${unique('app')}`]
  const image = `${repository}:latest`
  const account = object('v1', 'ServiceAccount', 'web', { imagePullSecrets: [{ name: 'registry' }] })
  const manifests = [pushedApp('web', repository, { pod: { serviceAccountName: 'web' } }), account]
  const inputs = { images: image, 'rollback-on-failure': true }
  await box.apply(pullSecret('registry'))
  const first = await pushVersion(image, 'v1')
  await box.deploy(manifests, inputs)

  await pushVersion(image, 'v2', { broken: true })
  const failed = await box.expect('rolled-back', manifests, inputs, { env: registryEnv() })
  expect(failed.log).toContain('version v2 cannot start')
  expect([await imageOf(box, 'web'), await served(box)]).toEqual([`${image}@${first}`, ['v1']])

  const third = await pushVersion(image, 'v3')
  await box.kubectl('delete', 'secret', 'registry')
  const anonymous = await box.plan(manifests, inputs, { env: registryEnv() })
  const plan = await box.plan(manifests, inputs, { env: registryEnv({ login: true }) })
  expect([anonymous.outputs.changed, plan.outputs.changed]).toEqual(['false', 'true'])
  expect([anonymous.warnings, plan.log]).toEqual([expect.stringContaining(loginHost), expect.stringContaining(third)])
  expect(failed.everything + plan.everything).not.toContain(registryLogin.password)
})

test.concurrent(
  'an image that no pod runs yet is recorded, and a rollback asks whether its tag has moved',
  async () => {
    const [box, repository] = [await sandbox(), `${openHost}/${unique('app')}`]
    const [manifests, options] = [cronJob('report', repository), { env: registryEnv() }]
    const first = await pushVersion(`${repository}:a`, 'v1')
    await box.deploy(manifests, { images: `${repository}:a` }, options)
    await box.expect('unchanged', manifests, { images: `${repository}:a` }, options)
    await box.deploy(manifests, { images: `${repository}:b` }, options)
    await box.rollback({}, options)
    expect(await imageOf(box, 'report', 'cronjob')).toBe(`${repository}:a`)

    await box.deploy(manifests, { images: `${repository}:c` }, options)
    await pushVersion(`${repository}:a`, 'v2')
    await box.rollback({}, options)
    expect(await imageOf(box, 'report', 'cronjob')).toBe(`${repository}:a@${first}`)
  }
)

test.concurrent('a tag that the release had earlier is pinned on its return, if it has moved', async () => {
  const [box, repository] = [await sandbox(), `${openHost}/${unique('app')}`]
  const deploy = async (tag) => {
    await box.deploy(cronJob('report', repository), { images: `${repository}:${tag}` }, { env: registryEnv() })
    return imageOf(box, 'report', 'cronjob')
  }
  for (const tag of ['green', 'blue']) {
    await pushVersion(`${repository}:${tag}`, tag)
    await deploy(tag)
  }
  const moved = await pushVersion(`${repository}:green`, 'v2')
  expect([await deploy('green'), await deploy('blue')]).toEqual([`${repository}:green@${moved}`, `${repository}:blue`])
})

test.concurrent('with true a gate approves the content, and with false no registry is asked', async () => {
  const [box, repository] = [await sandbox(), `${openHost}/${unique('app')}`]
  const [image, options] = [`${repository}:rc`, { env: registryEnv() }]
  const manifests = idle('web', { container: { image: repository } })
  const inputs = { images: image, 'pin-images': true }
  expect((await box.fail(manifests, inputs, options)).log).toContain(
    `Input pin-images: no digest was found for ${image}`
  )

  await pushVersion(image, 'v1')
  const gated = { ...inputs, 'expect-plan': (await box.plan(manifests, inputs, options)).outputs['plan-digest'] }
  const second = await pushVersion(image, 'v2')
  expect((await box.fail(manifests, gated, options)).log).toContain('The approved plan is out of date')
  expect(await box.statuses()).toEqual([])
  await box.deploy(manifests, inputs, options)
  expect(await imageOf(box, 'web')).toBe(`${image}@${second}`)

  const unpinned = await box.deploy(manifests, { images: image, 'pin-images': false })
  expect([await imageOf(box, 'web'), unpinned.warnings]).toEqual([image, ''])
})

test.concurrent('a silent registry is asked about all images at once, and gets one warning', async () => {
  const box = await sandbox()
  let [waiting, mostAtOnce] = [0, 0]
  const silent = await serve((_request, response) => {
    mostAtOnce = Math.max(mostAtOnce, ++waiting)
    response.on('close', () => waiting--)
  })
  const images = ['a', 'b', 'c'].map((name) => `${new URL(silent.address).host}/${name}:1`)
  const manifests = images.map((image, index) => idle(`web-${index}`, { container: { image } }))
  await box.deploy(manifests)
  const { warnings } = await box.expect('unchanged', manifests, { images })
  expect([mostAtOnce, warnings.split('\n').length]).toEqual([3, 1])
  expect(warnings).toContain(images.join(', '))
})

test.concurrent('a new commit that changes nothing warns of a latest image that images does not name', async () => {
  const box = await sandbox()
  const manifests = [idle('web', { container: { image: 'registry.test/web' } }), idle('db')]
  await box.deploy(manifests, { commit: 'aaaaaaa' })
  expect((await box.expect('unchanged', manifests, { commit: 'aaaaaaa' })).warnings).toBe('')
  const { warnings } = await box.expect('unchanged', manifests, { commit: 'bbbbbbb' })
  expect(warnings.match(/registry\.test\S+/g)).toEqual(['registry.test/web:latest'])
})
