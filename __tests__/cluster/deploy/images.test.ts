import { sandbox } from '../../support/cluster.ts'
import { deployment, failing, idle, job } from '../../support/objects.ts'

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

  await box.fail([...app(), failing('f')], { images: 'registry.test/web:bad' })
  await box.deploy(app())
  expect(await imagesIn(box)).toEqual(['registry.test/api:2', 'registry.test/web:1'])
  await box.rollback({ revision: 1 })
  await box.deploy(app('registry.test/web:5'))
  expect(await imagesIn(box)).toEqual(['registry.test/api:1', 'registry.test/web:5'])
})

const serving = (name, image, env = []) => deployment(name, { container: { image, env } })

test.concurrent('a promotion hands on only what images set, and restarts nothing that runs its digest', async () => {
  const [staging, production] = [await sandbox(), await sandbox()]
  const app = (db, env) => [
    serving('db', `registry.test/postgres:${db}`),
    serving('web', 'registry.test/front', env),
    job('migrate', 'true', { container: { image: 'registry.test/front' } })
  ]
  const tag = { images: 'registry.test/front:2' }
  const [{ outputs }] = await Promise.all([staging.deploy(app(17), tag), production.deploy(app(16), tag)])
  expect(outputs.images).toMatch(/^registry.test\/front@sha256:\w+$/)
  const promoted = { images: outputs.images }
  expect((await production.expect('unchanged', app(16), promoted)).outputs.images).toBe(outputs.images)
  expect(await imagesIn(production)).toEqual(['registry.test/postgres:16', 'registry.test/front:2'])

  await production.deploy(app(16, [{ name: 'NEW', value: 'pods' }]), promoted)
  expect(await imagesIn(production)).toEqual(['registry.test/postgres:16', outputs.images])
})

test.concurrent(
  "the output never has another repository's digest, though the node holds one content under both",
  async () => {
    const box = await sandbox()
    await box.deploy(serving('a', 'registry.test/twin/a:1'))
    const { outputs } = await box.deploy(['a', 'b'].map((name) => serving(name, `registry.test/twin/${name}:1`)))
    const reported = (await box.list('pod')).map(({ status }) => status.containerStatuses[0].imageID)
    const lines = outputs.images.split('\n')
    expect(lines.filter((line) => line.includes('@') && !reported.includes(line))).toEqual([])
    expect(lines.filter((line) => line.endsWith(':1'))).toHaveLength(1)
  }
)
