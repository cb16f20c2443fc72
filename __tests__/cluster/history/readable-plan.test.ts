import { byHand } from '../../support/by-hand.ts'
import { chartFiles } from '../../support/charts.ts'
import { sandbox, toYaml } from '../../support/cluster.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, envFrom, failing, idle, secret } from '../../support/objects.ts'
import { instantJob } from '../../support/podless.ts'
import { eventually } from '../../support/processes.ts'
import { canary } from '../../support/rollouts.ts'
import { versionedApp } from '../../support/versioned-app.ts'

/** What a reader sees before anything that is folded. */
const openingOf = (markdown) =>
  markdown
    .split('<details')[0]
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)

const reading = (name, env, image = 'registry.test/app:1') => idle(name, { container: { image, env } })

test.concurrent('a plan without secrets says what may restart, and names a new image before a Secret', async () => {
  const box = await sandbox()
  const app = (tag, colour) => [
    secret('login', { password: '${secrets.PASSWORD}', user: 'the-shop' }),
    secret('look', { colour }),
    reading('db', [envFrom('secret', 'login', 'password')]),
    reading('report', [envFrom('secret', 'login', 'user')]),
    reading('web', [envFrom('secret', 'look', 'colour')], `registry.test/app:${tag}`)
  ]
  await box.deploy(app('1', 'light-blue'), { secrets: 'PASSWORD=first-password' })
  const plan = await box.plan(app('2', 'dark-green'))
  expect([plan.changes, plan.states]).toMatchObject([
    { 'Deployment/db': 'updated', 'Deployment/report': 'unchanged' },
    { 'Deployment/db': 'unchecked' }
  ])
  expect(openingOf(plan.summary).slice(1, 3)).toEqual([
    '📦 **Images:** `registry.test/app:1 → 2`',
    '🔄 **Restarts:** `Deployment/web` (a new image, Secret/look changed). May restart: `Deployment/db` (if Secret/login changes)'
  ])
  const reasons =
    'Deployment/web (new image registry.test/app:1 → registry.test/app:2; also because Secret/look changed)'
  expect(plan.log).toContain(reasons)

  const gate = { 'expect-plan': plan.outputs['plan-digest'], secrets: 'PASSWORD=second-password' }
  const run = await box.deploy(app('2', 'dark-green'), gate)
  expect(run.log).toContain(reasons)
  expect(run.summary).toContain('`Deployment/db` (Secret/login changed)')
})

test.concurrent(
  "a generated ConfigMap is one update with its keys' diff, and the plan opens with what matters",
  async () => {
    const box = await sandbox()
    const overlay = (colour, objects) => {
      const configMapGenerator = [{ name: 'settings', literals: [`COLOUR=${colour}`, 'SIZE=1'] }]
      const secretGenerator = [{ name: 'keys', literals: [`KEY=secret-${colour}`] }]
      box.write({
        'k8s/kustomization.yaml': toYaml({ resources: ['app.yaml'], configMapGenerator, secretGenerator }),
        'k8s/app.yaml': toYaml([
          idle('web', { container: { envFrom: [{ configMapRef: { name: 'settings' } }] } }),
          ...objects
        ])
      })
      return { manifests: 'k8s', environment: 'eu' }
    }
    await box.deploy(null, overlay('blue', [configMap('gone'), instantJob('migrate')]))
    const plan = await box.plan(null, overlay('green', [instantJob('migrate', 'echo v2')]))
    expect(openingOf(plan.summary)).toEqual([
      expect.stringMatching(/^📋 \*\*Plan\*\* `shop` in `eu` · on revision 1/),
      '🔴 **Deletes:** `ConfigMap/gone`',
      '🔄 **Restarts:** `Deployment/web` (ConfigMap/settings changed)',
      '▶️ **Runs:** `Job/migrate`',
      '🔵 **Updates:** `ConfigMap/settings`, `Secret/keys`'
    ])
    expect(plan.log).toMatch(
      /^update +ConfigMap\/settings-\w+ \(follows settings-\w+\)\n.*\n +data:\n +- +COLOUR: blue\n +\+ +COLOUR: green\n/m
    )
    expect(plan.log).toContain('(1 to delete, 1 to restart, 1 to run, 2 to update)')
    expect(plan.everything).not.toMatch(/secret-(blue|green)/)
    expect(plan.resources.filter(({ name }) => name.startsWith('settings')).map(({ change }) => change)).toEqual([
      'created',
      'deleted'
    ])
  }
)

test.concurrent(
  'a plan, a pause and a promotion list their pull requests, and status tells the attempt apart',
  async () => {
    const [box, github] = [await sandbox(), await loopbackGitHub()]
    const base = github.history.commit()
    const head = github.history.squash(base, 5, { title: '::error::@all see #1 https://a.example hunter22-key' })
    const app = (tag) => [configMap('a', { a: tag }), versionedApp('web', 'v1')]
    const inputs = (tag) => ({
      ...github.inputs,
      images: `registry.test/app:${tag}`,
      secrets: 'KEY=hunter22-key',
      comment: false
    })
    const at = (commit, number, actor) => {
      const options = github.run({ commit, number })
      return { ...options, env: { ...options.env, GITHUB_ACTOR: actor } }
    }
    const first = await box.deploy(app('1'), inputs('1'), at(base, 1, 'first-dev'))
    expect([first.outputs['previous-commit'], first.outputs.changes, github.requests]).toEqual(['', '[]', []])

    const rollout = { ...inputs('2'), ...canary('pause') }
    const plan = await box.plan(app('2'), rollout, at(head, 2, 'second-dev'))
    const paused = await box.expect('paused', app('2'), rollout, at(head, 2, 'second-dev'))
    expect(paused.summary).toMatch(/^⏸️ \*\*Paused\*\* `shop` in `test`[^]*Waiting for promotion: .*Deployment\/web/)

    const status = await box.expect('paused', null, { command: 'status' })
    expect(status.outputs).toMatchObject({ revision: '2', commit: base, images: first.outputs.images })
    expect(status.log).toMatch(
      new RegExp(
        `^Serving: revision 1 · commit ${base.slice(0, 7)} · by first-dev in run 1 of deploy .*\nImages: registry.test/app:1\nAttempt: Paused.* · revision 2 · commit ${head.slice(0, 7)} · by second-dev .*registry.test/app:2$`,
        'm'
      )
    )

    const promoted = await box.deploy(null, { ...inputs('2'), images: '', command: 'promote' }, at(base, 3))
    for (const { outputs, summary, log, warnings } of [plan, paused, promoted]) {
      const title = '::error::@all see #1 https://a.example ***'
      expect([outputs['previous-commit'], JSON.parse(outputs.changes), warnings]).toEqual([
        base,
        [{ number: 5, title, author: 'dev', url: 'https://github.example/acme/shop/pull/5' }],
        ''
      ])
      expect(openingOf(summary).join()).toContain(`(https://github.example/acme/shop/compare/${base}...${head})`)
      expect(summary).not.toMatch(/@all|see #1|https:\/\/a\.example/)
      expect(log).not.toMatch(/^\s*::error/m)
    }

    const back = await box.plan(app('1'), inputs('1'), at(base, 4))
    expect([back.warnings, back.summary]).toEqual([
      expect.stringContaining('goes backwards'),
      expect.stringContaining('**Takes back:** 1 pull request')
    ])
    github.intercept = () => [500, { message: 'down' }]
    expect((await box.rollback({ ...github.inputs, comment: false }, at(head, 5))).warnings).toContain(
      'could not all be listed (down)'
    )
    expect(github.violations).toEqual([])
  }
)

test.concurrent('after a failure, status gives the commit that serves and says what the attempt left', async () => {
  const box = await sandbox()
  const [good, same, bad] = ['a', 'b', 'c'].map((digit) => digit.repeat(40))
  const app = [configMap('a'), versionedApp('web', 'v1')]
  const run = (number) => ({ env: { GITHUB_WORKFLOW: 'deploy', GITHUB_RUN_NUMBER: String(number) } })
  await box.deploy(app, { commit: good }, run(1))
  await box.expect('unchanged', app, { commit: same }, run(2))
  const attempt = [...app, failing('last', { 'depends-on': 'Deployment/web' })]
  const failure = await box.fail(attempt, { commit: bad, images: 'registry.test/app:2' }, run(3))
  expect(failure.outputs).toMatchObject({
    'previous-commit': same,
    cause: expect.stringMatching(/^ConfigMap\/last failed/)
  })

  const { outputs, log } = await box.start(null, { command: 'status' }).ended
  expect(outputs).toMatchObject({ status: 'failed', revision: '2', commit: good, cause: '' })
  expect(log).toContain(
    "Deployment/web runs registry.test/app:2 on 1 of its 1 ready pod. The attempt's changes to Deployment/web are still in the cluster."
  )
  expect((await box.start(null, { command: 'status', revision: 2 }).ended).outputs.commit).toBe(bad)

  await box.rollback()
  await byHand(box).scale('web', 0)
  await eventually(async () => (await box.podUids('web')).length === 0)
  const after = await box.expect('deployed', null, { command: 'status' })
  expect([after.outputs['previous-commit'], after.log]).toEqual([
    same,
    expect.stringContaining('Deployment/web has no ready pod.')
  ])
  expect(after.log).toMatch(
    /^Serving: revision 3 · commit aaaaaaa[^]*^Attempt: Failed.* · revision 2 · commit ccccccc/m
  )
})

test.concurrent('cause and report are set, with secrets hidden, however early a run fails', async () => {
  const box = await sandbox()
  const failures = [
    [configMap('a'), { timeout: 'hunter22-key' }, /^Input timeout: "\*\*\*" is not a duration/],
    [configMap('a'), { kubeconfig: '' }, /^No cluster is configured/],
    ['kind: [', {}, /^k8s\.yaml:\d+: /],
    [configMap('a'), { 'expect-plan': 'a-b-c-d-e' }, /^The approved plan is out of date/],
    [
      Array.from({ length: 400 }, (_item, index) => configMap(`c${index}`, { [`bad key ${'x'.repeat(index)}`]: '' })),
      {},
      /more\)$/
    ]
  ]
  for (const [manifests, inputs, cause] of failures) {
    const { outputs } = await box.fail(manifests, { secrets: 'KEY=hunter22-key', environment: 'eu', ...inputs })
    expect([outputs.cause, outputs.report]).toEqual([
      expect.stringMatching(cause),
      expect.stringMatching(/^❌ \*\*Failed\*\* `shop` in `eu`/)
    ])
    expect([outputs.cause.includes('\n'), outputs.report.includes('hunter22'), outputs.report.length < 65_536]).toEqual(
      [false, false, true]
    )
  }
})

test.concurrent("a chart's secret that the plan lacks is not told as changed", async () => {
  const box = await sandbox()
  const db = reading('db', [envFrom('secret', 'login', 'password')])
  db.spec.template.metadata.annotations = { 'checksum/secret': '{{ .Values.password | sha256sum }}' }
  const login =
    'apiVersion: v1\nkind: Secret\nmetadata: { name: login }\ndata:\n  password: {{ b64enc .Values.password }}\n'
  box.write(chartFiles({ 'templates/db.yaml': toYaml(db), 'templates/login.yaml': login }, { folder: 'chart' }))
  const [inputs, secrets] = [{ chart: 'chart', set: 'password=${secrets.PASSWORD}' }, 'PASSWORD=first-password']
  await box.deploy(null, { ...inputs, secrets })
  const plan = await box.plan(null, inputs)
  expect(openingOf(plan.summary).slice(1, 3)).toEqual([
    '🔄 **May restart:** `Deployment/db` (if Secret/login changes)',
    '🔵 **May update:** `Secret/login`'
  ])
  const gate = { ...inputs, secrets, 'expect-plan': plan.outputs['plan-digest'] }
  expect((await box.fail(null, { ...gate, 'restart-on-config-change': false })).log).toContain('is out of date')
  await box.expect('unchanged', null, gate)
})
