import { lookUpDigests } from '../../../src/registry/look-up-digests.ts'
import { sandbox } from '../../support/cluster.ts'
import { eventually } from '../../support/processes.ts'
import { loginHost, openHost, pullSecret, pushedApp, pushVersion, registryEnv } from '../../support/registry.ts'

async function lookUp(image, { login = false, pullSecrets = [] } = {}) {
  const { signal } = new AbortController()
  const access = { env: registryEnv({ login }), signal, waitMs: 60_000, hideSecret() {}, debug() {} }
  return (await lookUpDigests([{ image, pullSecrets }], access))[0]
}

async function imageIdOf(box, name, image, options) {
  await box.apply(pushedApp(name, image, options))
  const statusNow = async () => (await box.list('pod', '-l', `app=${name}`))[0]?.status.containerStatuses?.[0]
  await eventually(async () => (await statusNow())?.ready)
  return (await statusNow()).imageID
}

// Not concurrent: jest refuses the late import of the proxy agent once another test has ended.
test.each([
  ['a plain manifest', false, 0],
  ['an index', true, 2]
])('the digest of %s is the one that its pod reports', async (_, asIndex, members) => {
  const box = await sandbox()
  const repository = `${openHost}/${box.namespace}/web`
  await pushVersion(`${repository}:main`, 'v1', { asIndex })
  const digest = await pushVersion(`${repository}:main`, 'v2', { asIndex })
  const answer = await lookUp(`${repository}:main`)
  expect(answer.digest).toBe(digest)
  expect(await answer.members()).toHaveLength(members)
  expect(await imageIdOf(box, 'web', `${repository}:main`)).toBe(`${repository}@${digest}`)
  expect(await box.kubectl('exec', 'deploy/web', '--', 'wget', '-qO-', 'http://127.0.0.1:8080/')).toBe('v2')
  expect(await lookUp(`${repository}:other`)).toMatchObject({ isMissing: true })
})

test('a registry with a login takes the pull secret that the kubelet takes, or the Docker login', async () => {
  const box = await sandbox()
  const image = `${loginHost}/${box.namespace}/web`
  const digest = await pushVersion(image, 'v1')
  expect(await lookUp(image)).toEqual({ whyUnknown: expect.stringContaining('without a login') })
  const wrong = pullSecret('old', { username: 'builder', password: 'expired' })
  expect((await lookUp(image, { pullSecrets: [wrong] })).whyUnknown).toContain('refused the login from Secret/old')
  expect(await lookUp(image, { login: true, pullSecrets: [wrong] })).toMatchObject({ digest })
  expect(await lookUp(image, { pullSecrets: [pullSecret('pull')] })).toMatchObject({ digest })
  await box.apply(pullSecret('pull'))
  expect(await imageIdOf(box, 'web', image, { pod: { imagePullSecrets: [{ name: 'pull' }] } })).toBe(
    `${image}@${digest}`
  )
})
