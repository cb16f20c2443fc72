import { byHand } from '../../support/by-hand.ts'
import { chartFiles } from '../../support/charts.ts'
import { check } from '../../support/checked-app.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { configMap, envFrom, failing, idle, object, secret } from '../../support/objects.ts'
import { serve } from '../../support/servers.ts'

const app = (code, host = 'pay') => [
  configMap('code', { a: code }),
  secret('keys', { url: `https://\${secrets.KEY}@${host}.test`, mode: code }),
  idle('web', { container: { env: [envFrom('secret', 'keys', 'url')] } })
]

const key = (value) => ({ secrets: `KEY=${value}` })

const stateOf = async (box) => [
  await box.value('code'),
  await box.secretValue('keys', 'url'),
  await box.secretValue('keys', 'mode')
]

test.concurrent(
  "a rollback passes over a rotation, and restores the code with today's key unless told not to",
  async () => {
    const box = await sandbox()
    await box.deploy(app('good'), key('revoked-key'))
    await box.deploy(app('bad', 'typo'), key('revoked-key'))
    await box.deploy(app('bad', 'typo'), key('current-key'))
    const { outputs } = await box.plan(null, { command: 'rollback' })
    const { everything } = await box.rollback({ 'expect-plan': outputs['plan-digest'] })
    expect(await stateOf(box)).toEqual(['good', 'https://current-key@pay.test', 'good'])
    expect(everything).toContain('Revision 2 was skipped')
    expect(everything).not.toMatch(/(revoked|current)-key/)
    await box.expect('in-sync', null, { command: 'drift' })
    await box.expect('unchanged', app('good'), key('current-key'))
    expect((await box.fail(null, { command: 'rollback' })).log).toContain('no earlier good revision')

    await box.rollback({ revision: 2 })
    expect(await stateOf(box)).toEqual(['bad', 'https://current-key@typo.test', 'bad'])
    await box.rollback({ revision: 2, 'restore-secrets': true })
    expect(await stateOf(box)).toEqual(['bad', 'https://revoked-key@typo.test', 'bad'])
  }
)

test.concurrent(
  'an automatic rollback undoes its own rotation, and one by hand keeps what was written or edited in',
  async () => {
    const box = await sandbox()
    const broken = [...app('bad'), failing('f', { 'depends-on': 'Secret/keys' })]
    await box.deploy(app('good'), key('first-key'))
    await box.expect('rolled-back', broken, { ...key('second-key'), 'rollback-on-failure': true })
    expect(await stateOf(box)).toEqual(['good', 'https://first-key@pay.test', 'good'])
    await box.fail(broken, key('second-key'))
    await box.rollback()
    expect(await stateOf(box)).toEqual(['good', 'https://second-key@pay.test', 'good'])

    // A key that was replaced by hand stays, and other edits by hand do not.
    for (const code of ['bad', 'worse']) await box.deploy(app(code), key('second-key'))
    await byHand(box).patch('secret', 'keys', { stringData: { url: 'https://hurried-key@pay.test', mode: 'edited' } })
    expect((await box.rollback()).everything).not.toMatch(/(second|hurried)-key/)
    await box.rollback()
    expect(await stateOf(box)).toEqual(['good', 'https://hurried-key@pay.test', 'good'])
  }
)

test.concurrent("a chart's rotated password stays too, although its checksum differs", async () => {
  const box = await sandbox()
  const web = idle('web')
  web.spec.template.metadata.annotations = { 'checksum/secret': '{{ .Values.password | sha256sum }}' }
  const login = object('v1', 'Secret', 'login', {
    data: { url: '{{ printf "db://me:%s@db" (urlquery .Values.password) | b64enc }}' }
  })
  box.write(chartFiles({ 'templates/a.yaml': toYaml([web, login, configMap('code', { a: '{{ .Values.code }}' })]) }))
  const deploy = (code, password) =>
    box.deploy(null, { chart: './chart', set: [`code=${code}`, 'password=${secrets.PW}'], secrets: `PW=${password}` })
  await deploy('good', 'old&password')
  await deploy('bad', 'old&password')
  await deploy('bad', 'new&password')
  await box.rollback()
  expect([await box.value('code'), await box.secretValue('login', 'url')]).toEqual([
    'good',
    'db://me:new%26password@db'
  ])
  expect(await box.helm(['get', 'values', 'shop'])).toContain('new&password')
})

test.concurrent(
  "a rollback's hooks and checks get today's key, also when that rollback is restored in turn",
  async () => {
    const box = await sandbox()
    let valid = 'revoked-key'
    const { address } = await serve(({ headers }, response) =>
      response.writeHead(headers['x-key'] === valid ? 200 : 401).end()
    )
    const manifests = (a) => [
      configMap('code', { a }),
      secret('keys', { key: '${secrets.KEY}' }),
      secret('hook', { key: '${secrets.KEY}' }, { 'helm.sh/hook': 'pre-rollback' }),
      check('login', { http: { url: address, headers: { 'x-key': '${secrets.KEY}' } } })
    ]
    await box.deploy(manifests('1'), key(valid))
    valid = 'current-key'
    for (const a of ['2', '3']) {
      await box.deploy(manifests(a), key(valid))
      expect((await box.rollback()).log).toContain('Check login')
      expect([await box.value('code'), await box.secretValue('hook', 'key')]).toEqual(['1', valid])
    }
  }
)

test.concurrent("a rollback that keeps a failed deploy's key is not green while a check fails on it", async () => {
  const box = await sandbox()
  const { address } = await serve(async (_request, response) =>
    response.writeHead((await box.secretValue('keys', 'url')).includes('right-key') ? 200 : 500).end()
  )
  await box.deploy(app('1'), { ...key('right-key'), checks: address })
  const { log } = await box.fail(app('2'), { ...key('wrong-key'), checks: address, timeout: '5s' })
  expect(log).toContain('also changed KEY. If that is the cause, roll back with restore-secrets: true')
  expect((await box.fail(null, { command: 'rollback', timeout: '5s' })).log).toContain('answered 500')
  expect((await box.rollback({ 'restore-secrets': true })).log).toContain('These checks are not run')
  expect(await stateOf(box)).toEqual(['1', 'https://right-key@pay.test', '1'])
})
