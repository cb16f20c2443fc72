import { join } from 'node:path'
import { mustBe } from '../../support/action.ts'
import { deny } from '../../support/admission.ts'
import { admin, kubeconfigPath, sandbox, toYaml } from '../../support/cluster.ts'
import { faultProxy } from '../../support/fault-proxy.ts'
import { loopbackGitHub } from '../../support/github.ts'
import { configMap, failing, idle, pending, secret } from '../../support/objects.ts'
import { eventually, root, start } from '../../support/processes.ts'

/** The log as the runner shows it. Groups must neither nest nor stay open. */
function folded(log) {
  const shown = { groups: [], outside: [] }
  let open
  for (const line of log.split('\n')) {
    if (line.startsWith('::group::')) {
      expect(open).toBeUndefined()
      shown.groups.push((open = { title: line.slice('::group::'.length), lines: [] }))
    } else if (line === '::endgroup::') {
      expect(open).toBeDefined()
      open = undefined
    } else (open?.lines ?? shown.outside).push(line)
  }
  expect(open).toBeUndefined()
  expect(shown.groups.flatMap(({ lines }) => lines).join('\n')).not.toMatch(/^(::(error|warning|notice)|✗)/m)
  return { ...shown, titles: shown.groups.map(({ title }) => title), outside: shown.outside.join('\n') }
}

test.concurrent('each phase is a group, and the reasons for a failure are outside them', async () => {
  const box = await sandbox()
  const first = folded((await box.deploy(configMap('a'))).log)
  expect(first.groups).toEqual([{ title: 'Deploying revision 1', lines: ['  created   ConfigMap/a'] }])
  const { log } = await box.expect('rolled-back', [configMap('a'), failing('b')], { 'rollback-on-failure': true })
  const { titles, outside, groups } = folded(log)
  expect(groups.filter(({ lines }) => lines.length === 0)).toEqual([])
  expect(titles).toEqual(expect.arrayContaining(['Deploying revision 2', 'Rolling back to revision 1']))
  expect(outside).toMatch(/^✗ ConfigMap\/b[^]*^✗ Failed and rolled back[^]*^::error file=k8s.yaml/m)
  expect(folded((await box.uninstall()).log).titles).toEqual(['Removing 1 object'])
  expect(log).not.toContain('::debug')
})

test.concurrent('a warning interrupts a group, and a cancel closes it, in the post step too', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  github.intercept = () => [403, { message: 'Resource not accessible by integration' }]
  const inputs = { ...github.inputs, 'cleanup-on-fail': true }
  const running = box.start(
    [pending('gate'), pending('last', { 'depends-on': 'ConfigMap/gate' })],
    inputs,
    github.run({ pull: 7 })
  )
  await running.says('::warning::The comment could not be posted')
  await box.appears('configmap', 'gate')
  await box.settle('gate', 'good')
  await running.says('waiting   ConfigMap/last')
  running.child.kill('SIGINT')
  const { titles, outside } = folded(mustBe('failed', await running.ended).log)
  expect(titles.slice(0, 2)).toEqual(['Deploying revision 1', 'Deploying revision 1 (continued)'])
  expect(outside).toContain('✗ Cancelled')
  expect(folded((await running.post()).log).titles).toContain('Cleaning up')
})

test.concurrent('an uncaught error closes the group', async () => {
  const box = await sandbox()
  box.write({ 'crash.mjs': "process.on('SIGUSR2', () => { throw new Error('unforeseen') })" })
  const running = box.start(pending('gate'), {}, { nodeArgs: ['--import', './crash.mjs'] })
  await running.says('waiting')
  running.child.kill('SIGUSR2')
  const { code, stdout } = await running.ended
  expect([code, folded(stdout).titles]).toEqual([1, ['Deploying revision 1']])
})

test.concurrent('one denial of 50 objects is one error, in the log, the summary and the comment', async () => {
  const [box, github] = [await sandbox(), await loopbackGitHub()]
  await deny(box, {
    resource: 'configmaps',
    operation: 'CREATE',
    message: 'needs an owner',
    unless: "object.metadata.name == 'kube-root-ca.crt'"
  })
  await eventually(() => box.refuses(configMap('probe'), 'needs an owner'))
  const many = Array.from({ length: 50 }, (_item, index) => configMap(`c${index}`))
  const { log, summary } = await box.fail(many, github.inputs, github.run({ pull: 7 }))
  const merged = String.raw`(ConfigMap/c\d+,? ){3}and 47 more: .*needs an owner`
  const mentions = (text) => text.match(/^.*needs an owner.*$/gm)
  expect(mentions(log)).toEqual([
    expect.stringMatching(String.raw`^✗ k8s.yaml:\d+: ${merged}`),
    expect.stringMatching(String.raw`^::error file=k8s.yaml,line=\d+::${merged}`)
  ])
  expect(
    folded(log)
      .groups.at(-1)
      .lines.join('\n')
      .match(/^ {2}k8s.yaml:\d+: ConfigMap\/c\d+$/gm)
  ).toHaveLength(50)
  for (const page of [summary, github.comments[0].body]) expect(mentions(page)).toEqual([expect.stringMatching(merged)])
})

const password = 'correct-horse-battery'

// The last one puts the secret into a request's path.
const withSecret = [secret('s', { key: '${secrets.KEY}' }), idle('web'), configMap(password)]

test.concurrent("the runner's debug log has each request, and no secret", async () => {
  const [box, github, faults] = [await sandbox(), await loopbackGitHub(), [503, 'reset']]
  const proxy = await faultProxy(({ isWrite }) => (isWrite ? faults.shift() : undefined))
  const { event, env } = github.run({ pull: 7 })
  const inputs = { ...github.inputs, kubeconfig: proxy.kubeconfig(), secrets: `KEY=${password}` }
  const { log } = await box.deploy(withSecret, inputs, { event, env: { ...env, RUNNER_DEBUG: '1' } })
  const debug = log.match(/^::debug::.*/gm).join('\n')
  const home = `/api/v1/namespaces/${box.namespace}`
  for (const line of [
    String.raw`PATCH ${home}/secrets/s 201 \d+ms \(dry run\)`,
    String.raw`PATCH ${home}/configmaps/\*\*\* 201 \d+ms`,
    String.raw`POST ${home}/secrets 503 \d+ms`,
    String.raw`POST ${home}/secrets E\w+ \d+ms`,
    String.raw`GitHub: POST /api/v3/repos/acme/shop/issues/7/comments 200 \d+ms`
  ])
    expect(debug).toMatch(new RegExp(`^::debug::${line}$`, 'm'))
  const writes = proxy.requests.filter(({ method }) => method !== 'GET')
  expect(debug.match(/^::debug::(POST|PATCH|DELETE) \//gm)).toHaveLength(writes.length)
  expect(debug.match(/^::debug::GitHub: /gm)).toHaveLength(github.requests.length)
  for (const hidden of [password, btoa(password), admin.user.token, github.inputs['github-token'], '?', 'injected'])
    expect(debug).not.toContain(hidden)
})

test.concurrent('--verbose prints the requests to standard error, and no workflow command', async () => {
  const box = await sandbox()
  box.write({ 'k8s.yaml': toYaml(withSecret) })
  const args = ['deploy', '--release', 'shop', '-n', box.namespace, '-f', 'k8s.yaml', '--secrets', 'KEY', '--json']
  const env = { KEY: password, KUBECONFIG: kubeconfigPath, RUNNER_DEBUG: '1' }
  const cli = (...more) =>
    start(process.execPath, [join(root, 'dist/cli.js'), ...args, ...more], { cwd: box.cwd, env }).ended
  const { log, stdout } = await cli('--verbose')
  expect(JSON.parse(stdout).status).toBe('deployed')
  const debug = log.match(/^debug: .*/gm).join('\n')
  expect(debug).toMatch(/^debug: PATCH \S+\/configmaps\/\*\*\* 201 \d+ms$/m)
  expect(debug).not.toContain(password)
  expect(log).not.toMatch(/^::/m)
  expect((await cli()).log).not.toContain('debug')
})
