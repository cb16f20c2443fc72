import { sandbox } from '../../support/cluster.ts'
import { configMap, deployment, idle, image, job, object } from '../../support/objects.ts'

const running = (name, image, options) => idle(name, { container: { image }, ...options })

const imagesIn = async (box) => (await box.list('deployment')).map(({ spec }) => spec.template.spec.containers[0].image)

test.concurrent("an image stays as images set it, until a run names it or the manifest's own changes", async () => {
  const box = await sandbox()
  const app = (web = 'registry.test/web') => [running('api', 'api'), running('web', web)]
  await box.deploy(app(), { images: ['registry.test/web:1', 'api=registry.test/api:1'] })
  const next = { images: 'api=registry.test/api:2' }
  expect((await box.plan(app(), next)).log).toContain('stay as an earlier run set them: registry.test/web:1.')
  expect((await box.deploy(app(), next)).outputs.images).toBe('api=registry.test/api:2\nregistry.test/web:1')
  await box.expect('unchanged', app())

  expect(await imagesIn(box)).toEqual(['registry.test/api:2', 'registry.test/web:1'])
  await box.rollback({ revision: 1 })
  await box.deploy(app('registry.test/web:5'))
  expect(await imagesIn(box)).toEqual(['registry.test/api:1', 'registry.test/web:5'])
})

const init = (image, name = 'init') => ({ name, image, command: ['true'] })

const imageIdsIn = async (box) =>
  (await box.list('pod')).flatMap(({ status }) =>
    [...status.initContainerStatuses, ...status.containerStatuses].map(({ imageID }) => imageID)
  )

test.concurrent(
  'every command gives the digests of what images set, and a promotion restarts nothing that runs them',
  async () => {
    const [staging, production] = [await sandbox(), await sandbox()]
    const front = { image: 'registry.test/front' }
    const app = (db, env = []) => [
      running('db', `registry.test/postgres:${db}`),
      deployment('web', { container: { ...front, env }, pod: { initContainers: [init('ghcr.io/acme/shop')] } })
    ]
    const migrate = job('migrate', 'true', { container: front })
    const tags = { images: ['registry.test/front:2', `ghcr.io/acme/shop=${image}`] }
    const [{ outputs }] = await Promise.all([
      staging.deploy(app(17), tags),
      production.deploy([...app(16), migrate], tags)
    ])
    const [shopDigest, frontDigest] = (await imageIdsIn(staging)).map((id) => id.split('@')[1])
    const pinned = `registry.test/front@${frontDigest}`
    expect(outputs.images).toBe(`ghcr.io/acme/shop=registry.test/app@${shopDigest}\n${pinned}`)

    const promoted = { images: outputs.images }
    const others = [
      await staging.expect('unchanged', app(17), tags),
      await staging.deploy([...app(17), configMap('a')], tags),
      await staging.rollback(),
      await staging.expect('deployed', null, { command: 'status' }),
      await production.expect('unchanged', [...app(16), migrate], promoted)
    ]
    expect(await imagesIn(production)).toEqual(['registry.test/postgres:16', 'registry.test/front:2'])

    const jobTemplate = { spec: job('nightly', 'true', { container: { image: 'ghcr.io/acme/shop' } }).spec }
    const nightly = object('batch/v1', 'CronJob', 'nightly', { spec: { schedule: '0 0 1 1 *', jobTemplate } })
    others.push(await production.deploy([...app(16, [{ name: 'NEW', value: 'pods' }]), nightly], promoted))
    expect(await imagesIn(production)).toEqual(['registry.test/postgres:16', pinned])
    const { spec } = (await production.get('cronjob', 'nightly')).spec.jobTemplate.spec.template
    expect(spec.containers[0].image).toMatch(/app@sha256:/)
    expect(others.map((run) => run.outputs.images)).toEqual(others.map(() => outputs.images))
  }
)

test.concurrent(
  "without the input, the output has each repository with one version, and never another's digest",
  async () => {
    const box = await sandbox()
    // The node holds one content under the names of both twins.
    const initContainers = ['init', 'twin/a', 'twin/b'].map((name, index) =>
      init(`registry.test/${name}:1`, `i${index}`)
    )
    const { outputs, log } = await box.deploy([
      deployment('web', { pod: { initContainers } }),
      ...['acme/worker:3', 'postgres:15', 'postgres:16'].map((name, index) => running(`w${index}`, name))
    ])
    const lines = outputs.images.split('\n')
    expect(lines.filter((line) => !line.includes('/twin/')).join('\n')).toMatch(
      /^acme\/worker:3\nregistry.test\/app@sha256:\w{64}\nregistry.test\/init@sha256:\w{64}$/
    )
    expect(log).toContain('several versions of postgres')
    const [twins, reported] = [lines.filter((line) => line.includes('/twin/')), await imageIdsIn(box)]
    expect(twins.filter((line) => line.includes('@') && !reported.includes(line))).toEqual([])
    expect(twins.filter((line) => line.endsWith(':1'))).toHaveLength(1)
  }
)
