import { mustBe } from '../../support/action.ts'
import { admin, sandbox } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, deployment, envFrom, idle, job, object, pending, secret } from '../../support/objects.ts'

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
    return { ...result, shown }
  }
  return { box, github, run }
}

/** Each Secret has a file and a value of its own, so that what is learned from one cannot hide another's. */
async function expectRefused(mistakes) {
  const { box, run } = await watched()
  for (const [name, [fields]] of Object.entries(mistakes)) {
    const text = fields.replace('VALUE', `hush-${name}-hush`)
    box.write({ [`k8s/${name}.yaml`]: `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\n${text}\n` })
  }
  const { log, shown } = await run('failed', null, { manifests: 'k8s' })
  for (const [name, [, message]] of Object.entries(mistakes)) {
    expect(log).toMatch(new RegExp(`k8s/${name}.yaml:${message}`))
    expect(shown).not.toContain(btoa(`hush-${name}-hush`))
  }
  expect(shown).not.toContain('hush')
}

test.concurrent('Secrets that cannot be read are refused without their values', () =>
  expectRefused({
    syntax: ['stringData:\n  key: VALUE: x', '5'],
    quote: ['stringData:\n  key: "VALUE', ''],
    star: ['stringData:\n  key: *VALUE', '5'],
    bang: ['stringData:\n  key: !VALUE', '5'],
    sibling: ['stringData:\n  key: VALUE\n  port: 5432', '6: stringData.port must be text'],
    plain: ['data:\n  key: VALUE', '.*is not base64'],
    scalar: ['stringData: VALUE', '.*must be a mapping']
  })
)

test.concurrent('Secrets that the server rejects are refused without their values', () =>
  expectRefused({
    misspelt: ['stringdata:\n  key: VALUE', '.*stringdata is not a field'],
    typed: ['type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: VALUE', '.*Secret/typed']
  })
)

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

test.concurrent(
  "what a pod logs stays text, and shows no secret: neither the release's nor someone else's",
  async () => {
    const { box, github, run } = await watched()
    await box.apply(secret('theirs', { key: value }))
    const script = [
      String.raw`printf '::error::x\n##[error]x\nok\r::set-output name=a::b\n\140\140\140\n@everyone <img src=x>\n'`,
      'echo "key=$KEY"; echo $KEY | base64',
      'echo "denied: $PIN" | tee /dev/termination-log; exit 1'
    ]
    const env = [envFrom('secret', 'theirs', 'key'), envFrom('secret', 'ours', 'pin')]
    const app = [job('shout', script.join('; '), { container: { env } }), secret('ours', { pin: 'hush-of-ours' })]
    const { log, shown } = await run('failed', app)
    expect(log).toMatch(/key=\*\*\*[^]*denied: \*\*\*/)
    expect(shown).not.toMatch(new RegExp(`hush-of-ours|${btoa('hush-of-ours')}`))
    expect(log.split(/[\r\n]/).filter((line) => /^\s*::(?!(end)?group::)|##\[/.test(line))).toEqual([
      expect.stringMatching(/^::error file=k8s.yaml,line=1::Job\/shout failed/)
    ])
    expect(github.comments[0].body).toMatch(/\n````text\n[^]*@everyone <img src=x>[^]*\n````\n/)
  }
)

test.concurrent('run hides a value from secrets that is only a part of what a Secret holds', async () => {
  const box = await sandbox()
  const login = secret('login', { dsn: 'https://${secrets.KEY}@errors.test/1', line: 'id;${secrets.PIN};eu' })
  const container = { env: [envFrom('secret', 'login', 'dsn'), envFrom('secret', 'login', 'line')] }
  await box.deploy([login, idle('web', { container })], { secrets: ['KEY=hush-key-1', 'PIN=hush-pin-2'] })
  const args = ['sh', '-c', 'echo got $(echo $DSN | cut -d/ -f3 | cut -d@ -f1) $(echo $LINE | cut -d";" -f2)']
  const { everything } = await box.expect('completed', null, { command: 'run', from: 'Deployment/web', args })
  expect(everything).toContain('got *** ***')
})

const notes = { 'depends-on': 'ConfigMap/gate' }

const byVariable = (name) => ({
  notes,
  run: `echo "${name}=$KEY"; sleep 1; exit 1`,
  container: { env: [envFrom('secret', name, 'key')] }
})

const byVolume = (name) => ({
  notes,
  run: `echo "${name}=$(cat /late/key)"; sleep 1; exit 1`,
  container: { volumeMounts: [{ name, mountPath: '/late' }] },
  pod: { volumes: [{ name, secret: { secretName: name } }] }
})

const jobWith = (name, options) => job(name, options.run, options)

// Each workload prints the Secret of its own name. Without fail-fast, one Job's failure leaves the other to end.
test.concurrent.each([
  ['a crashing pod', [deployment('created', byVariable('created'))], true],
  ['a Job', [jobWith('created', byVolume('created')), jobWith('changed', byVariable('changed'))], false]
])(
  'a Secret that an operator writes during the deploy is hidden when %s prints it',
  async (_name, workloads, failFast) => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const write = (name) => box.apply(secret(name, { key: `${name}-by-the-operator` }))
    const names = workloads.map(({ metadata }) => metadata.name)
    if (names.includes('changed')) await box.apply(secret('changed', { key: 'the-value-before' }))
    const inputs = { ...github.inputs, comment: 'with-logs', timeout: '3m', 'fail-fast': failFast }
    const running = box.start([pending('gate'), ...workloads], inputs, github.run({ pull: 7 }))
    await box.appears('configmap', 'gate')
    if (names.includes('changed')) await write('changed')
    await box.settle('gate', 'good')
    await box.appears(workloads[0].kind.toLowerCase(), 'created')
    await write('created')
    const run = mustBe('failed', await running.ended)
    // The runner is told what to mask by a command that it does not show.
    const shown = [run.everything.replace(/^::add-mask::.*/gm, ''), ...github.edits].join('\n')
    expect(shown).not.toContain('by-the-operator')
    for (const text of [run.log, github.comments[0].body])
      for (const name of names) expect(text).toContain(`${name}=***`)
  }
)
