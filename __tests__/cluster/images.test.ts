import { sandbox } from '../support/cluster.ts'
import { failing, idle } from '../support/objects.ts'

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
