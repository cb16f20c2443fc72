import { admin, sandbox, toYaml } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, envFrom, idle, job, object, secret } from '../../support/objects.ts'

const value = 'c0rrect-horse-battery'

async function watched() {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  const run = async (status, manifests, inputs = {}) => {
    const result = await box.expect(
      status,
      manifests,
      { ...github.inputs, comment: 'with-logs', ...inputs },
      github.run({ pull: 7 })
    )
    const shown = [result.everything, ...github.edits].join('\n')
    for (const hidden of [value, btoa(value), admin.user.token, github.inputs['github-token']])
      expect(shown).not.toContain(hidden)
    return result
  }
  return { box, github, run }
}

const head = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n'

test.concurrent.each([
  ['a syntax error on its line', `${head}stringData:\n  key: ${value}: x\n`, 'k8s.yaml:5'],
  ['an open quote', `${head}stringData:\n  key: "${value}\n`, 'k8s.yaml:'],
  ['a leading star', `${head}stringData:\n  key: *${value}\n`, 'k8s.yaml:5'],
  ['a leading bang', `${head}stringData:\n  key: !${value}\n`, 'k8s.yaml:5'],
  [
    'a numeric sibling',
    `${head}stringData:\n  key: ${value}\n  port: 5432\n`,
    'k8s.yaml:6: stringData.port must be text'
  ],
  ['plain text under data', `${head}data:\n  key: ${value}\n`, 'is not base64'],
  ['a misspelt section', `${head}stringdata:\n  key: ${value}\n`, 'stringdata is not a field'],
  ['no mapping', `${head}stringData: ${value}\n`, 'must be a mapping'],
  [
    'a type that needs other keys',
    `${head}type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: ${value}\n`,
    'Secret/s'
  ]
])('a Secret with %s is refused without its value', async (_name, text, message) => {
  const { run } = await watched()
  expect((await run('failed', text)).log).toContain(message)
})

test.concurrent('a Secret that is adopted, changed and pruned shows key names only', async () => {
  const { box, run } = await watched()
  await box.apply(secret('s', { key: value, old: value }))
  const changed = [configMap('a'), secret('s', { key: `new-${value}`, added: value })]
  expect((await run('planned', changed, { adopt: true, 'dry-run': true })).log).toMatch(
    /- +old: \(hidden\)[^]*\+ +key: \(hidden, changed\)/
  )
  await run('deployed', changed, { adopt: true })
  await run('deployed', null, { command: 'status' })
  await run('planned', configMap('a'), { 'dry-run': true })
  await run('deployed', configMap('a'))
})

test.concurrent("a pod that prints a secret, the release's or someone else's, does not leak it", async () => {
  const { box, run } = await watched()
  await box.apply(secret('theirs', { key: value }))
  const { log } = await run(
    'failed',
    job('leak', 'echo "key=$KEY"; echo $KEY | base64; exit 1', {
      container: { env: [envFrom('secret', 'theirs', 'key')] }
    })
  )
  expect(log).toContain('key=***')
})

test.concurrent('a value that the manifests state in the open is shown, unless it came from secrets', async () => {
  const { run } = await watched()
  const host = 'shop.example.com'
  const ingress = object('networking.k8s.io/v1', 'Ingress', 'web', { spec: { rules: [{ host }] } })
  const notes = `Visit ${host} with ${value}`
  const open = await run('deployed', [ingress, secret('s', { host, url: `http://${host}`, key: value })], { notes })
  expect(open.outputs).toMatchObject({ url: `http://${host}`, notes: `Visit ${host} with ***` })
  expect((await run('deployed', null, { command: 'status' })).outputs.url).toBe(`http://${host}`)
  const given = await run('deployed', [ingress, secret('s', { host: '${secrets.HOST}' })], { secrets: `HOST=${host}` })
  expect(given.everything).not.toContain(host)
})

test.concurrent("a password stays hidden when a pod's termination message repeats it", async () => {
  const { run } = await watched()
  const env = [envFrom('secret', 's', 'key')]
  const leak = job('leak', 'echo "denied: $KEY" | tee /dev/termination-log; exit 1', { container: { env } })
  const { log } = await run('failed', [secret('s', { key: value }), leak])
  expect(log).toContain('denied: ***')
})

test.concurrent("the chart's password is hidden", async () => {
  const { run } = await watched()
  const { log } = await run('failed', null, { chart: `./${value}`, 'chart-username': 'ci', 'chart-password': value })
  expect(log).toContain('***')
})

test.concurrent('a malformed secrets line is refused without being echoed', async () => {
  const { run } = await watched()
  expect((await run('failed', configMap('a'), { secrets: ['KEY=-----BEGIN', `${value}+/ x`] })).log).toContain(
    'Input secrets: item 2 is neither'
  )
})

test.concurrent('what a pod logs stays text, and reaches the comment only with with-logs', async () => {
  const { box, github, run } = await watched()
  const shout = job(
    'shout',
    String.raw`printf '::error::x\n##[error]x\nok\r::set-output name=a::b\n\140\140\140\n@everyone <img src=x>\n'; exit 1`
  )
  const { log } = await run('failed', shout)
  expect(log.split(/[\r\n]/).filter((line) => /^\s*::|##\[/.test(line))).toEqual([
    expect.stringMatching(/^::error file=k8s.yaml,line=1::Job\/shout failed/)
  ])
  expect(github.comments[0].body).toMatch(/\n````text\n[^]*@everyone <img src=x>[^]*\n````\n/)
  await box.fail(toYaml(shout), github.inputs, github.run({ pull: 7 }))
  expect(github.comments[0].body).not.toContain('@everyone')
})

test.concurrent('run hides a value from secrets that is only a part of what a Secret holds', async () => {
  const box = await sandbox()
  const login = secret('login', { dsn: 'https://${secrets.KEY}@errors.test/1', line: 'id;${secrets.PIN};eu' })
  const container = { env: [envFrom('secret', 'login', 'dsn'), envFrom('secret', 'login', 'line')] }
  await box.deploy([login, idle('web', { container })], { secrets: ['KEY=hush-key-1', 'PIN=hush-pin-2'] })
  const args = ['sh', '-c', 'echo got $(echo $DSN | cut -d/ -f3 | cut -d@ -f1) $(echo $LINE | cut -d";" -f2)']
  const { everything } = await box.expect('completed', null, { command: 'run', from: 'Deployment/web', args })
  expect(everything).toContain('got *** ***')
})
